// Holds the design. Every change comes through here, to be recorded and shown.

import { PLACES, changed, freshDesign, needsSizing, readingOf, without } from "./design.js";
import { $, banner, remedyButton } from "./dom.js";
import { linkTo, showError, showForm, withLinks } from "./form.js";
import { designOfStep, record } from "./history.js";
import { chooseUnit } from "./lengths.js";
import { remember } from "./memory.js";
import { askPicture, refresh, showStale } from "./refresh.js";
import { retryButton } from "./retry.js";
import { onRefusal, post, superseding } from "./server.js";
import { endTyping, typingEnded } from "./typing.js";

const UNBOOKMARKABLE = "This maze is too large for the address, so a bookmark will not keep it.";
const THICKNESS_DROPPED = "Your thickness was for the other method's stock, so it is chosen afresh.";
const nextDesign = superseding();
let design = {};
let typed = { run: null, from: null }; // the last run of typing, and the design before it

export const currentDesign = () => design;

/**
 * Make `next` the design. It is a new step to undo, unless it is to `amend` the last one.
 * `refused` handles a design that cannot be made, and `remark` is said once it is shown.
 */
export async function adopt(next, { amend = false, refused = explain, remark = "", picture } = {}) {
  const signal = nextDesign();
  const refreshed = refresh(next, picture); // first, so that the server works while the page does
  const recorded = record(next, amend || JSON.stringify(next) === JSON.stringify(design));
  design = next;
  chooseUnit(design.units);
  showForm(design);
  const shown = async () => {
    const said = (await recorded) ? remark : UNBOOKMARKABLE;
    if (said && !signal.aborted) banner(said);
  };
  await refreshed.then(shown, onRefusal(refused));
}

/** Make `changes` only if the design can then be made. Otherwise say why, and change nothing. */
export async function attempt(changes) {
  const [before, next] = [design, changed(design, changes)];
  const made = (picture) => design === before && adopt(next, { picture });
  await askPicture(next).then(made, onRefusal(({ words }) => banner(...withLinks(words))));
}

/** Text that is still being typed is not judged until the typing ends. */
async function explain({ message, words, option, fixes, unused, mayPass }) {
  const refusedDesign = design;
  await typingEnded();
  if (design !== refusedDesign) return;
  showForm(design, { unused });
  showStale(design, message);
  const content = [...withLinks(words), ...fixes.map(({ label, set }) => remedyButton(label, () => change(set)))];
  if (mayPass) content.push(retryButton());
  const field = showError(option, ...content);
  const lead = $("#drawing svg") ? "This is the last good track. " : "No track yet. ";
  if (field) banner(lead, linkTo(field, "See why"));
  else banner(...content);
}

/** All the changes of one `run` of typing make one step, and start from the design before it. */
export function change(changes, run = null) {
  const amend = run !== null && run === typed.run;
  if (!amend) typed = { run, from: design };
  if (changes.machine) remember("machine", changes.machine);
  if (changes.units) remember("unit", changes.units);
  const next = changed(typed.from, changes);
  const remark = typed.from.thickness && !next.thickness && !("thickness" in changes) ? THICKNESS_DROPPED : "";
  // A mark is kept through a change of size for as long as its cell is still there.
  const refused = (refusal) => {
    const lost = PLACES.includes(refusal.option) && design[refusal.option] && !design.maze;
    if (!lost || !["preset", "cells", "board", "shape", "letters"].some((name) => name in changes)) return explain(refusal);
    return adopt(without(design, [refusal.option]), { amend: true, refused });
  };
  if (!needsSizing(next, changes)) return adopt(next, { amend, refused, remark });
  design = next;
  record(design, amend);
  // A maze that cannot be read gets no size, and its picture says why.
  const sized = ({ set }) => adopt({ ...design, ...set }, { amend: true, remark });
  return post("/api/open", readingOf(design), new Blob([design.maze]), nextDesign()).then(sized, onRefusal(sized));
}

/** The rat's box is larger than some machines, and a first sight should not be an error. */
export function startAfresh(how) {
  const refused = (refusal) => {
    if (!refusal.fixes.length) return explain(refusal);
    return adopt(changed(design, refusal.fixes[0].set), { ...how, amend: true });
  };
  return adopt(freshDesign(), { ...how, refused });
}

/** Show the design of the step that the browser is at. */
export async function followHistory() {
  const signal = nextDesign();
  endTyping();
  const damaged = { amend: true, remark: "The maze in that address is damaged, so this is a new track." };
  const found = (stored) => (stored ? adopt(changed(stored, {}), { amend: true }) : startAfresh({ amend: true }));
  await designOfStep().then((stored) => signal.aborted || found(stored), () => startAfresh(damaged));
}

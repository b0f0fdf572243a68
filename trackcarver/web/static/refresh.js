// Bringing the page up to date with a design: the plan, the assembled view, and then the slow work.
// The slow work is asked for two questions at a time, which leaves a small computer able to draw.

import { awaitCosts, showCosts } from "./costs.js";
import { hasLooseWalls, optionsOf, without } from "./design.js";
import { $, banner } from "./dom.js";
import { allowGcode, offer, showFiles } from "./downloads.js";
import { showPlaces } from "./drawing.js";
import { clearError, showForm, withLinks } from "./form.js";
import { showPerspective } from "./perspective.js";
import { loadCut } from "./player.js";
import { showPrograms } from "./restart.js";
import { showCommand, showNotes, showRace, showVerdict } from "./results.js";
import { offerRetry, retryButton } from "./retry.js";
import { onRefusal, pause, post, superseding } from "./server.js";
import { showPicture } from "./viewport.js";
import { currentView, showChoices } from "./views.js";

const SETTLE = 250; // ms; a run of quick changes then starts no slow work
const PROOF_FAILED = 422;
const MEND_THE_FILE = "Move a mark, or open a wall in the maze's own file. It would be cut as it is drawn.";
const nextView = superseding();
const nextFigures = superseding();
let figuresOf = null; // the options whose figures are shown, or on their way
let pictured = null; // a promise that their assembled view is in
let cutOf = null; // the options and the view whose cut the slider plays

export const askPicture = (design, signal) => {
  return post("/api/picture", { of: currentView(), file: design.file ?? "" }, optionsOf(design), signal);
};

/**
 * Rejects with a Refusal, and leaves the last picture, if the design cannot be made. `known` is the
 * design's picture, if the server has given it already.
 */
export async function refresh(design, known) {
  const signal = nextView();
  const key = JSON.stringify(without(design, ["solution"]));
  if (key !== figuresOf) forgetFigures(design);
  showCommand();
  document.body.classList.add("drawing");
  let picture;
  try {
    picture = await (known ?? askPicture(design, signal));
  } finally {
    if (!signal.aborted) document.body.classList.remove("drawing");
  }
  show(design, picture);
  offer(without(optionsOf(design), picture.unused));
  if (key + picture.view !== cutOf) forgetCut();
  const isNew = key !== figuresOf;
  if (isNew) pictured = showPerspective(optionsOf(design));
  const settled = Promise.all([pictured, pause(SETTLE)]);
  const planned = settled.then(() => showToolpath(design, picture, key + picture.view, signal));
  if (!isNew) return;
  figuresOf = key;
  showNotes(picture.notes);
  if (picture.blocked) showVerdict("blocked", ...(design.file && !picture.places?.lines ? [MEND_THE_FILE] : []));
  const figures = nextFigures();
  settled.then(() => showProof(design, picture, figures));
  planned.then(() => showCosts(design, figures));
}

/** For a design that was refused. Another method may still build it, so each is asked. */
export function showStale(design, message) {
  forgetFigures(design);
  showCommand();
  showPlaces(null);
  document.body.classList.add("stale");
  showVerdict("none", "Put the error right first.");
  showNotes([]);
  showCosts(design, nextFigures(), message);
}

function forgetCut() {
  cutOf = null;
  loadCut(null);
}

export function forgetFigures(design) {
  nextFigures();
  figuresOf = null;
  forgetCut();
  offer(null);
  showPrograms([]);
  awaitCosts(design);
  showVerdict("waiting");
}

function show(design, picture) {
  document.body.classList.remove("stale");
  banner();
  clearError();
  showChoices("views", picture.views, picture.view);
  showChoices("races", picture.races, picture.race);
  showPicture(picture.svg, picture.size);
  showPlaces(picture.places);
  showForm(design, picture);
  showRace(picture);
  showCommand(picture.command, picture.needs);
  $("#tomorrow").hidden = !hasLooseWalls(design);
  document.title = `${design.file ?? picture.title} · trackcarver`;
}

async function showToolpath(design, picture, key, signal) {
  const planned = ({ svg, playback, files, programs }) => {
    if (svg) showPicture(svg);
    showFiles(files);
    showPrograms(programs);
    const elsewhere = picture.views.length > 1 && !picture.view;
    if (key !== cutOf) loadCut(playback, svg ? "Too long to play" : elsewhere ? "Pick a piece above to play its cut" : "No cut to play");
    cutOf = key;
  };
  const refused = (refusal) => {
    loadCut(null, "No cut to play"); // if the design is at fault, the verdict says why
    offerRetry(refusal);
  };
  await post("/api/toolpath", { of: picture.view }, optionsOf(design), signal).then(planned, onRefusal(refused));
}

async function showProof(design, picture, signal) {
  const passed = ({ programs, notes }) => {
    if (!picture.blocked) showVerdict(programs ? "passed" : "none");
    showNotes([...notes, ...picture.notes]);
    allowGcode();
  };
  const failed = ({ words, status, mayPass }) => {
    showVerdict(status === PROOF_FAILED ? "failed" : "none", ...withLinks(words), ...(mayPass ? [retryButton()] : []));
  };
  await post("/api/proof", {}, optionsOf(design), signal).then(passed, onRefusal(failed));
}

// The assembled thing in perspective. The server draws it again for each angle.

import { $, parsedSvg } from "./dom.js";
import { offerRetry } from "./retry.js";
import { onRefusal, post, superseding } from "./server.js";
import { ARROWS } from "./viewport.js";

const DEGREES_A_PIXEL = 0.5;
const DEGREES_A_KEY = 15;
const [LOWEST, HIGHEST] = [10, 85]; // degrees above the table
const solid = $("#solid");
const nextDesign = superseding();

let angle = { turn: -25, tilt: 55 };
let shown = null; // the options that are drawn, their signal, and whether a picture is on its way

/** Asks for one picture at a time, until the one that has come is of the angle that is wanted. */
async function draw(mine = shown) {
  if (!mine || mine.asking) return;
  mine.asking = true;
  const asked = angle;
  const arrived = ({ svg }) => solid.replaceChildren(...(svg ? [parsedSvg(svg)] : []));
  const refused = (refusal) => {
    solid.replaceChildren();
    offerRetry(refusal);
  };
  await post("/api/perspective", asked, mine.options, mine.signal).then(arrived, onRefusal(refused));
  mine.asking = false;
  if (mine === shown && asked !== angle) draw();
}

/** Resolves when the first picture of this design has come, or is no longer wanted. */
export function showPerspective(options) {
  shown = { options, signal: nextDesign(), asking: false };
  return draw();
}

function turnBy(turn, tilt) {
  angle = {
    turn: Math.round(angle.turn + turn) % 360,
    tilt: Math.min(Math.max(Math.round(angle.tilt + tilt), LOWEST), HIGHEST),
  };
  draw();
}

export function watchPerspective() {
  let last = null;
  solid.onpointerdown = (event) => {
    last = event;
    solid.setPointerCapture(event.pointerId);
  };
  solid.onpointermove = (event) => {
    if (!last) return;
    turnBy((event.clientX - last.clientX) * DEGREES_A_PIXEL, (event.clientY - last.clientY) * DEGREES_A_PIXEL);
    last = event;
  };
  solid.onpointerup = solid.onpointercancel = () => (last = null);
  solid.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    turnBy(...ARROWS[event.key].map((way) => way * DEGREES_A_KEY));
  };
  $("#enlarge").onclick = () => {
    $("#enlarge").ariaPressed = $("#table").classList.toggle("assembled");
  };
}

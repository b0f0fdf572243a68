// A question that the server was too busy to answer can be asked again, along with all the others.

import { banner, remedyButton } from "./dom.js";

let askAgain = null;

export const retryButton = () => remedyButton("Try again", () => askAgain());

/** Says so over the picture if this refusal was no fault of the design's. */
export function offerRetry({ message, mayPass }) {
  if (mayPass) banner(message, retryButton());
}

export function watchRetry(listener) {
  askAgain = listener;
}

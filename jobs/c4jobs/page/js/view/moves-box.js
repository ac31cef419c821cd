// Draws the Moves box. It holds the moves of the position shown, except while it holds what the visitor put there.

import { keyOf } from "../model/position.js";
import { byId } from "./dom.js";

let held = false;
let drawnPosition = null;

/** For a painted board, an order of moves that the service has made up, if there is one. */
export const movesOf = ({ position, analysis }) => (position.grid ? (analysis?.moves ?? "") : position.moves);

export function holdText(text) {
  held = true;
  setText(text);
  byId("invented").hidden = true;
}

export function releaseText() {
  held = false;
}

export function drawMovesBox(scene) {
  const key = keyOf(scene.position);
  if (key !== drawnPosition && document.activeElement !== byId("moves")) releaseText();
  drawnPosition = key;
  if (held) return;
  setText(movesOf(scene));
  byId("invented").hidden = !(scene.position.grid && movesOf(scene));
}

function setText(text) {
  const box = byId("moves");
  if (box.value !== text) box.value = text;
}

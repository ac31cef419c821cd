// Draws the mode, the settings and the buttons: which are shown, which are chosen, and which lead anywhere.

import { geometries, geometryOf } from "../model/boards.js";
import { settings } from "../model/settings.js";
import { stepBack, stepForward } from "../model/state.js";
import { redo, undo } from "../model/undo.js";
import { byId, fill, html } from "./dom.js";
import { isTurnAssumed } from "./verdict.js";

// Among its columns are a fast win, slow wins, a draw, a slow loss and a loss on the spot.
export const EXAMPLE = { board: "7x6", moves: "44435644365335" };

const STEPS = { undo, redo, previous: stepBack, next: stepForward };

export function drawTools(scene) {
  const { state, position, layout, possible } = scene;
  for (const button of byId("modes").children) button.ariaCurrent = button.value === state.mode;
  for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(state.mode);

  const chosen = { time: settings.time, side: state.side, level: state.level, turn: layout.toMove };
  for (const [id, value] of Object.entries(chosen)) {
    for (const radio of byId(id).querySelectorAll("input")) radio.checked = radio.value === value;
  }
  byId("hints").checked = settings.hints;
  byId("level").disabled = state.side === "both";
  byId("turn").disabled = !layout.equalCounts;
  fill(byId("turn-reason"), layout.equalCounts ? isTurnAssumed(scene) && "assumed" : "by count");

  fill(byId("size"), ...geometries().map(({ name }) => html("option", { value: name }, name.replace("x", " × "))));
  byId("size").value = position.board;
  byId("size").hidden = geometries().length < 2;

  for (const [id, step] of Object.entries(STEPS)) byId(id).ariaDisabled = !step(state);
  byId("example").hidden = !geometryOf(EXAMPLE.board);
  byId("offers").hidden = !(possible && layout.over);
  byId("review-game").hidden = state.mode === "review" || position.grid !== "";
}

// What each button and setting does.

import { backToPlayedLine } from "../model/game.js";
import { choose } from "../model/settings.js";
import { inMode, showing, stepBack, stepForward, withMoves } from "../model/state.js";
import { redo, undo } from "../model/undo.js";
import { currentState, refresh } from "../session.js";
import { byId } from "../view/dom.js";
import { EXAMPLE } from "../view/tools.js";
import { change, chooseMode, chooseTurn, drop, makeItTheGame, paintCell, reset, startGame } from "./actions.js";

const BUTTONS = {
  undo: () => change(undo),
  redo: () => change(redo),
  previous: () => change(stepBack),
  next: () => change(stepForward),
  reset,
  example: () => startGame(EXAMPLE),
  "new-game": reset,
  "review-game": () => change((state) => inMode(makeItTheGame(state), "review")),
  "back-to-game": () => change((state) => showing(state, 0, backToPlayedLine(state.game).at)),
  promote: () => change(makeItTheGame),
};

export function listenToButtons() {
  for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
  for (const id of ["columns", "ranking"]) onChoice(id, clickColumn);
  for (const id of ["chart", "game", "side-lines", "mistakes", "grade"]) onChoice(id, showMove);
  for (const id of ["line", "reason-line"]) onChoice(id, tryMoves);
  onChoice("modes", chooseMode);
  onChoice("turn", chooseTurn);
  onChoice("cells", (index) => paintCell(Number(index), byId("brush").querySelector(":checked").value));

  onSetting("size", ({ value }) => startGame({ board: value }));
  onSetting("time", ({ value }) => setPreference("time", value));
  onSetting("hints", ({ checked }) => setPreference("hints", checked));
  onSetting("draw-plan", ({ checked }) => setPreference("plan", checked));
  for (const name of ["side", "level"]) onSetting(name, ({ value }) => setUpPlay(name, value));
}

function tryMoves(moves) {
  change((state) => withMoves(state, moves, { tried: true }));
}

/** In a game, a double click is one move: its second half would be the other player's. */
function clickColumn(column, event) {
  if (event.detail < 2 || currentState().mode !== "play") drop(Number(column));
}

/** `place` is a line's number and a count of its moves, as in "0:12". */
function showMove(place) {
  change((state) => showing(state, ...place.split(":").map(Number)));
  byId("stage").scrollIntoView({ block: "nearest" }); // On a phone, the chart lies a screen below the board.
}

function setPreference(name, value) {
  choose(name, value);
  refresh();
}

function setUpPlay(name, value) {
  choose(name, value);
  change((state) => ({ ...state, [name]: value }), { replace: true });
}

/** Calls `action` with the `value` attribute of whatever is clicked inside an element, and with the click. */
function onChoice(id, action) {
  byId(id).addEventListener("click", (event) => {
    const choice = event.target.closest("[value]");
    if (choice) action(choice.getAttribute("value"), event);
  });
}

function onSetting(id, action) {
  byId(id).addEventListener("change", ({ target }) => action(target));
}

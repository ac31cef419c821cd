// Loads what is typed into the Moves box, or pasted anywhere on the page.

import { Refusal, stateOf } from "../model/address.js";
import { newGame, shown, visit, visitLookalike } from "../model/game.js";
import { isPlayable, positionOf } from "../model/position.js";
import { showing, withMoves } from "../model/state.js";
import { replaceGame } from "../model/undo.js";
import { readPosition } from "../service/reading.js";
import { currentScene, currentState, enter, load } from "../session.js";
import { byId } from "../view/dom.js";
import { holdText, movesOf, releaseText } from "../view/moves-box.js";

// Twice what `c4book solve` prints for the largest board, and still short enough for the address of a request.
const MOST_CHARACTERS = 4000;
const ADDRESS = /^(https?:\/\/[^\s?]*|[^\s?]*\/|)\?(?<query>\w+=[^\s#]*)(#\S*)?$/;

export function listenToMovesBox() {
  const box = byId("moves");
  box.addEventListener("focus", () => box.select());
  box.addEventListener("input", () => holdText(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  });
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    loadText(box.value, { typed: true });
  });
  // A paste is a whole position, so it takes the place of whatever the box held.
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (!text.trim()) return;
    event.preventDefault();
    holdText(text);
    loadText(text, { typed: false });
  });
}

function loadText(text, { typed }) {
  load(async (signal) => {
    const next = (typed && playedOn(text.trim())) || (await read(text, typed, signal));
    signal.throwIfAborted();
    releaseText();
    enter(next);
  });
}

/** Moves that are typed after those in the box are played from the position shown. Null for any other text. */
function playedOn(text) {
  const scene = currentScene();
  const [before, { state, position }] = [movesOf(scene), scene];
  if (text === before) return state;
  if (!before || !text.startsWith(before)) return null;
  const added = text.slice(before.length);
  return isPlayable({ ...position, moves: position.moves + added }) ? withMoves(state, added) : null;
}

async function read(text, typed, signal) {
  if (text.length > MOST_CHARACTERS) throw new Refusal("That is too long to be a position.");
  const address = text.trim().match(ADDRESS);
  if (address) {
    const query = new URLSearchParams(address.groups.query);
    const { game, mode, side, level } = await stateOf(query, (parameters) => readPosition(parameters, signal));
    return { ...replaceGame(currentState(), game), mode, side, level };
  }
  const { board } = shown(currentState().game);
  const found = await readPosition({ board, pos: text }, signal);
  const { state, layout } = currentScene();
  // Moves do not say who began: it is still the same colour if they were typed here, or belong to this game.
  const recoloured = found.grid || found.first ? found : positionOf({ ...found, first: layout.first });
  const known = found.grid ? visitLookalike(state.game, found) : visit(state.game, recoloured);
  return known ? showing(state, known.on, known.at) : replaceGame(state, newGame(typed ? recoloured : found));
}

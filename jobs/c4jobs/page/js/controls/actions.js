// What the visitor can do to the board. Each action is judged, and takes effect, at the moment when it is asked for.

import { symbolOf } from "../model/boards.js";
import { newGame, paint, promote, shown } from "../model/game.js";
import { CELL_SYMBOLS, positionOf } from "../model/position.js";
import { inMode, isComputersTurn, withMoves } from "../model/state.js";
import { replaceGame } from "../model/undo.js";
import { currentScene, currentState, enter, explain } from "../session.js";
import { titled } from "../view/dom.js";

const MEND_FIRST = "No game can reach this board: mend it first.";

/** `step` gives the next state, or null. */
export const change = (step, options) => enter(step(currentState()), options);

export function drop(column) {
  const scene = currentScene();
  const objection = objectionToMoving(scene) ?? (scene.layout.landing(column) ? null : `Column ${column} is full.`);
  if (objection) explain(objection);
  else enter(withMoves(scene.state, symbolOf(scene.layout.geometry, column)));
}

function objectionToMoving({ state, layout, problem, possible }) {
  if (problem) return MEND_FIRST;
  if (!possible) return "The board is still being checked.";
  if (layout.over) return "The game is over. Take a move back, or start a new game.";
  return isComputersTurn(state) ? `Wait for ${titled(layout.toMove)}'s move.` : null;
}

export function chooseMode(mode) {
  if (currentScene().problem && mode !== "place") explain(MEND_FIRST);
  else change((state) => inMode(state, mode));
}

export function startGame(line) {
  change((state) => replaceGame(state, newGame(positionOf(line))));
}

export const reset = () => startGame({ board: shown(currentState().game).board });

export const makeItTheGame = (state) => (state.game.on ? replaceGame(state, promote(state.game)) : state);

/** Paints a cell, or clears it if it has that colour. Whoever began the game on the board has still begun. */
export function paintCell(index, colour) {
  const { position, layout } = currentScene();
  const symbol = CELL_SYMBOLS[layout.colours[index] === colour ? "empty" : colour];
  repaint([...layout.grid].with(index, symbol).join(""), position.moves ? layout.first : position.first);
}

export const chooseTurn = (colour) => repaint(currentScene().layout.grid, colour);

function repaint(grid, first) {
  const { board } = currentScene().position;
  change((state) => replaceGame(state, paint(state.game, positionOf({ board, grid, first }))));
}

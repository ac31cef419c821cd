// The page's state, and the changes that depend on the mode. It is plain data, which the browser's history stores.
//
// mode         analyse, place, play or review
// side, level  whom the visitor plays (red, yellow or both), and against which opponent
// game         see game.js
// live         whether the played game is being played in Play right now
// past, future see undo.js

import { currentLine, isOnPlayedLine, play, promote, shown, visit } from "./game.js";
import { DiscLayout, afterMoves } from "./position.js";
import { settings } from "./settings.js";

export const MODES = ["analyse", "place", "play", "review"];
export const SIDES = ["red", "yellow", "both"];
export const LEVELS = ["easy", "medium", "hard", "perfect"];

export function newState({ game, mode = MODES[0], side = settings.side, level = settings.level }) {
  return { mode, side, level, game, live: false, past: [], future: [] };
}

export const inMode = (state, mode) => (mode === state.mode ? state : { ...state, mode, live: false });

export const againstComputer = (state) => state.mode === "play" && state.side !== "both";

export const showsHints = (state) => state.mode !== "play" || settings.hints;

export function isComputersTurn(state, position = shown(state.game)) {
  if (!againstComputer(state)) return false;
  const layout = new DiscLayout(position);
  return layout.toMove !== state.side && !layout.over;
}

/** Plays on from the position shown. Whoever takes a move back in a live game means the new move to be the game. */
export function withMoves(state, moves, options) {
  const played = play(state.game, moves, options);
  const game = state.live && state.game.on === 0 && !options?.tried ? promote(played) : played;
  const grew = game.on === 0 && game.lines[0] !== state.game.lines[0];
  return { ...state, game, live: state.mode === "play" && (state.live || grew), future: [] };
}

/** Shows a line after `at` moves, or after one more where the computer would at once play another. */
export function showing(state, on, at) {
  const line = state.game.lines[on];
  const skips = at < line.moves.length && isComputersTurn(state, afterMoves(line, at));
  const game = { ...state.game, on, at: skips ? at + 1 : at };
  // A review is of the played game, so stepping back onto it leaves the side line.
  return { ...state, game: state.mode === "review" && isOnPlayedLine(game) ? visit(game, shown(game)) : game };
}

/** Null where there is no move to take back. Against the computer, this leads to the visitor's previous turn. */
export function stepBack(state) {
  const { on, at } = state.game;
  const target = at - (at && isComputersTurn(state, afterMoves(currentLine(state.game), at - 1)) ? 2 : 1);
  return target < 0 ? null : showing(state, on, target);
}

/** Null at the end of the line. */
export function stepForward(state) {
  const { on, at } = state.game;
  return at < currentLine(state.game).moves.length ? showing(state, on, at + 1) : null;
}

// Undo and Redo. They step through the moves, and also through whatever replaced the game: Reset, Load, a painted cell.
//
// The state's `past` and `future` are stacks of { game, from }: a game to bring back, and the key of the position from
// which one step leads there.

import { shown } from "./game.js";
import { keyOf } from "./position.js";
import { stepBack, stepForward } from "./state.js";

// Above the cells of the largest board, and small enough for the browser to store with each entry of its history.
const MOST_REMEMBERED = 200;

export function replaceGame(state, game) {
  if (JSON.stringify(game) === JSON.stringify(state.game)) return state;
  const past = [...state.past, wayBack(state, game)].slice(-MOST_REMEMBERED);
  return { ...state, game, live: false, past, future: [] };
}

// Each of these four gives null where it leads nowhere.

export const undo = (state) => (isOneStepFrom(state, state.past) ? null : stepBack(state)) ?? earlierGame(state);

export const redo = (state) => (isOneStepFrom(state, state.future) ? laterGame(state) : stepForward(state));

/** Undo, except that it walks back through a game that has just been loaded instead of putting it away. */
export const back = (state) => stepBack(state) ?? (isOneStepFrom(state, state.past) ? earlierGame(state) : null);

export const forward = (state) => stepForward(state) ?? redo(state);

const isOneStepFrom = (state, stack) => stack.at(-1)?.from === keyOf(shown(state.game));

const wayBack = (state, nextGame) => ({ game: state.game, from: keyOf(shown(nextGame)) });

const earlierGame = (state) => bringBack(state, "past", "future");

const laterGame = (state) => bringBack(state, "future", "past");

function bringBack(state, source, sink) {
  if (!state[source].length) return null;
  const { game } = state[source].at(-1);
  const stacks = { [source]: state[source].slice(0, -1), [sink]: [...state[sink], wayBack(state, game)] };
  return { ...state, ...stacks, game, live: false };
}

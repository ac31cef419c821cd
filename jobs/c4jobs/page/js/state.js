// The page's state, and how it is written in the address.
//
// A position is { grid, turn, moves }: 42 painted cells or "" for the empty board, the colour to move there or "" to
// go by the count, and the columns played since. A state is { mode, line, at }: the positions that Undo and Redo step
// through, and which of them is shown.

import { ask } from "./api.js";

export const WIDTH = 7;
export const HEIGHT = 6;
export const BLANK = ".".repeat(WIDTH * HEIGHT);
export const START = { grid: "", turn: "", moves: "" };

const MODES = ["analyse", "place", "play", "review"];
const PAINTED = /^[.xo]{42}$/;

export const shown = (state) => state.line[state.at];

/** The line that plays out a position's moves one by one, shown after `at` of them. */
export function replay(position, at = position.moves.length) {
  const after = (count) => ({ ...position, moves: position.moves.slice(0, count) });
  return { line: Array.from({ length: position.moves.length + 1 }, (_, count) => after(count)), at };
}

export function advance(state, position) {
  return { line: [...state.line.slice(0, state.at + 1), position], at: state.at + 1 };
}

/** A position as the service's parameters. */
export function parametersOf({ grid, turn, moves }) {
  const parameters = grid || turn ? { pos: grid, to_move: turn, then: moves } : { pos: moves };
  return Object.fromEntries(Object.entries(parameters).filter(([, value]) => value));
}

/** The position that the service reads from parameters in any notation. */
export async function positionOf(parameters) {
  const { pos = "", to_move: turn = "", then: moves = "" } = parameters;
  if (PAINTED.test(pos) && /^[1-7]*$/.test(moves)) return { grid: pos, turn, moves };
  const { analysis, played, problem } = await ask("check", parameters);
  if (problem) throw new Error(problem.detail);
  const yellowBegan = analysis.first === "yellow";
  if (played !== null) return { grid: "", turn: yellowBegan ? "yellow" : "", moves: played };
  return { grid: analysis.board.join(""), turn: yellowBegan ? analysis.to_move : "", moves: "" };
}

export function addressOf(state) {
  const query = new URLSearchParams(parametersOf(shown(state)));
  if (state.mode !== MODES[0]) query.set("mode", state.mode);
  const rest = state.line.at(-1).moves.slice(shown(state).moves.length);
  if (state.mode === "review" && rest) query.set("rest", rest);
  return query.size ? `?${query}` : location.pathname;
}

export async function stateOf(search) {
  const query = new URLSearchParams(search);
  const [mode, rest] = [query.get("mode"), query.get("rest") ?? ""];
  const parameters = { pos: query.get("pos") ?? "", then: (query.get("then") ?? "") + rest };
  if (query.get("to_move")) parameters.to_move = query.get("to_move");
  const position = await positionOf(parameters);
  return { mode: MODES.includes(mode) ? mode : MODES[0], ...replay(position, position.moves.length - rest.length) };
}

// The played game and the side lines off it. No function here loses a move that was played.
//
// A game is { lines, on, at }. Each line is a position with all its moves. The first is the game as it was played, and
// the others are side lines, which may start from a painted board. Line number `on` is shown, after `at` moves.

import { DiscLayout, afterMoves, keyOf, reaches } from "./position.js";

export const newGame = (line) => ({ lines: [line], on: 0, at: line.moves.length });

export const playedLine = (game) => game.lines[0];

export const currentLine = (game) => game.lines[game.on];

export const shown = (game) => afterMoves(currentLine(game), game.at);

export const isOnPlayedLine = (game) => reaches(playedLine(game), shown(game));

/** After how many moves a line leaves the played game; -1 if it starts from another board. */
export function branchPoint(game, line) {
  let count = line.moves.length;
  while (count >= 0 && !reaches(playedLine(game), afterMoves(line, count))) count--;
  return count;
}

/** Shows a position on a line that has it already, by choice the played game. Null if no line has it. */
export function visit(game, position) {
  const on = [0, game.on, ...game.lines.keys()].find((index) => reaches(game.lines[index], position));
  return on === undefined ? null : { ...game, on, at: position.moves.length };
}

/** Plays on from the position shown. Moves that leave a line start a new one; so do any that are only `tried`. */
export function play(game, moves, { tried = false } = {}) {
  const from = shown(game);
  const target = { ...from, moves: from.moves + moves };
  const growing = game.lines.findIndex((line) => keyOf(line) === keyOf(from));
  const spared = tried && growing === 0 && from.moves !== "";
  const on = growing < 0 || spared ? game.lines.length : growing;
  return visit(game, target) ?? withLine(game, on, target);
}

/** Shows a painted board. It takes the place of the board that was being painted, but never that of any moves. */
export function paint(game, board) {
  const scratch = !currentLine(game).moves;
  const painted = withLine(game, scratch ? game.on : game.lines.length, board);
  if (painted.on === 0) return painted;
  const others = { ...game, lines: painted.lines.toSpliced(painted.on, 1), on: 0 };
  return visitLookalike(others, board) ?? painted;
}

/** Shows the position in the game that has the same discs and the same colour to move. Null if there is none. */
export function visitLookalike(game, position) {
  const wanted = new DiscLayout(position);
  for (const line of game.lines) {
    const candidate = afterMoves(line, Math.max(wanted.discCount - new DiscLayout(afterMoves(line, 0)).discCount, 0));
    const { grid, toMove } = new DiscLayout(candidate);
    if (grid === wanted.grid && toMove === wanted.toMove) return visit(game, candidate);
  }
  return null;
}

/** Shows the played game, where the current line left it. */
export function backToPlayedLine(game) {
  const point = branchPoint(game, currentLine(game));
  return { ...game, on: 0, at: point < 0 ? playedLine(game).moves.length : point };
}

/** Makes the current line the played game. What was the played game stays as a side line. */
export function promote(game) {
  const others = game.lines.filter((line) => !reaches(currentLine(game), line));
  return { ...game, lines: [currentLine(game), ...others], on: 0 };
}

function withLine(game, on, line) {
  return { ...game, lines: game.lines.toSpliced(on, 1, line), on, at: line.moves.length };
}

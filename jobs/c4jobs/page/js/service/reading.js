// Positions to and from the service: the parameters that name one, and the one that it reads from any notation.

import { Refusal } from "../model/address.js";
import { geometryOf } from "../model/boards.js";
import { DiscLayout, afterMoves, positionOf } from "../model/position.js";
import { ServiceError, ask } from "./api.js";

const QUOTED_MOVES = /^move (\d+) of ".*?": /;
const PARAMETER_ADVICE = /; [^;]*, add \w+=\S*$/;

export function parametersOf(position) {
  const { board, grid, moves } = position;
  const start = new DiscLayout(afterMoves(position, 0));
  const rows = grid.match(new RegExp(`.{${start.geometry.width}}`, "g")) ?? [];
  return { board, pos: rows.join("/"), to_move: start.equalCounts ? start.toMove : "", then: moves };
}

/** The analysis that needs no search, or else the `problem` that makes a painted board impossible. */
export async function checkPosition(parameters, signal) {
  const answer = await ask("check", parameters, signal);
  if (answer.problem && answer.problem.kind !== "impossible_board") throw new ServiceError(answer.problem.detail);
  return answer;
}

/** An impossible board is a position like any other, so that it can be put on the board and mended. */
export async function readPosition(parameters, signal) {
  const { board } = parameters;
  const { analysis, played, problem, turn_assumed: assumed } = await ask("check", parameters, signal);
  if (problem?.kind === "impossible_board") return positionOf({ board, grid: problem.board.join("") });
  if (problem) throw new Refusal(forPlayer(problem, geometryOf(board)));
  if (played !== null) return positionOf({ board, first: analysis.first, moves: played });
  return positionOf({ board, grid: analysis.board.join(""), first: assumed ? "" : analysis.first });
}

/** The service's message is written for programmers, whose parameters are of no use here. */
export function forPlayer({ kind, detail, move, column, size }, geometry) {
  if (kind === "full_column") return `Move ${move} cannot be played: column ${column} is full.`;
  if (kind === "game_over") return `Move ${move} cannot be played: the game is over by then.`;
  if (kind === "zero_based") return `There is no column 0: the columns here are 1 to ${geometry.width}.`;
  if (kind === "wrong_size" && size) {
    const remedy = geometryOf(size) ? "Choose that size first." : "This service does not offer that size.";
    return `That is a board of ${size}, and this one is ${geometry.name}. ${remedy}`;
  }
  const cause = detail.replace(PARAMETER_ADVICE, "").replace(QUOTED_MOVES, "move $1 cannot be played: ");
  return `${cause[0].toUpperCase()}${cause.slice(1)}.`;
}

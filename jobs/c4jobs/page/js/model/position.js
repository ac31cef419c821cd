// A position, and where its discs lie.
//
// A position is { board, grid, first, moves }: the size's name, the painted cells or "" for the empty board, the colour
// that began or "" if nobody has said, and the moves played since.
//
// The page knows how a disc falls and when a game ends, so that it can judge a click when it is made, with or without
// the service. All else, from whether a painted board is possible to every score, is the service's to say.

import { cellsOf, columnOf, geometryOf, indexOf } from "./boards.js";

export const CELL_SYMBOLS = { red: "x", yellow: "o", empty: "." };

const CELL_COLOURS = { x: "red", o: "yellow", ".": "empty" };
const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

export const otherColour = (colour) => (colour === "red" ? "yellow" : "red");

/** Spells each position in one way, so that equal positions have equal keys. */
export function positionOf({ board, grid = "", first = "", moves = "" }) {
  const painted = /[xo]/.test(grid);
  return { board, grid: painted ? grid : "", first: painted || first === "yellow" ? first : "", moves };
}

export const keyOf = ({ board, grid, first, moves }) => [board, grid, first, moves].join(" ");

export const afterMoves = (position, count) => ({ ...position, moves: position.moves.slice(0, count) });

/** Whether `line` passes through `position`, or ends there. */
export const reaches = (line, position) => keyOf(line).startsWith(keyOf(position));

/** Whether each of the position's moves could be played when its turn came. */
export function isPlayable(position) {
  const layout = new DiscLayout(afterMoves(position, 0));
  return [...position.moves].every((symbol) => {
    const column = columnOf(layout.geometry, symbol);
    return column && !layout.over && layout.drop(column);
  });
}

/** A position's discs, cell by cell. */
export class DiscLayout {
  constructor({ board, grid, first, moves }) {
    this.geometry = geometryOf(board);
    this.colours = cellsOf(this.geometry).map((_, index) => CELL_COLOURS[grid[index]] ?? "empty");
    const lead = this.#count("red") - this.#count("yellow");
    this.toMove = lead ? (lead > 0 ? "yellow" : "red") : first || "red";
    this.first = lead ? otherColour(this.toMove) : this.toMove;
    this.lastCell = null;
    for (const symbol of moves) this.drop(columnOf(this.geometry, symbol));
  }

  /** The cells as a position's `grid`. */
  get grid() {
    return this.colours.map((colour) => CELL_SYMBOLS[colour]).join("");
  }

  get discCount() {
    return this.colours.length - this.#count("empty");
  }

  /** Whether both colours have as many discs, so that only who began says whose turn it is. */
  get equalCounts() {
    return this.#count("red") === this.#count("yellow");
  }

  get winningCells() {
    const lineFrom = ([column, row], [across, up]) => [0, 1, 2, 3].map((n) => [column + n * across, row + n * up]);
    const isFour = (line) => line.every((cell) => this.colourAt(cell) === this.colourAt(line[0]));
    const discs = cellsOf(this.geometry).filter((cell) => this.colourAt(cell) !== "empty");
    const fours = discs.flatMap((cell) => DIRECTIONS.map((step) => lineFrom(cell, step))).filter(isFour);
    return discs.filter(([column, row]) => fours.flat().some((cell) => cell[0] === column && cell[1] === row));
  }

  get over() {
    return !this.colours.includes("empty") || this.winningCells.length > 0;
  }

  /** Undefined off the board. */
  colourAt(cell) {
    return cell[0] <= this.geometry.width ? this.colours[indexOf(this.geometry, cell)] : undefined;
  }

  /** The cell where a disc would come to rest; null if the column is full. */
  landing(column) {
    for (let row = 1; row <= this.geometry.height; row++) {
      if (this.colourAt([column, row]) === "empty") return [column, row];
    }
    return null;
  }

  /** Returns whether there was room. */
  drop(column) {
    const cell = this.landing(column);
    if (!cell) return false;
    this.colours[indexOf(this.geometry, cell)] = this.toMove;
    [this.lastCell, this.toMove] = [cell, otherColour(this.toMove)];
    return true;
  }

  #count(colour) {
    return this.colours.filter((own) => own === colour).length;
  }
}

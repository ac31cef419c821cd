// The sizes of board that the service offers. A geometry is an entry of /api/boards:
// { name, width, height, symbols, max_score, ready, book }.

const offered = new Map();

/** Takes in the service's list, whose first entry is the default. A size stays known once it has been offered. */
export function offer(geometries) {
  for (const geometry of geometries) offered.set(geometry.name, geometry);
}

export const geometries = () => [...offered.values()];

export const defaultBoard = () => geometries()[0].name;

/** Undefined for a size that is not offered. */
export const geometryOf = (board) => offered.get(board);

export const columnsOf = ({ width }) => Array.from({ length: width }, (_, index) => index + 1);

/** Every cell as [column, row], counted from 1, in the order of a grid's text: top row first. */
export const cellsOf = ({ width, height }) =>
  Array.from({ length: width * height }, (_, index) => [(index % width) + 1, height - Math.floor(index / width)]);

export const indexOf = ({ width, height }, [column, row]) => (height - row) * width + column - 1;

/** How a column is written in a move string: past nine columns, as a letter. Sentences always give its number. */
export const symbolOf = ({ symbols }, column) => symbols[column - 1];

/** 0 for a symbol that names no column. */
export const columnOf = ({ symbols }, symbol) => symbols.indexOf(symbol) + 1;

// Draws the board: discs, marks, and the buttons for columns and cells.

import { cellsOf, columnsOf, indexOf, symbolOf } from "../model/boards.js";
import { isComputersTurn, showsHints } from "../model/state.js";
import { byId, disc, fill, html, titled } from "./dom.js";

export const inWords = (cells) => cells.map(([column, row]) => `column ${column}, row ${row}`).join("; ");

const placed = ([column, row]) => ({ class: "at", "--column": column, "--row": row });

let builtBoard = null;

export function drawBoard(scene, marks) {
  const { geometry, colours, lastCell } = scene.layout;
  if (geometry.name !== builtBoard) build(geometry);
  const markedCells = cellsOf(geometry).map((cell, index) => {
    const own = marks.filter((mark) => indexOf(geometry, mark.cell) === index);
    drawDisc(byId("discs").children[index], colours[index], lastCell && indexOf(geometry, lastCell) === index);
    const contents = [colours[index], ...wordsOf(own)].join(", ");
    byId("cells").children[index].ariaLabel = `${titled(inWords([cell]))}: ${contents}`;
    return own.length && html("span", placed(cell), ...own.map(markElement));
  });
  fill(byId("marks"), ...markedCells);
  drawColumns(scene, marks);
}

const markElement = ({ kind, label }) => html("span", { class: `mark ${kind}`, "data-label": label });

const wordsOf = (marks) => marks.map(({ words }) => words).filter(Boolean);

function build(geometry) {
  const { name, width, height, symbols } = geometry;
  const [cells, columns] = [cellsOf(geometry), columnsOf(geometry)];
  const cellButton = (cell, index) => {
    const tabindex = index === indexOf(geometry, [1, 1]) ? 0 : -1;
    return html("button", { type: "button", value: index, tabindex, ...placed(cell) });
  };
  const letter = (column) => symbolOf(geometry, column) !== String(column) && symbolOf(geometry, column);
  const label = (column) => html("span", {}, column, letter(column) && html("small", {}, letter(column)));
  builtBoard = name;
  document.documentElement.style.setProperty("--columns", width);
  document.documentElement.style.setProperty("--rows", height);
  byId("discs").replaceChildren(...cells.map((cell) => html("span", placed(cell))));
  byId("labels").replaceChildren(...columns.map(label));
  byId("columns").replaceChildren(...columns.map((column) => html("button", { type: "button", value: column })));
  byId("cells").replaceChildren(...cells.map(cellButton));
  fill(byId("column-keys"), html("kbd", {}, symbols[0]), " to ", html("kbd", {}, symbols.at(-1)));
}

function drawDisc(slot, colour, falls) {
  if (slot.dataset.colour === colour) return;
  slot.classList.toggle("falling", Boolean(falls) && slot.dataset.colour === "empty");
  slot.dataset.colour = colour;
  fill(slot, colour !== "empty" && disc(colour));
}

function drawColumns({ state, layout, analysis, possible }, marks) {
  const { geometry } = layout;
  const mayDrop = possible && !layout.over && !isComputersTurn(state);
  for (const column of columnsOf(geometry)) {
    const button = byId("columns").children[column - 1];
    const colours = cellsOf(geometry).filter((cell) => cell[0] === column).map((cell) => layout.colourAt(cell));
    const stack = colours.filter((colour) => colour !== "empty").reverse();
    const result = showsHints(state) && analysis?.columns[column - 1]?.words;
    const remarks = [result, ...wordsOf(marks.filter(({ cell }) => cell[0] === column))].filter(Boolean).map(titled);
    const contents = stack.length ? `${stack.join(", ")} from the bottom` : "empty";
    const landing = mayDrop && layout.landing(column);
    button.ariaLabel = `Column ${column}: ${[contents, ...remarks].join(". ")}.`;
    button.ariaDisabled = !landing;
    button.replaceChildren(...(landing ? [html("span", placed(landing), disc(layout.toMove))] : []));
  }
}

// Draws the board: discs, marks, and the buttons for columns and cells.

import { byId, classes, fill, html, titled } from "./dom.js";
import { HEIGHT, WIDTH } from "./state.js";

export const SYMBOLS = { red: "x", yellow: "o", empty: "." };
export const COLUMNS = Array.from({ length: WIDTH }, (_, index) => index + 1);

// In the order of a grid's text: top row first.
const CELLS = Array.from({ length: WIDTH * HEIGHT }, (_, index) => ({
  column: (index % WIDTH) + 1,
  row: HEIGHT - Math.floor(index / WIDTH),
}));
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -WIDTH, ArrowDown: WIDTH };

const colourOf = (symbol) => Object.keys(SYMBOLS).find((colour) => SYMBOLS[colour] === symbol);
const among = (cells, { column, row }) => cells.some((cell) => cell[0] === column && cell[1] === row);
const at = ({ column, row }, marks, ...children) =>
  html("span", { class: `at ${marks}`, "--column": column, "--row": row }, ...children);

export const inWords = (cells) => cells.map(([column, row]) => `column ${column}, row ${row}`).join("; ");

export const disc = (colour) => html("span", { class: `disc ${colour}` });

const slots = CELLS.map((cell) => at(cell, ""));
const columnButtons = COLUMNS.map((column) => html("button", { type: "button", value: column }));
const cellButtons = CELLS.map(({ column, row }, index) =>
  html("button", { type: "button", class: "at", value: index, tabindex: -1, "--column": column, "--row": row }),
);

byId("discs").append(...slots);
byId("numbers").append(...COLUMNS.map((column) => html("span", {}, column)));
byId("columns").append(...columnButtons);
byId("cells").append(...cellButtons);

// The 42 cells are one stop for the Tab key, and the arrow keys move among them.
cellButtons.at(-WIDTH).tabIndex = 0;
byId("cells").addEventListener("focusin", (event) => {
  for (const button of cellButtons) button.tabIndex = button === event.target ? 0 : -1;
});
byId("cells").addEventListener("keydown", (event) => {
  if (!(event.key in ARROWS) || event.altKey) return;
  event.preventDefault();
  cellButtons[Number(event.target.value) + ARROWS[event.key]]?.focus();
});

export function drawBoard({ grid, analysis, faults, lastColumn, hints, myTurn }) {
  const cells = CELLS.map((cell, index) => ({ ...cell, colour: colourOf(grid[index]) }));
  const discs = cells.filter((cell) => cell.colour !== "empty");
  const last = discs.find((cell) => cell.column === lastColumn);
  const threats = hints && analysis ? Object.entries(analysis.threats) : [];

  const marks = cells.map((cell, index) => {
    const flags = { last: cell === last, four: among(analysis?.winning_cells ?? [], cell), fault: among(faults, cell) };
    const owners = threats.filter(([, own]) => among(own.cells, cell)).map(([colour]) => colour);
    drawDisc(slots[index], cell.colour, flags.last);
    const name = `Column ${cell.column}, row ${cell.row}: ${cell.colour}${flags.fault ? ", at fault" : ""}`;
    cellButtons[index].ariaLabel = name;
    const signs = owners.map((colour) => html("span", { class: `threat ${colour}` }));
    return (classes(flags) || signs.length) && at(cell, classes(flags), ...signs);
  });
  fill(byId("marks"), ...marks);

  for (const [index, button] of columnButtons.entries()) {
    const open = analysis?.columns[index];
    const stack = discs.filter((cell) => cell.column === index + 1).map((cell) => cell.colour).reverse();
    const contents = stack.length ? `${stack.join(", ")} from the bottom` : "empty";
    button.ariaLabel = `Column ${index + 1}: ${contents}.${hints && open ? ` ${titled(open.words)}.` : ""}`;
    button.ariaDisabled = !(open && myTurn);
    fill(button, open && myTurn && at(open, "", disc(analysis.to_move)));
  }
}

function drawDisc(slot, colour, falls) {
  if (slot.dataset.colour === colour) return;
  slot.classList.toggle("falling", falls && slot.dataset.colour === "empty");
  slot.dataset.colour = colour;
  fill(slot, colour !== "empty" && disc(colour));
}

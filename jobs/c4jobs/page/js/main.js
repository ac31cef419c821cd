// What each control does.

import { ask } from "./api.js";
import { COLUMNS, SYMBOLS } from "./board.js";
import { byId, onChoice } from "./dom.js";
import { begin, change, dropping } from "./session.js";
import { choose } from "./settings.js";
import { BLANK, START, advance, positionOf, replay, stateOf } from "./state.js";
import { computerMoves, drawProblem, gridOf, redoTarget, undoTarget } from "./view.js";

// Among its columns are a fast win, slow wins, a draw, a slow loss and a loss on the spot.
const EXAMPLE = "44435644365335";

const checked = (name) => document.querySelector(`[name=${name}]:checked`)?.value ?? "";

const drop = (columns) => change((known) => known.analysis && !computerMoves(known) && dropping(known.state, columns));
const undo = () => change((known) => undoTarget(known) >= 0 && { at: undoTarget(known) });
const redo = () => change((known) => ({ at: redoTarget(known) }));
const load = (text) => change(async () => replay(await positionOf({ pos: text })));
const showMove = (number) => change(({ state }) => replay(state.line.at(-1), Number(number)));

/** Starts anew from the board that is shown, with `edit` applied to its cells. */
function repaint(edit) {
  const turn = checked("turn");
  change((known) => {
    const grid = edit([...gridOf(known)]).join("");
    return advance(known.state, { grid: grid === BLANK ? "" : grid, turn, moves: "" });
  });
}

function paint(index) {
  const symbol = SYMBOLS[checked("brush")];
  repaint((cells) => cells.with(index, cells[index] === symbol ? SYMBOLS.empty : symbol));
}

function set(name, value) {
  change(() => {
    choose(name, value);
    return {};
  });
}

function pressed(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || event.target.id === "moves") return;
  if (COLUMNS.includes(Number(event.key))) drop(event.key);
  else if (event.target.type !== "radio") ({ ArrowLeft: undo, ArrowRight: redo })[event.key]?.();
}

function describe(book) {
  if (!book) return "No opening book: every score is searched.";
  const opening = book.root ? ` after ${book.root}` : "";
  return `Opening book: ${book.exact ? "exact scores" : "wins, draws and losses"} up to ${book.depth} discs${opening}.`;
}

for (const id of ["columns", "ranking", "line"]) onChoice(id, drop);
for (const id of ["chart", "game", "mistakes"]) onChoice(id, showMove);
for (const id of ["time", "side", "level"]) byId(id).addEventListener("change", ({ target }) => set(id, target.value));
onChoice("modes", (mode) => change(() => ({ mode })));
onChoice("cells", paint);
byId("turn").addEventListener("change", () => repaint((cells) => cells));
byId("hints").addEventListener("change", ({ target }) => set("hints", target.checked));
byId("undo").addEventListener("click", undo);
byId("redo").addEventListener("click", redo);
byId("reset").addEventListener("click", () => change(() => replay(START)));
byId("example").addEventListener("click", () => load(EXAMPLE));
byId("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  load(byId("moves").value);
});
byId("moves").addEventListener("focus", ({ target }) => target.select());
byId("moves").addEventListener("input", ({ inputType, target }) => {
  if (inputType === "insertFromPaste") load(target.value);
});
addEventListener("keydown", pressed);
addEventListener("popstate", ({ state }) => change(() => state, { replace: true }));

begin(() => history.state ?? stateOf(location.search));
ask("book").then((book) => byId("book").append(describe(book)), (error) => drawProblem(error.message));

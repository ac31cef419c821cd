// Which cells of the board are marked. A mark is { cell, kind, words, label }: `kind` is its classes in marks.css,
// `words` what a screen reader hears of it and `label` what is written on it, if anything.
// To mark something new, add a function to MARKERS and a style.

import { showsHints } from "../model/state.js";
import { planMarks } from "./reason.js";
import { mistakeAhead } from "./review.js";

const MARKERS = [lastDisc, winningDiscs, faults, plan, threats, choice];

export const marksOf = (scene) => MARKERS.flatMap((marker) => marker(scene));

const marked = (cells, kind, words) => cells.map((cell) => ({ cell, kind, words }));

function lastDisc({ layout }) {
  return marked(layout.lastCell ? [layout.lastCell] : [], "last");
}

function winningDiscs({ layout, possible }) {
  return marked(possible ? layout.winningCells : [], "four");
}

function faults({ problem }) {
  return marked(problem?.cells ?? [], "fault", "at fault");
}

/** A mistake in a review has marks of its own, which a plan would crowd. */
function plan(scene) {
  return mistakeAhead(scene) ? [] : planMarks(scene);
}

function threats({ state, analysis }) {
  const byColour = Object.entries(analysis && showsHints(state) ? analysis.threats : {});
  return byColour.flatMap(([colour, { cells }]) => marked(cells, `threat ${colour}`));
}

function choice(scene) {
  const move = mistakeAhead(scene);
  if (!move) return [];
  const landings = (columns) => columns.map((column) => scene.layout.landing(column));
  return [
    ...marked(landings([move.column]), `played ${move.colour}`, "played in the game"),
    ...marked(landings(move.better), `better ${move.colour}`, "better"),
  ];
}

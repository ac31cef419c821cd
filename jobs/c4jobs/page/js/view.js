// Draws the whole page from what is known: { state, analysis, problem, review, searching, reviewing }.

import { drawAnalysis } from "./analysis.js";
import { disc, drawBoard, inWords } from "./board.js";
import { byId, fill, titled } from "./dom.js";
import { drawReview } from "./review.js";
import { settings } from "./settings.js";
import { shown } from "./state.js";

export const gridOf = ({ state, analysis }) => analysis?.board.join("") ?? shown(state).grid;

export const showsHints = ({ state }) => state.mode !== "play" || settings.hints;

const againstComputer = ({ state }) => state.mode === "play" && settings.side !== "both";

export const computerMoves = (known) =>
  againstComputer(known) && !known.analysis.finished && known.analysis.to_move !== settings.side;

/** Where in the line Undo leads: against the computer, to the visitor's previous turn. Negative if nowhere. */
export const undoTarget = (known) =>
  known.state.at - (againstComputer(known) && known.analysis.to_move === settings.side ? 2 : 1);

export const redoTarget = (known) =>
  Math.min(known.state.at + (againstComputer(known) ? 2 : 1), known.state.line.length - 1);

/** Why the game cannot be reviewed, if it cannot. */
export function reviewExcuse({ state }) {
  const game = state.line.at(-1);
  if (game.grid) return "A painted board does not say in which order its discs came. Play or paste a game instead.";
  return game.moves ? "" : "Play a game, or paste its moves, and each of them is graded here.";
}

export function drawProblem(message) {
  fill(byId("problem"), message);
}

export function draw(known) {
  const { state, analysis, problem, review } = known;
  const [hints, { moves }] = [showsHints(known), shown(state)];
  const lastColumn = Number(moves.at(-1));
  const myTurn = !computerMoves(known);
  drawControls(known);
  drawVerdict(known, lastColumn);
  drawBoard({ grid: gridOf(known), analysis, faults: problem?.cells ?? [], lastColumn, hints, myTurn });
  drawAnalysis(hints && myTurn ? analysis : null, known.searching);
  drawReview({ review, excuse: reviewExcuse(known), ply: moves.length, searching: known.reviewing });
  byId("board").ariaBusy = known.searching || known.reviewing || !myTurn;
}

function drawControls(known) {
  const { state } = known;
  for (const button of byId("modes").children) button.ariaCurrent = button.value === state.mode;
  for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(state.mode);
  const chosen = { ...settings, turn: shown(state).moves ? "" : shown(state).turn };
  for (const radio of document.querySelectorAll("[type=radio]:not([name=brush])")) {
    radio.checked = radio.value === chosen[radio.name];
  }
  byId("hints").checked = settings.hints;
  byId("level").disabled = settings.side === "both";
  byId("undo").ariaDisabled = undoTarget(known) < 0;
  byId("redo").ariaDisabled = redoTarget(known) === state.at;
}

function drawVerdict(known, lastColumn) {
  const { analysis } = known;
  const lastMove = lastColumn ? `The last disc went into column ${lastColumn}.` : "";
  const four = analysis?.winning_cells.length && ` The winning discs: ${inWords(analysis.winning_cells)}.`;
  const [colour, headline, detail] = verdict(known);
  fill(byId("verdict-disc"), disc(colour));
  fill(byId("last-move"), lastMove, four);
  fill(byId("headline"), headline);
  fill(byId("detail"), detail);
}

function verdict(known) {
  const { analysis } = known;
  if (!analysis) return ["", "Not a possible board yet", `${known.problem.detail}.`];
  if (analysis.finished) {
    return [analysis.winner ?? "", analysis.words.replace(/\.$/, ""), `The game is over after ${analysis.ply} discs.`];
  }
  const mover = titled(analysis.to_move);
  if (computerMoves(known)) return [analysis.to_move, `${mover} is thinking`, `The ${settings.level} level.`];
  const headline = againstComputer(known) ? `Your move, ${mover}` : `${mover} to move`;
  return [analysis.to_move, headline, showsHints(known) ? analysis.words : "Pick a column, or press 1 to 7."];
}

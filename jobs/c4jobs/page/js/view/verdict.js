// Draws the two lines above the board: whose turn it is, and how things stand.

import { otherColour } from "../model/position.js";
import { againstComputer, isComputersTurn, showsHints } from "../model/state.js";
import { forPlayer } from "../service/reading.js";
import { inWords } from "./board.js";
import { byId, disc, fill, titled } from "./dom.js";

export const isTurnAssumed = ({ position, layout }) =>
  position.grid !== "" && !position.first && !position.moves && layout.equalCounts;

export function drawVerdict(scene) {
  const { layout, possible, notice } = scene;
  const { lastCell, winningCells } = layout;
  const [colour, headline, detail] = verdict(scene);
  fill(byId("verdict-disc"), disc(colour));
  fill(
    byId("last-move"),
    lastCell && `The last disc went into column ${lastCell[0]}.`,
    possible && winningCells.length && ` The winning discs: ${inWords(winningCells)}.`,
  );
  fill(byId("headline"), headline);
  fill(byId("detail"), notice || detail);
  byId("detail").classList.toggle("notice", notice !== "");
}

function verdict(scene) {
  const { state, layout, problem, possible } = scene;
  const { toMove } = layout;
  if (problem) return ["", "Not a possible board yet", forPlayer(problem, layout.geometry)];
  if (!possible) return ["", "Checking the board", waiting(scene)];
  if (layout.over) {
    const [winner, length] = [otherColour(toMove), `The game is over after ${layout.discCount} discs.`];
    return layout.winningCells.length ? [winner, `${titled(winner)} has won`, length] : ["", "A draw", length];
  }
  if (isComputersTurn(state)) {
    const stalled = scene.connectionLost || scene.inquiries.reply.failure;
    if (stalled) return [toMove, `${titled(toMove)} cannot move yet`, waiting(scene)];
    return [toMove, `${titled(toMove)} is thinking`, `The ${state.level} level.`];
  }
  const headline = againstComputer(state) ? `Your move, ${titled(toMove)}` : `${titled(toMove)} to move`;
  return [toMove, headline + (isTurnAssumed(scene) ? " (assumed)" : ""), standing(scene)];
}

function standing(scene) {
  const { state, layout, analysis, computerGuessed } = scene;
  const { symbols } = layout.geometry;
  if (computerGuessed && againstComputer(state)) {
    return `${titled(otherColour(layout.toMove))} could not prove its move in time, and went by an estimate.`;
  }
  if (!showsHints(state)) return `Pick a column, or press ${symbols[0]} to ${symbols.at(-1)}.`;
  if (!analysis) return waiting(scene);
  const guesses = analysis.estimate_depth && !analysis.best.length;
  return guesses ? `${analysis.words} The column marked Guess is an estimate.` : analysis.words;
}

function waiting({ inquiries: { check, reply } }) {
  return check.failure || reply.failure ? "The service could not answer." : "Waiting for the service.";
}

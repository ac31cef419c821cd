// Moves the page from state to state, and keeps its searches in step.

import { ask, follow, pause } from "./api.js";
import { byId } from "./dom.js";
import { settings } from "./settings.js";
import { START, addressOf, advance, parametersOf, replay, shown } from "./state.js";
import { computerMoves, draw, drawProblem, reviewExcuse, showsHints } from "./view.js";

const LEAST_THINKING_SECONDS = 0.45;

const known = { state: { mode: "analyse", ...replay(START) }, review: null, searching: false, reviewing: false };

let changes = Promise.resolve();
let positionWork = new AbortController();
let reviewWork = new AbortController();
let reviewed = null;

/**
 * Changes the state by what `step(known)` returns, if anything. Changes wait for each other, so that each step sees
 * the analysis of its own position however fast the keys come.
 */
export function change(step, { replace = false } = {}) {
  changes = changes
    .then(async () => {
      const difference = await step(known);
      if (difference) await enter({ ...known.state, ...difference }, replace);
    })
    .catch((error) => drawProblem(error.message));
}

/** Shows the first state. If that cannot be read, shows the empty board and says why. */
export function begin(firstState) {
  change(async () => {
    try {
      await enter(await firstState(), true);
    } catch (error) {
      await enter(known.state, true);
      throw error;
    }
  });
}

/** The change that drops discs into these columns. */
export function dropping(state, columns) {
  const drop = (sofar, column) => advance(sofar, { ...shown(sofar), moves: shown(sofar).moves + column });
  return [...String(columns)].reduce(drop, state);
}

async function enter(state, replace) {
  const position = shown(state);
  const { analysis, problem } = await ask("check", parametersOf(position));
  if (problem && (position.moves || !position.grid)) throw new Error(problem.detail);
  if (problem) state.mode = "place";

  const address = new URL(addressOf(state), location);
  history[replace || address.href === location.href ? "replaceState" : "pushState"](state, "", address);
  if (position !== shown(known.state) || !known.analysis) byId("moves").value = analysis?.moves ?? "";
  Object.assign(known, { state, analysis, problem });
  drawProblem("");
  restartPositionWork(parametersOf(position));
  restartReview();
  draw(known);
}

function restartPositionWork(parameters) {
  positionWork.abort();
  const { signal } = (positionWork = new AbortController());
  known.searching = false;
  if (computerMoves(known)) reply(parameters, signal).catch(unlessAborted(signal));
  else if (known.analysis?.complete === false && showsHints(known)) {
    watch("analysis", "searching", { ...parameters, time: settings.time, line: true }, signal);
  }
}

/** A review is of the whole game, so it goes on while the visitor steps through the moves. */
function restartReview() {
  const game = known.state.mode === "review" && !reviewExcuse(known) ? parametersOf(known.state.line.at(-1)) : null;
  if (JSON.stringify(game) === JSON.stringify(reviewed)) return;
  reviewWork.abort();
  [reviewWork, reviewed, known.review, known.reviewing] = [new AbortController(), game, null, false];
  if (game) watch("review", "reviewing", game, reviewWork.signal);
}

/** Draws each answer from a route's stream as `known[route]`, with `known[flag]` set while more may come. */
async function watch(route, flag, parameters, signal) {
  known[flag] = true;
  try {
    for await (const answer of follow(route, parameters, signal)) {
      known[route] = answer;
      draw(known);
    }
  } catch (error) {
    unlessAborted(signal)(error);
  }
  if (signal.aborted) return;
  known[flag] = false;
  draw(known);
}

async function reply(parameters, signal) {
  const thinking = [ask("move", { ...parameters, level: settings.level }, signal), pause(LEAST_THINKING_SECONDS)];
  const [{ column }] = await Promise.all(thinking);
  // The reply shares its history entry with the visitor's move, or Back would only bring it on again.
  change(({ state }) => !signal.aborted && dropping(state, column), { replace: true });
}

const unlessAborted = (signal) => (error) => signal.aborted || drawProblem(error.message);

// Holds the state. Each change is drawn at once; the questions that it raises go to the service, and their answers are
// drawn as they come.

import { addressOf } from "./model/address.js";
import { geometryOf, offer, symbolOf } from "./model/boards.js";
import { playedLine, shown } from "./model/game.js";
import { DiscLayout, keyOf } from "./model/position.js";
import { settings } from "./model/settings.js";
import { inMode, isComputersTurn, showsHints, withMoves } from "./model/state.js";
import { ask, follow, pause } from "./service/api.js";
import { connection } from "./service/connection.js";
import { Inquiry } from "./service/inquiry.js";
import { checkPosition, parametersOf } from "./service/reading.js";
import { draw } from "./view/page.js";

const LEAST_THINKING_SECONDS = 0.45;
const MOST_THINKING_SECONDS = 5;
const COMPILE_POLL_SECONDS = 1;

const inquiry = (work) => new Inquiry(work, refresh);
const following = (route) => inquiry(({ parameters }, signal, tell) => follow(route, parameters, signal, tell));

const inquiries = {
  check: inquiry(async (parameters, signal, tell) => tell(await checkPosition(parameters, signal))),
  search: following("analysis"),
  reason: inquiry(async ({ parameters }, signal, tell) => tell(await ask("reason", parameters, signal))),
  review: following("review"),
  reply: inquiry(replyAsComputer),
  compile: inquiry(awaitCompile),
  load: inquiry(({ task }, signal) => task(signal)),
};

let state = null;
let notice = "";
let guessedPosition = null;
let loads = 0;

export const currentState = () => state;

/** All that there is to draw, and to judge a click by. */
export function currentScene() {
  const position = shown(state.game);
  const { check, search } = inquiries;
  const problem = check.answer?.problem ?? null;
  return {
    state,
    position,
    layout: new DiscLayout(position),
    analysis: search.answer ?? check.answer?.analysis ?? null,
    problem,
    // Only a painted board can be impossible, and no disc drops on one until the service has passed it.
    possible: !problem && Boolean(!position.grid || position.moves || check.answer),
    computerGuessed: guessedPosition === keyOf(position),
    drawsPlan: settings.plan,
    notice,
    connectionLost: connection.lost,
    inquiries,
  };
}

/** Moves to another state, if one is given. What the visitor did last wins over a load that is still under way. */
export function enter(next, { replace = false } = {}) {
  if (!next) return;
  inquiries.load.pursue(null);
  notice = "";
  record(next, replace);
  refresh();
}

/** Says why a click did nothing. It stays until the next change. */
export function explain(sentence) {
  notice = sentence;
  refresh();
}

/** Runs `task(signal)`, which may wait for the service before it enters a state. Its error is shown as a refusal. */
export function load(task) {
  inquiries.load.pursue({ task, number: ++loads });
  refresh();
}

export async function fetchBoards(signal) {
  offer((await ask("boards", {}, signal)).boards);
}

export function refresh() {
  if (!state) return;
  inquiries.check.pursue(parametersOf(shown(state.game)));
  if (inquiries.check.answer?.problem && state.mode !== "place") record(inMode(state, "place"), true);
  pursueSearches(currentScene());
  draw(currentScene());
}

function record(next, replace) {
  state = next;
  const address = new URL(addressOf(state), location);
  history[replace || address.href === location.href ? "replaceState" : "pushState"](state, "", address);
}

function pursueSearches({ position, possible }) {
  const { check, search, reason, review, reply, compile } = inquiries;
  const { board } = position;
  // A search that ran while its board was being compiled had no time to prove anything, so it is asked again then.
  const compiled = geometryOf(board).ready;
  const here = parametersOf(position);

  const replies = possible && isComputersTurn(state);
  const searches = !replies && showsHints(state) && check.answer?.analysis?.complete === false;
  reply.pursue(replies ? { ...here, level: state.level, time: MOST_THINKING_SECONDS } : null);
  search.pursue(searches ? { parameters: { ...here, time: settings.time, line: true }, compiled } : null);

  // The reason comes after the scores, and only for a result that they have proven.
  const scored = searches ? !search.busy && search.answer : check.answer?.analysis;
  const explains = !replies && showsHints(state) && scored?.outcome && !scored.finished;
  const wdl = explains && scored.score === null;
  reason.pursue(explains ? { parameters: { ...here, time: settings.time, wdl }, compiled } : null);

  // A review is of the played game, so it goes on wherever the visitor steps, and its grades outlast a change of mode.
  const played = playedLine(state.game);
  const grading = played.moves && !played.grid ? { parameters: parametersOf(played), compiled } : null;
  const reviews = state.mode === "review" && grading !== null;
  review.pursue(reviews || (review.asks(grading) && !review.busy) ? grading : null);

  const needsSearch = searches || explains || reviews || (replies && state.level === "perfect");
  compile.pursue(needsSearch && !compiled && !check.failure ? { board } : null);
}

async function replyAsComputer(question, signal) {
  const [{ column, proven }] = await Promise.all([ask("move", question, signal), pause(LEAST_THINKING_SECONDS)]);
  signal.throwIfAborted();
  // The reply shares its history entry with the visitor's move, or Back would only bring it on again.
  record(withMoves(state, symbolOf(geometryOf(question.board), column)), true);
  guessedPosition = question.level === "perfect" && !proven ? keyOf(shown(state.game)) : null;
  notice = "";
}

async function awaitCompile({ board }, signal) {
  while (!geometryOf(board).ready) {
    await pause(COMPILE_POLL_SECONDS);
    await fetchBoards(signal);
  }
}

connection.addEventListener("change", () => {
  // A service that is back may be a new one, which has yet to compile its boards.
  if (!connection.lost) fetchBoards().then(refresh);
  refresh();
});

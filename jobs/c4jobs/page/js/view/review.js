// Draws the review of the played game: a chart of its value for Red, its mistakes, and the grade of the move at hand.

import { isOnPlayedLine, playedLine } from "../model/game.js";
import { scaled, typeset } from "./analysis.js";
import { byId, classes, counted, fill, html, titled } from "./dom.js";

const GRADE_SIGNS = { slower: "?!", "loses sooner": "?!", "throws away the win": "?", loses: "??" };
const FEWEST_BARS = 16;

/** The graded moves of the played game, as far as they are known. Only Review shows them. */
export const gradesOf = ({ state, inquiries }) => (state.mode === "review" && inquiries.review.answer?.grades) || [];

/** Undefined for a move that is no mistake. */
export const signOf = (move) => GRADE_SIGNS[move?.grade];

/** Where a click on a graded move leads: for a mistake, to the position in which the choice was made. */
export const placeOf = (move) => `0:${move.number - (signOf(move) ? 1 : 0)}`;

/** The move that was played from the position shown, if it was a mistake. */
export function mistakeAhead(scene) {
  const { game } = scene.state;
  const move = isOnPlayedLine(game) ? gradesOf(scene)[game.at] : null;
  return signOf(move) ? move : null;
}

export function drawReview(scene) {
  const { game } = scene.state;
  const [moves, ahead] = [gradesOf(scene), mistakeAhead(scene)];
  const last = isOnPlayedLine(game) ? moves[game.at - 1] : null;
  const entry = (move) => html("button", { value: placeOf(move), "aria-current": move === ahead }, ...graded(move));
  fill(byId("review-summary"), summary(scene));
  byId("review-summary").classList.toggle("waiting", scene.inquiries.review.busy);
  fill(byId("chart"), moves.length && chart(scene.layout.geometry, moves, ahead ?? last));
  fill(byId("mistakes"), ...moves.filter((move) => move.turning_point).map((move) => html("li", {}, entry(move))));
  fill(byId("grade"), ...(ahead ? choiceAhead(ahead) : last ? gradeBehind(last) : []));
}

function summary({ state, connectionLost, inquiries: { review, compile } }) {
  const { grid, moves } = playedLine(state.game);
  if (grid) return "A painted board does not say in which order its discs came. Play or paste a game instead.";
  if (!moves) return "Play a game, or paste its moves, and each of them is graded here.";
  if (review.failure) return "The moves could not be graded.";
  if (!review.answer || (review.busy && connectionLost)) return "Waiting for the service.";
  if (review.busy || (compile.busy && !review.answer.complete)) return "Grading the moves.";
  if (!review.answer.complete) return "The time ran out before every move was graded.";
  const turns = review.answer.turning_points.length;
  return `${turns ? counted(turns, "move") : "No move"} changed the result.`;
}

const title = ({ number, colour, grade }) =>
  html("strong", {}, `Move ${number}, ${titled(colour)}: ${grade ?? "not graded"}. `);

const graded = (move) => [title(move), move.words];

function choiceAhead(move) {
  const key = (kind) => html("span", { class: "key" }, html("span", { class: `mark ${kind} ${move.colour}` }), kind);
  return [...graded(move), " ", key("played"), move.better.length && key("better")];
}

/** Advice on a mistake is given only where it can be followed: before the move. */
function gradeBehind(move) {
  if (!signOf(move)) return graded(move);
  return [title(move), html("button", { class: "link", value: placeOf(move) }, "Show the choice")];
}

function chart(geometry, moves, current) {
  function lane(move) {
    const { number, red, colour } = move;
    const side = { win: "red", loss: "yellow" }[red.outcome] ?? "level";
    const [top, bottom] = [Math.max(red.high, 0), Math.min(red.low, 0)];
    const reach = { "--top": scaled(geometry, top), "--bottom": scaled(geometry, bottom) };
    const hint = `After move ${number}: ${typeset(red.label)} for Red`;
    return html(
      "div",
      { class: classes({ lane: true, cursor: move === current }), value: placeOf(move), title: hint },
      html("span", { class: classes({ bar: true, [side]: true, open: red.score === null }), ...reach }),
      move.turning_point && html("span", { class: `mistake by-${colour}` }, html("span", {}, signOf(move))),
    );
  }

  return html(
    "div",
    { role: "img", "aria-label": "The game's value after each move, which the list of moves also gives" },
    html("p", {}, "↑ Red wins"),
    html("div", { class: "lanes", "--lanes": Math.max(moves.length, FEWEST_BARS) }, ...moves.map(lane)),
    html("p", {}, "↓ Yellow wins"),
  );
}

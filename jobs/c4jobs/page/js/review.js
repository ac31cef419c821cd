// Draws a game's review: a chart of its value for Red, its moves, and its mistakes.

import { scaled } from "./analysis.js";
import { byId, classes, counted, fill, html, svg, titled } from "./dom.js";

const MARKS = { slower: "?!", "loses sooner": "?!", "throws away the win": "?", loses: "??" };
const [MIDDLE, REACH, MARGIN, FEWEST_BARS] = [85, 68, 16, 16];

const name = (move) => `Move ${move.number}, ${titled(move.colour)}`;

/** `review` is null until the first answer; `excuse` says why there will be none. */
export function drawReview({ review, excuse, ply, searching }) {
  const moves = review?.grades ?? [];
  fill(byId("review-summary"), excuse || summary(review, searching));
  byId("review-summary").classList.toggle("searching", searching);
  fill(byId("chart"), moves.length && chart(moves, ply));
  fill(byId("game"), ...moves.map((move) => html("li", {}, moveButton(move, ply))));
  fill(byId("grade"), moves[ply - 1] && !moves[ply - 1].turning_point && html("span", {}, ...graded(moves[ply - 1])));
  const mistakes = moves.filter((move) => move.turning_point);
  const entry = (move) => html("button", { value: move.number, "aria-current": move.number === ply }, ...graded(move));
  fill(byId("mistakes"), ...mistakes.map((move) => html("li", {}, entry(move))));
}

function summary(review, searching) {
  if (!review || searching) return "Grading the moves.";
  const turns = review.turning_points.length;
  if (!review.complete) return "The time ran out before every move was graded.";
  return `${turns ? counted(turns, "move") : "No move"} changed the result.`;
}

function graded(move) {
  return [html("strong", {}, `${name(move)}: ${move.grade ?? "not graded"}. `), move.words];
}

function moveButton(move, ply) {
  const attributes = {
    class: `move ${move.colour}`,
    value: move.number,
    "data-mark": MARKS[move.grade],
    "aria-current": move.number === ply,
    "aria-label": `${name(move)} in column ${move.column}: ${move.grade ?? "not graded"}`,
  };
  return html("button", attributes, move.column);
}

function chart(moves, ply) {
  const step = 100 / Math.max(moves.length, FEWEST_BARS);
  const across = (steps) => `${steps * step}%`;
  const height = (score) => MIDDLE - REACH * scaled(score);

  function bar({ number, red }) {
    const [top, bottom] = [height(Math.max(red.high, 0)), height(Math.min(red.low, 0))];
    const side = { win: "red", loss: "yellow" }[red.outcome] ?? "level";
    const box = { x: across(number - 0.88), width: across(0.76), y: top - 1, height: bottom - top + 2, rx: 2 };
    const lane = { x: across(number - 1), width: across(1), y: MARGIN, height: 2 * (MIDDLE - MARGIN), rx: 3 };
    return svg(
      "g",
      { value: number },
      svg("title", {}, `After move ${number}: ${red.label} for Red`),
      svg("rect", { class: classes({ lane: true, cursor: number === ply }), ...lane }),
      svg("rect", { class: classes({ [side]: true, open: red.score === null }), ...box }),
    );
  }

  function mark({ number, colour, grade }) {
    const [x, y] = [across(number - 0.5), MIDDLE + (colour === "red" ? -15 : 15)];
    const sign = svg("text", { x, y: y + 3.5 }, MARKS[grade]);
    return svg("g", { class: "mistake", value: number }, svg("circle", { cx: x, cy: y, r: 10 }), sign);
  }

  return svg(
    "svg",
    { role: "img", "aria-label": "The game's value after each move, which the buttons below also give" },
    ...moves.map(bar),
    svg("line", { class: "axis", x1: 0, x2: "100%", y1: MIDDLE, y2: MIDDLE }),
    svg("text", { y: 10 }, "↑ Red wins"),
    svg("text", { y: 2 * MIDDLE - 2 }, "↓ Yellow wins"),
    ...moves.filter((move) => move.turning_point).map(mark),
  );
}

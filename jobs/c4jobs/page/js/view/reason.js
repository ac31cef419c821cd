// Draws why the result is what it is: the card with the reason's words, and its plan's marks for the board.

import { symbolOf } from "../model/boards.js";
import { byId, fill, html } from "./dom.js";

const KEY = { wins: "makes four", claimed: "claimed", "keep-out": "keep out", pair: "a pair", stack: "answer on top", spare: "spare move" };

const nameOf = ([column, row]) => String.fromCharCode("a".charCodeAt(0) + column - 1) + row;

/** A plan that lies further ahead than one move would be drawn on another board than the one that is shown. */
const planInSight = (reason) => (reason && reason.line.length <= 1 ? reason.plan : null);

function cellsByKind({ winning, claimed, keep_out, pairs, stacks, spare }) {
  const others = claimed.filter((cell) => !winning.map(nameOf).includes(nameOf(cell)));
  const stack = stacks.map(([lower]) => lower);
  return { wins: winning, claimed: others, "keep-out": keep_out, pair: pairs.flat(), stack, spare: spare ? [spare] : [] };
}

/** The cells that the words speak of carry their names. */
export function planMarks({ inquiries, layout, drawsPlan }) {
  const reason = inquiries.reason.answer;
  const plan = drawsPlan && planInSight(reason);
  if (!plan) return [];
  const marks = Object.entries(cellsByKind(plan)).flatMap(([kind, cells]) =>
    cells.map((cell) => {
      const label = reason.words.includes(nameOf(cell)) ? nameOf(cell) : null;
      return { cell, kind: `plan ${kind} ${plan.player}`, label, words: label && `${label}: ${KEY[kind]}` };
    }),
  );
  const first = (column) => ({ cell: layout.landing(column), kind: `plan first ${plan.player}`, words: "starts the plan" });
  return [...reason.line.map(first), ...marks];
}

export function drawReason({ inquiries: { reason }, layout: { geometry }, drawsPlan }) {
  byId("reason-card").hidden = !reason.busy && !reason.answer;
  const plan = planInSight(reason.answer);
  const moves = (reason.answer?.line ?? []).map((column) => symbolOf(geometry, column)).join("");
  byId("reason").classList.toggle("waiting", reason.busy);
  fill(byId("reason"), reason.answer?.words ?? "Looking for the reason.");
  fill(byId("reason-key"), ...(plan && drawsPlan ? key(plan, moves) : []));
  fill(byId("reason-line"), moves && !plan && html("button", { type: "button", value: moves }, "Play this line"));
  byId("draw-plan").parentElement.hidden = !plan;
  byId("draw-plan").checked = drawsPlan;
}

function key(plan, moves) {
  const entry = (kind, words) => html("span", { class: "key" }, html("span", { class: `mark plan ${kind} ${plan.player}` }), words);
  const used = Object.entries(cellsByKind(plan)).filter(([, cells]) => cells.length);
  return [moves && entry("first", "the move"), ...used.map(([kind]) => entry(kind, KEY[kind]))];
}

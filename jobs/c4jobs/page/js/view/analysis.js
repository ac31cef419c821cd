// Draws an analysis: the scores above the board, the warnings, the ranking, the best line and the threats.
// Until the service has answered, each keeps its place and shows that it waits.

import { columnsOf, symbolOf } from "../model/boards.js";
import { otherColour } from "../model/position.js";
import { isComputersTurn, showsHints } from "../model/state.js";
import { inWords } from "./board.js";
import { byId, classes, counted, fill, html, titled } from "./dom.js";

const AWAITED = { label: "…", words: "", outcome: null };

/** Where a score lies between -1 and 1. Most scores are small, so those get more room. */
export const scaled = (geometry, score) => Math.sign(score) * Math.sqrt(Math.abs(score) / geometry.max_score);

export const typeset = (label) => label.replace(">=", "≥").replace("<=", "≤").replace("-", "−");

const look = (value) => `${value.outcome ?? ""} ${classes({ open: value.score === null, awaited: value === AWAITED })}`;
const chip = (value, more = "", ...children) =>
  html("span", { class: `score ${look(value)} ${more}` }, typeset(value.label), ...children);

export function drawAnalysis(scene) {
  const { state, layout, analysis, problem } = scene;
  const shows = showsHints(state) && !isComputersTurn(state) && !problem && !layout.over;
  const columns = shows ? columnsOf(layout.geometry) : [];
  const warnings = shows && analysis ? analysis.warnings : [];
  fill(byId("scores"), ...columns.map((column) => scoreAbove(scene, column)));
  fill(byId("warnings"), ...warnings.map(({ text, kind }) => html("li", { "data-kind": kind }, text)));
  byId("ranking-card").hidden = byId("threats-card").hidden = !shows;
  if (!shows) return;
  const ranking = analysis?.ranking ?? columns.filter((column) => layout.landing(column));
  fill(byId("ranking"), ...ranking.map((column) => rankingRow(scene, column)));
  fill(byId("line"), ...bestLine(scene));
  fill(byId("threats"), ...["red", "yellow"].map((colour) => threatsOf(scene, colour)));
  fill(byId("progress"), [progress(scene), ...(analysis?.notes ?? [])].join(" "));
  byId("progress").classList.toggle("waiting", scene.inquiries.check.busy || scene.inquiries.search.busy);
}

const valueOf = ({ analysis }, column) => analysis?.columns[column - 1] ?? AWAITED;

function badge({ analysis }, column) {
  if (!analysis) return "";
  if (analysis.best.includes(column)) return "Best";
  return !analysis.best.length && analysis.estimate_depth && analysis.ranking[0] === column ? "Guess" : "";
}

function scoreAbove(scene, column) {
  if (!scene.layout.landing(column)) return html("span", { class: "score full" }, "full");
  const [value, word] = [valueOf(scene, column), badge(scene, column)];
  return chip(value, classes({ best: word === "Best" }), word && html("span", { class: "badge" }, word));
}

function rankingRow(scene, column) {
  const { geometry } = scene.layout;
  const [value, word] = [valueOf(scene, column), badge(scene, column)];
  return html(
    "tr",
    { class: classes({ best: word === "Best" }) },
    html("th", { scope: "row" }, html("button", { value: column, "aria-label": `Column ${column}` }, column)),
    html("td", {}, chip(value)),
    html("td", {}, value.words, word && " ", word && html("span", { class: "badge" }, word)),
    html("td", { class: "range-cell" }, value !== AWAITED && range(geometry, value)),
  );
}

function range(geometry, value) {
  const { score, low, high } = value;
  const [from, to] = score === null ? [low, high] : [Math.min(score, 0), Math.max(score, 0)];
  const bar = html("span", { class: look(value), "--from": scaled(geometry, from), "--to": scaled(geometry, to) });
  return html("div", { class: "range", role: "img", "aria-label": `At least ${low}, at most ${high}` }, bar);
}

function bestLine({ analysis, layout: { geometry, toMove } }) {
  const line = (analysis?.line ?? []).map((column) => symbolOf(geometry, column));
  const moves = line.map((symbol, index) => {
    const [colour, value] = [index % 2 ? otherColour(toMove) : toMove, line.slice(0, index + 1).join("")];
    const name = `${titled(colour)} in column ${analysis.line[index]}`;
    return html("button", { class: `move ${colour}`, value, "aria-label": name }, symbol);
  });
  return line.length ? [html("span", { class: "aside" }, "Best line"), ...moves] : [];
}

function threatsOf({ analysis }, colour) {
  const { cells = [], odd, even } = analysis?.threats[colour] ?? {};
  const places = inWords(cells);
  const count = cells.length ? `${odd} on odd rows, ${even} on even rows` : analysis ? "none" : AWAITED.label;
  return html(
    "li",
    {},
    html("span", { class: `threat ${colour}` }),
    html("span", {}, `${titled(colour)}: ${count} `, places && html("span", { class: "aside" }, `(${places})`)),
  );
}

function progress({ analysis, connectionLost, inquiries: { check, search, compile } }) {
  if (analysis?.complete) return `Every score is proven, ${analysis.searched ? "by search" : "with no search needed"}.`;
  if (check.failure || search.failure) return "The search has failed.";
  if (!search.answer || (search.busy && connectionLost)) return "Waiting for the service.";
  const depth = analysis.estimate_depth;
  const order = depth ? ` Open columns are ranked by an estimate that looks ${counted(depth, "disc")} ahead.` : "";
  if (compile.busy) return `The search is being prepared.${order}`;
  return (search.busy ? "Searching." : "The time is up; the bounds shown are proven.") + order;
}

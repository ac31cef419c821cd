// Draws an analysis: the scores above the board, the warnings, the ranking, the best line and the threats.

import { COLUMNS, inWords } from "./board.js";
import { byId, classes, counted, fill, html, titled } from "./dom.js";

const MAX_SCORE = 18;

/** Where a score lies between -1 and 1. Most scores are small, so those get more room. */
export const scaled = (score) => Math.sign(score) * Math.sqrt(Math.abs(score) / MAX_SCORE);

const typeset = (label) => label.replace(">=", "≥").replace("<=", "≤").replace("-", "−");
const look = (value) => `${value.outcome ?? ""} ${classes({ open: value.score === null })}`;
const chip = (value, more = "", ...children) =>
  html("span", { class: `score ${look(value)} ${more}` }, typeset(value.label), ...children);

/** `analysis` is null where there is none to show. */
export function drawAnalysis(analysis, searching) {
  const playing = analysis && !analysis.finished;
  fill(byId("scores"), ...(playing ? COLUMNS.map((column) => scoreAbove(analysis, column)) : []));
  fill(byId("warnings"), ...(analysis?.warnings ?? []).map(({ text, kind }) => html("li", { class: kind }, text)));
  byId("ranking-card").hidden = byId("threats-card").hidden = !playing;
  if (!playing) return;
  fill(byId("ranking"), ...analysis.ranking.map((column) => rankingRow(analysis, column)));
  fill(byId("line"), ...bestLine(analysis));
  fill(byId("threats"), ...Object.entries(analysis.threats).map(threatsOf));
  fill(byId("progress"), [progress(analysis, searching), ...analysis.notes].join(" "));
  byId("progress").classList.toggle("searching", searching);
}

function badge(analysis, column) {
  if (analysis.best.includes(column)) return "Best";
  return !analysis.best.length && analysis.estimate_depth && analysis.ranking[0] === column ? "Guess" : "";
}

function scoreAbove(analysis, column) {
  const [value, word] = [analysis.columns[column - 1], badge(analysis, column)];
  if (!value) return html("span", { class: "score full" }, "full");
  return chip(value, classes({ best: word === "Best" }), word && html("span", { class: "badge" }, word));
}

function rankingRow(analysis, column) {
  const [value, word] = [analysis.columns[column - 1], badge(analysis, column)];
  const { score, low, high } = value;
  const [from, to] = score === null ? [low, high] : [Math.min(score, 0), Math.max(score, 0)];
  const bar = html("span", { class: look(value), "--from": scaled(from), "--to": scaled(to) });
  const range = { class: "range", role: "img", "aria-label": `At least ${low}, at most ${high}` };
  return html(
    "tr",
    { class: classes({ best: word === "Best" }) },
    html("th", { scope: "row" }, html("button", { value: column, "aria-label": `Column ${column}` }, column)),
    html("td", {}, chip(value)),
    html("td", {}, value.words, word && " ", word && html("span", { class: "badge" }, word)),
    html("td", { class: "range-cell" }, html("div", range, bar)),
  );
}

function bestLine({ line, to_move: mover }) {
  const colours = mover === "red" ? ["red", "yellow"] : ["yellow", "red"];
  const moves = line.map((column, index) => {
    const [colour, value] = [colours[index % 2], line.slice(0, index + 1).join("")];
    const name = `${titled(colour)} in column ${column}`;
    return html("button", { class: `move ${colour}`, value, "aria-label": name }, column);
  });
  return line.length ? [html("span", { class: "aside" }, "Best line"), ...moves] : [];
}

function threatsOf([colour, { cells, odd, even }]) {
  const places = inWords(cells);
  const count = cells.length ? `${odd} on odd rows, ${even} on even rows` : "none";
  return html(
    "li",
    {},
    html("span", { class: `threat ${colour}` }),
    html("span", {}, `${titled(colour)}: ${count} `, places && html("span", { class: "aside" }, `(${places})`)),
  );
}

function progress(analysis, searching) {
  if (analysis.complete) return `Every score is proven, ${analysis.searched ? "by search" : "with no search needed"}.`;
  const depth = analysis.estimate_depth;
  const order = depth ? ` Open columns are ranked by an estimate that looks ${counted(depth, "disc")} ahead.` : "";
  return (searching ? "Searching." : "The time is up; the bounds shown are proven.") + order;
}

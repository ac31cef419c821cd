// Draws what the page has to say about itself: that it waits, that something failed, and which book it answers from.

import { byId, fill } from "./dom.js";

export function drawSigns({ inquiries, layout: { geometry } }) {
  const { load, compile } = inquiries;
  const all = Object.values(inquiries);
  byId("board").ariaBusy = all.some(({ busy }) => busy);
  byId("loading").hidden = !load.busy;
  fill(byId("compiling"), compile.busy && `Preparing the search for ${geometry.name}. Meanwhile, moves are estimated.`);
  drawFailure(load.failure ?? all.find(({ failure }) => failure)?.failure);
  fill(byId("book"), describe(geometry.book));
}

export function drawConnection(lost) {
  fill(byId("connection"), lost && "The service does not answer. Your game is safe, and the page keeps trying.");
}

export function drawFailure(message) {
  const isNew = message && message !== byId("problem").textContent;
  fill(byId("problem"), message);
  if (isNew) byId("problem").scrollIntoView({ block: "nearest" });
}

function describe(book) {
  if (!book) return "No opening book for this board: every score is searched.";
  const opening = book.root ? ` after ${book.root}` : "";
  if (book.proof) return `A proof of ${book.root ? `the position${opening}` : "the empty board"}: what it settled needs no search.`;
  return `Opening book: ${book.exact ? "exact scores" : "wins, draws and losses"} up to ${book.depth} discs${opening}.`;
}

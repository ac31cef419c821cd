// Draws the moves of the played game and of its side lines, each as a button that leads there.

import { columnOf } from "../model/boards.js";
import { branchPoint, isOnPlayedLine, playedLine } from "../model/game.js";
import { DiscLayout, afterMoves, otherColour } from "../model/position.js";
import { byId, classes, fill, html, titled } from "./dom.js";
import { gradesOf, mistakeAhead, placeOf, signOf } from "./review.js";

let scrolledTo = null;

export function drawMoveList(scene) {
  const { game } = scene.state;
  const played = buttonsOf(scene, 0, playedLine(game).grid ? -1 : 0);
  fill(byId("game"), ...(played.length ? played : [html("li", { class: "aside" }, "No moves yet")]));
  fill(byId("side-lines"), ...game.lines.map((_, on) => on > 0 && sideLine(scene, on)));
  byId("off-game").hidden = game.on === 0;

  const place = `${game.on}:${game.at}`;
  if (place !== scrolledTo) scrollToCurrent();
  scrolledTo = place;
}

function sideLine(scene, on) {
  const { game } = scene.state;
  const point = branchPoint(game, game.lines[on]);
  const name = point < 0 ? "Another board" : `From move ${point + 1}`;
  const moves = html("ol", { class: "moves", "aria-label": `Side line ${on}` }, ...buttonsOf(scene, on, point));
  return html("li", {}, html("span", { class: "aside" }, name), moves);
}

/** The buttons for a line's moves after the first `skipped`. At -1, one for its starting board comes first. */
function buttonsOf(scene, on, skipped) {
  const { game } = scene.state;
  const line = game.lines[on];
  const { geometry, toMove: opener } = new DiscLayout(afterMoves(line, 0));
  const [grades, ahead] = [on === 0 ? gradesOf(scene) : [], mistakeAhead(scene)];
  const isCurrent = (at) => at === game.at && (on === game.on || (on === 0 && isOnPlayedLine(game)));

  const moves = [...line.moves].map((symbol, index) => {
    const [colour, move] = [index % 2 ? otherColour(opener) : opener, grades[index]];
    const grade = move ? `: ${move.grade ?? "not graded"}` : "";
    const attributes = {
      class: `move ${colour} ${classes({ ahead: move && move === ahead })}`,
      value: move ? placeOf(move) : `${on}:${index + 1}`,
      "data-sign": signOf(move),
      "aria-current": isCurrent(index + 1),
      "aria-label": `Move ${index + 1}, ${titled(colour)} in column ${columnOf(geometry, symbol)}${grade}`,
    };
    return html("button", attributes, symbol);
  });
  const start = { class: "move start", value: `${on}:0`, "aria-current": isCurrent(0) };
  const first = skipped < 0 ? [html("button", start, line.grid ? "Painted" : "Empty")] : [];
  return [...first, ...moves.slice(Math.max(skipped, 0))].map((button) => html("li", {}, button));
}

/** Scrolls the lists that hold the current move, and never the page. */
function scrollToCurrent() {
  const current = byId("game-card").querySelector(".move[aria-current=true]") ?? byId("game").firstChild;
  for (const list of [current.closest(".moves"), current.closest("#side-lines")].filter(Boolean)) {
    const [inner, outer] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollLeft += inner.x + inner.width / 2 - (outer.x + outer.width / 2);
    list.scrollTop += inner.y + inner.height / 2 - (outer.y + outer.height / 2);
  }
}

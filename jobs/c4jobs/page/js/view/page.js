// Draws the whole page from a scene, which session.js puts together.

import { drawAnalysis } from "./analysis.js";
import { drawBoard } from "./board.js";
import { byId } from "./dom.js";
import { marksOf } from "./marks.js";
import { drawMoveList } from "./move-list.js";
import { drawMovesBox } from "./moves-box.js";
import { drawReason } from "./reason.js";
import { drawReview } from "./review.js";
import { drawSigns } from "./signs.js";
import { drawTools } from "./tools.js";
import { drawVerdict } from "./verdict.js";

export function draw(scene) {
  const focused = document.activeElement;
  drawTools(scene);
  drawVerdict(scene);
  drawBoard(scene, marksOf(scene));
  drawAnalysis(scene);
  drawReason(scene);
  drawMoveList(scene);
  drawMovesBox(scene);
  drawReview(scene);
  drawSigns(scene);
  // A button that has done its work may be hidden now. The keyboard then goes on from the board.
  if (focused !== document.body && !document.activeElement.matches("body :not([hidden], [hidden] *)")) {
    byId("board").focus({ preventScroll: true });
  }
}

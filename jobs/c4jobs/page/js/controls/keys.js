// What the keys do.

import { columnOf } from "../model/boards.js";
import { back, forward, redo, undo } from "../model/undo.js";
import { currentScene } from "../session.js";
import { byId } from "../view/dom.js";
import { change, drop } from "./actions.js";

const STEPS = { ArrowLeft: back, ArrowRight: forward };

// The arrow keys belong to a setting only for someone who came to it by the Tab key. After a click, they step.
let tabbing = false;

export function listenToKeys() {
  addEventListener("pointerdown", () => (tabbing = false));
  addEventListener("keydown", pressed);
  byId("cells").addEventListener("keydown", moveAmongCells);
  // The cells are one stop for the Tab key.
  byId("cells").addEventListener("focusin", ({ currentTarget, target }) => {
    for (const button of currentTarget.children) button.tabIndex = button === target ? 0 : -1;
  });
}

function pressed(event) {
  tabbing ||= event.key === "Tab";
  if (event.altKey || event.defaultPrevented || event.target === byId("moves")) return;
  if (tabbing && event.target.matches("select, [type=radio]") && event.key in STEPS) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor({ key, ctrlKey, metaKey, shiftKey, repeat }) {
  if (ctrlKey || metaKey) return key.toLowerCase() === "z" && (() => change(shiftKey ? redo : undo));
  if (key in STEPS) return () => change(STEPS[key]);
  const column = columnNamed(key);
  return column && !repeat && (() => drop(column));
}

/** Digits work on every board, and letters on those that are labelled with them. */
function columnNamed(key) {
  const { geometry } = currentScene().layout;
  if (key.length > 1) return 0;
  return columnOf(geometry, key.toLowerCase()) || (Number(key) <= geometry.width ? Number(key) : 0);
}

function moveAmongCells(event) {
  const { width } = currentScene().layout.geometry;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  event.currentTarget.children[Number(event.target.value) + step]?.focus();
}

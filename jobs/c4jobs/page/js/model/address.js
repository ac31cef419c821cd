// How the state is written in the page's address. docs/page.md lists the parameters.

import { defaultBoard, geometries, geometryOf } from "./boards.js";
import { currentLine, playedLine, shown } from "./game.js";
import { isPlayable, keyOf, otherColour, positionOf } from "./position.js";
import { LEVELS, MODES, SIDES, newState } from "./state.js";

const LINE = /^(?:(?<first>red|yellow)-)?(?:(?<grid>[.xo]+)-)?(?<moves>[^-]*)$/;

/** Something that the visitor gave cannot be used. The message is for them. */
export class Refusal extends Error {}

export function addressOf(state) {
  const { game, mode } = state;
  const { board, grid, first, moves } = shown(game);
  const entries = [
    ["board", board !== defaultBoard() && board],
    ["pos", grid || moves],
    ["then", grid && moves],
    ["rest", currentLine(game).moves.slice(game.at)],
    ["first", first],
    ["game", game.on > 0 && lineAsText(playedLine(game))],
    ...game.lines.filter((_, index) => index > 0 && index !== game.on).map((line) => ["line", lineAsText(line)]),
    // Chat programs trim punctuation from the end of an address, so a painted board never stands last.
    ["mode", (mode !== MODES[0] || game.lines.some((line) => line.grid || line.first)) && mode],
    ["side", mode === "play" && state.side],
    ["level", mode === "play" && state.side !== "both" && state.level],
  ];
  const query = new URLSearchParams(entries.filter(([, value]) => value));
  return query.size ? `?${query}` : location.pathname;
}

/** `readElsewhere` gives the position for parameters in a notation that only the service knows. */
export async function stateOf(query, readElsewhere) {
  const board = query.get("board") || defaultBoard();
  if (!geometryOf(board)) {
    const sizes = geometries().map(({ name }) => name).join(", ");
    throw new Refusal(`This service has no ${board} board. It offers ${sizes}.`);
  }
  const [pos, then, rest, toMove] = ["pos", "then", "rest", "to_move"].map((name) => query.get(name) ?? "");
  const reading = { zero_based: query.get("zero_based"), notation: query.get("notation") };
  const isPlain = !reading.zero_based && !reading.notation;
  const line =
    (isPlain && plainLine(board, { pos, toMove, first: query.get("first"), then: then + rest })) ||
    (await readElsewhere({ board, pos, then: then + rest, to_move: toMove, ...reading }));
  const [played, sides] = ["game", "line"].map((name) => query.getAll(name).map((text) => readLine(board, text)));
  const lines = [...new Map([...played, line, ...sides].map((own) => [keyOf(own), own])).values()];
  const on = lines.findIndex((own) => keyOf(own) === keyOf(line));
  const oneOf = (choices, name) => choices.find((choice) => choice === query.get(name));
  return newState({
    game: { lines, on, at: Math.max(line.moves.length - rest.length, 0) },
    mode: oneOf(MODES, "mode"),
    side: oneOf(SIDES, "side"),
    level: oneOf(LEVELS, "level"),
  });
}

/** The line that is written as this page writes it; null for anything else. */
function plainLine(board, { pos, then, first, toMove }) {
  if (![first, toMove].every((colour) => !colour || colour === "red" || colour === "yellow")) return null;
  const grid = wholeGrid(board, pos);
  const began = first || (toMove && !grid && pos.length % 2 ? otherColour(toMove) : toMove);
  const line = positionOf({ board, grid, first: began, moves: grid ? then : pos + then });
  return isPlayable(line) ? line : null;
}

/** Puts back the full stops that a chat program may have trimmed from the bottom row. "" if the text is no grid. */
function wholeGrid(board, text) {
  const { width, height } = geometryOf(board);
  const missing = width * height - text.length;
  return /^[.xo]+$/.test(text) && missing >= 0 && missing < width ? text + ".".repeat(missing) : "";
}

const lineAsText = ({ first, grid, moves }) => [...[first, grid].filter(Boolean), moves].join("-");

function readLine(board, text) {
  const parts = text.match(LINE)?.groups;
  const whole = parts && (!parts.grid || wholeGrid(board, parts.grid) === parts.grid);
  const line = whole && positionOf({ board, ...parts });
  if (!line || !isPlayable(line)) throw new Refusal(`The address is damaged: "${text}" is not a line of play.`);
  return line;
}

// Starts the page. model/ is the game as plain data, service/ asks the server, view/ draws, controls/ listens to the
// visitor, and session.js holds them together.

import { listenToButtons } from "./controls/buttons.js";
import { listenToKeys } from "./controls/keys.js";
import { listenToMovesBox } from "./controls/moves-box.js";
import { stateOf } from "./model/address.js";
import { defaultBoard, geometryOf } from "./model/boards.js";
import { newGame } from "./model/game.js";
import { positionOf } from "./model/position.js";
import { newState } from "./model/state.js";
import { connection } from "./service/connection.js";
import { readPosition } from "./service/reading.js";
import { currentState, enter, fetchBoards, load } from "./session.js";
import { drawConnection, drawFailure } from "./view/signs.js";

/** Shows what the browser's history holds, or else the address. If that cannot be read, an empty board says why. */
async function openAddress() {
  const query = new URLSearchParams(location.search);
  try {
    enter(isUsable(history.state) ? history.state : await stateOf(query, readPosition), { replace: true });
  } catch (refusal) {
    const board = geometryOf(query.get("board"))?.name ?? defaultBoard();
    enter(currentState() ?? newState({ game: newGame(positionOf({ board })) }), { replace: true });
    load(() => Promise.reject(refusal));
  }
}

/** The history may come from another version of the page, or from a service with other boards. */
function isUsable(state) {
  const games = state?.game && [state, ...state.past, ...state.future].map(({ game }) => game);
  return games?.every((game) => geometryOf(game.lines[0].board));
}

connection.addEventListener("change", () => drawConnection(connection.lost));
try {
  await fetchBoards();
  await openAddress();
  listenToButtons();
  listenToKeys();
  listenToMovesBox();
  addEventListener("popstate", openAddress);
} catch (error) {
  drawFailure(error.message);
}

// Whether the service answers. A long search and a hung server look alike to one request, so while any request waits in
// silence, a heartbeat asks the one route that never waits.

const QUIET_SECONDS = 1;
const HEARTBEAT_DEADLINE_SECONDS = 2.5;

/** Sends "change" whenever `lost` changes. */
export const connection = Object.assign(new EventTarget(), { lost: false });

let waitingRequests = 0;
let nextHeartbeat = null;

export function heard() {
  setLost(false);
  scheduleHeartbeat();
}

export const missed = () => setLost(true);

/** Watches the connection until the function that it returns is called. */
export function watch() {
  waitingRequests++;
  if (nextHeartbeat === null) scheduleHeartbeat();
  return () => waitingRequests--;
}

function setLost(lost) {
  if (lost === connection.lost) return;
  connection.lost = lost;
  connection.dispatchEvent(new Event("change"));
}

function scheduleHeartbeat() {
  clearTimeout(nextHeartbeat);
  nextHeartbeat = setTimeout(heartbeat, QUIET_SECONDS * 1000);
}

async function heartbeat() {
  if (!waitingRequests && !connection.lost) {
    nextHeartbeat = null;
    return;
  }
  const mine = nextHeartbeat;
  const signal = AbortSignal.timeout(HEARTBEAT_DEADLINE_SECONDS * 1000);
  const answered = await fetch("api/health", { signal }).then((response) => response.ok, () => false);
  if (nextHeartbeat !== mine) return; // Another request has been answered meanwhile, which is the later news.
  setLost(!answered);
  scheduleHeartbeat();
}

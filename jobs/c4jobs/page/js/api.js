// Asks the service. A request that its signal has aborted throws, so a late answer is never handed on.

const BUSY = 503;

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

export async function ask(route, parameters = {}, signal = undefined) {
  return (await request(route, parameters, signal)).json();
}

/** Yields each answer of a stream of server-sent events. */
export async function* follow(route, parameters, signal) {
  const response = await request(`${route}/stream`, parameters, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop();
    const newest = events.findLast((event) => event.startsWith("data:"));
    signal.throwIfAborted();
    if (newest) yield JSON.parse(newest.slice("data:".length));
  }
}

async function request(route, parameters, signal) {
  for (;;) {
    const response = await fetch(`api/${route}?${new URLSearchParams(parameters)}`, { signal }).catch(() => {
      throw new Error("The service does not answer. Is c4book serve still running?");
    });
    if (response.ok) return response;
    if (response.status !== BUSY) throw new Error(`The service refused the request: ${response.statusText}.`);
    await pause(Number(response.headers.get("Retry-After") ?? 1));
  }
}

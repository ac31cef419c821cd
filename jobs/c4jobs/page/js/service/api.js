// Asks the service, again and again until it answers or refuses. A request that its signal has aborted throws, so a
// late answer is never handed on.

import { heard, missed, watch } from "./connection.js";

// How long a request may go without a word, beyond the time that it gave the search, before it is sent anew.
const SILENCE_SECONDS = 10;
const RETRY_SECONDS = 1;
const BUSY = 503;
const PROXY_FINDS_NO_SERVICE = [502, 504];

/** The service has answered with an error, so asking again would not help. */
export class ServiceError extends Error {
  constructor(detail) {
    super(`The service could not answer: ${detail}.`);
  }
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

export function ask(route, parameters = {}, signal = new AbortController().signal) {
  return persist(route, parameters, signal, async (response) => ({ answer: await response.json() }));
}

/** Calls `onAnswer` with each answer in a stream of server-sent events. A stream that is cut short starts again. */
export function follow(route, parameters, signal, onAnswer) {
  return persist(`${route}/stream`, parameters, signal, async (response, onSignOfLife) => {
    for await (const { name, data } of events(response)) {
      signal.throwIfAborted();
      onSignOfLife();
      if (name === "message") onAnswer(data);
      if (name === "done" && data.reason !== "stopping") return {};
    }
    return null;
  });
}

/** `read` gives { answer } from a good response, or null if the service broke off. */
async function persist(route, parameters, signal, read) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const patience = SILENCE_SECONDS + (Number(parameters.time) || 0);
  const unwatch = watch();
  try {
    for (let attempts = 1; ; attempts++) {
      const result = await attempt(`api/${route}?${query}`, signal, patience * Math.min(attempts, 3), read);
      signal.throwIfAborted();
      if (result) return result.answer;
      await pause(RETRY_SECONDS);
    }
  } finally {
    unwatch();
  }
}

async function attempt(url, signal, seconds, read) {
  const silence = new Deadline(seconds);
  const onSignOfLife = () => {
    silence.renew();
    heard();
  };
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, silence.signal]) });
    if (!PROXY_FINDS_NO_SERVICE.includes(response.status)) {
      onSignOfLife();
      if (response.status === BUSY) return null;
      if (!response.ok) throw await refusal(response);
      const result = await read(response, onSignOfLife);
      if (result) return result;
    }
  } catch (error) {
    if (error instanceof ServiceError || signal.aborted) throw error;
    if (!(error instanceof TypeError || silence.signal.aborted)) throw error; // fetch's word for a network failure
  } finally {
    silence.cancel();
  }
  missed();
  return null;
}

async function refusal(response) {
  const { detail = `status ${response.status}` } = await response.json().catch(() => ({}));
  return new ServiceError(detail);
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (unread + chunk.value).split("\n\n");
    unread = whole.pop();
    yield* whole.map(readEvent);
  }
}

/** A comment, which the service sends to show that it is alive, gives an event without a name. */
function readEvent(text) {
  const [name = "message", data] = [/^event: (.*)/m, /^data: (.*)/m].map((field) => text.match(field)?.[1]);
  return data ? { name, data: JSON.parse(data) } : {};
}

class Deadline {
  #controller = new AbortController();
  #seconds;
  #timer;
  signal = this.#controller.signal;

  constructor(seconds) {
    this.#seconds = seconds;
    this.renew();
  }

  renew() {
    this.cancel();
    this.#timer = setTimeout(() => this.#controller.abort(), this.#seconds * 1000);
  }

  cancel() {
    clearTimeout(this.#timer);
  }
}

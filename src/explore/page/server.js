// Requests. Hanging up on one stops the server's work on it.

/** @import { Answers, Line, Part, Progress } from "./protocol" */

import { find } from "./dom.js";

export class Problem extends Error {
  /** @param {{ part: Part | "server", message: string, line?: number | null }} problem */
  constructor({ part, message, line }) {
    super(message);
    this.part = part;
    this.line = line ?? null;
  }
}

/**
 * @typedef {object} Listeners
 * @property {(progress: Progress | null) => void} [progress] Gets null at the end.
 * @property {(base64: string) => void} [bytes]
 */

/**
 * One kind of request, of which each cancels the one before.
 * @template {keyof Answers} Name
 */
export class Channel {
  #name;
  #listeners;
  /** @type {{ body: string, answer: Promise<Answers[Name] | Problem | null>, stop: AbortController } | null} */
  #last = null;
  isWaiting = false;

  /**
   * @param {Name} name
   * @param {Listeners} listeners
   */
  constructor(name, listeners = {}) {
    this.#name = name;
    this.#listeners = listeners;
  }

  /**
   * Gives null if it is cancelled. The same request as the last is not sent again.
   * @param {object} request
   */
  ask(request) {
    const body = JSON.stringify(request);
    if (this.#last?.body === body) return this.#last.answer;
    this.cancel();
    const stop = new AbortController();
    this.#last = { body, stop, answer: this.#answer(body, stop.signal) };
    return this.#last.answer;
  }

  /** Also forgets the last answer. */
  cancel() {
    this.#last?.stop.abort();
    this.#last = null;
    this.#end();
  }

  #end() {
    if (this.isWaiting) this.#listeners.progress?.(null);
    this.isWaiting = false;
  }

  /**
   * @param {string} body
   * @param {AbortSignal} signal
   */
  async #answer(body, signal) {
    this.isWaiting = true;
    this.#listeners.progress?.({ doing: "Working", share: null });
    const answer = await this.#read(body, signal).catch(() => stopped());
    if (signal.aborted) return null;
    this.#end();
    const isGone = answer instanceof Problem && answer.part === "server";
    find("gone", HTMLElement).hidden = !isGone;
    if (isGone) this.#last = null;
    return answer;
  }

  /**
   * @param {string} body
   * @param {AbortSignal} signal
   * @returns {Promise<Answers[Name] | Problem>}
   */
  async #read(body, signal) {
    const response = await fetch(`api/${this.#name}`, { method: "POST", body, signal });
    // Another run, which has another secret.
    if (response.status === 403 || !response.body) return stopped();
    if (!response.ok) return new Problem({ part: "request", message: await response.text() });
    /** @type {Answers[Name] | Problem} */
    let answer = stopped();
    for await (const line of lines(response.body)) {
      if (line.progress) this.#listeners.progress?.(line.progress);
      else if (line.bytes) this.#listeners.bytes?.(line.bytes);
      else if (line.problem) answer = new Problem(line.problem);
      else answer = /** @type {Answers[Name]} */ (line.result);
    }
    return answer;
  }
}

function stopped() {
  return new Problem({ part: "server", message: "chiplab has stopped" });
}

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @returns {AsyncGenerator<Line>}
 */
async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const texts = (rest + chunk.value).split("\n");
    rest = texts.pop() ?? "";
    yield* texts.map((text) => JSON.parse(text));
  }
}

// Parts that several panels have: problems, progress, commands and editors.

/** @import { Answers, CommandLine, Progress } from "./protocol" */
/** @import { Listeners, Problem } from "./server.js" */

import { button, find, html, prose } from "./dom.js";
import { Channel } from "./server.js";

/** Quicker work shows no progress. */
const PATIENCE_MS = 350;
const TICK_MS = 120;

/**
 * @param {string} id
 * @param {Problem | null} problem
 * @param {string} [heading]
 * @param {Node[]} more
 */
export function showProblem(id, problem, heading, ...more) {
  const notice = find(id, HTMLElement);
  notice.hidden = !problem || problem.part === "server";
  // A message's further lines quote a text, and point into it.
  const [cause = "", ...quoted] = problem?.message.split("\n") ?? [];
  notice.replaceChildren(
    html("p", {}, heading ? html("strong", {}, `${heading} `) : "", ...prose(cause)),
    quoted.length > 0 ? html("pre", {}, quoted.join("\n")) : "",
    ...more,
  );
}

/** What some channels are doing, for how long, and a way to stop them. It tells of that by a `stop` event. */
export class Busy extends EventTarget {
  #element;
  #words = html("span");
  #bar = html("progress", { "aria-label": "Progress" });
  /** @type {Map<{ cancel(): void }, Progress>} */
  #works = new Map();
  #began = 0;
  #timer = 0;

  /** @param {string} id */
  constructor(id) {
    super();
    this.#element = find(id, HTMLElement);
    this.#element.append(this.#words, this.#bar, button({}, () => this.#stop(), "Stop"));
  }

  /**
   * @template {keyof Answers} Name
   * @param {Name} name
   * @param {Listeners} listeners
   */
  channel(name, listeners = {}) {
    /** @type {Channel<Name>} */
    const channel = new Channel(name, { ...listeners, progress: (progress) => this.#note(channel, progress) });
    return channel;
  }

  #stop() {
    this.dispatchEvent(new Event("stop"));
    for (const channel of this.#works.keys()) channel.cancel();
  }

  /**
   * @param {{ cancel(): void }} channel
   * @param {Progress | null} progress
   */
  #note(channel, progress) {
    if (progress && this.#works.size === 0) {
      this.#began = performance.now();
      this.#timer = setInterval(() => this.#show(), TICK_MS);
    }
    if (progress) this.#works.set(channel, progress);
    else this.#works.delete(channel);
    if (this.#works.size > 0) return;
    clearInterval(this.#timer);
    this.#element.hidden = true;
  }

  #show() {
    const [progress] = this.#works.values();
    const elapsed = performance.now() - this.#began;
    if (!progress || elapsed < PATIENCE_MS) return;
    this.#element.hidden = false;
    const doing = progress.doing.charAt(0).toUpperCase() + progress.doing.slice(1);
    this.#words.textContent = `${doing}… ${Math.floor(elapsed / 1000)}\u00a0s`;
    if (progress.share) this.#bar.value = progress.share;
    else this.#bar.removeAttribute("value");
  }
}

/** The children of a `.command`. @param {CommandLine} command */
export function commandLine({ text, downloads }) {
  const copy = button({ class: "quiet", "aria-label": "Copy the command" }, async () => {
    const copied = navigator.clipboard.writeText(text);
    copy.textContent = await copied.then(() => "Copied", () => "Not allowed");
  }, "Copy");
  const note = downloads.length > 0 ? html("p", {}, `Download ${downloads.join(" and ")} first.`) : "";
  return [html("code", {}, text), copy, note];
}

/** A text area with numbered lines, one of which may be marked as wrong. */
export class Editor {
  #copy;
  /** @type {number | null} */
  #wrong = null;

  /** @param {string} id */
  constructor(id) {
    this.area = find(id, HTMLTextAreaElement);
    this.#copy = /** @type {HTMLElement} */ (this.area.previousElementSibling);
    this.area.addEventListener("input", () => this.#draw());
    this.#draw();
  }

  /** @param {string} text */
  show(text) {
    if (this.area.value === text) return;
    this.area.value = text;
    this.#draw();
  }

  /** @param {number | null} line From 1. */
  mark(line) {
    if (line === this.#wrong) return;
    this.#wrong = line;
    this.#draw();
  }

  goToMark() {
    const before = this.area.value.split("\n").slice(0, (this.#wrong ?? 1) - 1);
    const start = before.reduce((length, line) => length + line.length + 1, 0);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, start);
    this.#copy.querySelector(".wrong")?.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const lines = document.createDocumentFragment();
    for (const [index, line] of this.area.value.split("\n").entries()) {
      const text = line.trimStart().startsWith("#") ? html("span", {}, line) : line;
      lines.append(html("p", index + 1 === this.#wrong ? { class: "wrong" } : {}, text));
    }
    this.#copy.replaceChildren(lines);
  }
}

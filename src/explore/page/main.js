// Brings the page in line with its state: the game, then the position, the map and the check.

/** @import { Answers, Spot } from "./protocol" */
/** @import { State } from "./state.js" */

import { later, tracked } from "./activity.js";
import * as controls from "./controls.js";
import { button, find } from "./dom.js";
import { offerDownloads } from "./downloads.js";
import * as game from "./game.js";
import * as guess from "./guess.js";
import { redrawn } from "./map-input.js";
import * as map from "./map.js";
import * as position from "./position.js";
import { Channel, Problem } from "./server.js";
import { amend, change, known, start, state, subject } from "./state.js";
import { showProblem } from "./widgets.js";

/** Typing is answered once it pauses this long. */
const PAUSE_MS = 220;
const FIRST_STEP = "Point at a cell to see what it holds, and click to open a position. Scroll to zoom.";

const steps = {
  game: new Channel("game"),
  position: map.busy.channel("position"),
  map: map.busy.channel("map"),
  check: map.busy.channel("check"),
};
const tabs = [...document.querySelectorAll("button")].filter((it) => it.role === "tab");

/** Counts the refreshes, so that one can tell that a later one has begun. */
let latest = 0;
/** The position that the map last moved to. @type {string | undefined} */
let followed;
/** Whether the event being handled is a key that changes a text. */
let isTyping = false;

/** Ends a refresh that a later one has replaced. */
class Replaced extends Error {}

/**
 * A step whose answer is not known yet outdates the steps after it.
 * @template {keyof typeof steps} Name
 * @param {number} run
 * @param {Name} name
 * @param {object} request
 * @returns {Promise<Answers[Name] | Problem>}
 */
async function ask(run, name, request) {
  const channel = /** @type {Channel<Name>} */ (/** @type {unknown} */ (steps[name]));
  const asked = channel.ask(request);
  if (channel.isWaiting) {
    const following = Object.values(steps).slice(Object.keys(steps).indexOf(name) + 1);
    for (const other of following) if (other.isWaiting) other.cancel();
  }
  const answer = await asked;
  if (!answer || run !== latest) throw new Replaced();
  return answer;
}

/** @param {number} run */
async function update(run) {
  const { game: key, text } = subject();
  const described = await ask(run, "game", { view: { game: key, text } });
  if (described instanceof Problem) return fail(described);
  game.show(described);
  guess.showHint(described.hint);
  controls.showGame(described);
  if (run !== latest) return;

  const request = position.positionRequest();
  const opened = await ask(run, "position", request);
  if (opened instanceof Problem && opened.part !== "request") return fail(opened);
  if (opened instanceof Problem) {
    position.showFailure(opened);
  } else {
    position.show(request, opened);
    controls.showSetting(opened);
  }

  await draw(run, opened instanceof Problem ? null : opened.spot);
  if (state.rule.trim()) guess.showChecked(await ask(run, "check", guess.checkRequest()));
  else steps.check.cancel();
}

/**
 * @param {number} run
 * @param {Spot | null} spot
 */
async function draw(run, spot) {
  const request = map.plotRequest(spot);
  const here = JSON.stringify(spot);
  const follow = followed !== undefined && followed !== here && Boolean(state.at);
  const drawing = await ask(run, "map", { ...request, ...map.surface(), follow });
  if (drawing instanceof Problem) return fail(drawing);
  followed = here;
  fail(null);
  const isNew = drawing !== map.shown?.drawing;
  map.show(request, drawing);
  if (isNew) redrawn();
  controls.showAxes(drawing.formulas);
  find("caption", HTMLElement).textContent = controls.currentPreset()?.caption ?? FIRST_STEP;
  const frame = map.shown?.frame;
  if (follow && frame) void amend({ panel: frame.panel ? String(frame.panel) : "", zoom: frame.written(frame.spans) });
}

/** Says why the map is not what the controls ask for, unless the panel beside it does. @param {Problem | null} problem */
function fail(problem) {
  game.showMistake(problem?.part === "game" ? problem : null);
  map.plot.classList.toggle("stale", Boolean(problem));
  if (problem && !map.shown) {
    find("map-title", HTMLElement).textContent = "No map yet";
    map.showEmpty("It is drawn as soon as that is mended.");
  }
  const tab = problem && { game: "game", rule: "guess" }[/** @type {string} */ (problem.part)];
  const goThere = async () => {
    await amend({ tab: tab ?? "" });
    if (tab === "game") game.editor.goToMark();
  };
  const way = tab ? [button({}, goThere, `Go to the ${problem?.part}`)] : [];
  showProblem("map-problem", tab === state.tab ? null : problem, map.shown ? "The last view stays:" : "", ...way);
}

function stopping() {
  if (!Object.values(steps).some((channel) => channel.isWaiting)) return;
  map.plot.classList.add("stale");
  const problem = new Problem({ part: "request", message: "Choose a smaller size, or try again." });
  showProblem("map-problem", problem, "Stopped.", button({}, refresh, "Try again"));
}

function refresh() {
  return tracked(() => update(++latest).catch((error) => {
    if (!(error instanceof Replaced)) throw error;
  }));
}

function refreshAfterPause() {
  const run = ++latest;
  later(PAUSE_MS, () => run === latest && refresh());
}

/** @param {State} before */
async function changed(before) {
  const isOtherTable = /** @type {const} */ (["text", "board", "set", "map", "upto", "horizon"]).some((key) => state[key] !== before[key]);
  const patch = isOtherTable && before.game === state.game && before.moves === state.moves ? position.withoutMoves() : {};
  if ("at" in patch) return amend(patch);
  for (const tab of tabs) {
    const isOpen = tab.dataset["tab"] === (["guess", "game"].includes(state.tab) ? state.tab : "");
    Object.assign(tab, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
    find(tab.getAttribute("aria-controls") ?? "", HTMLElement).hidden = !isOpen;
  }
  game.showState();
  controls.showState();
  guess.showState(game.listed()?.rule ?? null);
  return isTyping ? refreshAfterPause() : refresh();
}

for (const [at, tab] of tabs.entries()) {
  tab.addEventListener("click", () => change({ tab: tab.dataset["tab"] ?? "" }, "tab"));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step ? tabs.at((at + step) % tabs.length) : undefined;
    next?.focus();
    next?.click();
  });
}
offerDownloads();
map.busy.addEventListener("stop", stopping);
addEventListener("input", (event) => (isTyping = event instanceof InputEvent), { capture: true });
addEventListener("input", () => (isTyping = false));

await tracked(async () => {
  const first = await new Channel("start").ask({});
  if (!first || first instanceof Problem) return;
  game.offer(first.games);
  await start(known(Object.entries(first.view)), changed);
  new ResizeObserver(() => map.plot.classList.contains("stale") || refresh()).observe(map.stage);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
});

// The form that says what to solve and what the map shows.

/** @import { Game, Position, Preset } from "./protocol" */
/** @import { Patch, State } from "./state.js" */

import { find, html } from "./dom.js";
import { FIGURE, amend, change, known, state } from "./state.js";

const SHOWN = new Map([
  ["outcome", "Who wins"],
  ["depth", "Turns to the end"],
  ["grundy", "Grundy values"],
  ["score", "Scores"],
  ["errors", "Where my rule is wrong"],
]);
const FORMULA = "formula";
/** Changing one of these leaves the zoom without meaning. */
const PLACING = ["rows", "cols", "period", "facet", "board", "upto", "map"];
const SIZING = { board: "", set: "", upto: "", horizon: "" };
/** @type {Preset} */
const DEFAULT_VIEW = { name: "Default", caption: null, options: {} };

const form = find("controls", HTMLFormElement);
const presets = find("presets", HTMLSelectElement);
const show = find("show", HTMLSelectElement);
const formula = find("formula", HTMLInputElement);
const params = find("params", HTMLElement);
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

/** @type {Game | null} */
let game = null;

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** The names and values of `set`, in which a name may repeat. */
function assignments() {
  const pairs = state.set.split(";").map((it) => it.split("=")).filter((it) => it.length > 1);
  return pairs.map(([name = "", ...value]) => ({ name: name.trim(), value: value.join("=").trim() }));
}

/** @param {HTMLInputElement} input */
function typedAssignments(input) {
  return input.value.split(";").map((it) => it.trim()).filter(Boolean).map((it) => `${input.dataset["param"]}=${it}`);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  const input = /** @type {HTMLInputElement} */ (target);
  if (target === presets) {
    const preset = game?.presets[presets.selectedIndex - 1] ?? DEFAULT_VIEW;
    const isFigure = "show" in preset.options;
    void change({ ...FIGURE, ...(isFigure ? { ...SIZING, map: "" } : {}), ...known(Object.entries(preset.options)) });
  } else if (target === show && show.value === FORMULA) {
    void change({ show: formula.value.trim() || (game?.names[0] ?? "") });
  } else if (target === show) {
    void change({ show: show.value, ...(show.value === "errors" ? { tab: "guess" } : {}) });
  } else if (target === formula) {
    void change({ show: formula.value }, FORMULA);
  } else if (input.dataset["param"]) {
    const set = [...params.querySelectorAll("input")].flatMap(typedAssignments).join("; ");
    void change({ set, zoom: "" }, "set");
  } else {
    /** @type {Patch} */
    const patch = { [input.name]: input.type === "checkbox" && !input.checked ? "" : input.value };
    if (PLACING.includes(input.name)) Object.assign(patch, { zoom: "", panel: "" });
    // A curve is written in terms of the axes.
    if (["rows", "cols", "period"].includes(input.name)) patch.curve = "";
    void change(patch, ["text", "textarea"].includes(input.type) ? input.name : undefined);
  }
});

/** Lays out the controls that a game has, and drops the values of those that it lacks. @param {Game} next */
export function showGame(next) {
  if (next !== game) {
    game = next;
    layOut(next);
  }
  const names = next.params.map(([name]) => name);
  const kept = assignments().filter(({ name }) => names.includes(name));
  void amend({
    ...(kept.length < assignments().length ? { set: kept.map((it) => `${it.name}=${it.value}`).join("; ") } : {}),
    ...(next.board ? {} : { board: "", map: "" }),
    ...(next.upto ? {} : { upto: "", horizon: "" }),
  });
  showState();
}

/** @param {Game} game */
function layOut({ board, upto, params: defaults, shows, names, presets: offered }) {
  presets.replaceChildren(
    ...[DEFAULT_VIEW, ...offered].map(({ name }) => new Option(name)),
    html("option", { hidden: "" }, "Your own"),
  );
  const options = [...shows, "errors"].map((word) => new Option(SHOWN.get(word), word));
  show.replaceChildren(...options, new Option("A formula", FORMULA));
  for (const [name, isThere] of Object.entries({ board, map: board, upto, horizon: upto })) {
    /** @type {HTMLElement} */ (field(name).parentElement).hidden = !isThere;
  }
  field("board").placeholder = board ?? "";
  field("upto").placeholder = upto ?? "";
  params.replaceChildren(...defaults.map(([name, value]) => html(
    "label",
    value.startsWith("[") ? { class: "wide" } : {},
    name,
    html("input", { "data-param": name, placeholder: value }),
  )));
  find("size", HTMLElement).hidden = !board && !upto && defaults.length === 0;
  const words = [...names, "turn", ...shows].flatMap((name) => [", ", html("code", {}, name)]);
  find("names", HTMLElement).replaceChildren(...words.slice(1));
}

/** The preset that the view is, if it is one. */
export function currentPreset() {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(FIGURE)).filter((key) => key !== "zoom" && key !== "panel");
  /** @type {Record<string, string | undefined>} */
  const defaults = { show: game?.shows[0], turn: game?.turn };
  const isCurrent = (/** @type {Preset} */ { options }) => [...keys, ...Object.keys(options)].every((key) => {
    const value = state[/** @type {keyof State} */ (key)];
    return (value || defaults[key] || "") === (options[key] || defaults[key] || "");
  });
  return [...(game?.presets ?? []), DEFAULT_VIEW].find(isCurrent);
}

export function showState() {
  for (const input of fields) {
    const value = state[/** @type {keyof State} */ (input.name)];
    if (input.type === "radio") {
      input.checked = !state.hold && input.value === (value || game?.turn);
      input.disabled = Boolean(state.hold);
    } else if (input.type === "checkbox") input.checked = Boolean(value);
    else if (input.value !== value) input.value = value;
  }
  for (const input of params.querySelectorAll("input")) {
    const own = assignments().filter(({ name }) => name === input.dataset["param"]);
    const isAsTyped = typedAssignments(input).join() === own.map((it) => `${it.name}=${it.value}`).join();
    if (!isAsTyped) input.value = own.map(({ value }) => value).join("; ");
  }
  if (!game) return;
  const shown = state.show || (game.shows[0] ?? "");
  const isFormula = document.activeElement === formula || ![...game.shows, "errors"].includes(shown);
  show.value = isFormula ? FORMULA : shown;
  find("formula-field", HTMLElement).hidden = !isFormula;
  if (isFormula && formula.value !== state.show) formula.value = state.show;
  const preset = currentPreset();
  presets.selectedIndex = preset ? game.presets.indexOf(preset) + 1 : presets.length - 1;
  if (state.facet || state.period || state.curve || state.mixed || state.horizon || state.map) {
    find("more", HTMLDetailsElement).open = true;
  }
}

/** Shows what empty sizes and parameters stand for, which walls or other parameters may decide. @param {Position} position */
export function showSetting({ board, params: values }) {
  if (board && !state.board) field("board").placeholder = board.size.join("x");
  for (const [at, input] of [...params.querySelectorAll("input")].entries()) {
    if (!input.value) input.placeholder = values[at] ?? "";
  }
}

/** Shows what empty axes stand for. @param {[string, string]} formulas */
export function showAxes([rows, cols]) {
  field("rows").placeholder = rows || "by period";
  field("cols").placeholder = cols;
}

// All that the user has chosen. It lives in the address, after the `#`, which is never sent anywhere.

import { later } from "./activity.js";

/** What is solved. */
const SUBJECT = { game: "", board: "", set: "", upto: "", horizon: "", map: "" };
/** What the map shows of it. */
export const FIGURE = {
  rows: "", cols: "", period: "", facet: "", show: "", turn: "", where: "",
  origin: "", mixed: "", curve: "", hold: "", panel: "", zoom: "",
};
/** Where play began, and the moves since. */
export const LINE = { setting: "", at: "", moves: "" };
/** `text` counts only if `edited` is set, since a game may be edited down to nothing. */
export const BLANK = { ...SUBJECT, ...FIGURE, ...LINE, play: "", tab: "", rule: "", edited: "", text: "" };

/** @typedef {typeof BLANK} State */
/** @typedef {Partial<State>} Patch */

/** Browsers refuse much longer addresses. A longer value is kept in the history alone. */
const LONGEST_VALUE = 50_000;
/** They also refuse to change the address much more often. */
const BETWEEN_WRITES_MS = 150;

/** @type {Readonly<State>} */
export let state = BLANK;

/** The gesture that made the newest entry of the history. @type {string | undefined} */
let lastGesture;
let isResting = false;
let isUnwritten = false;
/** @type {(before: State) => Promise<void>} */
let listener = async () => {};

/** @param {Iterable<[string, unknown]>} entries */
export function known(entries) {
  const wanted = [...entries].filter(([key, value]) => Object.hasOwn(BLANK, key) && typeof value === "string");
  return /** @type {Patch} */ (Object.fromEntries(wanted));
}

function address() {
  const shown = Object.entries(state).filter(([, value]) => value && value.length <= LONGEST_VALUE);
  return `#${new URLSearchParams(shown)}`;
}

function rewrite() {
  isUnwritten = isResting;
  if (isResting) return;
  history.replaceState(state, "", address());
  isResting = true;
  later(BETWEEN_WRITES_MS, () => {
    isResting = false;
    if (isUnwritten) rewrite();
  });
}

/** @param {Patch} patch */
function differs(patch) {
  return Object.entries(patch).some(([key, value]) => state[/** @type {keyof State} */ (key)] !== value);
}

/**
 * Makes a step that Back undoes. Changes in a row with the same `gesture` are one step.
 * @param {Patch} patch
 * @param {string} [gesture]
 */
export function change(patch, gesture) {
  if (!differs(patch) || (gesture && gesture === lastGesture)) return amend(patch);
  if (isUnwritten) history.replaceState(state, "", address());
  const before = state;
  state = { ...state, ...patch };
  lastGesture = gesture;
  history.pushState(state, "", address());
  return listener(before);
}

/** Changes the present step. @param {Patch} patch */
export function amend(patch) {
  if (!differs(patch)) return Promise.resolve();
  const before = state;
  state = { ...state, ...patch };
  rewrite();
  return listener(before);
}

/**
 * @param {Patch} first What an empty address means.
 * @param {typeof listener} onChange
 */
export function start(first, onChange) {
  listener = onChange;
  const read = () => {
    const before = state;
    const given = known(history.state ? Object.entries(history.state) : new URLSearchParams(location.hash.slice(1)));
    state = { ...BLANK, ...(given.game ? {} : first), ...given };
    lastGesture = undefined;
    isUnwritten = false;
    return listener(before);
  };
  addEventListener("popstate", read);
  return read();
}

/** As the server takes it. */
export function subject() {
  const { game, board, set, upto, horizon, map } = state;
  return { game, text: state.edited ? state.text : null, board, set, upto, horizon, map };
}

export function view() {
  const { rows, cols, period, facet, show, turn, where, origin, mixed, curve } = state;
  const rule = show === "errors" ? state.rule : "";
  return { ...subject(), rows, cols, period, facet, show, turn, where, origin, mixed, curve, rule };
}

/** @param {string} text A whole number from 0 up, unless the address has been tampered with. */
export function index(text) {
  return /^\d{1,9}$/.test(text) ? Number(text) : 0;
}

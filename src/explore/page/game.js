// Choosing a game, and editing its text.

/** @import { Game, Listed } from "./protocol" */
/** @import { Problem } from "./server.js" */

import { find, html } from "./dom.js";
import { BLANK, change, known, state } from "./state.js";
import { Editor, showProblem } from "./widgets.js";

export const editor = new Editor("text");
const select = find("games", HTMLSelectElement);
const revert = find("revert", HTMLButtonElement);

/** @type {Listed[]} */
let games = [];

export function listed() {
  return games.find(({ key }) => key === state.game);
}

export function text() {
  return state.edited ? state.text : listed()?.text ?? "";
}

select.addEventListener("input", () => {
  // Coming back to a game brings back its edits and its rule.
  sessionStorage.setItem(state.game, JSON.stringify(state));
  const earlier = known(Object.entries(JSON.parse(sessionStorage.getItem(select.value) ?? "{}")));
  void change({ ...BLANK, ...earlier, game: select.value, tab: state.tab });
});

editor.area.addEventListener("input", () => {
  const isEdited = editor.area.value !== listed()?.text;
  void change(isEdited ? { edited: "yes", text: editor.area.value } : { edited: "", text: "" }, "text");
});

revert.addEventListener("click", () => change({ edited: "", text: "" }));

/** @param {Listed[]} all */
export function offer(all) {
  games = all;
  for (const label of new Set(all.map(({ group }) => group))) {
    const members = all.filter(({ group }) => group === label).sort((a, b) => a.title.localeCompare(b.title));
    const isTaken = (/** @type {Listed} */ it) => members.some((other) => other !== it && other.title === it.title);
    const options = members.map((it) => new Option(isTaken(it) ? `${it.title} (${it.name})` : it.title, it.key));
    select.append(html("optgroup", { label }, ...options));
  }
}

export function showState() {
  select.value = state.game;
  editor.show(text());
  find("file-name", HTMLElement).textContent = `${listed()?.name ?? "game"}.toml`;
  find("edited", HTMLElement).hidden = !state.edited;
  revert.hidden = !state.edited;
}

/** @param {Game} game */
export function show({ title, about }) {
  document.title = `${title} · chiplab`;
  Object.assign(find("about", HTMLElement), { textContent: about, title: about });
}

/** @param {Problem | null} problem */
export function showMistake(problem) {
  showProblem("game-problem", problem);
  editor.mark(problem?.line ?? null);
}

// The user's rule: checked as it is typed, and proved or discovered on request.

/** @import { Finding, Objection } from "./protocol" */

import { tracked } from "./activity.js";
import { button, find, html, prose } from "./dom.js";
import { open } from "./position.js";
import { Problem } from "./server.js";
import { change, state, subject, view } from "./state.js";
import { Busy, Editor, commandLine, showProblem } from "./widgets.js";

const editor = new Editor("rule");
const checked = find("checked", HTMLElement);
const searched = find("searched", HTMLElement);
const ownRule = find("own-rule", HTMLButtonElement);
const busy = new Busy("search-busy");
const searches = { prove: busy.channel("prove"), discover: busy.channel("discover") };

/** What the search that is running or shown is about. @type {{ kind: keyof typeof searches, topic: string } | null} */
let search = null;
let ownText = "";
/** @type {Finding | Problem | null} */
let lastChecked = null;

/**
 * @param {string} rule
 * @param {string} [gesture]
 */
function setRule(rule, gesture) {
  const show = rule.trim() ? "errors" : state.show.replace(/^errors$/, "");
  return change({ rule, show }, gesture);
}

busy.addEventListener("stop", () => searched.replaceChildren(html("p", { class: "faint" }, "Stopped, with nothing decided.")));
editor.area.addEventListener("input", () => setRule(editor.area.value, "rule"));
ownRule.addEventListener("click", () => setRule(ownText));
for (const kind of /** @type {const} */ (["prove", "discover"])) {
  find(kind, HTMLElement).addEventListener("click", () => tracked(() => run(kind)));
}

/** A proof is of one rule, and any search is of one game and filter. @param {keyof typeof searches} kind */
function topicOf(kind) {
  const { game, text, set } = subject();
  return JSON.stringify([game, text, set, state.where, kind === "prove" && state.rule]);
}

function stopSearching() {
  for (const channel of Object.values(searches)) channel.cancel();
  search = null;
  searched.replaceChildren();
  showProblem("search-problem", null);
}

/** @param {keyof typeof searches} kind */
async function run(kind) {
  stopSearching();
  search = { kind, topic: topicOf(kind) };
  const seconds = Number(find("seconds", HTMLSelectElement).value);
  const finding = await searches[kind].ask({ view: { ...view(), rule: state.rule }, seconds });
  if (finding instanceof Problem) showProblem("search-problem", finding);
  else if (finding) searched.replaceChildren(report(finding));
}

/** @param {Objection} objection */
function openCounterexample({ spot, board, set }) {
  const setting = set === null ? {} : { set, board: board ?? "", zoom: "", panel: "" };
  return open(spot, { show: "errors", ...setting });
}

/** @param {Finding} finding */
function report({ verdict, words, counterexample, rule, command }) {
  const [headline = "", ...rest] = words.trimEnd().split("\n");
  const [, lead = "", sentence = headline] = /^(\w+:)(.*)$/.exec(headline) ?? [];
  const element = html("div", { class: "finding", "data-verdict": verdict }, html("p", {}, html("strong", {}, lead), ...prose(sentence)));
  const isBrief = rest.length <= 3;
  if (isBrief && rest.length > 0) element.append(html("p", { class: "faint" }, ...prose(rest.join(" "))));
  if (counterexample) {
    const title = html("span", {}, `Open the ${counterexample.set === null ? "smallest " : ""}counterexample`);
    element.append(button({ class: "example" }, () => openCounterexample(counterexample), title, counterexample.words));
  }
  if (rule) element.append(html("pre", {}, rule), button({}, () => setRule(rule), "Use this rule"));
  element.append(html(
    "details",
    {},
    html("summary", {}, isBrief ? "The command" : "The whole report, and the command"),
    isBrief ? "" : html("pre", {}, words),
    html("div", { class: "command" }, ...commandLine(command)),
  ));
  return element;
}

/** @param {string | null} own The game's own rule. */
export function showState(own) {
  editor.show(state.rule);
  ownText = own ?? "";
  ownRule.hidden = !own || own === state.rule;
  const hasRule = Boolean(state.rule.trim());
  find("prove", HTMLButtonElement).disabled = !hasRule;
  find("rule-help", HTMLElement).hidden = hasRule;
  if (search && search.topic !== topicOf(search.kind)) stopSearching();
  if (!hasRule) showChecked(null);
  // A verdict must not pass for that of a rule or a game that it is not about.
  checked.classList.toggle("outdated", JSON.stringify(checkRequest()) !== checked.dataset["asked"]);
}

/** @param {string} hint */
export function showHint(hint) {
  editor.area.placeholder = hint;
}

export function checkRequest() {
  return { view: { ...subject(), where: state.where, rule: state.rule } };
}

/** @param {Finding | Problem | null} answer */
export function showChecked(answer) {
  checked.dataset["asked"] = JSON.stringify(checkRequest());
  checked.classList.remove("outdated");
  if (answer === lastChecked) return;
  lastChecked = answer;
  const problem = answer instanceof Problem ? answer : null;
  showProblem("rule-problem", problem);
  editor.mark(problem?.part === "rule" ? problem.line : null);
  checked.replaceChildren(...(answer && !(answer instanceof Problem) ? [report(answer)] : []));
}

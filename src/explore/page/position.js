// The position that is open: its value, its variables, its moves, and play against the best of them.

/** @import { Edit, Move, Pair, Piece, Position, Spot } from "./protocol" */
/** @import { Patch } from "./state.js" */

import { coalesced, later, tracked } from "./activity.js";
import { Board } from "./board.js";
import { button, counted, find, html, prose, steerWithArrows } from "./dom.js";
import { busy } from "./map.js";
import { Problem } from "./server.js";
import { amend, change, index, state, subject } from "./state.js";
import { showProblem } from "./widgets.js";

/** Long enough to see one's own move. */
const REPLY_MS = 450;
const BETWEEN_MOVES = ".";

const variables = find("variables", HTMLFormElement);
const moves = find("moves", HTMLElement);
const sides = find("sides", HTMLElement);
const undo = find("undo", HTMLButtonElement);
const switchTurn = find("switch-turn", HTMLButtonElement);
const edits = busy.channel("position");

/** With the request that it answers. @type {{ asked: string, position: Position } | null} */
let shown = null;
let drags = 0;

function playedMoves() {
  return state.moves.split(BETWEEN_MOVES).filter(Boolean).map(index);
}

export function positionRequest() {
  const view = { ...subject(), show: state.show === "grundy" ? state.show : "", rule: state.rule };
  return { view, spot: state.at ? { setting: index(state.setting), at: state.at } : null, moves: playedMoves() };
}

/** The position on the screen, unless another is on its way. */
function settled() {
  return shown?.asked === JSON.stringify(positionRequest()) ? shown.position : null;
}

/**
 * @param {Spot} spot
 * @param {number[]} line
 */
function startingAt({ setting, at }, line = []) {
  return { setting: setting ? String(setting) : "", at, moves: line.join(BETWEEN_MOVES) };
}

/** For when the moves so far would mean other ones. @returns {Patch} */
export function withoutMoves() {
  const position = shown?.position;
  return position && state.moves ? startingAt(position.spot ?? position.start) : {};
}

/**
 * @param {Spot} spot
 * @param {Patch} more
 */
export function open(spot, more = {}) {
  return change({ ...startingAt(spot), play: "", tab: "", ...more });
}

/**
 * @param {Position} position
 * @param {number} move
 */
function after(position, move) {
  return startingAt(position.start, [...playedMoves().slice(0, position.played.length), move]);
}

/** @param {Position} position */
function isUsersTurn({ turn }) {
  return !state.play || state.play === turn;
}

/** @param {number} move */
function play(move) {
  const position = settled();
  if (position && isUsersTurn(position)) void change(after(position, move));
}

/** The length of the line before the user's last move. @param {Position} position */
function lastOwnMove({ played }) {
  return played.findLastIndex(([side]) => !state.play || side === state.play);
}

/**
 * Changes the position of a request, if the game allows it, and otherwise gives the objection.
 * @param {object} request
 * @param {Edit} edit
 * @param {string} [gesture]
 */
async function tryEdit(request, edit, gesture) {
  const edited = await edits.ask({ ...request, edit });
  if (!edited || edited instanceof Problem) return edited;
  await change(startingAt(edited.start), gesture);
  return null;
}

const editAsAsked = coalesced(async (/** @type {Edit} */ edit) => {
  showProblem("position-problem", await tryEdit(positionRequest(), edit, edit.values && "variable"));
});

/**
 * @param {Piece} piece
 * @param {Pair} cell
 * @returns {Edit}
 */
function placing({ part, columns }, cell) {
  return { part, values: [[columns[0], String(cell[0])], [columns[1], String(cell[1])]] };
}

const board = new Board({
  play,
  lift(piece) {
    if (state.play) return null;
    const request = positionRequest();
    const gesture = `drag ${drags++}`;
    return coalesced((/** @type {Pair} */ cell) => tryEdit(request, placing(piece, cell), gesture));
  },
  nudge: (piece, cells) => void tracked(async () => {
    for (const cell of cells) {
      if (!await tryEdit(positionRequest(), placing(piece, cell), "nudge")) return;
    }
  }),
});

sides.addEventListener("input", ({ target }) => change({ play: /** @type {HTMLInputElement} */ (target).value }));
switchTurn.addEventListener("click", () => editAsAsked({ switch_turn: true }));
undo.addEventListener("click", () => {
  const position = shown?.position;
  if (position) void change(startingAt(position.start, playedMoves().slice(0, lastOwnMove(position))));
});
variables.addEventListener("submit", (event) => event.preventDefault());
variables.addEventListener("change", ({ target }) => {
  const { dataset, value } = /** @type {HTMLInputElement} */ (target);
  editAsAsked({ part: Number(dataset["part"]), values: [[Number(dataset["column"]), value]] });
});
steerWithArrows(moves);

/** @type {string | undefined} */
let shownSide;

/**
 * @param {object} request
 * @param {Position} position
 */
export function show(request, position) {
  if (position === shown?.position && shownSide === state.play) return;
  shown = { asked: JSON.stringify(request), position };
  shownSide = state.play;
  const { value, turn, setting, points, ending, claim, note, played } = position;
  const mayMove = isUsersTurn(position);
  find("verdict", HTMLElement).replaceChildren(html("span", { class: "swatch", "data-side": value.outcome }), value.words);
  const standing = [ending ? "Game over" : `${turn} to move`, points && `points ${points.join(" : ")}`, setting];
  find("standing", HTMLElement).textContent = standing.filter(Boolean).join(" · ");
  for (const input of sides.querySelectorAll("input")) input.checked = input.value === state.play;
  undo.disabled = lastOwnMove(position) < 0;
  switchTurn.hidden = !position.spot || Boolean(state.play);
  board.show(position.board, mayMove ? position.moves : []);
  showVariables(position);
  showProblem("position-problem", note ? new Problem({ part: "request", message: note }) : null, "Another position is shown:");
  Object.assign(find("claim", HTMLElement), { hidden: !claim, textContent: claim });
  find("position-help", HTMLElement).textContent = help(position);
  showMoves(position, mayMove);
  const history = find("history", HTMLDetailsElement);
  history.hidden = played.length === 0;
  history.firstElementChild?.replaceChildren(`${counted(played.length, "move")} played`);
  find("played", HTMLElement).replaceChildren(...played.map(([side, words]) => html("li", {}, `${side}: ${arrowed(words)}`)));
  if (!mayMove && !ending) {
    later(REPLY_MS, () => settled() === position && !isUsersTurn(position) && amend(after(position, 0)));
  }
}

/** @param {Problem} problem */
export function showFailure(problem) {
  shownSide = undefined;
  showProblem("position-problem", problem, shown ? "The last position stays:" : "");
}

/** @param {Position} position */
function help({ board, played }) {
  const [side, words] = played.at(-1) ?? [];
  if (words) return `${side} played ${arrowed(words)}.`;
  if (state.play) return `Choose a move${board ? ", or drag a chip" : ""}. The other side plays perfectly.`;
  return `${board ? "Drag a chip" : "Change a number"} to set up another position, or choose a move.`;
}

/** @param {string} words */
function arrowed(words) {
  return words.replaceAll(" -> ", " → ");
}

/** @param {Position} position */
function showVariables({ parts, board, spot }) {
  const shape = JSON.stringify(parts.map((part) => part.map(({ name, items }) => [name, items.length])));
  if (shape !== variables.dataset["shape"]) {
    variables.dataset["shape"] = shape;
    variables.replaceChildren(...parts.flatMap((slots, part) => [
      part > 0 ? html("span", { class: "faint" }, "+") : "",
      ...slots.map(({ name, items }) => html("span", { role: "group" }, name, ...items.map(([column], item) => html("input", {
        type: "number",
        "aria-label": items.length > 1 ? `${name}[${item}]` : name,
        "data-part": part,
        "data-column": column,
      })))),
    ]));
  }
  variables.hidden = parts.length === 0;
  variables.classList.toggle("compact", Boolean(board));
  const values = parts.flat().flatMap(({ items }) => items.map(([, value]) => value));
  for (const [at, input] of [...variables.querySelectorAll("input")].entries()) {
    input.value = values[at] ?? "";
    input.disabled = !spot;
    input.style.width = `calc(${Math.max(input.value.length, 2)}ch + 26px)`;
  }
}

/**
 * @param {Position} position
 * @param {boolean} mayMove
 */
function showMoves({ moves: listed, more_moves: more, turn, ending }, mayMove) {
  const title = `${turn}’s ${counted(listed.length + more, "move")}${listed.length > 1 ? ", best first" : ""}`;
  find("moves-title", HTMLElement).replaceChildren(...prose(ending ? `${ending}.` : title));
  const hadFocus = moves.contains(document.activeElement);
  const row = (/** @type {Move} */ move, /** @type {number} */ at) => {
    const element = button(
      { class: move.best ? "best" : "", tabindex: at === 0 ? 0 : -1, "aria-disabled": String(!mayMove) },
      () => play(at),
      html("span", { class: "swatch", "data-side": move.value.outcome }),
      html("span", { class: "words" }, arrowed(move.words)),
      html("span", { class: "worth" }, move.value.words),
    );
    element.addEventListener("pointermove", () => board.trace(move));
    element.addEventListener("focus", () => element.matches(":focus-visible") && board.trace(move));
    for (const kind of ["pointerleave", "blur"]) element.addEventListener(kind, () => board.trace(null));
    return html("li", {}, element);
  };
  moves.replaceChildren(...listed.map(row));
  if (more > 0) moves.append(html("li", {}, html("p", { class: "faint small" }, `and ${counted(more, "move")} no better`)));
  moves.scrollTop = 0;
  if (hadFocus) (moves.querySelector("button") ?? undo).focus({ preventScroll: true });
}

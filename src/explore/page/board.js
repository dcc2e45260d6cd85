// The board: its chips, where they can go, and dragging them.

/** @import { Diagram, Move, Pair, Piece } from "./protocol" */

import { ARROWS, clamp, fill, find, svg } from "./dom.js";
import { both } from "./frame.js";

/** The most pixels down and across, and those for the labels. */
const ROOM = /** @type {const} */ ([264, 320]);
const MARGIN = 20;
const LARGEST_CELL = 44;
const LEAST_RULED_CELL = 5;
const LEAST_RADIUS = 8;

/**
 * @typedef {object} Handlers
 * @property {(piece: Piece) => ((cell: Pair) => void) | null} lift Gives what to do with each cell
 *   that the chip is dragged over, or null if it may only make a move.
 * @property {(piece: Piece, cells: Pair[]) => void} nudge To the first of those cells that will do.
 * @property {(move: number) => void} play
 */

/**
 * @param {Pair | null} one
 * @param {Pair | null} other
 */
function isSame(one, other) {
  return String(one) === String(other);
}

export class Board {
  #root = find("board", SVGSVGElement);
  #ground = svg("g", { "aria-hidden": "true" });
  #targets = svg("g");
  #chips = svg("g");
  #trace = svg("g", { class: "trace" });
  #handlers;
  /** @type {Diagram} */
  #diagram = { origin: 0, size: [1, 1], walls: [], chips: [] };
  /** @type {Move[]} */
  #moves = [];
  /** @type {Map<SVGGElement, Piece>} */
  #pieces = new Map();
  /** The cell of the chip whose moves are marked. @type {Pair | null} */
  #chosen = null;
  /** @type {{ element: SVGGElement, from: Pair, last: Pair, over: ((cell: Pair) => void) | null } | null} */
  #drag = null;
  #cell = 1;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    this.#root.append(this.#ground, this.#targets, this.#trace, this.#chips);
    this.#root.addEventListener("pointerdown", (event) => this.#press(event));
    this.#root.addEventListener("pointermove", (event) => this.#carry(event));
    this.#root.addEventListener("pointerup", (event) => this.#release(event));
    this.#root.addEventListener("lostpointercapture", () => this.#drop());
    this.#root.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * @param {Diagram | null} diagram
   * @param {Move[]} moves Those that the user may make.
   */
  show(diagram, moves) {
    this.#root.toggleAttribute("hidden", !diagram);
    if (!diagram) return;
    this.#diagram = diagram;
    this.#moves = moves;
    const [rows, cols] = diagram.size;
    this.#cell = Math.min(LARGEST_CELL, ROOM[0] / rows, ROOM[1] / cols);
    const [height, width] = both((axis) => diagram.size[axis] * this.#cell + MARGIN + 4);
    fill(this.#root, { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` });
    this.#drawGround();
    this.#keepChips();
    this.#choose(this.#chosen);
    this.trace(null);
  }

  /** Draws a line for each chip that a move takes somewhere. @param {Move | null} move */
  trace(move) {
    this.#trace.replaceChildren(...(move?.steps ?? []).flatMap(([from, to]) => {
      const [y1, x1] = this.#middle(from);
      const [y2, x2] = this.#middle(to);
      return [svg("line", { x1, y1, x2, y2 }), svg("circle", { cx: x2, cy: y2, r: 3 })];
    }));
  }

  /** @param {Pair} cell */
  #middle(cell) {
    return both((axis) => (cell[axis] - this.#diagram.origin + 0.5) * this.#cell);
  }

  #drawGround() {
    const { origin, size, walls } = this.#diagram;
    const side = this.#cell;
    const [height, width] = both((axis) => size[axis] * side);
    const lines = both((axis) => (side < LEAST_RULED_CELL ? [] : Array.from({ length: size[axis] - 1 }, (_, at) => (at + 1) * side)));
    const grid = [...lines[0].map((y) => `M0 ${y}H${width}`), ...lines[1].map((x) => `M${x} 0V${height}`)];
    const blocks = walls.map(([row, col]) => `M${(col - origin) * side} ${(row - origin) * side}h${side}v${side}h${-side}z`);
    const least = (String(Math.max(...size)).length * 7 + 6) / side;
    const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
    const step = [1, 2, 5, 10].map((it) => it * power).find((it) => it >= least) ?? 1;
    const labels = both((axis) => {
      const values = Array.from({ length: Math.floor(size[axis] / step) + 1 }, (_, at) => at * step);
      const shown = values.filter((value) => value >= origin && value < origin + size[axis]);
      return (shown.length > 0 ? shown : [origin]).map((value) => {
        const along = (value - origin + 0.5) * side;
        return svg("text", axis === 0 ? { x: -11, y: along } : { x: along, y: -10 }, String(value));
      });
    });
    this.#ground.replaceChildren(
      svg("rect", { class: "floor", width, height }),
      svg("path", { class: "grid", d: grid.join("") }),
      svg("path", { class: "walls", d: blocks.join("") }),
      ...labels.flat(),
    );
  }

  /** A chip keeps its element, and so the focus, even where like chips change their order. */
  #keepChips() {
    const old = this.#pieces;
    const waiting = new Set(this.#diagram.chips.filter((piece) => piece.cell));
    this.#pieces = new Map();
    for (const mustStay of [true, false]) {
      for (const [element, was] of old) {
        const isIt = (/** @type {Piece} */ it) => it.name === was.name && (!mustStay || isSame(it.cell, was.cell));
        const piece = [...waiting].find(isIt);
        if (!piece) continue;
        this.#pieces.set(element, piece);
        waiting.delete(piece);
        old.delete(element);
      }
    }
    for (const element of old.keys()) element.remove();
    for (const piece of waiting) this.#pieces.set(svg("g", { class: "piece", tabindex: 0, role: "application" }), piece);
    const radius = Math.max(this.#cell * 0.38, LEAST_RADIUS);
    for (const [element, { name, owner, cell }] of this.#pieces) {
      const label = `Chip ${name}, row ${cell?.[0]}, column ${cell?.[1]}. The arrows move it.`;
      fill(element, { "data-side": owner ?? "", "aria-label": label, "font-size": Math.min(radius * 1.15, 15) });
      element.replaceChildren(svg("circle", { r: radius }), svg("text", {}, name.slice(0, 2)));
      this.#place(element);
      if (!element.isConnected) this.#chips.append(element);
    }
  }

  /** Chips that share a cell are fanned out. @param {SVGGElement} element */
  #place(element) {
    const cell = this.#pieces.get(element)?.cell;
    if (!cell || element.classList.contains("dragged")) return;
    const together = [...this.#pieces].filter(([, it]) => isSame(it.cell, cell)).map(([it]) => it);
    const shift = (together.indexOf(element) - (together.length - 1) / 2) * Math.max(this.#cell / 4, 6);
    const [y, x] = this.#middle(cell);
    element.style.transform = `translate(${x + shift}px, ${y + shift}px)`;
  }

  /** Marks the moves of the chip on a cell, or else of the first that has any. @param {Pair | null} cell */
  #choose(cell) {
    const steps = this.#moves.flatMap(({ steps: [only, other], value }) => (only && !other ? [{ from: only[0], to: only[1], value }] : []));
    this.#chosen = (steps.find(({ from }) => isSame(from, cell)) ?? steps[0])?.from ?? null;
    const side = Math.max(this.#cell - 5, 3);
    // Where marks overlap, the best goes on top.
    const own = steps.filter(({ from }) => isSame(from, this.#chosen)).reverse();
    this.#targets.replaceChildren(...own.map(({ to, value }) => {
      const [y, x] = this.#middle(to);
      const box = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 8 };
      return svg("rect", { ...box, class: "target", "data-side": value.outcome }, svg("title", {}, value.words));
    }));
  }

  /** @param {PointerEvent} event */
  #pointed(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#root.getScreenCTM()?.inverse());
    /** @type {Pair} */
    const pixel = [y, x];
    const { origin, size } = this.#diagram;
    return { x, y, cell: both((axis) => origin + clamp(Math.floor(pixel[axis] / this.#cell), 0, size[axis] - 1)) };
  }

  /** @param {Event} event */
  #chipOf({ target }) {
    return [...this.#pieces].find(([element]) => target instanceof Node && element.contains(target));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [element, piece] = this.#chipOf(event) ?? [];
    if (!element || !piece?.cell || event.button !== 0) return;
    this.#drag = { element, from: piece.cell, last: this.#pointed(event).cell, over: this.#handlers.lift(piece) };
    this.#root.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    const drag = this.#drag;
    if (!drag) return;
    const { x, y, cell } = this.#pointed(event);
    if (!isSame(cell, drag.last)) {
      drag.last = cell;
      drag.element.classList.add("dragged");
      if (drag.over) drag.over(cell);
      else this.#choose(drag.from);
    }
    if (drag.element.classList.contains("dragged")) drag.element.style.transform = `translate(${x}px, ${y}px)`;
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    const isDragged = drag?.element.classList.contains("dragged");
    if ((isDragged && drag?.over) || (!drag && !(event.target instanceof Node && this.#targets.contains(event.target)))) return;
    const to = drag && !isDragged ? drag.from : this.#pointed(event).cell;
    const from = drag && isDragged ? drag.from : this.#chosen;
    const move = this.#moves.findIndex(({ steps: [only, other] }) => only && !other && isSame(only[0], from) && isSame(only[1], to));
    if (move >= 0) this.#handlers.play(move);
    else if (drag) this.#choose(drag.from);
  }

  #drop() {
    const element = this.#drag?.element;
    this.#drag = null;
    element?.classList.remove("dragged");
    if (element) this.#place(element);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    const piece = this.#chipOf(event)?.[1];
    const from = piece?.cell;
    if (!arrow || !from || event.altKey) return;
    event.preventDefault();
    const { origin, size } = this.#diagram;
    const way = Array.from({ length: 16 }, (_, at) => both((axis) => from[axis] + (at + 1) * arrow[axis]));
    const isOnBoard = (/** @type {Pair} */ [row, col]) => Math.min(row, col) >= origin && row < origin + size[0] && col < origin + size[1];
    this.#handlers.nudge(piece, way.filter(isOnBoard));
  }
}

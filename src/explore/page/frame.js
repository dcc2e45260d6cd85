// Where a drawing's values lie on the screen. Pairs are a row and a column, or down and across.

/** @import { Axis, Drawing, Pair, Ruler, Span, Spans } from "./protocol" */

import { clamp } from "./dom.js";

/** For the ticks and the names of the axes. */
const MARGIN = { top: 8, right: 14, bottom: 46, left: 62 };
const EM = 13;
/** Zooming in stops at tiles of this many pixels. */
const LARGEST_TILE = 70;

/**
 * @template T
 * @param {(axis: Axis) => T} make
 * @returns {[T, T]}
 */
export function both(make) {
  return [make(0), make(1)];
}

/** @param {Span} span */
function count({ low, high }) {
  return high - low + 1;
}

/**
 * @param {number} low
 * @param {number} length
 * @param {Span} whole
 */
function spanWithin(low, length, whole) {
  const first = clamp(low, whole.low, whole.high - length + 1);
  return { low: first, high: first + length - 1 };
}

/** @param {HTMLElement} stage @returns {Pair} */
function roomIn({ clientHeight, clientWidth }) {
  return [clientHeight - MARGIN.top - MARGIN.bottom, clientWidth - MARGIN.left - MARGIN.right];
}

/** What the server has to draw on, in the pixels of the device. @param {HTMLElement} stage */
export function screenOf(stage) {
  return { room: roomIn(stage).map((side) => Math.floor(side * devicePixelRatio)), em: Math.round(EM * devicePixelRatio) };
}

export class Frame {
  #room;
  #upwards;
  #ratio = devicePixelRatio;

  /**
   * @param {Drawing} drawing
   * @param {[Ruler, Ruler]} rulers
   * @param {Spans} spans
   * @param {HTMLElement} stage
   */
  constructor(drawing, rulers, spans, stage) {
    this.#room = roomIn(stage);
    this.#upwards = drawing.upwards;
    this.panel = drawing.region.panel;
    this.rulers = rulers;
    this.spans = spans;
    this.tile = both((axis) => rulers[axis].tile / this.#ratio);
    this.size = both((axis) => Math.ceil(count(spans[axis]) / rulers[axis].merged) * this.tile[axis]);
    /** @type {Pair} */
    const margin = [MARGIN.top, MARGIN.left];
    this.corner = both((axis) => Math.round(margin[axis] + (this.#room[axis] - this.size[axis]) / 2));
  }

  get isZoomed() {
    return both((axis) => count(this.spans[axis]) < count(this.rulers[axis].whole)).includes(true);
  }

  get canZoomIn() {
    const isCoarse = Math.min(...this.tile) >= LARGEST_TILE && this.rulers.every((it) => it.merged === 1);
    return !isCoarse && this.spans.some((span) => count(span) > 3);
  }

  /** 1 where values grow as pixels do. @param {Axis} axis */
  sign(axis) {
    return axis === 0 && this.#upwards ? -1 : 1;
  }

  /**
   * The pixel at the middle of a value.
   * @param {Axis} axis
   * @param {number} value
   */
  pixelOf(axis, value) {
    const along = (value - this.spans[axis].low + 0.5) * this.tile[axis] / this.rulers[axis].merged;
    return this.corner[axis] + (this.sign(axis) > 0 ? along : this.size[axis] - along);
  }

  /** @param {Pair} pixel @returns {Pair | null} */
  placeAt(pixel) {
    const place = both((axis) => {
      const offset = pixel[axis] - this.corner[axis];
      const along = this.sign(axis) > 0 ? offset : this.size[axis] - offset;
      return this.spans[axis].low + Math.floor(along / this.tile[axis]) * this.rulers[axis].merged;
    });
    return this.has(place) ? place : null;
  }

  /** @param {Pair} place */
  has(place) {
    return !both((axis) => place[axis] >= this.spans[axis].low && place[axis] <= this.spans[axis].high).includes(false);
  }

  /** The values that share a tile with a place. @param {Pair} place */
  tileOf(place) {
    return both((axis) => {
      const { merged } = this.rulers[axis];
      const low = place[axis] - (place[axis] - this.spans[axis].low) % merged;
      return { low, high: Math.min(low + merged - 1, this.spans[axis].high) };
    });
  }

  /**
   * A rectangle round a place's tile.
   * @param {Pair} place
   * @param {number} least Its least side.
   */
  boxOf(place, least) {
    const tile = this.tileOf(place);
    const [y, x] = both((axis) => this.pixelOf(axis, tile[axis].low + (this.rulers[axis].merged - 1) / 2));
    const [height, width] = both((axis) => Math.max(this.tile[axis], least));
    return { x: x - width / 2, y: y - height / 2, width, height };
  }

  /** @returns {Pair} */
  get middle() {
    return both((axis) => Math.floor((this.spans[axis].low + this.spans[axis].high) / 2));
  }

  /**
   * The spans that fill the room at a larger or a smaller scale, with a place kept where it is.
   * @param {number} factor
   * @param {Pair} place
   */
  zoomed(factor, place) {
    const density = Math.max(...both((axis) => count(this.spans[axis]) / this.#room[axis])) / factor;
    const round = factor > 1 ? Math.floor : Math.ceil;
    return both((axis) => {
      const { whole } = this.rulers[axis];
      const length = Math.min(Math.max(round(density * this.#room[axis]), 1), count(whole));
      const share = (place[axis] - this.spans[axis].low + 0.5) / count(this.spans[axis]);
      return spanWithin(Math.round(place[axis] + 0.5 - share * length), length, whole);
    });
  }

  /** The spans, moved by so many tiles on the screen. @param {Pair} tiles */
  shifted(tiles) {
    return both((axis) => {
      const { merged, whole } = this.rulers[axis];
      const low = this.spans[axis].low + this.sign(axis) * tiles[axis] * merged;
      return spanWithin(low, count(this.spans[axis]), whole);
    });
  }

  /** For the address, where nothing means all. @param {Spans} spans */
  written(spans) {
    const isAll = !both((axis) => count(spans[axis]) >= count(this.rulers[axis].whole)).includes(false);
    return isAll ? "" : spans.map(({ low, high }) => `${low}..${high}`).join("x");
  }
}

/** @param {string} text @returns {Spans | null} */
export function readSpans(text) {
  const ends = /^(-?\d{1,16})\.\.(-?\d{1,16})x(-?\d{1,16})\.\.(-?\d{1,16})$/.exec(text);
  return ends && both((axis) => ({ low: Number(ends[1 + 2 * axis]), high: Number(ends[2 + 2 * axis]) }));
}

// Pointing at the map, with a mouse, a finger or the keys: tips, opening positions, zoom and pan.

/** @import { Frame } from "./frame.js" */
/** @import { Pair, Spans } from "./protocol" */

import { coalesced, tracked } from "./activity.js";
import { ARROWS, button, clamp, counted, fill, find, html, steerWithArrows, svg, swatch } from "./dom.js";
import { both } from "./frame.js";
import { busy, plot, shown, stage } from "./map.js";
import { open } from "./position.js";
import { Channel, Problem } from "./server.js";
import { change } from "./state.js";
import { showProblem } from "./widgets.js";

const ZOOM_STEP = 1.6;
/** Of the wheel, for one such step. */
const WHEEL_PIXELS = 180;
/** A press that moves less is a click. */
const SLOP = 5;
const LEAST_CURSOR = 6;
const GAP = 8;

const tip = find("tip", HTMLElement);
const chooser = find("chooser", HTMLElement);
const outline = svg("rect", { class: "cursor", hidden: "" });
plot.append(outline);
const tiles = new Channel("tile");
const examples = busy.channel("examples");

/** @type {Pair | null} */
let cursor = null;
/** @type {{ from: Pair, frame: Frame, hasMoved: boolean } | null} */
let press = null;
let wheeled = 0;

/** @param {MouseEvent} event @returns {Pair} */
function pixelOf(event) {
  const { top, left } = plot.getBoundingClientRect();
  return [event.clientY - top, event.clientX - left];
}

/**
 * @param {Frame} frame
 * @param {Pair} place
 */
function about(frame, place) {
  return { ...shown?.request, region: { panel: frame.panel, spans: frame.tileOf(place) } };
}

/**
 * Shows an element next to a tile, within the stage.
 * @param {HTMLElement} element
 * @param {Frame} frame
 * @param {Pair} place
 */
function showBeside(element, frame, place) {
  const { x, y, width, height } = frame.boxOf(place, LEAST_CURSOR);
  element.hidden = false;
  const above = y - GAP - element.offsetHeight;
  const top = above >= 0 ? above : y + height + GAP;
  element.style.top = `${clamp(top, 0, stage.clientHeight - element.offsetHeight)}px`;
  element.style.left = `${clamp(x + (width - element.offsetWidth) / 2, 0, stage.clientWidth - element.offsetWidth)}px`;
}

const describe = coalesced(async (/** @type {Pair} */ place) => {
  const frame = shown?.frame;
  if (!frame?.has(place)) return;
  const contents = await tiles.ask(about(frame, place));
  if (!contents || contents instanceof Problem || !cursor || !chooser.hidden) return;
  const parts = contents.parts.map(([colour, words]) => html("p", {}, swatch(colour), words));
  tip.replaceChildren(html("p", {}, contents.place.join(", ")), ...parts);
  showBeside(tip, frame, place);
});

/** @param {Pair | null} place */
function point(place) {
  const frame = shown?.frame;
  cursor = place && frame?.has(place) ? place : null;
  outline.toggleAttribute("hidden", !cursor);
  if (!cursor || !frame) {
    tip.hidden = true;
    return;
  }
  fill(outline, frame.boxOf(cursor, LEAST_CURSOR));
  describe(cursor);
}

/** After the map has been drawn anew. */
export function redrawn() {
  closeChooser();
  point(cursor);
}

function closeChooser() {
  if (chooser.contains(document.activeElement)) plot.focus({ preventScroll: true });
  chooser.hidden = true;
}

/**
 * @param {Frame} frame
 * @param {Pair} place
 */
async function choose(frame, place) {
  const found = await examples.ask(about(frame, place));
  if (found instanceof Problem) return showProblem("map-problem", found);
  const [first, second] = found?.examples ?? [];
  if (!found || !first) return;
  if (!second) return open(first.spot);
  const buttons = found.examples.map(({ spot, words, colour, count }) => {
    const act = () => {
      closeChooser();
      return open(spot);
    };
    return button({}, act, swatch(colour), words, html("span", {}, counted(count, "position")));
  });
  const more = found.more > 0 ? html("p", {}, `Zoom in or filter to reach ${counted(found.more, "other kind")}.`) : "";
  chooser.replaceChildren(html("p", {}, "This cell is mixed. Open the smallest of:"), ...buttons, more);
  tip.hidden = true;
  showBeside(chooser, frame, place);
  buttons[0]?.focus({ preventScroll: true });
}

const moveTo = coalesced(async (/** @type {(frame: Frame) => Spans} */ spansOf) => {
  const frame = shown?.frame;
  if (frame) await change({ zoom: frame.written(spansOf(frame)) }, "zoom");
});

/**
 * @param {number} factor
 * @param {Pair | null} place
 */
function zoom(factor, place) {
  moveTo((frame) => (factor > 1 && !frame.canZoomIn ? frame.spans : frame.zoomed(factor, place ?? pointerOrMiddle(frame))));
}

/** @param {Frame} frame */
function pointerOrMiddle(frame) {
  return shown?.drawing.pointers.find(({ place }) => frame.has(place))?.place ?? frame.middle;
}

find("zoom-in", HTMLElement).addEventListener("click", () => zoom(ZOOM_STEP, null));
find("zoom-out", HTMLElement).addEventListener("click", () => zoom(1 / ZOOM_STEP, null));
find("zoom-fit", HTMLElement).addEventListener("click", () => change({ zoom: "" }));

plot.addEventListener("wheel", (event) => {
  const frame = shown?.frame;
  const place = frame?.placeAt(pixelOf(event));
  // Where it would do nothing, the wheel scrolls the page.
  if (!frame || !place || (!frame.isZoomed && (event.deltaY >= 0 || !frame.canZoomIn))) return;
  event.preventDefault();
  wheeled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : Math.sign(event.deltaY) * WHEEL_PIXELS / 2;
  if (Math.abs(wheeled) < WHEEL_PIXELS / 3) return;
  zoom(ZOOM_STEP ** -clamp(wheeled / WHEEL_PIXELS, -2, 2), place);
  wheeled = 0;
}, { passive: false });

plot.addEventListener("pointerdown", (event) => {
  if (!shown?.frame || event.button !== 0) return;
  press = { from: pixelOf(event), frame: shown.frame, hasMoved: false };
  plot.setPointerCapture(event.pointerId);
});

plot.addEventListener("pointermove", (event) => {
  const pixel = pixelOf(event);
  if (!press) return point(shown?.frame?.placeAt(pixel) ?? null);
  const { from, frame } = press;
  press.hasMoved ||= Math.hypot(pixel[0] - from[0], pixel[1] - from[1]) > SLOP;
  if (!press.hasMoved) return;
  plot.classList.add("panning");
  point(null);
  moveTo(() => frame.shifted(both((axis) => Math.round((from[axis] - pixel[axis]) / frame.tile[axis]))));
});

plot.addEventListener("pointerup", (event) => {
  const frame = shown?.frame;
  const place = frame?.placeAt(pixelOf(event));
  if (press && !press.hasMoved && frame && place) void tracked(() => choose(frame, place));
});

plot.addEventListener("lostpointercapture", () => {
  press = null;
  plot.classList.remove("panning");
});

plot.addEventListener("pointerleave", () => point(null));
plot.addEventListener("blur", () => point(null));
plot.addEventListener("focus", () => {
  if (shown?.frame && plot.matches(":focus-visible")) point(cursor ?? pointerOrMiddle(shown.frame));
});

plot.addEventListener("keydown", (event) => {
  const frame = shown?.frame;
  if (!frame || event.ctrlKey || event.metaKey || event.altKey) return;
  const place = cursor ?? pointerOrMiddle(frame);
  const arrow = ARROWS[event.key];
  if (arrow) step(frame, place, both((axis) => arrow[axis] * (event.shiftKey ? 10 : 1)));
  else if (event.key === "Enter" || event.key === " ") void tracked(() => choose(frame, place));
  else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP, place);
  else if (event.key === "-") zoom(1 / ZOOM_STEP, place);
  else if (event.key === "0") void change({ zoom: "" });
  else return;
  event.preventDefault();
});

/**
 * Moves the cursor by some tiles, and the map too if it leaves what is shown.
 * @param {Frame} frame
 * @param {Pair} from
 * @param {Pair} tiles
 */
function step(frame, from, tiles) {
  const place = both((axis) => {
    const { merged, whole } = frame.rulers[axis];
    return clamp(from[axis] + frame.sign(axis) * tiles[axis] * merged, whole.low, whole.high);
  });
  if (frame.has(place)) return point(place);
  cursor = place;
  moveTo((latest) => latest.shifted(tiles));
}

steerWithArrows(chooser);
chooser.addEventListener("keydown", ({ key }) => key === "Escape" && closeChooser());
chooser.addEventListener("focusout", ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !chooser.contains(relatedTarget)) chooser.hidden = true;
});
document.addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Node && !chooser.contains(target)) chooser.hidden = true;
});

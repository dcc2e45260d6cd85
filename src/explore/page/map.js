// The map as it is drawn: the server's picture, and the axes, marks and words round it.

/** @import { Drawing, Explained, Spot } from "./protocol" */

import { find, html, svg, swatch } from "./dom.js";
import { Frame, readSpans, screenOf } from "./frame.js";
import { change, index, state, view } from "./state.js";
import { Busy, commandLine } from "./widgets.js";

const TICK = 4;
/** Of a digit in a tick's label. */
const DIGIT_WIDTH = 7.5;
const LEAST_POINTER = 12;

export const stage = find("stage", HTMLElement);
export const plot = find("plot", SVGSVGElement);
/** For all work on the table. */
export const busy = new Busy("map-busy");
const panels = find("panels", HTMLSelectElement);
const picture = svg("image", { preserveAspectRatio: "none" });
const marks = svg("g", { "aria-hidden": "true" });
plot.append(picture, marks);

/** @typedef {ReturnType<typeof plotRequest>} PlotRequest */

/**
 * What is on the screen, which after a failure is not what the state asks for.
 * @type {{ request: PlotRequest, drawing: Drawing, frame: Frame | null } | null}
 */
export let shown = null;

panels.addEventListener("input", () => change({ panel: String(panels.selectedIndex) }));

/** @param {Spot | null} spot */
export function plotRequest(spot) {
  const region = { panel: index(state.panel), spans: readSpans(state.zoom) };
  return { view: view(), region, spot, hold: Boolean(state.hold) };
}

export function surface() {
  return { screen: screenOf(stage), blank: getComputedStyle(stage).getPropertyValue("--blank") };
}

/**
 * @param {PlotRequest} request
 * @param {Drawing} drawing
 */
export function show(request, drawing) {
  if (drawing === shown?.drawing) return;
  const { titles, captions, region, axes } = drawing;
  const frame = axes && region.spans && new Frame(drawing, axes, region.spans, stage);
  shown = { request: { ...request, region }, drawing, frame };
  find("map-title", HTMLElement).textContent = titles[0];
  Object.assign(find("map-subtitle", HTMLElement), { textContent: titles[1], title: titles[1] });
  if (captions.join("\n") !== [...panels.options].map((it) => it.text).join("\n")) {
    panels.replaceChildren(...captions.map((caption) => new Option(caption)));
  }
  panels.hidden = captions.length < 2;
  panels.selectedIndex = region.panel;
  find("zoom-in", HTMLButtonElement).disabled = !frame?.canZoomIn;
  for (const id of ["zoom-out", "zoom-fit"]) find(id, HTMLButtonElement).disabled = !frame?.isZoomed;
  plot.classList.toggle("zoomed", Boolean(frame?.isZoomed));
  showEmpty(frame ? null : "No position is left to show. Check the size, the turn and the filter.");
  if (frame) draw(frame, drawing);
  const entries = drawing.legend.map(legendEntry);
  if (drawing.pointers.length > 0) entries.push(html("li", {}, html("span", { class: "swatch ring" }), "the position"));
  find("legend", HTMLElement).replaceChildren(...entries);
  find("map-command", HTMLElement).replaceChildren(...commandLine(drawing.command));
}

/** @param {string | null} words In place of a picture. */
export function showEmpty(words) {
  Object.assign(find("map-empty", HTMLElement), { hidden: !words, textContent: words });
  plot.toggleAttribute("hidden", Boolean(words));
}

/**
 * @param {Frame} frame
 * @param {Drawing} drawing
 */
function draw(frame, drawing) {
  const [top, left] = frame.corner;
  const [height, width] = frame.size;
  const [rows, cols] = frame.rulers;
  const bottom = top + height;
  const href = `data:image/png;base64,${drawing.picture}`;
  for (const [name, value] of Object.entries({ x: left, y: top, width, height, href })) picture.setAttribute(name, String(value));

  const ticks = [
    ...rows.ticks.map(([value]) => `M${left} ${Math.floor(frame.pixelOf(0, value)) + 0.5}h${-TICK}`),
    ...cols.ticks.map(([value]) => `M${Math.floor(frame.pixelOf(1, value)) + 0.5} ${bottom}v${TICK}`),
  ];
  const labelWidth = DIGIT_WIDTH * Math.max(...rows.ticks.map(([, label]) => label.length));
  const rowName = `translate(${Math.max(left - labelWidth - 24, 7)} ${top + height / 2}) rotate(${rows.name.length > 2 ? -90 : 0})`;
  const pointers = drawing.pointers.filter(({ place }) => frame.has(place)).flatMap(({ place, selected }) => {
    const box = { ...frame.boxOf(place, LEAST_POINTER), rx: 3 };
    return ["pointer halo", selected ? "pointer" : "pointer apart"].map((kind) => svg("rect", { ...box, class: kind }));
  });
  marks.replaceChildren(
    svg("rect", { class: "frame", x: left - 0.5, y: top - 0.5, width: width + 1, height: height + 1 }),
    svg("path", { class: "frame", d: ticks.join("") }),
    ...rows.ticks.map(([value, label]) => svg("text", { x: left - 8, y: frame.pixelOf(0, value), "text-anchor": "end" }, label)),
    ...cols.ticks.map(([value, label]) => svg("text", { x: frame.pixelOf(1, value), y: bottom + 14, "text-anchor": "middle" }, label)),
    svg("text", { class: "name", transform: rowName }, rows.name),
    svg("text", { class: "name", x: left + width / 2, y: bottom + 35 }, cols.name),
    ...pointers,
  );
}

/** @param {Explained} entry */
function legendEntry({ symbol, meaning, colours, labels }) {
  const [outer, inner] = colours;
  if (!outer) return html("li", { class: "faint" }, meaning);
  if (symbol === "bar") {
    const stops = colours.map((colour, at) => `${colour} ${100 * at / colours.length}% ${100 * (at + 1) / colours.length}%`);
    const bar = swatch(`linear-gradient(to right, ${stops.join()})`);
    bar.classList.add(symbol);
    const [low = "", high = ""] = labels.map((label) => html("span", { class: "end" }, label));
    return html("li", {}, meaning, low, bar, high);
  }
  const mark = swatch(outer);
  mark.classList.add(symbol);
  if (inner) mark.append(swatch(inner));
  return html("li", {}, mark, meaning);
}

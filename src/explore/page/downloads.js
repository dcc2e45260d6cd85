// The menu of downloads. The texts need no server.

import { tracked } from "./activity.js";
import { find, html, steerWithArrows } from "./dom.js";
import { listed, text } from "./game.js";
import { busy, shown } from "./map.js";
import { Problem } from "./server.js";
import { state } from "./state.js";
import { showProblem } from "./widgets.js";

/** A browser needs the address of a download until it has begun to save it. */
const KEPT_MS = 60_000;

const menu = find("downloads", HTMLElement);
/** @type {BlobPart[]} */
const received = [];
const channel = busy.channel("download", { bytes: (base64) => received.push(decoded(base64)) });

/** @returns {Record<string, string | undefined>} */
function texts() {
  return { toml: text(), rule: state.rule.trim() && `${state.rule.trimEnd()}\n`, txt: state.map };
}

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** @param {string} base64 */
function decoded(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** @param {string} ending */
async function download(ending) {
  const name = `${listed()?.name ?? "game"}.${ending}`;
  const own = texts()[ending];
  if (own !== undefined) return save(name, [own]);
  channel.cancel();
  received.length = 0;
  const answer = await channel.ask({ ...shown?.request, ending });
  if (answer instanceof Problem) showProblem("map-problem", answer, "No download:");
  else if (answer) save(name, received.splice(0));
}

export function offerDownloads() {
  for (const item of menu.querySelectorAll("button")) {
    const ending = item.dataset["ending"] ?? "";
    item.addEventListener("click", () => {
      menu.hidePopover();
      void tracked(() => download(ending));
    });
    menu.addEventListener("beforetoggle", () => {
      item.disabled = !(texts()[ending] ?? shown);
      item.hidden = item.disabled && ending === "txt";
    });
  }
  steerWithArrows(menu);
}

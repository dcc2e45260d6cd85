import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { Explorer, serve, suite } from "./support.js";

const shared = suite([]);
const { test } = shared;
const SLOW = "[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n'\nset = 'n -= k'";

/** A request has threads of its own, so the server is at rest once it has no more than it began with. */
async function atRest() {
  for (let waits = 0; shared.server.isAtWork(); waits++) {
    assert(waits < 1500, "the server is still at work");
    await setTimeout(20);
  }
}

test("bad input is a message in place, and the last good view stays", {}, async (it) => {
  const { picture } = await it.looks();
  for (const [name, text, cause] of [["board", "100000", /too large/], ["rows", "xb -", /--rows/], ["where", "1 / (xa - 1)", /division by zero/]]) {
    await it.fill(`[name=${name}]`, text);
    assert.match(await it.text("#map-problem"), cause);
    assert.equal((await it.looks()).picture, picture);
    assert.equal((await it.hover(1, 0))[1], "Alice wins: 56 positions");
    await it.fill(`[name=${name}]`, "");
    assert(await it.page.locator("#map-problem").isHidden());
  }
  await it.fill("[name=where]", "xa > h");
  assert.match(await it.text("#map-empty"), /^No position/);
});

test("a game's text stays text", { tab: "game" }, async (it) => {
  const markup = "<img id=planted src=x>&amp;";
  await it.fill("#text", `# ${markup}\ntitle = '${markup}'\n${SLOW}\nname = '${markup}'\n[[figure]]\nname = 'f'\ncaption = '${markup}'\nupto = 9`);
  await it.select("#presets", "Figure: f");
  await it.click("#position-tab");
  for (const selector of ["#about", "#map-title", "#caption", "#moves"]) assert((await it.text(selector)).includes(markup), selector);
  await it.fill("[name=where]", markup);
  assert((await it.text("#map-problem")).includes(markup));
  assert.equal(await it.page.locator("#planted").count(), 0);
});

test("a newer request cancels the one that it replaces, and so does Stop", { game: "nim", edited: "yes", text: SLOW }, async (it) => {
  for (const end of [() => it.fill("[name=upto]", "30"), () => it.click("#map-busy button")]) {
    await it.page.fill("[name=upto]", "3000000");
    await it.page.locator("#map-busy:has-text('Solving')").waitFor();
    await end();
    await atRest();
    assert.equal(await it.text("#map-subtitle"), "n up to 30");
  }
  assert.match(await it.text("#map-problem"), /^Stopped/);
});

test("a search shows its progress, leaves the map free, and can be stopped", { game: "knightmare", tab: "guess" }, async (it) => {
  await it.page.selectOption("#seconds", "600");
  await it.page.click("#discover");
  await it.page.locator("#search-busy").waitFor();
  await it.page.fill("[name=board]", "5");
  await it.page.locator("#map-subtitle:has-text('5x5')").waitFor();
  await it.click("#search-busy button");
  assert.match(await it.text("#searched"), /^Stopped/);
  await atRest();
});

test("a server that has stopped is a message, and the texts can still be saved", {}, async () => {
  const server = await serve(["nim"]);
  const it = await Explorer.open(shared.browser, `${server.address}#tab=game`).finally(server.stop);
  const { picture } = await it.looks();
  await it.fill("#text", SLOW);
  assert.match(await it.text("#gone"), /^chiplab has stopped/);
  assert.equal((await it.looks()).picture, picture);
  assert.equal((await it.download("toml")).bytes.toString(), SLOW);
  await it.close();
});

import assert from "node:assert/strict";
import { Explorer, suite } from "./support.js";

const ROW = [3, 9, 1, 2, 7, 4];
const shared = suite(["deque", "--set", `a=[${ROW}]`]);
const { test } = shared;

/** The lead of whoever moves first. */
function lead(row) {
  return row.length === 0 ? 0 : Math.max(row[0] - lead(row.slice(1)), row.at(-1) - lead(row.slice(0, -1)));
}

test("the map shows scores", {}, async (it) => {
  assert.deepEqual(await it.hover(0, 4), ["l = 0, r = 4", `score ${lead(ROW.slice(0, 4))}`]);
  assert.deepEqual(await it.hover(1, 4), ["l = 1, r = 4", `score −${lead(ROW.slice(1, 4))}`]);
  assert.deepEqual(await it.hover(4, 1), ["l = 4, r = 1", "not reached"]);
  await it.clickCell(1, 4);
  assert.equal(await it.text("#verdict"), `Bob wins by ${lead(ROW.slice(1, 4))}`);
  await it.fill("[data-param=a]", "[5, 1]");
  assert.deepEqual(await it.hover(0, 2), ["l = 0, r = 2", "score 4"]);
  assert.match(await it.text("#position-problem"), /^Another position is shown/);
});

test("play keeps the points, and ends as was foretold", {}, async (it) => {
  const margins = [ROW[0] - lead(ROW.slice(1)), ROW.at(-1) - lead(ROW.slice(0, -1))].sort((a, b) => b - a);
  const words = (margin) => `${margin > 0 ? "Alice" : "Bob"} wins by ${Math.abs(margin)}`;
  assert.deepEqual(await it.texts("#moves .worth"), margins.map(words));
  await it.click("[name=play][value=Alice]");
  assert.deepEqual(await it.playOut(), Array(3).fill(words(margins[0])));
  assert.match(await it.text("#standing"), new RegExp(`points ${13 + margins[0] / 2} : ${13 - margins[0] / 2}`));
  assert.equal(await it.text("#moves-title"), `Alice has no move: ${words(margins[0])}.`);
});

test("a guess at the score is checked and proved, and a rule is discovered", { tab: "guess" }, async (it) => {
  await it.fill("#rule", "score a[l] + a[l + 1] if r - l == 2");
  assert.match(await it.text("#checked .example"), /l=0 r=2, Alice to move. Claimed: Alice with score 12. True: Alice with score 6/);
  await it.fill("#rule", "score abs(a[l] - a[l + 1]) if r - l == 2");
  assert.match(await it.text("#checked"), /^Holds: the rule is right on 5 positions/);
  await it.fill("#rule", "score 0 if l == r");
  await it.click("#prove");
  assert.match(await it.text("#searched"), /^Proved:/);
  await it.fill("[name=where]", "l == r");
  await it.click("#discover");
  assert.match(await it.text("#searched pre"), /^score 0/m);
});

test("a mistake that only a solve meets is shown at its line", { tab: "game" }, async (it) => {
  await it.replace('"a[r - 1]"', '"a[r]"');
  assert.equal(await it.text("#game .wrong"), 'score = "a[r]"');
  await it.click("#position-tab");
  await it.click("#map-problem button");
  await it.press("End", "ArrowLeft", "ArrowLeft", "-", "1", "ArrowRight", "*", "0");
  // Of 3 and 9, Alice now does best to take the 9 for nothing.
  assert.deepEqual(await it.hover(0, 2), ["l = 0, r = 2", "score −3"]);
});

test("a narrow, dark window shows it all, and the address alone holds the view", {}, async (it) => {
  const fits = () => it.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  const light = await it.page.evaluate(() => getComputedStyle(document.body).color);
  const colours = [await it.colour(0, 2, 15), await it.colour(4, 1)];
  await it.do((page) => page.emulateMedia({ colorScheme: "dark" }));
  await it.do((page) => page.reload());
  assert.notEqual(await it.page.evaluate(() => getComputedStyle(document.body).color), light);
  assert.equal(await it.colour(0, 2, 15), colours[0]);
  assert.notEqual(await it.colour(4, 1), colours[1]);
  await it.clickCell(2, 4);
  for (const tab of ["#game-tab", "#guess-tab", "#position-tab"]) {
    await it.click(tab);
    assert(await fits());
  }
  const other = await Explorer.open(shared.browser, it.page.url());
  assert.deepEqual(await other.numbers(), [2, 4]);
  await other.close();
}, { viewport: { width: 360, height: 740 } });

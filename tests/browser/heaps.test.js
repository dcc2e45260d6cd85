import assert from "node:assert/strict";
import { range, suite } from "./support.js";

const PILES = `title = "Piles"
upto = 7

[params]
m = 3

[state]
pile = { range = "0..", count = "m" }

[[move]]
name = "take"
for = "i in 0..m - 1, k in 1..pile[i]"
set = "pile[i] -= k"
`;
const { test, run } = suite(["piles.toml"], { "piles.toml": PILES });
const nimSum = (piles) => piles.reduce((sum, pile) => sum ^ pile);

test("the map shows Bouton's positions, and takes parameters and windows", {}, async (it) => {
  assert.deepEqual(await it.hover(3, 5), ["pile[0] = 3, pile[1] = 5", "P-position: 1 position", "N-position: 7 positions"]);
  await it.clickCell(3, 5);
  await it.click("#chooser button:has-text('P-position')");
  assert.deepEqual(await it.numbers(), [3, 5, 3 ^ 5]);
  await it.fill("[data-param=m]", "2");
  await it.fill("[name=upto]", "12");
  await it.select("#show", "grundy");
  assert.deepEqual(await it.hover(12, 5), ["pile[0] = 12, pile[1] = 5", `Grundy value ${12 ^ 5}`]);
  const table = (await it.download("csv")).bytes.toString().trim().split("\n");
  assert.equal(table[0], "m,turn,pile0,pile1,outcome,depth,grundy");
  const rows = table.slice(1).map((row) => row.split(",")).map((row) => [row[2], row[3], row[6]].map(Number));
  assert.deepEqual(rows, range(0, 12).flatMap((a) => range(0, 12).map((b) => [a, b, a ^ b])));
  await it.fill("[data-param=m]", "2..3");
  await it.select("#panels", "m = 3");
  assert.match((await it.hover(0, 0))[1], /Grundy value 0 to 12: 13 positions/);
});

test("the variables are changed, and the perfect player never slips", { at: "pile=[3,4,5]" }, async (it) => {
  assert.deepEqual(await it.texts("#moves .best .words"), ["take (i = 0, k = 2): pile [3,4,5] → [1,4,5]"]);
  assert.equal(await it.page.locator("#moves button").count(), 3 + 4 + 5);
  await it.fill("[aria-label='pile[2]']", "-1");
  await it.press("Enter");
  assert.match(await it.text("#position-problem"), /-1/);
  // It lies outside the table.
  await it.fill("[aria-label='pile[2]']", "40");
  await it.press("Enter");
  await it.click("[name=play][value=Bob]");
  assert.deepEqual(await it.numbers(), [3, 4, 7]);
  await it.click("#moves li:last-child button");
  assert.equal(nimSum(await it.numbers()), 0);
  await it.click("#undo");
  assert.deepEqual(await it.numbers(), [3, 4, 7]);
});

test("a move may leave a sum", { game: "kayles", at: "n=5" }, async (it) => {
  // The Grundy values of Kayles begin 0, 1, 2, 3, 1, 4 (OEIS A002186).
  assert.equal(await it.text("#verdict"), "Alice wins, Grundy 4");
  await it.click("#moves button");
  assert.deepEqual(await it.numbers(), [2, 2]);
  await it.playOut();
  assert.equal(await it.text("#moves-title"), "Bob has no move: Alice wins.");
});

test("a guess is refuted, mended and proved, and a rule is discovered", { tab: "guess" }, async (it) => {
  await it.fill("#rule", "Previous if sum(pile) % 2 == 0; Next otherwise");
  await it.click("#checked .example");
  assert.deepEqual(await it.numbers(), [0, 0, 2]);
  await it.click("#guess-tab");
  await it.fill("#rule", "grundy xor(pile)");
  assert.match(await it.text("#checked"), /^Holds: the rule is right on 512 positions/);
  await it.click("#prove");
  assert.match(await it.text("#searched"), /^Proved:/);
  assert.equal((await it.download("rule")).bytes.toString(), "grundy xor(pile)\n");
  await it.fill("[data-param=m]", "2");
  await it.click("#discover");
  await it.click("#searched button:text('Use this rule')");
  assert.match(await it.text("#checked"), /^Holds: the rule is right on 64 positions/);
});

test("edits stay with their game, and its file stays as it was", { tab: "game", at: "pile=[1,1,1]" }, async (it) => {
  await it.replace("upto", 'stuck = "win"\nupto');
  await it.select("#games", "wythoff");
  assert.equal(await it.text("#map-title"), "Wythoff's game: P-positions");
  await it.select("#games", "piles.toml");
  await it.click("#position-tab");
  assert.equal(await it.text("#verdict"), "Bob wins in 3");
  assert.match((await it.download("toml")).bytes.toString(), /stuck = "win"/);
  assert.equal(run("echo", [], "piles.toml").toString(), PILES);
});

test("reload and Back restore each view", {}, async (it) => {
  const steps = [
    () => it.select("#show", "depth"),
    () => it.fill("[name=where]", "pile[2] == 1"),
    () => it.click("#moves button"),
    () => it.click("#zoom-in"),
    () => it.click("#game-tab"),
    () => it.replace("1..pile[i]", "1..min(2, pile[i])"),
  ];
  const seen = [await it.looks()];
  for (const step of steps) {
    await step();
    seen.push(await it.looks());
    assert.notDeepEqual(seen.at(-1), seen.at(-2));
  }
  await it.do((page) => page.reload());
  assert.deepEqual(await it.looks(), seen.pop());
  while (seen.length > 0) {
    await it.do((page) => page.goBack());
    assert.deepEqual(await it.looks(), seen.pop());
  }
});

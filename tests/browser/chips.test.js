import assert from "node:assert/strict";
import { range, suite } from "./support.js";

const { test, run } = suite([]);
const [BLUE, ORANGE, GREY, WRONG, RIGHT] = ["#0072b2", "#e69f00", "#dedede", "#9e0142", "#c2e5dc"];
const NO_WALLS = "let gap = xb - xa\nDraw if gap <= 0 or abs(ya - yb) > gap % 2\nAlice if gap % 2 == 1\nBob otherwise";

/** Eat the Chip on 8x8, played out naively. */
function winner([xa, ya, xb, yb], turn = "Alice") {
  if (xa >= xb) return "Draw";
  const other = turn === "Alice" ? "Bob" : "Alice";
  const results = [-1, 0, 1]
    .map((step) => (turn === "Alice" ? [xa + 1, ya + step, xb, yb] : [xa, ya, xb - 1, yb + step]))
    .filter((next) => [next[1], next[3]].every((y) => y >= 1 && y <= 8))
    .map((next) => (next[0] === next[2] && next[1] === next[3] ? turn : winner(next, other)));
  return [turn, "Draw", other].find((result) => results.includes(result));
}

function withOffset(down, across) {
  return range(1, 8 - down).flatMap((x) => range(1, 8 - across).map((y) => [x, y, x + down, y + across]));
}

test("the map tells what a cell holds, and opens its positions", {}, async (it) => {
  assert.deepEqual(await it.page.locator("#plot .name").allTextContents(), ["row offset xb - xa", "column offset yb - ya"]);
  assert.deepEqual((await it.texts("#legend li")).slice(0, 3), ["Alice wins", "Bob wins", "draw"]);
  assert.deepEqual([await it.colour(1, 0), await it.colour(2, 0), await it.colour(-3, 0)], [BLUE, ORANGE, GREY]);
  const wins = withOffset(3, 2).filter((position) => winner(position) === "Alice");
  assert.deepEqual(await it.hover(3, 2), ["xb - xa = 3, yb - ya = 2", `Alice wins: ${wins.length} positions`, `draw: ${30 - wins.length} positions`]);
  await it.clickCell(3, 2);
  await it.click("#chooser button:has-text('Alice wins')");
  assert.deepEqual(await it.numbers(), wins[0]);
  assert(await it.isMarked(3, 2));
  await it.clickCell(2, 0);
  assert.equal(await it.text("#verdict"), "Bob wins in 2");

  await it.click("[name=turn][value=bob]");
  assert.equal(await it.colour(2, 0), BLUE);
  await it.fill("[name=board]", "5x3");
  await it.fill("[name=rows]", "xb");
  await it.fill("[name=cols]", "yb");
  await it.fill("[name=where]", "xa == 1 and ya == 1");
  await it.select("#show", "depth");
  assert.deepEqual((await it.ticks()).map((ticks) => ticks.map(([value]) => value)), [range(1, 5), range(1, 3)]);
  assert.deepEqual(await it.hover(2, 2), ["xb = 2, yb = 2", "Bob wins, depth 1"]);
});

test("the map zooms and pans, and its command and download make the same picture", { board: "40" }, async (it) => {
  const ends = async () => (await it.ticks()).map((ticks) => [ticks[0][0], ticks.at(-1)[0]]);
  const whole = await ends();
  await it.hover(21, 0);
  for (const turn of [-200, -200, -200]) await it.do((page) => page.mouse.wheel(0, turn));
  const [rows, cols] = await ends();
  assert(rows[0] > 0 && rows[0] < 21 && rows[1] > 21 && cols[1] - cols[0] < 20, `${rows} ${cols}`);
  assert.equal(await it.colour(21, 0), BLUE);
  const [from, to] = [await it.cell(21, 0), await it.cell(19, 3)];
  await it.do(async ({ mouse }) => {
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await mouse.up();
  });
  assert.deepEqual(await it.cell(21, 0).then(({ x, y }) => [x, y].map(Math.round)), [to.x, to.y].map(Math.round));
  const command = await it.text("#map-command code");
  assert.match(command, /--board 40 --where '\d+ <= \(xb - xa\) <= \d+ and/);
  assert((await it.download("png")).bytes.equals(run(command, [], "eat-the-chip.png")));
  await it.click("#zoom-fit");
  assert.deepEqual(await ends(), whole);
});

test("the map follows a chip that is dragged", { at: "xa=1 ya=4 xb=6 yb=4" }, async (it) => {
  await it.drag("b", [-2, 3], 8, async () => {
    assert.deepEqual(await it.numbers(), [1, 4, 4, 7]);
    assert(await it.isMarked(3, 3));
  });
  assert.equal(await it.text("#verdict"), winner([1, 4, 4, 7]));
  await it.select("#presets", "Wherever b stands");
  assert.equal(await it.colour(2, 4), BLUE);
  await it.drag("a", [2, -2], 8);
  assert.match(await it.text("#map-subtitle"), /where xa == 3 and ya == 2/);
  assert.deepEqual([await it.colour(2, 4), await it.colour(4, 2)], [GREY, BLUE]);
  await it.do((page) => page.goBack());
  assert.deepEqual(await it.numbers(), [1, 4, 4, 7]);
});

test("either side is played against perfect play, with undo", { at: "xa=1 ya=4 xb=4 yb=5" }, async (it) => {
  assert.deepEqual(await it.texts("#moves .worth"), ["Alice wins in 3", "Draw", "Draw"]);
  assert.equal(await it.text("#moves .best .words"), "a (1, 4) → (2, 5)");
  await it.click("[name=play][value=Alice]");
  await it.drag("a", [3, 0], 8);
  assert.deepEqual(await it.numbers(), [1, 4, 4, 5]);
  await it.drag("a", [1, 0], 8);
  assert.deepEqual(await it.numbers(), [2, 4, 3, 6]);
  assert.equal(await it.text("#verdict"), "Draw");
  await it.click("#undo");
  assert.deepEqual(await it.numbers(), [1, 4, 4, 5]);
  await it.click("[name=play][value=Bob]");
  assert.deepEqual(await it.playOut(), ["Alice wins in 2"]);
  assert.equal(await it.text("#moves-title"), "Alice wins by capture.");
});

test("a guess is checked, refuted, and replaced by a rule that is discovered", { tab: "guess" }, async (it) => {
  await it.fill("#rule", NO_WALLS);
  assert.match(await it.text("#checked"), /^Refuted: the rule is wrong on \d+ of 4,032 positions/);
  assert.deepEqual([await it.colour(2, 1), await it.colour(2, 0)], [WRONG, RIGHT]);
  await it.click("#checked .example");
  assert.deepEqual(await it.numbers(), [1, 1, 3, 2]);
  assert.equal(await it.text("#verdict"), `${winner([1, 1, 3, 2])} wins in 2`);
  assert.equal(await it.text("#claim"), "Line 2 of your rule says: Draw");

  await it.click("#guess-tab");
  await it.click("#prove");
  assert.match(await it.text("#searched"), /^Refuted:/);
  await it.fill("#rule", "Draw if xb <= xa\nAlice if xq");
  assert.equal(await it.text("#guess .wrong"), "Alice if xq");
  assert.equal(await it.text("#searched"), "");
  await it.fill("[name=where]", "xb <= xa + 1");
  await it.click("#discover");
  await it.click("#searched button:text('Use this rule')");
  assert.match(await it.text("#checked"), /^Holds:/);
  await it.click("#prove");
  assert.match(await it.text("#searched"), /^Proved:/);
});

test("an edited game is solved again, and survives a mistake and a reload", { tab: "game" }, async (it) => {
  await it.replace("[[1, -1], [1, 0], [1, 1]]", "[[1, -1], [1, 1], [1, 3]]");
  assert.deepEqual([await it.colour(1, 0), await it.colour(1, 3)], [GREY, BLUE]);
  const good = await it.looks();
  await it.replace('owner = "bob"', 'owner = "carol"');
  assert.equal(await it.text("#game .wrong"), 'owner = "carol"');
  assert.match(await it.text("#game-problem"), /15 \| owner = "carol"/);
  assert.equal((await it.looks()).picture, good.picture);
  await it.do((page) => page.reload());
  await it.replace("carol", "bob");
  assert.deepEqual(await it.looks(), good);
  const picture = run(await it.text("#map-command code"), [await it.download("toml")], "eat-the-chip.png");
  assert((await it.download("png")).bytes.equals(picture));
  await it.click("#revert");
  assert.equal(await it.colour(1, 0), BLUE);
});

test("it works with the keyboard alone", { at: "xa=1 ya=4 xb=2 yb=4" }, async (it) => {
  const tabTo = async (selector) => {
    for (let presses = 0; !await it.page.locator(`${selector}:focus`).count(); presses++) {
      assert(presses < 40, `${selector} cannot be reached`);
      await it.page.keyboard.press("Tab");
    }
  };
  await tabTo("#plot");
  await it.press("ArrowDown", "ArrowRight");
  assert.equal(await it.text("#tip p:first-child"), "xb - xa = 2, yb - ya = 1");
  await it.press("+", "Enter", "ArrowDown", "Enter");
  assert.equal(await it.text("#verdict"), "Draw");
  assert.match(it.page.url(), /zoom=/);
  await tabTo(".piece");
  assert.deepEqual(await it.numbers(), [1, 2, 3, 3]);
  await it.press("ArrowRight", "ArrowDown", "ArrowDown");
  assert.deepEqual(await it.numbers(), [4, 3, 3, 3], "it skips the cell that is taken");
  await tabTo("#moves button");
  await it.press("ArrowDown", "Enter");
  assert.deepEqual(await it.numbers(), [5, 3, 3, 3]);
  await tabTo("#position-tab");
  await it.press("ArrowRight");
  await tabTo("#rule");
  await it.do((page) => page.keyboard.type("Draw if xb <= xa"));
  assert.match(await it.text("#checked"), /^Holds:/);
});

// Runs the real binary, and drives its page in headless Chromium.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const CHIPLAB = resolve(process.env.CHIPLAB ?? fileURLToPath(new URL("../../target/debug/chiplab", import.meta.url)));

export function launchBrowser() {
  const names = ["chromium", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = paths.find((path) => existsSync(path));
  assert(executablePath, "these tests need Chromium on PATH; tests/run installs it");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** `chiplab explore` in a new folder with these files. */
export async function serve(args, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "chiplab-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const child = spawn(CHIPLAB, ["explore", ...args, "--no-open", "--quiet"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const failed = ended.then(() => assert.fail("chiplab explore printed no address"));
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const stop = async () => {
    child.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
  const threads = () => readdirSync(`/proc/${child.pid}/task`).length;
  const idle = threads();
  return { address, folder, stop, isAtWork: () => threads() > idle };
}

/**
 * One browser and one server for a file's tests. `test` gives each a page of its own, at the
 * address with `view` after its `#`.
 */
export function suite(args, files) {
  const shared = {
    test: (name, view, body, options) => test(name, async () => {
      const explorer = await Explorer.open(shared.browser, `${shared.server.address}#${new URLSearchParams(view)}`, options);
      await body(explorer);
      await explorer.close();
    }),
    /** Runs a command that the page shows, beside the downloads that it names, and gives a file that it wrote. */
    run(command, downloads, output) {
      const cwd = shared.server.folder;
      for (const { name, bytes } of downloads) writeFileSync(join(cwd, name), bytes);
      execSync(command, { cwd, env: { PATH: dirname(CHIPLAB) } });
      return readFileSync(join(cwd, output));
    },
  };
  before(async () => {
    shared.browser = await launchBrowser();
    shared.server = await serve(args, files);
  });
  after(() => Promise.all([shared.browser?.close(), shared.server?.stop()]));
  return shared;
}

export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

/** The page, with what a user does to it. Each action waits until the page has settled. */
export class Explorer {
  faults = [];

  static async open(browser, address, options = {}) {
    const explorer = new Explorer();
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, reducedMotion: "reduce", ...options });
    explorer.page = page;
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => explorer.faults.push(error.stack));
    page.on("console", (it) => it.type() === "error" && !it.text().includes("net::ERR") && explorer.faults.push(it.text()));
    page.on("request", (it) => it.url().startsWith(address.split("#")[0]) || it.url().startsWith("blob:") || explorer.faults.push(it.url()));
    await page.goto(address);
    await explorer.settled();
    return explorer;
  }

  async close() {
    await this.page.close();
    assert.deepEqual(this.faults, []);
  }

  async settled() {
    await this.page.locator('body[aria-busy="false"]').waitFor();
  }

  async do(act) {
    await act(this.page);
    await this.settled();
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  async texts(selector) {
    return (await this.page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  }

  fill(selector, text) {
    return this.do((page) => page.locator(selector).fill(text));
  }

  click(selector) {
    return this.do((page) => page.locator(selector).first().click());
  }

  select(selector, option) {
    return this.do((page) => page.locator(selector).selectOption(option));
  }

  async press(...keys) {
    for (const key of keys) await this.do((page) => page.keyboard.press(key));
  }

  /** The position's numbers, in the order of a table. */
  numbers() {
    return this.page.locator("#variables input").evaluateAll((inputs) => inputs.map((it) => Number(it.value)));
  }

  /** The labels of the map's rows and of its columns, each with its pixel. */
  ticks() {
    return this.page.evaluate(() => {
      const { x, y } = document.querySelector("#plot").getBoundingClientRect();
      const read = (anchor, name, offset) => [...document.querySelectorAll(`#plot text[text-anchor="${anchor}"]`)]
        .map((it) => [Number(it.textContent.replace("−", "-")), offset + Number(it.getAttribute(name))]);
      return [read("end", "y", y), read("middle", "x", x)];
    });
  }

  /** Where the labels of the axes say that a cell of the map is. */
  async cell(...place) {
    const [y, x] = (await this.ticks()).map((ticks, axis) => {
      const [[first, from], [last, to]] = [ticks[0], ticks.at(-1)];
      return first === last ? from : from + (to - from) * (place[axis] - first) / (last - first);
    });
    return { x, y };
  }

  async hover(row, col) {
    const { x, y } = await this.cell(row, col);
    await this.do((page) => page.mouse.move(x, y));
    return this.texts("#tip p");
  }

  async clickCell(row, col) {
    const { x, y } = await this.cell(row, col);
    await this.do((page) => page.mouse.click(x, y));
  }

  /** The colour of the picture in the middle of a cell, or some way to the left of that. */
  async colour(row, col, left = 0) {
    return this.page.evaluate(async ({ x, y }) => {
      const picture = document.querySelector("#plot image");
      const image = Object.assign(new Image(), { src: picture.getAttribute("href") });
      await image.decode();
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      const corner = picture.getBoundingClientRect();
      context.drawImage(image, Math.round(corner.x - x), Math.round(corner.y - y));
      return `#${[...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((it) => it.toString(16).padStart(2, "0")).join("")}`;
    }, await this.cell(row, col).then(({ x, y }) => ({ x: x - left, y })));
  }

  async isMarked(row, col) {
    const { x, y } = await this.cell(row, col);
    const box = await this.page.locator("#plot .pointer").last().boundingBox();
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 2;
  }

  /** Drags a chip by some rows and columns of a board that has `rows` rows, and calls `held` before letting go. */
  async drag(name, [down, across], rows, held = async () => {}) {
    const { page } = this;
    const side = (await page.locator("#board .floor").boundingBox()).height / rows;
    const chip = await page.locator(`#board [aria-label^="Chip ${name},"] circle`).first().boundingBox();
    const x = chip.x + chip.width / 2;
    const y = chip.y + chip.height / 2;
    await page.mouse.move(x, y);
    await page.mouse.down();
    await this.do(() => page.mouse.move(x + across * side, y + down * side, { steps: 4 }));
    await held();
    await this.do(() => page.mouse.up());
  }

  /** Edits the game's text. */
  async replace(old, replacement) {
    const text = await this.page.locator("#text").inputValue();
    assert(text.includes(old), `the game lacks ${old}`);
    await this.fill("#text", text.replace(old, replacement));
  }

  /** Makes the first move on offer until the game is over, and gives the verdict before each. */
  async playOut() {
    const verdicts = [];
    while (await this.page.locator("#moves button").count() > 0) {
      verdicts.push(await this.text("#verdict"));
      await this.click("#moves button");
    }
    return verdicts;
  }

  /** All that a reload must keep. */
  async looks() {
    const fields = this.page.locator("input, select, textarea");
    return {
      fields: await fields.evaluateAll((all) => all.map((it) => (["radio", "checkbox"].includes(it.type) ? it.checked : it.value))),
      picture: await this.page.locator("#plot image").getAttribute("href"),
      words: await this.text("main"),
    };
  }

  async download(ending) {
    await this.page.locator("#download").click();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(`[data-ending="${ending}"]`)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}

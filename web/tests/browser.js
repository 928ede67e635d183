// A Chromium that has the built site, and a user who acts on it and looks at it.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const here = import.meta.dirname;
// Requests are answered from the disk, so nothing listens here.
export const SITE = "http://localhost/playground/";
const PANEL_WIDTH = 300;
const BOARD_MARGIN = 16;

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((it) => join(it, name)));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("install Chromium, or set CHROMIUM to its path");
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close());

/** A new profile, which is closed when `test` ends. */
export async function newContext(test, options = {}, folder = "../dist") {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 900, height: 600 }, permissions, ...options });
  test.after(() => context.close());
  await context.route("**/*", (route) => {
    const path = join(here, folder, route.request().url().replace(SITE, "") || "index.html");
    return route.fulfill(existsSync(path) ? { path } : { status: 404, contentType: "text/html", body: "Not found" });
  });
  return context;
}

export const linkTo = (text) => `${SITE}#level=${deflateSync(text).toString("base64url")}`;
export const levelIn = (link) => inflateSync(Buffer.from(link.split("#level=")[1], "base64url")).toString();
export const rowsOf = (text) => JSON.parse(text.match(/rows: (\[.*?\])/s)[1].replace(/,\s*\]/, "]"));

export class User {
  static async visit(context, address = SITE) {
    const user = new User();
    user.page = await context.newPage();
    user.page.setDefaultTimeout(300_000);
    user.errors = [];
    user.page.on("pageerror", (error) => user.errors.push(error.message));
    user.page.on("console", (message) => /ERROR|panicked/.test(message.text()) && user.errors.push(message.text()));
    await user.page.goto(address);
    await user.waitForStart();
    return user;
  }

  async waitForStart() {
    await this.page.waitForSelector("#loading[hidden], .failed", { state: "attached" });
    assert.equal(await this.page.locator(".failed").count(), 0, `${await this.page.innerText("#status")} ${this.errors}`);
  }

  async reload() {
    await this.page.reload();
    await this.waitForStart();
  }

  frames(count = 4) {
    return this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Tries `look` until it gives something true, and returns that. */
  async waitUntil(what, look) {
    for (let tries = 0; tries < 60; tries++) {
      const seen = await look();
      if (seen) return seen;
      await this.frames();
    }
    await this.screenshot("failure");
    assert.fail(`never saw that ${what}`);
  }

  /** Holds each key for some frames, since the game reads modifiers once in each. */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.down(key).then(() => this.frames(2));
    for (const key of keys.reverse()) await this.page.keyboard.up(key);
    await this.frames(2);
  }

  /** Both events are sent at once, since on a busy machine one frame makes it a long press. */
  async click({ x, y }) {
    await this.page.mouse.move(x, y).then(() => this.frames(2));
    await this.page.mouse.click(x, y).then(() => this.frames());
  }

  async tap({ x, y }) {
    await this.page.touchscreen.tap(x, y).then(() => this.frames());
  }

  /** Moves fingers through `steps`, each of which has a place for every finger, and lifts them. */
  async touch(...steps) {
    this.devTools ??= await this.page.context().newCDPSession(this.page);
    for (const [index, places] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : places.length ? "touchMove" : "touchEnd";
      await this.devTools.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((it, id) => ({ ...it, id })) });
      await this.frames(3);
    }
  }

  /** The middle of a tile, while the camera fits the board of `rows` beside the panel. */
  placeOf(rows, row, column) {
    const { width, height } = this.page.viewportSize();
    const [across, down] = [rows[0].length, rows.length];
    const tile = Math.min((width - PANEL_WIDTH - 2 * BOARD_MARGIN) / across, (height - 2 * BOARD_MARGIN) / down);
    return { x: (width - PANEL_WIDTH) / 2 + (column + 0.5 - across / 2) * tile, y: height / 2 + (row + 0.5 - down / 2) * tile };
  }

  inPanel(x, y) {
    return { x: this.page.viewportSize().width - PANEL_WIDTH + x, y };
  }

  /** Keeps it in `screenshots` if it is given a name. */
  async screenshot(name) {
    const file = await this.page.screenshot({ scale: "css" });
    if (name) {
      mkdirSync(join(here, "screenshots"), { recursive: true });
      writeFileSync(join(here, "screenshots", `${name}.png`), file);
    }
    const { data, width } = PNG.sync.read(file);
    const colorAt = (x, y) => data.subarray(4 * (Math.round(y) * width + Math.round(x))).subarray(0, 3);
    /** Whether any pixel from one corner to the other passes `test`. */
    const has = (from, to, test) => {
      for (let y = from.y; y <= to.y; y++) {
        for (let x = from.x; x <= to.x; x++) if (test(...colorAt(x, y))) return true;
      }
      return false;
    };
    return { has, colorAt };
  }

  async seesError() {
    const isRed = (red, green, blue) => red > 200 && green < 150 && blue < 130 && green - blue < 30;
    return (await this.screenshot()).has(this.inPanel(12, 110), this.inPanel(288, 170), isRed);
  }

  async download(act = () => this.press("Control", "s")) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }

  /** The level on the screen, by way of the clipboard. */
  async level() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press("Control", "c");
    return this.waitUntil("the level is copied", () => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  async rows() {
    return rowsOf(await this.level());
  }

  async open(files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control", "o")]);
    const toUpload = ([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await chooser.setFiles(Object.entries(files).map(toUpload));
    await this.frames();
  }

  /** Drops what is on the disk, as a file manager does. */
  async dropPaths(...files) {
    this.devTools ??= await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await this.devTools.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
    }
    await this.frames(8);
  }

  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const dropped = new DataTransfer();
      Object.entries(files).forEach(([name, text]) => dropped.items.add(new File([text], name)));
      return dropped;
    }, files);
    await this.page.dispatchEvent("#playground", "drop", { dataTransfer });
    await this.frames(8);
  }
}

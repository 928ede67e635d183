import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { SITE, User, levelIn, linkTo, newContext, rowsOf } from "./browser.js";

const shipped = (name) => rowsOf(readFileSync(new URL(`../../assets/levels/${name}.level.ron`, import.meta.url), "utf8"));

// Agents go from one end of the top row to the other, until a wall sends them by the bottom.
const OPEN = [".........", ".#######.", "........."];
const WALLED = ["....#....", ".#######.", "........."];
const MARKUP = "<img src=x onerror=window.wasRun=true>";
const LEVEL = `(
  version: 1,
  legend: [(symbol: '.', name: "floor"), (symbol: '#', name: "wall"), (name: "${MARKUP}", color: "#c08040")],
  rows: ${JSON.stringify(OPEN)},
  starts: [(tile: (0, 2), name: "${MARKUP}")],
  goals: [(tile: (8, 2))],
)`;

const mapOf = (tileset, cells = "0,0,1") => `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="${tileset}"/><layer name="Ground"><data encoding="csv">${cells}</data></layer></map>`;
const tilesetOf = (type) => `<tileset name="trees" tilewidth="8" tileheight="8"><tile id="0" type="${type}"/></tileset>`;

async function seesAgentIn(user, row) {
  const isWhite = (...color) => Math.min(...color) > 215;
  return (await user.screenshot()).has(user.placeOf(OPEN, row, 1), user.placeOf(OPEN, row, 7), isWhite);
}

async function paintWall(user) {
  await user.click(user.placeOf(OPEN, 0, 4));
  await user.page.mouse.move(5, 5);
}

test("a painted wall sends agents another way, and is saved and linked to", async (test) => {
  const context = await newContext(test);
  const user = await User.visit(context, linkTo(LEVEL));
  await user.waitUntil("agents take the top row", () => seesAgentIn(user, 0));
  assert.equal(await seesAgentIn(user, 2), false);
  await paintWall(user);
  await user.waitUntil("agents take the bottom row", () => seesAgentIn(user, 2));
  await user.waitUntil("the top row is empty", async () => !(await seesAgentIn(user, 0)));
  assert.equal(user.page.url(), SITE, "the address no longer has the old level");

  const saved = await user.download();
  assert.deepEqual([saved.name, rowsOf(saved.text)], ["untitled.level.ron", WALLED]);
  await user.press("Control", "k");
  const link = await user.page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual([user.page.url(), levelIn(link)], [link, saved.text]);
  await user.screenshot("linked");
  await user.page.close();

  const friend = await User.visit(await newContext(test), link);
  assert.equal(await friend.level(), saved.text);
  assert.ok(saved.text.includes(MARKUP));
  assert.equal(await friend.page.evaluate(() => window.wasRun), undefined);
  assert.deepEqual([...user.errors, ...friend.errors], []);
});

test("unsaved work outlives a reload and its tab, until it is saved", async (test) => {
  const context = await newContext(test);
  const first = await User.visit(context, linkTo(LEVEL));
  await paintWall(first);
  await first.reload();
  assert.deepEqual(await first.rows(), WALLED);
  await first.screenshot("restored");
  await first.page.close();

  const second = await User.visit(context);
  await second.drop({ "other.txt": "S.T" });
  await second.screenshot("question");
  await second.press("Escape");
  assert.deepEqual(rowsOf((await second.download()).text), WALLED);
  await second.reload();
  assert.deepEqual(await second.rows(), shipped("maze"));
  assert.deepEqual([...first.errors, ...second.errors], []);
});

test("each tab's work is kept, and the page is not left in silence when it cannot be", async (test) => {
  const context = await newContext(test, { viewport: { width: 640, height: 560 } });
  const painted = async (column) => {
    const user = await User.visit(context, linkTo(LEVEL));
    await user.click(user.placeOf(OPEN, 0, column));
    return user;
  };
  await (await painted(2)).page.close();
  await (await painted(4)).page.close();
  const saver = await painted(6);
  await saver.download();
  await saver.page.close();

  const user = await User.visit(context);
  assert.deepEqual(await user.rows(), WALLED);
  await user.click(user.inPanel(55, 48));
  await user.screenshot("unsaved_work");
  await user.click(user.inPanel(70, 250));
  assert.equal((await user.rows())[0], "..#......");

  await user.page.evaluate(() => (Storage.prototype.setItem = () => { throw new Error("it is full"); }));
  await user.click(user.placeOf(OPEN, 2, 4));
  assert.ok(await user.seesError());
  const [dialog] = await Promise.all([user.page.waitForEvent("dialog"), user.page.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.accept();
});

test("a tab that is closed last does not make its older work the latest", async (test) => {
  const context = await newContext(test, { viewport: { width: 640, height: 560 } });
  const older = await User.visit(context, linkTo(LEVEL));
  await paintWall(older);
  const newer = await User.visit(context);
  await newer.click(newer.placeOf(OPEN, 2, 0));
  await newer.page.close({ runBeforeUnload: true });
  await older.page.close({ runBeforeUnload: true });
  assert.deepEqual(await (await User.visit(context)).rows(), [...WALLED.slice(0, 2), "#........"]);
});

test("an agent that is sent to a tile waits there, and can be handed back", async (test) => {
  const user = await User.visit(await newContext(test), linkTo(LEVEL));
  await user.waitUntil("agents take the top row", () => seesAgentIn(user, 0));
  for (const key of ["Space", "t", "s"]) await user.press(key);
  await user.click(user.placeOf(OPEN, 0, 0));
  await user.click(user.placeOf(OPEN, 2, 1));
  for (let turn = 0; turn < 5; turn++) await user.press("n");
  await user.waitUntil("it stands there", () => seesAgentIn(user, 2));
  await user.screenshot("sent");
  const { x, y } = user.placeOf(OPEN, 1, 4);
  await user.page.mouse.click(x, y, { button: "right" });
  await user.press("Space");
  await user.waitUntil("it has gone on", async () => !(await seesAgentIn(user, 2)));
});

test("the storey that is shown is the one that is painted", async (test) => {
  const castle = readFileSync(new URL("../../assets/levels/castle.level.ron", import.meta.url), "utf8");
  const user = await User.visit(await newContext(test), linkTo(castle));
  const rows = rowsOf(castle);
  const storey = rows.slice(0, rows.length / 4);
  await user.screenshot("castle");
  await user.press("PageUp");
  await user.click(user.placeOf(storey, 8, 9));
  await user.screenshot("castle_upstairs");

  // The file has the highest storey first, and the first floor next.
  const row = storey.length + 8;
  assert.deepEqual(await user.rows(), rows.with(row, `${rows[row].slice(0, 9)}#${rows[row].slice(10)}`));
  assert.deepEqual(user.errors, []);
});

for (const [width, height] of [[390, 664], [844, 340]]) {
  test(`on a phone of ${width} by ${height} the board is painted, and the panel folds away`, async (test) => {
    const phone = { viewport: { width, height }, hasTouch: true, isMobile: true };
    const user = await User.visit(await newContext(test, phone), linkTo(LEVEL));
    const panel = width < height ? { x: 0, y: Math.round(height * 0.52) } : user.inPanel(0, 0);
    await user.screenshot(`phone_${width}`);
    await user.tap(width < height ? { x: width / 2, y: panel.y / 2 } : { x: panel.x / 2, y: height / 2 });
    await user.tap(width < height ? { x: width / 2, y: panel.y / 2 - 40 } : { x: panel.x / 2, y: height / 2 - 57 });
    assert.deepEqual(await user.rows(), WALLED);

    await user.tap({ x: width - 24, y: panel.y + 21 });
    const isPanel = (red, green, blue) => red === 23 && green === 26 && blue === 37;
    const wasPanel = { x: panel.x + 4, y: panel.y + 60 };
    assert.equal((await user.screenshot(`phone_${width}_folded`)).has(wasPanel, wasPanel, isPanel), false);
    await user.tap({ x: width - 24, y: width < height ? height - 21 : 21 });
    await user.tap({ x: panel.x + 55, y: panel.y + 68 });
    await user.screenshot(`phone_${width}_menu`);
    await user.drop({ "odd.txt": "A.o\n..B" });
    await user.screenshot(`phone_${width}_legend`);
    assert.deepEqual(user.errors, []);
  });
}

test("a broken link gives a message and the maze, and files and good links open", async (test) => {
  const user = await User.visit(await newContext(test), linkTo(LEVEL).slice(0, -30));
  const dismiss = async () => {
    await user.click(user.inPanel(150, 135));
    assert.equal(await user.seesError(), false);
  };
  assert.ok(await user.seesError());
  await user.screenshot("broken_link");
  await dismiss();
  await user.page.goto(linkTo(`(${" ".repeat(50e6)})`));
  await user.waitUntil("the oversized link is refused", () => user.seesError());
  await dismiss();
  assert.deepEqual(await user.rows(), shipped("maze"));
  await dismiss();
  await user.screenshot("desktop");

  await user.page.goto(linkTo(LEVEL));
  assert.deepEqual(await user.rows(), OPEN);
  await user.open({ "cellar.csv": "S,#,T\n.,.,." });
  assert.equal((await user.download()).name, "cellar.level.ron");
  assert.deepEqual(await user.rows(), [".#.", "..."]);

  await user.drop({ "wood.tmx": mapOf("art/trees.tsx") });
  assert.ok(await user.seesError());
  await user.screenshot("missing_tileset");
  await user.drop({ "trees.tsx": tilesetOf("wall") });
  assert.deepEqual(await user.rows(), ["..#"]);

  const folder = mkdtempSync(join(tmpdir(), "gridflow"));
  test.after(() => rmSync(folder, { recursive: true }));
  const files = { "maps/wood.tmx": mapOf("../art/trees.tsx", "1,0,0"), "art/trees.tsx": tilesetOf("wall"), "old/trees.tsx": tilesetOf("") };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await user.dropPaths(folder);
  await user.waitUntil("the folder's map opens", async () => `${await user.rows()}` === "#..");

  const size = { tilewidth: 8, tileheight: 8, version: "1.10" };
  const layers = [{ type: "tilelayer", name: "Ground", width: 3, height: 1, data: [0, 1, 0] }];
  const tilesets = [{ firstgid: 1, source: "../a.json" }];
  await user.drop({
    "a.json": JSON.stringify({ ...size, type: "tileset", name: "a", tiles: [{ id: 0, type: "wall" }] }),
    "b.json": JSON.stringify({ ...size, type: "map", orientation: "orthogonal", width: 3, height: 1, layers, tilesets }),
  });
  assert.deepEqual(await user.rows(), [".#."]);

  await user.page.evaluate(() => navigator.clipboard.writeText("S##T\n...."));
  await user.press("Control", "v");
  assert.deepEqual(await user.rows(), [".##.", "...."]);
  assert.deepEqual(user.errors, []);
});

test("on a tablet one finger paints and uses the menu, and two zoom", async (test) => {
  const tablet = { viewport: { width: 1024, height: 768 }, deviceScaleFactor: 1.25, hasTouch: true, isMobile: true };
  const user = await User.visit(await newContext(test, tablet), linkTo(LEVEL));
  const choose = async (y) => {
    await user.tap(user.inPanel(55, 68));
    await user.screenshot("tablet_menu");
    await user.tap(user.inPanel(70, y));
  };
  await user.touch([user.placeOf(OPEN, 0, 3)], [user.placeOf(OPEN, 0, 5)]);

  const above = { x: 362, y: 200 };
  const before = (await user.screenshot()).colorAt(above.x, above.y);
  const fingers = (apart) => [-apart, apart].map((by) => ({ x: 362 + by, y: user.placeOf(OPEN, 2, 4).y }));
  await user.touch(fingers(50), fingers(60), fingers(110));
  assert.notDeepEqual((await user.screenshot("tablet_zoomed")).colorAt(above.x, above.y), before);

  const saved = await user.download(() => choose(182));
  assert.deepEqual(rowsOf(saved.text), ["...###...", ...OPEN.slice(1)]);
  await choose(388);
  await user.waitUntil("the first listed level opens", async () => `${await user.rows()}` === `${shipped("castle")}`);
  await user.screenshot("tablet");
  assert.deepEqual(user.errors, []);
});

test("it shows its progress, and says why it cannot start", async (test) => {
  const page = await (await newContext(test)).newPage();
  const failure = () => page.goto(SITE).then(() => page.innerText(".failed"));
  await page.route("**/playground.js", () => {}, { times: 1 });
  await page.goto(SITE, { waitUntil: "commit" });
  await page.getByText(/^(\d+\.\d) of \1 MB$/).waitFor();
  await page.screenshot({ path: `${import.meta.dirname}/screenshots/loading.png` });

  await page.route("**/*.gz", (route) => route.fulfill({ status: 404 }));
  assert.match(await failure(), /cannot start.*status 404/);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  assert.match(await failure(), /cannot start.*no WebGL2/);
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  assert.match(await failure(), /cannot start.*no WebAssembly SIMD/);
});

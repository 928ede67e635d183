import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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

  const map = `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="art/trees.tsx"/><layer name="Ground"><data encoding="csv">0,0,1</data></layer></map>`;
  const tileset = `<tileset name="trees" tilewidth="8" tileheight="8"><tile id="0" type="wall"/></tileset>`;
  await user.drop({ "wood.tmx": map });
  assert.ok(await user.seesError());
  await user.drop({ "trees.tsx": tileset, "wood.tmx": map });
  assert.deepEqual(await user.rows(), ["..#"]);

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
  await choose(640);
  await user.waitUntil("the last listed level opens", async () => `${await user.rows()}` === `${shipped("portals")}`);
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
});

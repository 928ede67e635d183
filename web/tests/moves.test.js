import assert from "node:assert/strict";
import { test } from "node:test";
import { SITE, User, newContext } from "./browser.js";

/** Runs them in `program`, which is started unless the page has done that. */
async function assertPinnedMoves(test, page, program, hasSimd) {
  const found = await page.evaluate(async (program) => {
    const game = await import(`./${program}.js`);
    await game.default({ module_or_path: `${program}_bg.wasm` });
    return { hash: `${game.hashOfMoves()}`, pinned: `${game.pinnedHash()}`, hasSimd: game.hasSimd() };
  }, program);
  test.diagnostic(`hash ${found.hash}`);
  assert.deepEqual(found, { hash: found.pinned, pinned: found.pinned, hasSimd });
}

test("the playground, with SIMD, makes the moves that the desktop's tests pin", async (test) => {
  const user = await User.visit(await newContext(test));
  await assertPinnedMoves(test, user.page, "playground", true);
});

test("so does a build without SIMD", async (test) => {
  const page = await (await newContext(test, {}, "scalar")).newPage();
  await page.goto(SITE);
  await assertPinnedMoves(test, page, "headless", false);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { SITE, newContext } from "./browser.js";

for (const build of ["simd", "scalar"]) {
  test(`the ${build} build makes the moves that the desktop's tests pin`, async (test) => {
    const page = await (await newContext(test, {}, `moves/${build}`)).newPage();
    await page.goto(SITE);
    const found = await page.evaluate(async () => {
      const moves = await import("./moves.js");
      await moves.default({ module_or_path: "moves_bg.wasm" });
      return { hash: `${moves.hashOfMoves()}`, pinned: `${moves.pinnedHash()}`, hasSimd: moves.hasSimd() };
    });
    test.diagnostic(`hash ${found.hash}`);
    assert.deepEqual(found, { hash: found.pinned, pinned: found.pinned, hasSimd: build === "simd" });
  });
}

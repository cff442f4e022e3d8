// The page, used as a person would. Every expected pick is read from a screenshot.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { CUBES, takePicture } from "./picture.js";
import { MODULES, openSite } from "./site.js";

/** @import { Page } from "playwright-core" */
/** @import { Spot } from "./picture.js" */

const site = await openSite();
after(site.close);

/**
 * What the page says once it has acted on the input so far.
 * @param {Page} page
 */
async function lastReport(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.querySelector("output")?.firstChild?.textContent?.trim() ?? "";
  });
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function assertPicksMatch(page, name) {
  const picture = await takePicture(page, name);
  for (const spot of CUBES.flatMap(picture.astrideOutline)) {
    await page.$eval("output", (output) => (output.value = ""));
    await page.mouse.click(...spot);
    assert.equal(await lastReport(page), `clicked ${picture.cube(spot)}`, `at ${spot}`);
  }
}

/** @type {(found: Spot, wanted: Spot) => void} */
function assertNear(found, wanted) {
  assert.ok(Math.hypot(found[0] - wanted[0], found[1] - wanted[1]) <= 3, `the corner is at ${found}, not ${wanted}`);
}

test("a mouse hovers, picks, drags and freezes, at a fractional scale", async () => {
  const page = await site.visit({ viewport: { width: 901, height: 800 }, deviceScaleFactor: 1.5 });
  const start = await takePicture(page, "start");
  const from = start.redCorner();
  /** @type {Spot} */
  const to = [from[0] + 40, from[1] + 170];

  await page.mouse.move(...from);
  assert.equal(await lastReport(page), "entered red");
  assert.ok((await takePicture(page, "hovered")).color(from)[1] > start.color(from)[1]);

  await page.mouse.down();
  await page.mouse.move(5, 5);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await lastReport(page);
  assert.deepEqual((await takePicture(page, "cancelled")).redCorner(), from);

  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
  assert.equal(await lastReport(page), "moved red");
  assertNear((await takePicture(page, "dragged")).redCorner(), to);
  await assertPicksMatch(page, "dragged");

  await page.mouse.click(...start.center("blue"), { button: "right" });
  assert.match(await lastReport(page), /object 2/);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await lastReport(page);
  const frozen = await takePicture(page, "frozen");
  assert.deepEqual(start.spotsWhere(start.isYellow), []);
  assert.ok(frozen.spotsWhere(frozen.isYellow).length > 100, "the ray is not drawn");
  await page.close();
});

test("a finger drags on a narrow screen", async () => {
  const page = await site.visit({ viewport: { width: 400, height: 600 }, deviceScaleFactor: 2, hasTouch: true });
  const [x, y] = (await takePicture(page, "narrow")).redCorner();
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y + 70 }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.equal(await lastReport(page), "left red");
  assertNear((await takePicture(page, "touched")).redCorner(), [x, y + 70]);
  await page.close();
});

test("hits have the same digest as in a native build", async () => {
  assert.ok(process.env.NATIVE_DIGEST, "NATIVE_DIGEST is not set: run .ci/steps/62-web");
  const page = await site.visit({});
  const digest = await page.evaluate(async () => {
    const { instance } = await WebAssembly.instantiateStreaming(fetch("digest.wasm"));
    return BigInt.asUintN(64, /** @type {() => bigint} */ (instance.exports.digest)());
  });
  assert.equal(digest.toString(16).padStart(16, "0"), process.env.NATIVE_DIGEST);
  await page.close();
});

test("the modules use SIMD, and link no clock and no thread", () => {
  for (const bytes of Object.values(MODULES)) {
    const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(bytes), "name");
    const functionNames = Buffer.from(section).toString("latin1");
    assert.ok(functionNames.includes("WasmSimd128"));
    assert.equal(functionNames.match(/(Instant|SystemTime)\W*\d*now|spawn_unchecked|rayon/)?.[0], undefined);
  }
});

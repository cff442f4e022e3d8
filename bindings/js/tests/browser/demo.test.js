// The demo, opened from the disk and used as a person would. Screenshots are left in target/screenshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PACKAGE, visit } from "./site.js";

const page = await visit(pathToFileURL(`${PACKAGE}site/index.html`).href, {
  viewport: { width: 960, height: 600 },
  reducedMotion: "reduce",
});
const drawn = () => page.evaluate(() => new Promise(requestAnimationFrame));
/** @param {string} name */
const screenshot = (name) => page.screenshot({ path: `${PACKAGE}target/screenshots/${name}.png` });

/** @type {(x: number, y: number) => Promise<string | null>} */
async function nameAt(x, y) {
  await page.mouse.move(x, y);
  await drawn();
  return (await page.isVisible("#card")) ? page.textContent("#card h2") : null;
}

/** @param {number[][]} path */
async function hold(...path) {
  for (const [i, [x, y]] of path.entries()) {
    await page.mouse.move(x, y);
    if (i === 0) await page.mouse.down();
  }
}

/** @param {Record<string, Buffer | string>} files */
async function drop(files) {
  const contents = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...Buffer.from(bytes)] }));
  await page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of contents) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, contents);
  await page.waitForFunction(() => document.querySelector("#hint").textContent !== "Opening…");
  await drawn();
}

test("hovering names a cube, a drag moves it, and Escape puts it back", async () => {
  assert.deepEqual([await nameAt(560, 400), await nameAt(700, 470)], ["Blue cube", null]);
  await hold([560, 400], [700, 470]);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.equal(await nameAt(700, 471), null);
  await hold([560, 400], [700, 470]);
  await page.mouse.up();
  assert.deepEqual([await nameAt(560, 400), await nameAt(700, 470)], [null, "Blue cube"]);
});

test("a lasso selects, and a snap finds a corner", async () => {
  await page.click("#select");
  await hold([240, 420], [330, 420], [440, 455], [800, 440], [800, 490], [240, 490]);
  await page.mouse.up();
  assert.match(await page.textContent("#hint"), /^3 selected/);
  await page.click("#snap");
  await nameAt(333, 386);
  assert.match(await page.textContent("#card dl"), /Snapped tovertex/);
});

test("a click freezes an explanation", async () => {
  await page.click("#explain");
  await page.mouse.click(254, 283);
  assert.match(await page.textContent("#card"), /Cut-out screen.*alpha/);
  await screenshot("explanation");
  await page.click("#resume");
  assert.equal(await nameAt(700, 470), "Blue cube");
});

test("a dropped glTF is picked, and one that lacks a file says which", async () => {
  const model = (/** @type {string} */ name) => readFileSync(`${PACKAGE}../../../shared/models/gltf/Box-Draco/${name}`);
  const gltf = JSON.parse(model("Box.gltf").toString());
  gltf.nodes.forEach((node) => (node.name = "<b>box<b>"));
  await drop({ "Box.gltf": JSON.stringify(gltf) });
  assert.match(await page.textContent("#hint"), /Box.gltf cannot be opened: it needs Box.bin too/);
  await drop({ "Box.gltf": JSON.stringify(gltf), "Box.bin": model("Box.bin") });
  assert.match(await nameAt(480, 300), /^<b>box<b>/);
  await screenshot("dropped");
});

// The built modules, called as a page would call them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const [cubes, digest] = ["cubes_web", "examples/digest"].map(
  (name) =>
    new WebAssembly.Module(readFileSync(`${process.env.CARGO_TARGET_DIR}/wasm32-unknown-unknown/debug/${name}.wasm`)),
);

test("a mouse hovers, clicks and misses, at a fractional scale", () => {
  /** @type {string[]} */
  const reports = [];
  /** @type {(address: number, length: number) => void} */
  const report = (address, length) =>
    void reports.push(new TextDecoder().decode(new Uint8Array(module.memory.buffer, address, length)));
  /** @type {any} */
  const module = new WebAssembly.Instance(cubes, { page: { report } }).exports;
  // The cubes' fronts are 5 away, where a unit is 40 CSS pixels. The middle one ends at x = 440.
  for (const [x, time] of [
    [438, 0],
    [443, 1000],
  ]) {
    module.pointer_move(x, 210, time);
    module.pointer_button(true, time);
    module.pointer_button(false, time + 50);
    module.frame(1200, 600, 800, 400, 1.5);
  }
  assert.match(reports.join("\n"), /^entered cube 1\npicked object 1, .*\nmissed object 1 by 3 px/);
});

test("hits have the same digest as in a native build", () => {
  assert.ok(process.env.NATIVE_DIGEST, "NATIVE_DIGEST is not set: run .ci/steps/62-web");
  const compute = /** @type {() => bigint} */ (new WebAssembly.Instance(digest).exports.digest);
  assert.equal(BigInt.asUintN(64, compute()).toString(16).padStart(16, "0"), process.env.NATIVE_DIGEST);
});

test("the modules use SIMD, and link no clock and no thread", () => {
  for (const module of [cubes, digest]) {
    const [features, functionNames] = ["target_features", "name"].map((section) =>
      Buffer.from(WebAssembly.Module.customSections(module, section)[0]).toString("latin1"),
    );
    assert.ok(features.includes("simd128") && functionNames.includes("raypick"));
    assert.equal(functionNames.match(/(Instant|SystemTime)\W*\d*now|spawn_unchecked|rayon/)?.[0], undefined);
  }
});

// Real glTF files through three.js's loader, against picks that other implementations cast. They lie in ../shared, beside the
// repository. It runs in the browser because the Draco decoder needs a worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { assertAlike } from "../support/compare.js";
import { openPages, PACKAGE, serve } from "./site.js";

const SHARED = resolve(PACKAGE, "../../../shared");

test("the shared glTF models give the expected picks", async (t) => {
  /** @type {import("./pages/models.js").Shot[]} */
  const all = readFileSync(`${SHARED}/picks/expected.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const models = new Set(all.map((shot) => shot.model).filter((model) => model.startsWith("gltf/")));
  const [call, folder] = [await openPages(), await serve(`${SHARED}/models`)];
  let count = 0;
  for (const model of models) {
    const shots = all.filter((shot) => shot.model === model);
    const found = await call("models", folder + encodeURI(model), shots);
    shots.forEach(({ picks, tolerance }, i) => {
      assertAlike(found[i], picks, `${model}, shot ${i}`, tolerance);
      count += picks.length;
    });
  }
  assert.ok(models.size >= 50, `only ${models.size} models`);
  t.diagnostic(`${count} picks on ${models.size} models`);
});

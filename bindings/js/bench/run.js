// Times raypick beside three-mesh-bvh and three.js, all through `Raycaster`. `npm run bench -- ROW...` runs only some rows.

import assert from "node:assert/strict";
import { ROWS } from "./rows.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const rounded = (value) => Number(value.toPrecision(value < 100 ? 2 : 3));
const ratioOf = (ratio) => Number(ratio.toPrecision(3));
const duration = (ms) => (ms === undefined ? "" : ms < 1 ? `${rounded(1000 * ms)} µs` : `${rounded(ms)} ms`);

console.log(
  "| Work | raypick | three-mesh-bvh | three.js | Times faster | Target |\n| --- | ---: | ---: | ---: | ---: | ---: |",
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS)) {
  assert.ok(ROWS[name], `the rows are ${Object.keys(ROWS).join(", ")}`);
  const { work, make, contenders, rounds, target, targetOnBvh } = ROWS[name];
  const [runs, times] = [contenders.map(make), contenders.map(() => [])];
  globalThis.gc();
  // The contenders take turns. The first round only warms them up.
  for (let round = 0; round <= rounds; round++) {
    const results = runs.map((run) => run());
    results.forEach(([time, sum], i) => {
      assert.ok(
        Math.abs(sum - results[0][1]) <= 1e-5 * sum,
        `${name}: ${contenders[i]} found ${sum}, and raypick ${results[0][1]}`,
      );
      if (round > 0) times[i].push(time);
    });
  }
  const [own, bvh, three] = times.map(median);
  const ratio = `${ratioOf(Math.min(bvh, three ?? Infinity) / own)}${targetOnBvh ? `; ${ratioOf(bvh / own)}` : ""}`;
  const goal = [target, targetOnBvh].filter(Boolean).join("; ");
  console.log(`| ${[work, ...[own, bvh, three].map(duration), ratio, goal].join(" | ")} |`);
}

// Picks against what the GPU draws.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPages } from "./site.js";

const call = await openPages();

for (const isWebGpu of [false, true]) {
  for (const isReversed of [false, true]) {
    test(`picks agree with the pixels of ${isWebGpu ? "WebGPU" : "WebGL"}${isReversed ? ", with reversed depth" : ""}`, async (t) => {
      const { names, width, views, used } = JSON.parse(await call("pixels", { isWebGpu, isReversed }));
      assert.deepEqual(used, { isWebGpu, isReversed });
      for (const [camera, { drawn, ...pickers }] of views.entries()) {
        names.forEach((name, color) =>
          assert.ok(drawn.filter((it) => it === color).length >= 20, `camera ${camera} hardly shows "${name}"`),
        );
        for (const [picker, picked] of Object.entries(pickers)) {
          const asked = [...drawn.keys()].filter((pixel) => picked[pixel] !== null);
          const wrong = asked.filter((pixel) => picked[pixel] !== drawn[pixel]);
          // The GPU rounds vertices to a fraction of a pixel, so on an outline a few pixels go to their neighbours.
          for (const pixel of wrong) {
            const around = [-width, 0, width].flatMap((row) => [-1, 0, 1].map((step) => drawn[pixel + row + step]));
            const place = `camera ${camera}, pixel ${pixel % width}, ${Math.floor(pixel / width)}`;
            assert.ok(
              around.includes(picked[pixel]),
              `${place} shows "${names[drawn[pixel]]}", and the ${picker} finds "${names[picked[pixel]]}"`,
            );
          }
          assert.ok(
            wrong.length < asked.length / 400,
            `camera ${camera}: the ${picker} differs at ${wrong.length} pixels`,
          );
          t.diagnostic(`camera ${camera}, ${picker}: ${wrong.length} of ${asked.length} pixels differ`);
        }
      }
    });
  }
}

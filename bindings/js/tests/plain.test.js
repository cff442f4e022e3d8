// The API on typed arrays. At z = 0, a unit is 40 pixels and the origin is at (200, 200).

import assert from "node:assert/strict";
import { test } from "node:test";
import { Geometry, Scene } from "raypick";
import { assertAlike } from "./support/compare.js";

const CORNERS = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const CAMERA = {
  view: moved(0, 0, -5),
  projection: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0],
  width: 400,
  height: 400,
};
const DOWN = { origin: [0.5, 0, 5], direction: [0, 0, -2] };

function staged() {
  const [scene, geometry] = [
    new Scene(),
    new Geometry({ positions: new Float32Array(CORNERS), indices: Uint16Array.of(0, 1, 2, 0, 2, 3) }),
  ];
  return {
    scene,
    geometry,
    front: scene.add(geometry, { name: "front", data: 7 }),
    back: scene.add(geometry, { matrix: moved(0, 0, -2) }),
  };
}

test("casts follow every edit", () => {
  const { scene, geometry, front, back } = staged();
  const distances = () => scene.castAll(DOWN).map((hit) => hit.distance);
  assert.deepEqual(scene.cast(DOWN), {
    item: front,
    distance: 5,
    point: [0.5, 0, 0],
    normal: [0, 0, 1],
    primitive: 0,
    barycentric: [0.25, 0.25, 0.5],
  });
  scene.setMatrix(back, moved(0, 0, 1));
  assert.deepEqual(distances(), [4, 5]);
  geometry.setPositions(CORNERS.map((value, i) => (i % 3 === 2 ? 2 : value)));
  assert.deepEqual(distances(), [2, 3]);
  scene.remove(back);
  scene.add(geometry, { side: "back" });
  assert.deepEqual([distances(), scene.cast({ ...DOWN, far: 2 })], [[3], null]);
});

test("picks, selections, snaps, closest points and explanations", () => {
  const { scene, front, back } = staged();
  const line = scene.add(new Geometry({ positions: [-9, 3, 0, 9, 3, 0], primitive: "lines" }));
  assertAlike(scene.pick(CAMERA, { x: 220, y: 190 }).point, [0.5, 0.25, 0]);
  assert.equal(scene.pick(CAMERA, { x: 220, y: 83 }).item, line);
  assert.deepEqual(scene.selectBox(CAMERA, { x: 150, y: 150 }, { x: 250, y: 250 }), [front]);
  assert.deepEqual(
    scene.selectLasso(
      CAMERA,
      [
        { x: 200, y: 190 },
        { x: 210, y: 210 },
        { x: 190, y: 210 },
      ],
      { through: true },
    ),
    [front, back],
  );
  assertAlike(scene.snap(CAMERA, { x: 243, y: 164 }).point, [1, 1, 0]);
  assertAlike(scene.closestPoint([4, 0, -2]).point, [1, 0, -2]);
  assert.match(scene.explain(CAMERA, { x: 243, y: 200 }).summary, /^missed front by 3 px/);
});

test("a left-handed camera with depths from 0 to 1, as Babylon.js has on WebGPU", () => {
  const camera = {
    ...CAMERA,
    view: moved(0, 0, 5),
    projection: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -4, 0],
    depth: /** @type {const} */ ("0..1"),
  };
  // The near plane is 4 away, so it has cut off the square at z = -2.
  assertAlike(staged().scene.pick(camera, { x: 220, y: 190 }).point, [0.5, 0.25, 0]);
});

test("bad input is named, and changes nothing", () => {
  const { scene, geometry, front, back } = staged();
  assert.throws(() => new Geometry({ positions: [1, 2, 3, 4] }), /4 numbers do not make positions/);
  // @ts-expect-error It is not flat.
  assert.throws(() => new Geometry({ positions: [[1, 2, 3]] }), /positions must be a typed array or a flat array/);
  assert.throws(() => new Geometry({ positions: CORNERS, indices: [0, 1, -1] }), /index -1 at position 2/);
  assert.throws(
    () => new Geometry({ positions: CORNERS, indices: [0, 1, 4] }),
    /index 4 at position 2 is out of range/,
  );
  assert.throws(() => geometry.setPositions([0, 0, 0]), /expected 4 positions, found 1/);
  assert.throws(
    () => scene.setMatrix(front, [1, 0, 0, 9, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]),
    /matrix of front is not affine/,
  );
  assert.throws(() => scene.add(geometry, { matrix: [1, 2] }), /has 2 numbers, and not 16/);
  assert.throws(() => scene.cast({ ...DOWN, direction: [0, 0, 0] }), /ray's direction/);
  assert.throws(() => scene.pick({ ...CAMERA, width: 0 }, { x: 0, y: 0 }), /viewport/);
  scene.remove(back);
  assert.throws(() => scene.remove(back), /item 1 is not in this scene/);
  assert.deepEqual(
    scene.castAll(DOWN).map((hit) => hit.item.data),
    [7],
  );
});

// Bad input is named, and the next pick works.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { geometryOf, hitsAt, skinnedTube, square } from "./support/scenes.js";

const raycaster = new Raycaster();
afterEach(() => assert.equal(hitsAt(raycaster, square()).length, 1));

test("a bad ray", () => {
  const cast = (origin, direction, near) =>
    new Raycaster(new THREE.Vector3(...origin), new THREE.Vector3(...direction), near).intersectObject(square());
  assert.throws(() => cast([0, 0, 5], [0, 0, 0]), /ray's direction/);
  assert.throws(() => cast([NaN, 0, 5], [0, 0, -1]), /ray's origin.*NaN/);
  assert.throws(() => cast([0, 0, 5], [0, 0, -1], NaN), /ray's range is not a number/);
  assert.throws(() => raycaster.intersectObject(undefined), /not an Object3D: undefined/);
  assert.equal(cast([0.1, 0, 5], [0, 0, -7])[0].distance, 5);
});

test("a bad index throws each time, until it is mended", () => {
  const mesh = Object.assign(square(), { name: "door" });
  const good = mesh.geometry.index;
  mesh.geometry.setIndex([0, 1, 9]);
  for (let i = 0; i < 2; i++)
    assert.throws(() => hitsAt(raycaster, mesh), /cannot pick Mesh "door": index 9 at position 2/);
  mesh.geometry.setIndex(good);
  assert.equal(hitsAt(raycaster, mesh).length, 1);
});

test("bad skins, morphs and planes", () => {
  const broken = (edit) => () => {
    const tube = skinnedTube(3, 6, 3);
    edit(tube);
    tube.updateMatrixWorld();
    hitsAt(raycaster, tube);
  };
  assert.throws(
    broken((tube) => tube.geometry.attributes.skinWeight.setX(2, -1)),
    /joint weight is negative.*vertex 2/,
  );
  assert.throws(
    broken((tube) => tube.geometry.attributes.skinIndex.setX(9, 40)),
    /joint/,
  );
  assert.throws(
    broken((tube) => (tube.skeleton.bones[1].position.x = NaN)),
    /joint's matrix/,
  );
  assert.throws(
    broken((tube) => (tube.geometry.morphAttributes.position = [geometryOf(0, 0, 0).attributes.position])),
    /1 positions in a morph target for 28/,
  );
  assert.throws(
    broken((tube) => (tube.material.clippingPlanes = [new THREE.Plane(new THREE.Vector3(), 1)])),
    /plane/,
  );
});

test("missing settings", () => {
  const line = new THREE.Line(geometryOf(0, 0, 0, 1, 0, 0));
  const withLine = (Line) => Object.assign(new Raycaster(), { params: { Line } });
  assert.throws(() => hitsAt(raycaster, new THREE.Sprite()), /`camera` is not set/);
  assert.throws(() => hitsAt(withLine({ pixels: 3 }), line), /`renderer` is not set/);
  assert.throws(() => hitsAt(withLine({ threshold: -1 }), line), /params.Line.threshold is negative/);
});

test("too many vertices are refused before any is read", () => {
  const mesh = square();
  Object.assign(mesh.geometry.attributes.position, { count: 2 ** 27 });
  assert.throws(() => hitsAt(raycaster, mesh), /134217728 vertices are over the limit of 67108864/);
});

test("what draws nothing is passed over", () => {
  const [lost, shrunk, broken, gone] = [square(), skinnedTube(3, 6, 3), square(), square()];
  lost.position.x = NaN;
  shrunk.scale.setScalar(0);
  broken.geometry.attributes.position.array.fill(NaN);
  Object.assign(gone.geometry.attributes.position, { array: null });
  const crowd = new THREE.InstancedMesh(new THREE.PlaneGeometry(), undefined, 3);
  crowd.instanceMatrix.array.fill(0, 0, 16).fill(NaN, 32);
  const root = new THREE.Group().add(lost, shrunk, broken, gone, new THREE.Mesh(), new THREE.Line(geometryOf()), crowd);
  root.updateMatrixWorld();
  assert.deepEqual(
    hitsAt(raycaster, root).map((hit) => [hit.object.id, hit.instanceId]),
    [[crowd.id, 1]],
  );
});

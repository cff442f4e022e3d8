// The picker, on a scene whose answers can be worked out on paper: at z = 0, a unit is 40 pixels and the origin is at (200, 200).

import assert from "node:assert/strict";
import { test } from "node:test";
import { Raycaster } from "raypick/three";
import { ExplanationHelper, Picker } from "raypick/three/tools";
import * as THREE from "three";
import { assertAlike } from "./support/compare.js";
import { canvasOnly, frontCamera, geometryOf, hitsAt, square } from "./support/scenes.js";

const at = (x, y) => ({ x, y });
const names = (targets) => targets.map(({ object, instanceId }) => object.name + (instanceId ?? "")).join(" ");

function staged() {
  const [wall, hidden] = [Object.assign(square(), { name: "wall" }), Object.assign(square({}, -2), { name: "behind" })];
  const materials = Array.from({ length: 6 }, () => new THREE.MeshBasicMaterial());
  const crowd = Object.assign(new THREE.InstancedMesh(new THREE.BoxGeometry(0.5, 0.5, 0.5), materials, 3), {
    name: "box",
  });
  [-3, 0, 3].forEach((x, i) => crowd.setMatrixAt(i, new THREE.Matrix4().makeTranslation(x, 3, 0)));
  const scene = new THREE.Scene().add(wall, crowd, hidden);
  const camera = frontCamera();
  return { scene, camera, wall, crowd, hidden, picker: new Picker(scene, camera, canvasOnly()) };
}

test("boxes and lassos select what is seen, or through it", () => {
  const { picker, wall, scene } = staged();
  assert.equal(names(picker.selectBox(at(150, 0), at(400, 400))), "wall box1 box2");
  assert.equal(names(picker.selectBox(at(150, 150), at(250, 250), { through: true })), "wall behind");
  assert.equal(names(picker.selectBox(at(0, 0), at(205, 400), { contained: true })), "box0");
  assert.equal(names(picker.selectLasso([at(40, 40), at(200, 220), at(360, 40), at(200, 390)])), "wall box0 box2");
  picker.exclude = [wall];
  assert.equal(names(picker.selectBox(at(150, 0), at(250, 250))), "box1 behind");
  scene.clear();
  assert.deepEqual(picker.selectBox(at(0, 0), at(400, 400)), []);
});

test("a pick has three.js's fields, in each depth convention", () => {
  const { picker, scene, camera } = staged();
  const raycaster = new THREE.Raycaster();
  for (const coordinateSystem of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
    for (const _reversedDepth of [false, true]) {
      Object.assign(camera, { coordinateSystem, _reversedDepth, near: 0.1, far: 100 }).updateProjectionMatrix();
      raycaster.setFromCamera(new THREE.Vector2(0.55, 0.62), camera);
      assertAlike(picker.pick(at(310, 76)), raycaster.intersectObject(scene)[0]);
      for (const [near, far, expected] of [
        [4.9, 5.1, "wall"],
        [5.1, 9, "behind"],
        [1, 4.9, undefined],
      ]) {
        Object.assign(camera, { near, far }).updateProjectionMatrix();
        assert.equal(picker.pick(at(201, 202))?.object.name, expected);
      }
    }
  }
});

test("a pick prefers a visible line nearby", () => {
  const { picker, scene, wall } = staged();
  const line = new THREE.Line(geometryOf(-9, 0, 0, 9, 0, 0));
  scene.add(line);
  assert.deepEqual(
    [204, 207].map((y) => picker.pick(at(210, y)).object.id),
    [line.id, wall.id],
  );
  line.translateZ(-1).updateMatrixWorld();
  assert.equal(picker.pick(at(210, 201)).object, wall);
});

test("snaps and closest points", () => {
  const { picker, wall, crowd } = staged();
  const snapped = (x, y, options) => (({ kind, point }) => [kind, ...point])(picker.snap(at(x, y), options));
  assertAlike(snapped(243, 164), ["vertex", 1, 1, 0]);
  assertAlike(snapped(243, 202), ["midpoint", 1, 0, 0]);
  assertAlike(snapped(243, 180), ["edge", 1, 0.5, 0]);
  assertAlike(snapped(238, 164, { kinds: ["face"] }), ["face", 0.95, 0.9, 0]);
  assert.equal(picker.snap(at(300, 300)), null);

  const { object, instanceId, distance, point } = picker.closestPoint(new THREE.Vector3(5, 3.1, 0));
  assertAlike([object, instanceId, distance, ...point], [crowd, 2, 1.75, 3.25, 3.1, 0]);
  assert.equal(picker.closestPoint(new THREE.Vector3(0, 0, 3), 2.9), null);
  wall.translateZ(1).updateMatrixWorld();
  assertAlike(picker.closestPoint(new THREE.Vector3(0, 0, 3), 2.9).distance, 2);
});

test("explanations name the objects, and are drawn but never picked", () => {
  const { picker, scene, wall, hidden, crowd } = staged();
  assert.match(picker.explain(at(243, 200)).summary, /^missed wall by 3 px/);
  const explanation = picker.explain(at(205, 200));
  assert.equal(explanation.hit.object, wall);
  assert.match(
    explanation.findings.find((finding) => finding.object === hidden).sentence,
    /behind is hidden behind wall/,
  );
  assert.ok(
    picker.explain(at(205, 200), { frustum: false }).drawing.segments.length < explanation.drawing.segments.length,
  );
  crowd.visible = false;
  const { findings } = picker.explain(at(205, 200), { about: { object: crowd, instanceId: 2 } });
  assert.match(findings.find((finding) => finding.instanceId === 2).sentence, /instance 2 of box.*hidden/);

  const helper = new ExplanationHelper(explanation);
  scene.add(helper).updateMatrixWorld();
  assert.ok(new THREE.Box3().setFromObject(helper).containsPoint(explanation.hit.point));
  assert.ok(helper.children.every((child) => /** @type {THREE.Mesh} */ (child).geometry.attributes.position.count > 0));
  assert.equal(names(hitsAt(new Raycaster(), scene)), "wall behind");
  helper.dispose();
});

test("bad questions are named", () => {
  const { picker, camera } = staged();
  assert.throws(() => picker.pick(at(NaN, 0)), /pixel's x is not a finite number/);
  // @ts-expect-error There is no such kind.
  assert.throws(() => picker.snap(at(0, 0), { kinds: ["corner"] }), /not one of vertex, midpoint, edge, face: corner/);
  assert.throws(() => picker.explain(at(0, 0), { about: square() }), /not among what this picker sees/);
  // @ts-expect-error The renderer is missing.
  assert.throws(() => new Picker(new THREE.Scene(), frontCamera()), /renderer/);
  camera.projectionMatrix.elements[0] = NaN;
  assert.throws(() => picker.pick(at(0, 0)), /camera's projection is not finite/);
  camera.updateProjectionMatrix();
  assert.equal(picker.pick(at(201, 202)).object.name, "wall");
});

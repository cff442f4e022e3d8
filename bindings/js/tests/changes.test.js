// Nothing is stale, nothing leaks, and nothing is read twice.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { assertAgrees } from "./support/compare.js";
import { hitsAt, square } from "./support/scenes.js";

let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    memory = this.exports.memory;
  }
};
const megabytes = () => memory.buffer.byteLength / 1e6;

test("every edit shows in the next pick, on meshes that share a geometry", () => {
  /** @type {THREE.BufferGeometry} */
  const geometry = new THREE.TorusKnotGeometry(0.7, 0.25, 60, 8);
  const [mesh, twin, crowd] = [
    new THREE.Mesh(geometry),
    new THREE.Mesh(geometry),
    new THREE.InstancedMesh(geometry, undefined, 3),
  ];
  const root = new THREE.Group().add(mesh, twin.translateX(0.5), crowd.translateY(0.3));
  const shift = (i) => crowd.setMatrixAt(i, new THREE.Matrix4().makeTranslation(0, 0.1, 0.2 + i / 3));
  [0, 1, 2].forEach(shift);
  const edits = [
    () => {},
    () => geometry.rotateX(1),
    () => geometry.setAttribute("position", geometry.clone().scale(1, 1.5, 1).attributes.position),
    () => geometry.index.array.reverse() && (geometry.index.needsUpdate = true),
    () => geometry.setDrawRange(300, 1800),
    () => Object.assign(mesh.material, { side: THREE.BackSide }),
    () => mesh.position.set(-0.4, 0.1, 0),
    () => (crowd.count = 2),
    () => (crowd.setMatrixAt(0, new THREE.Matrix4().makeRotationY(1)).instanceMatrix.needsUpdate = true),
    () => crowd.rotateZ(1),
    () => geometry.dispose(),
    () => geometry.copy(new THREE.BoxGeometry(1, 2, 1)),
    () =>
      (twin.material = geometry.groups.map(
        (_, i) => new THREE.MeshBasicMaterial({ side: i % 2 ? THREE.BackSide : THREE.DoubleSide }),
      )),
    () => (geometry.groups[0].count = 3),
    () => (crowd.geometry = mesh.geometry = new THREE.SphereGeometry()),
    () => root.remove(twin),
  ];
  for (const edit of edits) {
    edit();
    // It is three.js that goes stale without these.
    geometry.boundingSphere = crowd.boundingSphere = null;
    assertAgrees(root, { rays: 60, least: 10 });
  }
});

test("clipping planes and texels are read at every pick", () => {
  const [plane, raycaster] = [new THREE.Plane(new THREE.Vector3(1, 0, 0), 0), new Raycaster()];
  const map = new THREE.DataTexture(new Uint8Array(4).fill(255), 1, 1);
  const mesh = square({ clippingPlanes: [plane], map, alphaTest: 0.5 });
  const edits = [
    () => {},
    () => (plane.constant = -1),
    () => (plane.constant = 1),
    () => (map.image.data[3] = 0),
    () => (map.needsUpdate = true),
  ];
  assert.deepEqual(
    edits.map((edit) => (edit(), hitsAt(raycaster, mesh).length)),
    [1, 0, 1, 1, 0],
  );
});

test("a geometry that no ray comes near is not kept, and is hit once one does", () => {
  const [raycaster, template] = [new Raycaster(), new THREE.PlaneGeometry(2, 2, 300, 300)];
  const meshes = Array.from(
    { length: 30 },
    () =>
      new THREE.Mesh(
        new THREE.BufferGeometry().setIndex(template.index).setAttribute("position", template.attributes.position),
      ),
  );
  const [root, before] = [new THREE.Group().add(...meshes), megabytes()];
  assert.equal(hitsAt(raycaster, root, 9).length, 0);
  assert.ok(megabytes() - before < 5, `from ${before} to ${megabytes()} MB`);
  assert.equal(hitsAt(raycaster, meshes[7], 0.101, 0.202).length, 1);
});

test("memory comes back when geometry is deformed, disposed of or collected", async () => {
  const [raycaster, template] = [new Raycaster(), new THREE.PlaneGeometry(2, 2, 300, 300)];
  const kept = new THREE.Mesh(template.clone());
  const pickNew = () => {
    const mesh = new THREE.Mesh(template.clone());
    assert.equal(hitsAt(raycaster, mesh).length, 1);
    return mesh.geometry;
  };
  const ways = {
    deformed: () => (kept.geometry.attributes.position.needsUpdate = hitsAt(raycaster, kept).length === 1),
    disposed: () => pickNew().dispose(),
    collected: async () => {
      pickNew();
      globalThis.gc();
      await setTimeout(1);
    },
  };
  // A round that leaked would add from 1 to 3 MB.
  for (const [name, round] of Object.entries(ways)) {
    for (let i = 0; i < 5; i++) await round();
    const before = megabytes();
    for (let i = 0; i < 30; i++) await round();
    assert.ok(megabytes() - before < 10, `${name}: from ${before} to ${megabytes()} MB`);
  }
});

test("fiber's call for each of 10,000 meshes reads that mesh alone", () => {
  const [scene, geometry, raycaster] = [new THREE.Scene(), new THREE.PlaneGeometry(), new Raycaster()];
  let reads = 0;
  for (let i = 0; i < 10_000; i++) {
    const matrixWorld = new THREE.Matrix4().makeTranslation(i % 100, Math.floor(i / 100), 0);
    scene.add(Object.defineProperty(new THREE.Mesh(geometry), "matrixWorld", { get: () => (reads++, matrixWorld) }));
  }
  hitsAt(raycaster, scene, 3.1, 4.2);
  reads = 0;
  const hits = scene.children.flatMap((mesh) => raycaster.intersectObject(mesh, true));
  assert.deepEqual(
    hits.map((hit) => scene.children.indexOf(hit.object)),
    [403],
  );
  assert.ok(reads >= 10_000 && reads < 10_010, `${reads} reads`);
});

import assert from "node:assert/strict";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { seeded } from "./random.js";

/**
 * @typedef {object} Trial
 * @property {number} [rays]
 * @property {number} [least] The fewest hits that make it a fair test.
 * @property {(raycaster: THREE.Raycaster) => void} [setUp]
 * @property {(hits: THREE.Intersection[]) => object[]} [adjust] Takes a listed difference out of both lists.
 */

/**
 * The same fields with the same values, to within the rounding of 32-bit floats.
 * @type {(ours: any, theirs: any, path?: string, tolerance?: number) => void}
 */
export function assertAlike(ours, theirs, path = "hits", tolerance = 2e-4) {
  if (typeof theirs === "number") {
    assert.ok(Math.abs(ours - theirs) <= tolerance, `${path} is ${ours}, and should be ${theirs}`);
  } else if (!theirs || typeof theirs !== "object" || theirs.isObject3D) {
    assert.ok(ours === theirs, `${path} is ${ours?.id ?? ours}, and should be ${theirs?.id ?? theirs}`);
  } else {
    assert.equal(ours?.constructor, theirs.constructor, `the class of ${path}`);
    assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort(), `the fields of ${path}`);
    for (const key of Object.keys(theirs)) assertAlike(ours[key], theirs[key], `${path}.${key}`, tolerance);
  }
}

/**
 * Casts seeded rays from all around with both raycasters, and compares every field of every hit, in order.
 * @type {(root: THREE.Object3D, trial?: Trial) => void}
 */
export function assertAgrees(root, { rays = 300, least = 20, setUp, adjust = (hits) => hits } = {}) {
  const [random, ours, theirs] = [seeded(7), new Raycaster(), new THREE.Raycaster()];
  const cameras = [new THREE.PerspectiveCamera(30, 1.5, 0.01, 99), new THREE.OrthographicCamera(-2, 2, 2, -2, 0, 99)];
  root.updateMatrixWorld(true);
  [ours, theirs].forEach((raycaster) => setUp?.(raycaster));
  let count = 0;
  for (let ray = 0; ray < rays; ray++) {
    const [camera, pointer] = [cameras[ray % 2], new THREE.Vector2(random() - 0.5, random() - 0.5)];
    camera.position.set(random() - 0.5, random() - 0.5, random() - 0.5).setLength(9);
    camera.lookAt(0, 0, 0);
    camera.updateMatrixWorld();
    const [found, expected] = [ours, theirs].map((raycaster) => {
      raycaster.setFromCamera(pointer, camera);
      return adjust(raycaster.intersectObject(root));
    });
    assertAlike(found, expected, `ray ${ray}`);
    count += found.length;
  }
  assert.ok(count >= least, `only ${count} hits were compared`);
}

// The rows of the benchmark. `make(contender)` sets a scene up, and returns a round: a function that does some work
// untimed, times the rest, and returns the milliseconds for one pick and the sum of the distances that it found.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { acceleratedRaycast, MeshBVH, ObjectBVH, PointsBVH, SAH, SkinnedMeshBVH } from "three-mesh-bvh";
import { seeded } from "../tests/support/random.js";
import { skinnedTube } from "../tests/support/scenes.js";
import { dragon } from "./dragon.js";

/** @typedef {"raypick" | "bvh" | "three"} Contender */
/** @typedef {() => number[]} Round */
/** @typedef {(contender: Contender) => Round} Make */
/** @typedef {() => THREE.Intersection[]} Intersect */

const camera = new THREE.PerspectiveCamera(45, 16 / 9, 0.1, 1000);
camera.position.set(0, 0, 3);
camera.updateMatrixWorld();

const random = seeded(1);
const POINTERS = Array.from({ length: 20_000 }, () => new THREE.Vector2(0.9 * random() - 0.45, 1.1 * random() - 0.55));
const MIDDLE = [new THREE.Vector2(0.001, 0.002)];

/** @type {(contender: Contender, firstHitOnly?: boolean) => THREE.Raycaster} */
function raycasterOf(contender, firstHitOnly = true) {
  return Object.assign(contender === "raypick" ? new Raycaster() : new THREE.Raycaster(), { firstHitOnly });
}

function withTree(object, tree) {
  object.geometry.boundsTree = tree;
  object.raycast = acceleratedRaycast;
  return object;
}

/**
 * Times `before` and a pick at each pointer.
 * @type {(raycaster: THREE.Raycaster, pointers: THREE.Vector2[], intersect: Intersect, before?: () => void) => number[]}
 */
function time(raycaster, pointers, intersect, before) {
  let sum = 0;
  const start = performance.now();
  before?.();
  for (const pointer of pointers) {
    raycaster.setFromCamera(pointer, camera);
    sum += intersect()[0]?.distance ?? 0;
  }
  return [(performance.now() - start) / pointers.length, sum];
}

/** @type {Make} */
function firstHit(contender) {
  const raycaster = raycasterOf(contender);
  return () => {
    const mesh = new THREE.Mesh(dragon());
    const build = () => contender === "bvh" && withTree(mesh, new MeshBVH(mesh.geometry));
    const result = time(raycaster, MIDDLE, () => raycaster.intersectObject(mesh), build);
    mesh.geometry.dispose();
    return result;
  };
}

/** @type {Make} */
function freshProcess(contender) {
  const script = fileURLToPath(new URL("fresh.js", import.meta.url));
  return () => JSON.parse(execFileSync(process.execPath, [script, contender], { encoding: "utf8" }));
}

let sahDragon;

/**
 * Rounds on a scene that stands still.
 * @type {(contender: Contender, raycaster: THREE.Raycaster, intersect: Intersect, count: number) => Round}
 */
function still(contender, raycaster, intersect, count) {
  for (let round = 0; round < 10 && contender === "raypick"; round++)
    time(raycaster, POINTERS.slice(0, count), intersect);
  return () => time(raycaster, POINTERS.slice(0, count), intersect);
}

/** @type {(firstHitOnly: boolean) => Make} */
const settled = (firstHitOnly) => (contender) => {
  const [raycaster, mesh] = [raycasterOf(contender, firstHitOnly), new THREE.Mesh(dragon())];
  if (contender === "bvh") mesh.geometry = (sahDragon ??= new MeshBVH(mesh.geometry, { strategy: SAH })).geometry;
  if (contender === "bvh") withTree(mesh, sahDragon);
  return still(contender, raycaster, () => raycaster.intersectObject(mesh), POINTERS.length);
};

/** @type {Make} */
function deform(contender) {
  const [raycaster, mesh] = [raycasterOf(contender), new THREE.Mesh(dragon())];
  const { position } = mesh.geometry.attributes;
  // three.js is spared a new bounding sphere.
  mesh.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 5);
  if (contender === "bvh") withTree(mesh, new MeshBVH(mesh.geometry));
  return () => {
    for (let i = 0; i < position.array.length; i += 3) position.array[i + 2] += 0.001 * position.array[i];
    position.needsUpdate = true;
    return time(
      raycaster,
      MIDDLE,
      () => raycaster.intersectObject(mesh),
      () => mesh.geometry.boundsTree?.refit(),
    );
  };
}

/** @type {Make} */
function pose(contender) {
  const [raycaster, mesh] = [raycasterOf(contender), skinnedTube(60, 100, 500)];
  mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 5);
  const tree = contender === "bvh" ? new SkinnedMeshBVH(mesh) : undefined;
  if (tree) mesh.raycast = (raycaster, hits) => void tree.raycastObject3D(mesh, raycaster, hits);
  const bend = (frame) => {
    mesh.skeleton.bones.forEach((bone, i) => (bone.rotation.x = 0.01 * Math.sin(frame + i / 9)));
    mesh.updateMatrixWorld();
  };
  const pick = () =>
    time(
      raycaster,
      MIDDLE,
      () => raycaster.intersectObject(mesh),
      () => tree?.refit(),
    );
  for (let frame = 0; frame < 200 && contender === "raypick"; frame++) {
    bend(-frame);
    pick();
  }
  let frame = 1;
  return () => {
    bend(frame++);
    return pick();
  };
}

/** @type {(object: THREE.Object3D, random: () => number) => void} */
function scatter(object, random) {
  object.position.set(60 * random() - 30, 40 * random() - 20, -20 - 40 * random());
  object.rotation.set(random(), random(), random());
  object.updateMatrix();
}

/** raypick and three.js share one group: where objects happen to lie in memory matters more than the code does. */
const groups = {};

function manyMeshes(contender) {
  const [geometry, random] = [new THREE.IcosahedronGeometry(0.4, 2), seeded(2)];
  const tree = contender === "bvh" ? new MeshBVH(geometry) : undefined;
  const mesh = () => (tree ? withTree(new THREE.Mesh(geometry), tree) : new THREE.Mesh(geometry));
  const group = (groups[tree ? "bvh" : "plain"] ??= new THREE.Group().add(...Array.from({ length: 10_000 }, mesh)));
  const move = () => {
    group.children.forEach((mesh) => scatter(mesh, random));
    group.updateMatrixWorld();
  };
  move();
  return { group, move, raycaster: raycasterOf(contender) };
}

/** @type {Make} */
function moved(contender) {
  const { group, move, raycaster } = manyMeshes(contender);
  let frame = 0;
  return () => {
    move();
    return time(raycaster, [POINTERS[frame++]], () => raycaster.intersectObject(group));
  };
}

/** @type {Make} */
function fiberEvent(contender) {
  const { group, raycaster } = manyMeshes(contender);
  const intersect = () => group.children.flatMap((mesh) => raycaster.intersectObject(mesh, true));
  return still(contender, raycaster, intersect, 5);
}

/**
 * Gives three-mesh-bvh its tree over the objects, which is right only until one moves.
 * @type {(contender: Contender, raycaster: THREE.Raycaster, root: THREE.Object3D, count: number) => Round}
 */
function overObjects(contender, raycaster, root, count) {
  const tree = contender === "bvh" ? new ObjectBVH(root) : undefined;
  const intersect = tree ? () => tree.raycast(raycaster, []) : () => raycaster.intersectObject(root);
  return still(contender, raycaster, intersect, count);
}

/** @type {Make} */
function stillMeshes(contender) {
  const { group, raycaster } = manyMeshes(contender);
  return overObjects(contender, raycaster, group, 20);
}

/** @type {Make} */
function instances(contender) {
  const mesh = new THREE.InstancedMesh(new THREE.IcosahedronGeometry(0.2, 2), undefined, 100_000);
  const [random, dummy] = [seeded(3), new THREE.Object3D()];
  for (let i = 0; i < mesh.count; i++) {
    scatter(dummy, random);
    mesh.setMatrixAt(i, dummy.matrix);
  }
  if (contender === "bvh") mesh.geometry.boundsTree = new MeshBVH(mesh.geometry);
  return overObjects(contender, raycasterOf(contender), mesh, 500);
}

/** @type {Make} */
function points(contender) {
  const [raycaster, cloud] = [raycasterOf(contender, false), new THREE.Points(dragon().setIndex(null))];
  raycaster.params.Points.threshold = 0.003;
  if (contender === "bvh") withTree(cloud, new PointsBVH(cloud.geometry));
  return still(contender, raycaster, () => raycaster.intersectObject(cloud), 2000);
}

const ALL = ["raypick", "bvh", "three"];
/** Where three.js alone would take a thousand times as long. */
const INDEXED = ["raypick", "bvh"];

export const ROWS = {
  first: { work: "Arrays to first hit", make: firstHit, contenders: ALL, rounds: 5, target: 10, targetOnBvh: 50 },
  fresh: { work: "The same in a fresh process", make: freshProcess, contenders: ALL, rounds: 5, target: 2.5 },
  settled: { work: "A settled pick, `firstHitOnly`", make: settled(true), contenders: INDEXED, rounds: 15, target: 2 },
  all: { work: "The same, every hit", make: settled(false), contenders: INDEXED, rounds: 15 },
  deform: { work: "Move every vertex, and pick", make: deform, contenders: ALL, rounds: 11, target: 8 },
  pose: { work: "Pose 100k triangles on 60 bones, and pick", make: pose, contenders: ALL, rounds: 11, target: 30 },
  moved: { work: "Move 10,000 meshes, and pick", make: moved, contenders: ALL, rounds: 41, target: 1 },
  fiber: { work: "10,000 calls of one mesh each, as fiber makes", make: fiberEvent, contenders: ALL, rounds: 11 },
  still: { work: "10,000 still meshes", make: stillMeshes, contenders: ALL, rounds: 11 },
  instances: { work: "100,000 still instances", make: instances, contenders: INDEXED, rounds: 11 },
  points: { work: "The dragon's 438k vertices as points", make: points, contenders: INDEXED, rounds: 11 },
};

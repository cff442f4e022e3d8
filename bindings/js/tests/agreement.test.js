// Seeded scenes, against three.js's own raycaster.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { Line2 as WebGpuLine2 } from "three/addons/lines/webgpu/Line2.js";
import { assertAgrees, assertAlike } from "./support/compare.js";
import { seeded } from "./support/random.js";
import { frontCamera, geometryOf, hitsAt, skinnedTube, square } from "./support/scenes.js";

const SIDES = [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide];
/** @type {(side?: THREE.Side) => THREE.MeshBasicMaterial} */
const material = (side = THREE.DoubleSide) => new THREE.MeshBasicMaterial({ side });
const knot = () => new THREE.TorusKnotGeometry(0.7, 0.25, 40, 8);
const cloud = (count, random = seeded(3)) => Array.from({ length: 3 * count }, () => 3 * random() - 1.5);

/** Anywhere near the origin, stretched, and half the time mirrored. */
function scatter(object, random) {
  object.position.set(random() - 0.5, random() - 0.5, random() - 0.5).multiplyScalar(2);
  object.rotation.set(6 * random(), 6 * random(), 6 * random());
  object.scale.set(0.4 + random(), 0.4 + random(), (0.4 + random()) * (random() < 0.5 ? -1 : 1));
  object.updateMatrix();
  return object;
}

/** Segments that meet are often both nearest at the joint, and rounding then decides their order. */
const inOrderOfNumber = (hits) => hits.sort((a, b) => (a.index ?? a.faceIndex) - (b.index ?? b.faceIndex));

for (const seed of [1, 2, 3]) {
  test(`nested, sheared and mirrored meshes of every side, seed ${seed}`, () => {
    const [random, objects] = [seeded(seed), [new THREE.Group()]];
    const geometries = [knot(), knot().toNonIndexed(), new THREE.BoxGeometry(), new THREE.SphereGeometry(0.5)];
    geometries[0].setAttribute("uv1", geometries[0].attributes.normal);
    geometries[3].deleteAttribute("normal").deleteAttribute("uv");
    // Under shear, three.js's own spheres are too small.
    for (const geometry of geometries) geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 99);
    for (let i = 0; i < 12; i++) {
      objects.push(scatter(new THREE.Mesh(geometries[i % 4], material(SIDES[i % 3])), random));
      objects[Math.floor(random() * (i + 1))].add(objects.at(-1));
    }
    assertAgrees(objects[0]);
  });
}

test("groups with gaps and overlaps, inside a draw range", () => {
  for (const geometry of [knot(), knot().toNonIndexed()]) {
    geometry.addGroup(900, Infinity, 0);
    geometry.addGroup(0, 600, 2);
    geometry.addGroup(300, 450, 1);
    geometry.setDrawRange(150, 1500);
    // Where groups overlap, rounding decides the order of three.js's hits.
    const adjust = (hits) => hits.sort((a, b) => a.face.materialIndex - b.face.materialIndex);
    assertAgrees(new THREE.Mesh(geometry, SIDES.map(material)), { adjust });
    assertAgrees(new THREE.Mesh(geometry, material()));
  }
  const soup = geometryOf(...cloud(90));
  soup.setDrawRange(4, 60);
  assertAgrees(new THREE.Mesh(soup, material()));
});

test("interleaved, normalised and half-float attributes", () => {
  const { position, uv } = knot().scale(0.7, 0.7, 0.7).attributes;
  const filled = (attribute, from) => {
    for (let i = 0; i < from.count; i++) attribute.setXY(i, from.getX(i), from.getY(i));
    for (let i = 0; i < from.count && from.itemSize === 3; i++) attribute.setZ(i, from.getZ(i));
    return attribute;
  };
  for (const Type of [Float32Array, Int16Array]) {
    const normalized = Type === Int16Array;
    const buffer = new THREE.InterleavedBuffer(new Type(6 * position.count), 6);
    const geometry = knot();
    geometry.setAttribute("uv", filled(new THREE.InterleavedBufferAttribute(buffer, 2, 0, normalized), uv));
    geometry.setAttribute("position", filled(new THREE.InterleavedBufferAttribute(buffer, 3, 2, normalized), position));
    assertAgrees(new THREE.Mesh(geometry, material()));
  }
  const halves = filled(new THREE.Float16BufferAttribute(3 * position.count, 3), position);
  assertAgrees(new THREE.Mesh(knot().setAttribute("position", halves), material()));
});

test("instanced meshes, with several materials and spare instances", () => {
  const random = seeded(4);
  for (const materials of [material(THREE.FrontSide), [...SIDES, ...SIDES].map(material)]) {
    const mesh = scatter(new THREE.InstancedMesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), materials, 60), random);
    for (let i = 0; i < 60; i++) mesh.setMatrixAt(i, scatter(new THREE.Object3D(), random).matrix);
    mesh.count = 50;
    assertAgrees(mesh);
    assertAgrees(scatter(mesh, random), { setUp: (raycaster) => Object.assign(raycaster, { near: 8, far: 9.5 }) });
  }
});

test("batched meshes, with hidden and deleted instances", () => {
  for (const shape of [(geometry) => geometry, (geometry) => geometry.toNonIndexed()]) {
    const [random, mesh] = [seeded(5), new THREE.BatchedMesh(20, 9000, 9000, material())];
    const ids = [knot(), new THREE.SphereGeometry(), new THREE.BoxGeometry()].map((it) => mesh.addGeometry(shape(it)));
    for (let i = 0; i < 12; i++)
      mesh.setMatrixAt(mesh.addInstance(ids[i % 3]), scatter(new THREE.Object3D(), random).matrix);
    assertAgrees(mesh, { rays: 60 });
    mesh.setVisibleAt(2, false).deleteInstance(3).deleteGeometry(ids[1]);
    assertAgrees(mesh, { rays: 60 });
    mesh.optimize().setGeometryIdAt(0, ids[2]);
    assertAgrees(mesh, { rays: 60 });
  }
});

function withMorphs(mesh, isRelative) {
  const { geometry } = mesh;
  const target = (name, change) =>
    geometry.attributes[name].clone().copyArray(geometry.attributes[name].array.map(change));
  const offsets = [(value) => 0.3 * Math.sin(3 * value), (value) => 0.2 * value];
  const moved = (name) => offsets.map((offset) => target(name, (value) => offset(value) + (isRelative ? 0 : value)));
  Object.assign(geometry, {
    morphAttributes: { position: moved("position"), normal: moved("normal") },
    morphTargetsRelative: isRelative,
  });
  mesh.updateMorphTargets();
  mesh.morphTargetInfluences = [0.7, -0.4];
  return mesh;
}

test("morphs and skins, alone and together", () => {
  const random = seeded(6);
  for (const isRelative of [true, false]) {
    assertAgrees(withMorphs(new THREE.Mesh(knot(), material()), isRelative));
    const tube = scatter(withMorphs(skinnedTube(5, 12, 12, material()), isRelative), random);
    tube.bindMode = isRelative ? THREE.AttachedBindMode : THREE.DetachedBindMode;
    tube.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 99);
    for (let frame = 0; frame < 3; frame++) {
      tube.skeleton.bones.forEach((bone) => bone.rotation.set(random() - 0.5, random() - 0.5, random() - 0.5));
      assertAgrees(tube, { least: 5 });
    }
  }
});

test("bones, morphs and instances that go far from the geometry", () => {
  const tube = withMorphs(skinnedTube(4, 12, 12, material()), true);
  tube.geometry.translate(0, 30, 0).morphAttributes.position[0].array.fill(20);
  tube.skeleton.bones[0].position.set(-14, -45, -14);
  const mesh = withMorphs(new THREE.Mesh(knot().translate(-14, -14, -14), material()), true);
  mesh.geometry.morphAttributes.position[0].array.fill(20);
  mesh.geometry.morphAttributes.position[1].array.fill(0);
  const crowd = new THREE.InstancedMesh(knot().translate(9, 0, 0), material(), 2);
  crowd.setMatrixAt(1, new THREE.Matrix4().makeTranslation(-9, 0, 0));
  for (const object of [tube, mesh, crowd]) {
    object.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 99);
    assertAgrees(object, { least: 5 });
  }
});

test("a mesh that has been hit thousands of times, and so has the larger index", () => {
  const [mesh, raycaster] = [new THREE.Mesh(knot(), material()), new Raycaster()];
  let count = 0;
  for (let ray = 0; ray < 5000; ray++) count += Math.sign(hitsAt(raycaster, mesh, 0.9, 0.1).length);
  assert.equal(count, 5000);
  assertAgrees(mesh);
  mesh.geometry.rotateX(1);
  assertAgrees(mesh);
});

test("lines and points, indexed or not, inside a draw range", () => {
  const setUp = ({ params }) => (params.Line.threshold = params.Points.threshold = 0.15);
  /** @type {(new (geometry: THREE.BufferGeometry) => THREE.Line | THREE.Points)[]} */
  const classes = [THREE.Line, THREE.LineLoop, THREE.LineSegments, THREE.Points];
  for (const Class of classes) {
    for (const index of [null, Array.from({ length: 90 }, (_, i) => (37 * i) % 100)]) {
      const object = new Class(geometryOf(...cloud(100)).setIndex(index));
      object.geometry.setDrawRange(3, 80);
      object.rotation.set(1, 2, 3);
      object.scale.setScalar(Class === THREE.Points ? 1 : 0.8);
      assertAgrees(object, { setUp, adjust: inOrderOfNumber });
    }
  }
});

test("fat lines, in world units and in pixels, for both renderers", () => {
  const geometry = new LineGeometry().setPositions(cloud(40));
  const setUp = ({ params }) => (params.Line2 = { threshold: 0.1 });
  assertAgrees(new Line2(geometry, new LineMaterial({ worldUnits: true, linewidth: 0.1 })), {
    setUp,
    adjust: inOrderOfNumber,
  });

  // Where on the segment they are hit is a listed difference.
  const adjust = (hits) =>
    inOrderOfNumber(hits).map((hit) => ({ ...hit, distance: 0, point: null, pointOnLine: null }));
  const [line, other] = [new Line2(geometry, new LineMaterial({ linewidth: 9 })), new WebGpuLine2(geometry)];
  line.material.resolution.set(600, 400);
  // @ts-expect-error It reads nothing else.
  other.onBeforeRender({ getViewport: (target) => target.set(0, 0, 600, 400) });
  for (const object of [line, other])
    assertAgrees(object, { setUp: ({ params }) => (params.Line2 = { threshold: 6 }), adjust });
});

test("sprites: turned, off centre, and of a fixed size", () => {
  const [random, group] = [seeded(8), new THREE.Group()];
  for (let i = 0; i < 8; i++) {
    const sprite = scatter(
      new THREE.Sprite(new THREE.SpriteMaterial({ rotation: i, sizeAttenuation: i % 2 === 0 })),
      random,
    );
    sprite.center.set(random(), random());
    group.add(sprite);
  }
  assertAgrees(group);
});

test("an LOD, without recursion", () => {
  const lod = new THREE.LOD().addLevel(square(), 0).addLevel(square(), 3).addLevel(square(), 8);
  const [ours, theirs] = [Raycaster, THREE.Raycaster].map((Class) =>
    new Class(new THREE.Vector3(0.1, 0.2, 5), new THREE.Vector3(0, 0, -1)).intersectObject(lod, false),
  );
  assert.equal(theirs.length, 1);
  assertAlike(ours, theirs);
});

test("layers, near and far", () => {
  const [random, parent] = [seeded(9), new THREE.Mesh(knot(), material())];
  for (let i = 0; i < 6; i++) parent.add(scatter(new THREE.Mesh(knot(), material()), random));
  parent.children.forEach((child, i) => child.layers.set(i % 2 ? 31 : 4));
  assertAgrees(parent, { setUp: (raycaster) => Object.assign(raycaster, { near: 8.5, far: 9.5 }).layers.set(31) });
});

test("an object's own raycast is called, and can stop the recursion", () => {
  const [root, stopper, passer] = [new THREE.Group(), square(), square({}, 1)];
  stopper.raycast = () => false;
  passer.raycast = function (raycaster, hits) {
    hits.push({ distance: 3, object: this, point: raycaster.ray.at(3, new THREE.Vector3()) });
  };
  root.add(stopper.add(square()), passer.add(square({}, 0.5)), square({}, -1));
  assertAgrees(root);
});

test("each depth convention", () => {
  const mesh = square({}, 1);
  for (const camera of [frontCamera(), new THREE.OrthographicCamera(-2, 2, 2, -2, 1, 9).translateZ(5)]) {
    for (const coordinateSystem of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
      for (const _reversedDepth of [false, true]) {
        Object.assign(camera, { coordinateSystem, _reversedDepth }).updateProjectionMatrix();
        camera.updateMatrixWorld();
        const [ours, theirs] = [new Raycaster(), new THREE.Raycaster()].map((raycaster) => {
          raycaster.setFromCamera(new THREE.Vector2(0.1, 0.2), camera);
          return raycaster.intersectObject(mesh);
        });
        assert.equal(theirs.length, 1);
        assertAlike(ours, theirs);
      }
    }
  }
});

test("firstHitOnly gives each object's nearest hit, and hits are added to a given list", () => {
  const [mesh, earlier] = [
    new THREE.Mesh(new THREE.BoxGeometry(), material()),
    { distance: 99, point: new THREE.Vector3(), object: square() },
  ];
  const [all, raycaster] = [
    hitsAt(new THREE.Raycaster(), mesh),
    Object.assign(new Raycaster(), { firstHitOnly: true }),
  ];
  assert.equal(all.length, 2);
  assertAlike(hitsAt(raycaster, mesh), [all[0]]);
  assertAlike(raycaster.intersectObjects([mesh], true, [earlier]), [all[0], earlier]);
});

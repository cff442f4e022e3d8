// Each difference from three.js that docs/three.md lists, in its order.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { ClippingGroup } from "three/webgpu";
import { assertAlike } from "./support/compare.js";
import { canvasOnly, frontCamera, geometryOf, hitsAt, skinnedTube, square } from "./support/scenes.js";

/** How many hits raypick finds, and how many three.js does. */
function counts(object, x, y, settings = {}) {
  return [new Raycaster(), new THREE.Raycaster()].map((it) => hitsAt(Object.assign(it, settings), object, x, y).length);
}

/** Through a pixel of the front camera's canvas. */
function hitsThrough(raycaster, object, x, y) {
  raycaster.setFromCamera(new THREE.Vector2(x / 200 - 1, 1 - y / 200), frontCamera());
  return raycaster.intersectObject(object);
}

const keepRight = () => new THREE.Plane(new THREE.Vector3(1, 0, 0), 0);
const keepTop = () => new THREE.Plane(new THREE.Vector3(0, 1, 0), 0);
const QUADRANTS = [
  [0.5, 0.4],
  [-0.5, 0.4],
  [-0.5, -0.4],
  [0.5, -0.4],
];
const quadrants = (object, settings) => QUADRANTS.map(([x, y]) => counts(object, x, y, settings)[0]).join("");
const thresholds = (threshold) => ({ params: { Line: { threshold }, Points: { threshold } } });

test("what is not visible is not hit, but an invisible material is", () => {
  const [parent, child] = [new THREE.Group(), square()];
  parent.add(child).visible = false;
  assert.deepEqual(
    [counts(parent), counts(child)],
    [
      [0, 1],
      [0, 1],
    ],
  );
  assert.deepEqual(counts(child, 0.1, 0.2, { includeHidden: true }), [1, 1]);
  assert.deepEqual(
    [counts(square({ visible: false })), counts(square({ transparent: true, opacity: 0 }))],
    [
      [1, 1],
      [1, 1],
    ],
  );
});

test("what clipping planes cut away is not hit", () => {
  const mesh = square({ clippingPlanes: [keepRight(), keepTop()] });
  assert.deepEqual(counts(mesh, -0.5, 0.4), [0, 1]);
  assert.equal(quadrants(mesh), "1000");
  mesh.material.clipIntersection = true;
  assert.equal(quadrants(mesh), "1101");
  assert.equal(quadrants(mesh, { renderer: canvasOnly({ localClippingEnabled: false }) }), "1111");
  assert.equal(
    quadrants(mesh, { renderer: canvasOnly({ localClippingEnabled: true, clippingPlanes: [keepRight()] }) }),
    "1001",
  );

  const custom = Object.assign(square(), { material: new THREE.ShaderMaterial({ clippingPlanes: [keepRight()] }) });
  assert.equal(quadrants(custom), "1111");
  custom.material.clipping = true;
  assert.equal(quadrants(custom), "1001");

  const crowd = new THREE.InstancedMesh(
    mesh.geometry,
    new THREE.MeshBasicMaterial({ clippingPlanes: [keepRight()] }),
    1,
  );
  crowd.rotateZ(Math.PI).updateMatrixWorld();
  assert.equal(quadrants(crowd), "1001");

  const group = Object.assign(new ClippingGroup(), { clippingPlanes: [keepRight(), keepTop()] }).add(square());
  assert.deepEqual([quadrants(group), quadrants(group.children[0])], ["1000", "1000"]);
  assert.equal(quadrants(Object.assign(group, { clipIntersection: true })), "1101");
  assert.equal(quadrants(Object.assign(group, { enabled: false })), "1111");

  const line = new THREE.Line(
    geometryOf(-1, 0, 0, 1, 0, 0),
    new THREE.LineBasicMaterial({ clippingPlanes: [keepRight()] }),
  );
  assert.deepEqual(
    [counts(line, -0.5, 0, thresholds(0.1)), counts(line, 0.5, 0, thresholds(0.1))],
    [
      [0, 1],
      [1, 1],
    ],
  );
});

test("what an alpha test discards is not hit", () => {
  /** Two texels square, from the row at v = 0. */
  const texture = (channel, values) =>
    new THREE.DataTexture(
      new Uint8Array(16).map((_, i) => (i % 4 === channel ? values[i >> 2] : 255)),
      2,
      2,
    );
  const mesh = square({ alphaTest: 0.5, map: texture(3, [0, 255, 255, 255]) });
  assert.deepEqual(counts(mesh, -0.5, -0.4), [0, 1]);
  assert.equal(quadrants(mesh), "1101");
  Object.assign(mesh.material.map, { flipY: true, needsUpdate: true });
  assert.equal(quadrants(mesh), "1011");
  mesh.material.alphaMap = texture(1, [255, 0, 255, 255]);
  assert.equal(quadrants(mesh), "1010");
  const both = square({
    alphaTest: 0.5,
    map: texture(3, [0, 255, 255, 255]),
    alphaMap: texture(1, [255, 0, 255, 255]),
  });
  const isHit = (x, y) => counts(both, x, y)[0] === 1;
  // Each texture has its own transform: shifted by half, the alpha map's hole falls on the map's.
  Object.assign(both.material.alphaMap, { wrapS: THREE.RepeatWrapping }).offset.x = 0.5;
  assert.deepEqual([isHit(-0.5, -0.4), isHit(0.5, -0.4), isHit(-0.5, 0.4)], [false, true, true]);
  // Repeated twice across, it has a hole in every second quarter of the lower half.
  both.material.alphaMap.offset.x = 0;
  both.material.alphaMap.repeat.x = 2;
  assert.deepEqual(
    [-0.75, -0.25, 0.25, 0.75].map((x) => isHit(x, -0.4)),
    [false, false, true, false],
  );

  mesh.material.map = null;
  Object.assign(mesh.material.alphaMap, { wrapS: THREE.RepeatWrapping }).offset.x = 0.5;
  assert.equal(quadrants(mesh), "1101");
  mesh.material.opacity = 0.4;
  assert.equal(quadrants(mesh), "0000");

  const faded = square({ alphaTest: 0.5, vertexColors: true });
  faded.geometry.setAttribute(
    "color",
    new THREE.Float32BufferAttribute(
      [1, 1, 0, 0].flatMap((alpha) => [1, 1, 1, alpha]),
      4,
    ),
  );
  assert.equal(quadrants(faded), "1100");
  const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ alphaTest: 0.5, map: texture(3, [0, 255, 255, 255]) }));
  sprite.scale.setScalar(2);
  sprite.updateMatrixWorld();
  assert.equal(quadrants(sprite, { camera: frontCamera() }), "1101");
});

test("a camera's ray ends at its near and far planes", () => {
  const found = (z) =>
    [new Raycaster(), new THREE.Raycaster()].map((it) => hitsThrough(it, square({}, z), 200.5, 201).length);
  assert.deepEqual([4.95, 4.85, -94, -96].map(found), [
    [0, 1],
    [1, 1],
    [1, 1],
    [0, 1],
  ]);
  assert.deepEqual(counts(square({}, -96), 0.1, 0.2, { camera: frontCamera() }), [1, 1]);

  // It is the matrix that is drawn with, whatever the camera's own numbers say.
  const [camera, raycaster] = [Object.assign(frontCamera(), { near: 8, far: 9 }), new Raycaster()];
  raycaster.setFromCamera(new THREE.Vector2(0.01, 0.02), camera);
  assert.equal(raycaster.intersectObject(square()).length, 1);
  Object.assign(camera, { near: 1e-6, far: 1e27 }).updateProjectionMatrix();
  raycaster.setFromCamera(new THREE.Vector2(0, 0), camera);
  assert.equal(raycaster.intersectObject(square({}, -1e15)).length, 1);
});

test("what an orthographic camera draws behind itself is hit", () => {
  const camera = new THREE.OrthographicCamera(-2, 2, 2, -2, -9, 9);
  const root = new THREE.Group().add(square({}, -1), square({}, 3), square({}, 10));
  const distances = [new Raycaster(), new THREE.Raycaster()].map((raycaster) => {
    raycaster.setFromCamera(new THREE.Vector2(0.1, 0.2), camera);
    return raycaster.intersectObject(root).map((hit) => hit.distance);
  });
  assertAlike(distances, [[-3, 1], [1]]);
});

test("vertices, poses and shears that have left the bounding sphere are hit", () => {
  const [mesh, tube] = [square(), skinnedTube(2, 8, 2)];
  tube.updateMatrixWorld();
  assert.deepEqual(
    [counts(mesh), counts(tube)],
    [
      [1, 1],
      [1, 1],
    ],
  );
  mesh.geometry.attributes.position.applyMatrix4(new THREE.Matrix4().makeTranslation(9, 0, 0)).needsUpdate = true;
  tube.skeleton.bones[0].position.x = 9;
  tube.updateMatrixWorld();
  assert.deepEqual(
    [counts(mesh, 9.1), counts(tube, 9.1)],
    [
      [1, 0],
      [1, 0],
    ],
  );

  const sheared = square();
  sheared.matrixWorld.makeShear(0.9, 0, 0.9, 0, 0, 0);
  assert.deepEqual(counts(sheared, 1.81, 1.8), [1, 0]);
});

test("an edit counts once needsUpdate is set, as for drawing", () => {
  const mesh = square();
  counts(mesh);
  mesh.geometry.attributes.position.array.fill(0);
  assert.deepEqual(counts(mesh), [1, 0]);
  mesh.geometry.attributes.position.needsUpdate = true;
  assert.deepEqual(counts(mesh), [0, 0]);
});

test("the morphs of instances, lines and points apply", () => {
  const morphed = (geometry) => {
    geometry.morphAttributes.position = [geometry.clone().translate(9, 0, 0).attributes.position];
    return geometry;
  };
  const crowd = new THREE.InstancedMesh(morphed(new THREE.PlaneGeometry()), undefined, 2);
  crowd.setMorphAt(1, Object.assign(new THREE.Mesh(), { morphTargetInfluences: [1] }));
  assert.deepEqual(
    [0.1, 9.1].map((x) => hitsAt(new Raycaster(), crowd, x).map((hit) => hit.instanceId)),
    [[0], [1]],
  );
  assert.equal(hitsAt(new THREE.Raycaster(), crowd, 9.1).length, 0);
  for (const object of [
    new THREE.Points(morphed(geometryOf(0, 0, 0))),
    new THREE.Line(morphed(geometryOf(0, 0, 0, 0, 1, 0))),
  ]) {
    assert.deepEqual(counts(object, 4.5), [0, 0]);
    object.morphTargetInfluences[0] = 0.5;
    assert.deepEqual(counts(object, 4.5), [1, 0]);
  }
});

test("skin weights that do not sum to 1 act as in the shader", () => {
  for (const sum of [0.5, 1.5]) {
    const mesh = new THREE.SkinnedMesh(new THREE.PlaneGeometry(2, 2).translate(0, 0, 1));
    mesh.geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(16, 4));
    mesh.geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(new Array(16).fill(sum / 4), 4));
    mesh.position.z = -2;
    const bone = new THREE.Bone();
    mesh.add(bone).bind(new THREE.Skeleton([bone]));
    // The shader scales the vertex about the mesh's origin, and three.js's raycaster about the world's.
    const heights = [new Raycaster(), new THREE.Raycaster()].map((it) => hitsAt(it, mesh)[0].point.z);
    assertAlike(heights, [sum - 2, -sum]);
  }
});

test("an LOD is hit once, on the level that is drawn", () => {
  const lod = new THREE.LOD().addLevel(square(), 0).addLevel(square(), 3).addLevel(square(), 8);
  const levels = () => hitsAt(new Raycaster(), lod).map((hit) => lod.children.indexOf(hit.object));
  assert.deepEqual([counts(lod), levels()], [[1, 4], [1]]);
  lod.update(Object.assign(frontCamera(), { zoom: 4 }));
  assert.deepEqual(levels(), [0]);
});

test("an edge that two triangles share is hit once", () => {
  assert.deepEqual(counts(square(), 0, 0), [1, 2]);
});

test("thresholds are in world units under any scale", () => {
  const points = new THREE.Points(geometryOf(0, 0, 0));
  points.scale.set(1, 10, 1);
  points.updateMatrixWorld();
  assert.deepEqual(
    [counts(points, 0.9, 0), counts(points, 1.1, 0)],
    [
      [1, 0],
      [0, 0],
    ],
  );
  points.scale.setScalar(2);
  points.updateMatrixWorld();
  assertAlike(
    [new Raycaster(), new THREE.Raycaster()].map((it) => hitsAt(it, points, 0.6, 0)[0].distanceToRay),
    [0.6, 0.3],
  );
});

test("lines and points can go by pixels", () => {
  const raycaster = Object.assign(new Raycaster(), { renderer: canvasOnly() });
  raycaster.params.Line.pixels = raycaster.params.Points.pixels = 4;
  for (const z of [4, 0, -90]) {
    const line = new THREE.Line(geometryOf(-99, 0, z, 99, 0, z));
    const point = new THREE.Points(geometryOf(0, 0, z), new THREE.PointsMaterial({ size: 6, sizeAttenuation: false }));
    assert.deepEqual(
      [204.4, 204.6].map((y) => hitsThrough(raycaster, line, 200, y).length),
      [1, 0],
    );
    assert.deepEqual(
      [206.9, 207.1].map((x) => hitsThrough(raycaster, point, x, 200).length),
      [1, 0],
    );
  }
});

test("lines follow their groups, and restart at the greatest index", () => {
  const line = new THREE.Line(geometryOf(-3, 0, 0, -1, 0, 0, 1, 0, 0, 3, 0, 0), [new THREE.LineBasicMaterial()]);
  line.geometry.addGroup(0, 2, 0);
  assert.deepEqual(
    [counts(line, -2, 0, thresholds(0.1)), counts(line, 2, 0, thresholds(0.1))],
    [
      [1, 1],
      [0, 1],
    ],
  );
  Object.assign(line, { material: line.material[0] });
  line.geometry.setIndex(new THREE.Uint16BufferAttribute([0, 1, 65535, 2, 3], 1));
  const raycaster = Object.assign(new Raycaster(), thresholds(0.1));
  assert.deepEqual(
    [-2, 0, 2].map((x) => hitsAt(raycaster, line, x, 0).map((hit) => hit.index)),
    [[0], [], [3]],
  );
});

test("a fat line in pixels is hit where it appears nearest, and only between near and far", () => {
  const line = new Line2(new LineGeometry().setPositions([0.1, 0, 4, 0.5, 0, -5]), new LineMaterial({ linewidth: 50 }));
  line.material.resolution.set(400, 400);
  const both = (settings) =>
    [new Raycaster(), new THREE.Raycaster()].map((it) => hitsThrough(Object.assign(it, settings), line, 200, 200));
  // The far end appears 10 pixels from the pointer, and the near one 20.
  assertAlike(
    both().map(([hit]) => hit.pointOnLine.z),
    [-5, 4],
  );
  assert.deepEqual(
    both({ far: 0.5 }).map((hits) => hits.length),
    [0, 1],
  );
});

test("a flattened mesh is hit", () => {
  for (const box of [
    new THREE.Mesh(new THREE.BoxGeometry()),
    new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1),
  ]) {
    box.scale.z = 0;
    box.updateMatrixWorld();
    assertAlike(
      hitsAt(new Raycaster(), box).map((hit) => [...hit.point, ...hit.face.normal]),
      [[0.1, 0.2, 0, 0, 0, 1]],
    );
    assert.ok(hitsAt(new THREE.Raycaster(), box).every((hit) => !(Math.abs(hit.point.x - 0.1) < 1e-3)));
  }
});

test("broken input throws, where three.js finds nothing", () => {
  const mesh = square();
  mesh.geometry.setIndex([0, 1, 7]);
  assert.throws(() => hitsAt(new Raycaster(), mesh), /index 7 at position 2 is out of range for 4 vertices/);
  assert.doesNotThrow(() => hitsAt(new THREE.Raycaster(), mesh));
});

// One of everything that raypick takes, each in a flat colour of its own.

import * as THREE from "three";
import { skinnedTube } from "../../support/scenes.js";

/** The names of the colours. A pixel's red is 8 times its colour's place here. */
export const names = ["nothing"];

/** @param {string} name */
function colorOf(name) {
  if (!names.includes(name)) names.push(name);
  return new THREE.Color((8 * names.indexOf(name)) / 255, 0, 0);
}

/** @type {(name: string, more?: THREE.MeshBasicMaterialParameters) => THREE.MeshBasicMaterial} */
const flat = (name, more) => new THREE.MeshBasicMaterial({ color: colorOf(name), ...more });

/** White, with a notch out of one corner, so that no flip or turn leaves it the same. */
function notched() {
  const context = new OffscreenCanvas(8, 8).getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, 8, 8);
  context.clearRect(1, 0, 3, 5);
  return context.canvas;
}

/** @param {OffscreenCanvas | ImageBitmap} image */
function textureOf(image) {
  return Object.assign(new THREE.Texture(image), {
    magFilter: THREE.NearestFilter,
    minFilter: THREE.NearestFilter,
    generateMipmaps: false,
    needsUpdate: true,
  });
}

/** @param {boolean} isWebGpu */
async function fatLine(isWebGpu) {
  const { LineGeometry } = await import("three/addons/lines/LineGeometry.js");
  const geometry = new LineGeometry().setPositions([-0.9, -0.8, 0, 0, 0.8, 0.3, 0.9, -0.6, 0]);
  const look = { color: colorOf("fat line"), linewidth: 7, alphaToCoverage: false };
  if (isWebGpu) {
    const [{ Line2 }, { Line2NodeMaterial }] = [
      await import("three/addons/lines/webgpu/Line2.js"),
      await import("three/webgpu"),
    ];
    return new Line2(geometry, new Line2NodeMaterial(look));
  }
  const [{ Line2 }, { LineMaterial }] = [
    await import("three/addons/lines/Line2.js"),
    await import("three/addons/lines/LineMaterial.js"),
  ];
  return new Line2(geometry, new LineMaterial(look));
}

/** @type {(isWebGpu: boolean, clipIntersection: boolean) => Promise<THREE.Object3D>} */
async function clippedBall(isWebGpu, clipIntersection) {
  const ball = new THREE.Mesh(
    new THREE.SphereGeometry(1, 12, 8),
    flat(`clipped by ${clipIntersection ? "all" : "any"}`, { side: THREE.DoubleSide }),
  );
  const planes = [
    new THREE.Plane(new THREE.Vector3(0, -1, 0), 2.6),
    new THREE.Plane(new THREE.Vector3(0.6, 0, -0.8), clipIntersection ? 1.1 : 2.4),
  ];
  const clipping = { clippingPlanes: planes, clipIntersection };
  if (isWebGpu) return Object.assign(new (await import("three/webgpu")).ClippingGroup(), clipping).add(ball);
  ball.material.setValues(clipping);
  return ball;
}

/** @param {boolean} isWebGpu */
export async function showcase(isWebGpu) {
  names.length = 1;
  const [box, square] = [new THREE.BoxGeometry(1.3, 1.3, 1.3), new THREE.PlaneGeometry(2, 2)];
  const shifted = (/** @type {number} */ i) =>
    new THREE.Matrix4().makeScale(0.6, 0.6, 0.6).setPosition(i - 0.5, 0.6 * i - 0.3, 0);

  const prism = new THREE.Mesh(
    new THREE.CylinderGeometry(1, 1, 1.5, 3, 1, true),
    flat("back side, mirrored", { side: THREE.BackSide }),
  );
  prism.scale.x = -1;
  const grouped = new THREE.Mesh(
    box,
    [0, 1, 2, 3, 4, 5].map((face) => flat(face === 4 ? "one group" : "other groups")),
  );
  const crowd = new THREE.InstancedMesh(box, new THREE.MeshBasicMaterial(), 2);
  const batch = new THREE.BatchedMesh(2, 99, 99, new THREE.MeshBasicMaterial());
  for (const i of [0, 1]) {
    crowd.setMatrixAt(i, shifted(i)).setColorAt(i, colorOf(`instance ${i}`));
    batch
      .setMatrixAt(batch.addInstance(batch.addGeometry([box, square][i])), shifted(i))
      .setColorAt(i, colorOf(`batch ${i}`));
  }
  const tube = skinnedTube(3, 8, 6, flat("skinned", { side: THREE.DoubleSide }));
  tube.skeleton.bones[1].rotation.z = 1;
  const morphed = new THREE.Mesh(square.clone(), flat("morphed"));
  morphed.geometry.morphAttributes.position = [square.clone().rotateZ(2).attributes.position];
  morphed.morphTargetInfluences = [0.3];

  const sprite = new THREE.Sprite(
    new THREE.SpriteMaterial({
      color: colorOf("sprite"),
      map: textureOf(notched()),
      alphaTest: 0.5,
      rotation: 0.4,
      transparent: false,
    }),
  );
  sprite.scale.set(1.9, 1.4, 1);
  const bitmap = Object.assign(textureOf(await createImageBitmap(notched())), { flipY: false });
  const tiled = Object.assign(textureOf(notched()), {
    wrapS: THREE.MirroredRepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    rotation: 0.3,
  });
  tiled.repeat.set(2, 1.5);
  const lod = new THREE.LOD()
    .addLevel(new THREE.Mesh(square, new THREE.MeshBasicMaterial()), 0)
    .addLevel(new THREE.Mesh(box, flat("far level")), 0.01);
  const hidden = Object.assign(new THREE.Group(), { visible: false }).add(new THREE.Mesh(square));

  const cells = [
    await clippedBall(isWebGpu, false),
    await clippedBall(isWebGpu, true),
    ...[prism, grouped, crowd, batch, tube, morphed, sprite, lod, hidden],
    new THREE.Mesh(square, flat("cut out by a bitmap", { map: bitmap, alphaTest: 0.5 })),
    new THREE.Mesh(square, flat("cut out by an alpha map", { alphaMap: tiled, alphaTest: 0.5 })),
    await fatLine(isWebGpu),
  ];
  cells.forEach((cell, i) =>
    cell
      .translateX(2.2 * (i % 5) - 4.4)
      .translateY(2.3 - 2.3 * Math.floor(i / 5))
      .rotateY(0.3)
      .rotateX(0.2),
  );
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(9, 200).rotateX(-1.52).translate(0, -3.6, 0),
    flat("through the near and far planes"),
  );
  return new THREE.Scene().add(...cells, floor);
}

// Cubes, and three things that three.js's own raycaster gets wrong or finds slow.

import * as THREE from "three";
import type { Model } from "./models.js";

const [CORAL, ORANGE, PINK, MINT, SKY, VIOLET, CHALK] = [
  0xff5d6c, 0xff9a3d, 0xff6fcf, 0x2fd6a6, 0x3fa2ff, 0x9673ff, 0xdfe4f5,
];

/** A name, a colour, a side, the middle of the base, and a turn. */
const CUBES: [string, number, number, [number, number, number], number][] = [
  ["Coral cube", CORAL, 1.7, [-0.6, 0, 1.2], 0.6],
  ["Orange cube", ORANGE, 0.95, [-0.6, 1.7, 1.2], -0.3],
  ["Blue cube", SKY, 1.2, [1.7, 0, 2], -0.45],
  ["Mint cube", MINT, 0.8, [-2.5, 0, 2.5], 0.8],
  ["White cube", CHALK, 0.55, [0.3, 0, 2.9], 0.7],
  ["Pink cube", PINK, 1.1, [-4.4, 0, -1.5], 0.3],
];

export function playground(): Model {
  const [root, box] = [new THREE.Group(), new THREE.BoxGeometry().translate(0, 0.5, 0)];
  const add = (name: string, geometry: THREE.BufferGeometry, look: THREE.MeshStandardMaterialParameters) => {
    const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.4, ...look }));
    root.add(Object.assign(mesh, { name }));
    return mesh;
  };
  for (const [name, color, side, base, turn] of CUBES) {
    const cube = add(name, box, { color }).rotateY(turn);
    cube.position.set(...base);
    cube.scale.setScalar(side);
  }

  const knot = add("Knot", new THREE.TorusKnotGeometry(1, 0.33, 320, 40), { color: VIOLET, roughness: 0.25 });
  knot.rotateY(0.3).position.set(0.9, 1.8, -1.9);

  const screen = new THREE.PlaneGeometry(2.8, 2.8).translate(0, 1.4, 0);
  const cutOut = { color: CHALK, alphaMap: holes(), alphaTest: 0.5, alphaToCoverage: true, side: THREE.DoubleSide };
  add("Cut-out screen", screen, cutOut).rotateY(0.5).position.set(-3.6, 0, 0.2);

  const cut = new THREE.Plane(new THREE.Vector3(0.1, -1, -0.45).normalize(), 1.3);
  const clipped = { color: MINT, clippingPlanes: [cut], clipShadows: true, side: THREE.DoubleSide };
  add("Clipped ball", new THREE.SphereGeometry(1.2, 64, 32), clipped).position.set(3.9, 1.2, 0.1);
  add("Pearl", new THREE.SphereGeometry(0.5, 32, 16), { color: CHALK, roughness: 0.2 }).position.set(3.9, 0.85, 0.1);
  return { root };
}

function holes(): THREE.Texture {
  const canvas = new OffscreenCanvas(128, 128);
  const context = canvas.getContext("2d")!;
  context.fillStyle = "white";
  context.fillRect(0, 0, 128, 128);
  context.fillStyle = "black";
  context.arc(64, 64, 50, 0, 2 * Math.PI);
  context.fill();
  const texture = new THREE.CanvasTexture(canvas, undefined, THREE.RepeatWrapping, THREE.RepeatWrapping);
  texture.repeat.setScalar(4);
  return texture;
}

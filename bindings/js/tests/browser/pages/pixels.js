// Draws the showcase, and picks at the centre of every pixel. The picker, which is slower, takes one in four.

import { Raycaster } from "raypick/three";
import { Picker } from "raypick/three/tools";
import * as THREE from "three";
import { names, showcase } from "./showcase.js";

const [WIDTH, HEIGHT] = [192, 128];

/**
 * The colour that what was hit is drawn in, as its place among the names.
 * @param {THREE.Intersection | null | undefined} hit
 */
function colorAt(hit) {
  if (!hit) return 0;
  const { material } = /** @type {THREE.Mesh<THREE.BufferGeometry, any>} */ (hit.object);
  const color = (material[hit.face?.materialIndex] ?? material).color.clone();
  const instance = hit.instanceId ?? hit.batchId;
  if (instance !== undefined) /** @type {THREE.InstancedMesh} */ (hit.object).getColorAt(instance, color);
  return Math.round((color.r * 255) / 8);
}

/** @type {(isWebGpu: boolean, reversedDepthBuffer: boolean) => Promise<any>} */
async function rendererOf(isWebGpu, reversedDepthBuffer) {
  if (isWebGpu) return new (await import("three/webgpu")).WebGPURenderer({ reversedDepthBuffer }).init();
  return Object.assign(new THREE.WebGLRenderer({ reversedDepthBuffer }), { localClippingEnabled: true });
}

/** @param {{ isWebGpu: boolean, isReversed: boolean }} convention */
export default async function drawAndPick({ isWebGpu, isReversed }) {
  const [renderer, scene] = [await rendererOf(isWebGpu, isReversed), await showcase(isWebGpu)];
  const target = new THREE.WebGLRenderTarget(WIDTH, HEIGHT);
  renderer.setSize(WIDTH, HEIGHT);
  renderer.setRenderTarget(target);
  // The second stands among the objects, and draws what is behind it too.
  const cameras = [
    new THREE.PerspectiveCamera(40, 1.5, 9.5, 30).translateZ(12),
    new THREE.OrthographicCamera(-6, 6, 4, -4, -5, 9).translateY(0.013).translateZ(0.1),
  ];
  const views = [];
  for (const camera of cameras) {
    renderer.render(scene, camera);
    const bytes = await renderer.readRenderTargetPixelsAsync(
      target,
      0,
      0,
      WIDTH,
      HEIGHT,
      ...(isWebGpu ? [] : [new Uint8Array(4 * WIDTH * HEIGHT)]),
    );
    const [raycaster, picker] = [Object.assign(new Raycaster(), { renderer }), new Picker(scene, camera, renderer)];
    const view = { drawn: [], raycaster: [], picker: [] };
    for (let y = 0.5; y < HEIGHT; y++) {
      for (let x = 0.5; x < WIDTH; x++) {
        raycaster.setFromCamera(new THREE.Vector2((2 * x) / WIDTH - 1, 1 - (2 * y) / HEIGHT), camera);
        view.drawn.push(Math.round(bytes[4 * (Math.floor(isWebGpu ? y : HEIGHT - y) * WIDTH + Math.floor(x))] / 8));
        view.raycaster.push(colorAt(raycaster.intersectObject(scene)[0]));
        view.picker.push((x + y) % 4 === 0 ? colorAt(picker.pick({ x, y }, { radius: 0 })) : null);
      }
    }
    views.push(view);
  }
  const used = {
    isWebGpu: cameras[0].coordinateSystem === THREE.WebGPUCoordinateSystem,
    isReversed: cameras[0].reversedDepth,
  };
  renderer.dispose();
  return JSON.stringify({ names, width: WIDTH, views, used });
}

// `node fresh.js CONTENDER` prints the milliseconds from arrays in memory to the first hit, its own import included.

import * as THREE from "three";
import { dragon } from "./dragon.js";

const mesh = new THREE.Mesh(dragon());
const start = performance.now();
let { Raycaster } = THREE;
if (process.argv[2] === "raypick") ({ Raycaster } = await import("raypick/three"));
if (process.argv[2] === "bvh") {
  const { acceleratedRaycast, MeshBVH } = await import("three-mesh-bvh");
  mesh.geometry.boundsTree = new MeshBVH(mesh.geometry);
  mesh.raycast = acceleratedRaycast;
}
const raycaster = new Raycaster(new THREE.Vector3(0, 0, 3), new THREE.Vector3(0, 0, -1));
raycaster.firstHitOnly = true;
const [hit] = raycaster.intersectObject(mesh);
console.log(JSON.stringify([performance.now() - start, hit.distance]));

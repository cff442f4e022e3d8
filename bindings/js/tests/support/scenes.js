// Things to pick, and cameras to pick them through.

import * as THREE from "three";

/**
 * An upright tube, 2 units long, on a chain of bones.
 * @type {(boneCount: number, around: number, along: number, material?: THREE.Material) => THREE.SkinnedMesh}
 */
export function skinnedTube(boneCount, around, along, material) {
  const geometry = new THREE.CylinderGeometry(0.3, 0.3, 2, around, along, true);
  const { position } = geometry.attributes;
  const [joints, weights] = [[], []];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const height = Math.min(((position.getY(vertex) + 1) / 2) * (boneCount - 1), boneCount - 1.001);
    joints.push(Math.floor(height), Math.floor(height) + 1, 0, 0);
    weights.push(1 - (height % 1), height % 1, 0, 0);
  }
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  const mesh = new THREE.SkinnedMesh(geometry, material);
  const bones = Array.from({ length: boneCount }, () => new THREE.Bone());
  bones.forEach((bone, i) => {
    bone.position.y = i === 0 ? -1 : 2 / (boneCount - 1);
    (bones[i - 1] ?? mesh).add(bone);
  });
  mesh.bind(new THREE.Skeleton(bones));
  return mesh;
}

/**
 * A square, 2 units across, that faces +z.
 * @type {(material?: THREE.MeshBasicMaterialParameters, z?: number) => THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>}
 */
export function square(material = {}, z = 0) {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial(material));
  mesh.position.z = z;
  mesh.updateMatrixWorld();
  return mesh;
}

/** @type {(...coordinates: number[]) => THREE.BufferGeometry} */
export function geometryOf(...coordinates) {
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(coordinates, 3));
}

/** From z = 5 with a field of view of 90°, so that at z = 0 a unit is 40 of the canvas's 400 pixels. */
export function frontCamera() {
  const camera = new THREE.PerspectiveCamera(90, 1, 0.1, 100);
  camera.position.z = 5;
  camera.updateMatrixWorld();
  return camera;
}

/** All that a pick reads of a renderer whose canvas is 400 pixels square. */
export function canvasOnly(settings = {}) {
  return { getViewport: (target) => target.set(0, 0, 400, 400), ...settings };
}

/**
 * The hits of a ray that runs down the z axis through x and y.
 * @type {(raycaster: THREE.Raycaster, object: THREE.Object3D, x?: number, y?: number) => THREE.Intersection[]}
 */
export function hitsAt(raycaster, object, x = 0.1, y = 0.2) {
  raycaster.set(new THREE.Vector3(x, y, 5), new THREE.Vector3(0, 0, -1));
  return raycaster.intersectObject(object);
}

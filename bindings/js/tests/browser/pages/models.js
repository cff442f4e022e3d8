// Loads a glTF as three.js's users do, and picks in it.

import { Raycaster } from "raypick/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * A line of the expected picks.
 * @typedef {object} Shot
 * @property {string} model
 * @property {number[]} eye
 * @property {number[]} target
 * @property {number[]} up
 * @property {number} fov
 * @property {number[]} size
 * @property {number | null} animation
 * @property {number | null} time
 * @property {number} tolerance
 * @property {{ at: number[], point: number[] | null, distance: number | null, node: number | null }[]} picks
 */

const loader = new GLTFLoader().setDRACOLoader(new DRACOLoader()).setMeshoptDecoder(MeshoptDecoder);

/**
 * One copy of the model serves all its shots, so each pose has to replace the last.
 * @param {string} address
 * @param {Shot[]} shots
 */
export default async function pickModel(address, shots) {
  const { scene, animations, parser } = await loader.loadAsync(address);
  const [mixer, raycaster] = [new THREE.AnimationMixer(scene), new Raycaster()];
  scene.traverse((object) => object instanceof THREE.Mesh && (object.material.side = THREE.DoubleSide));
  /** @type {(object: THREE.Object3D) => number} */
  const nodeOf = (object) => parser.associations.get(object)?.nodes ?? nodeOf(object.parent);

  return shots.map(({ eye, target, up, fov, size: [width, height], animation, time, picks }) => {
    mixer.stopAllAction();
    if (animation !== null) {
      Object.assign(mixer.clipAction(animations[animation]), { loop: THREE.LoopOnce, clampWhenFinished: true }).play();
      mixer.setTime(time);
    }
    scene.updateMatrixWorld(true);
    const camera = new THREE.PerspectiveCamera(fov, width / height, 1e-5, 1e6);
    camera.position.fromArray(eye);
    camera.up.fromArray(up);
    camera.lookAt(new THREE.Vector3().fromArray(target));
    camera.updateMatrixWorld();
    return picks.map(({ at }) => {
      raycaster.setFromCamera(new THREE.Vector2((2 * at[0]) / width - 1, 1 - (2 * at[1]) / height), camera);
      const [hit] = raycaster.intersectObject(scene);
      return {
        at,
        point: hit?.point.toArray() ?? null,
        distance: hit?.distance ?? null,
        node: hit ? nodeOf(hit.object) : null,
      };
    });
  });
}

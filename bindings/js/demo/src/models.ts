// glTF files, read in the page and stood on the floor.

import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACO_GLTF_CONFIG, DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import windmillText from "../../../../assets/windmill.gltf?raw";

export interface Model {
  root: THREE.Object3D;
  mixer?: THREE.AnimationMixer;
  /** Files that it names, and that did not come with it. */
  missing?: string[];
}

/** A model is scaled to this diagonal. */
const SIZE = 8.5;
const draco = new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG);

export function windmill(): Promise<Model> {
  return openFiles([new File([windmillText], "windmill.gltf")]);
}

/** Opens the glTF among some files. Its buffers and textures come from the others, and never from the network. */
export async function openFiles(files: File[]): Promise<Model> {
  const main = files.find((file) => /\.(gltf|glb)$/i.test(file.name));
  if (!main) throw new Error("There is no .gltf or .glb file among those.");
  const addresses = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const missing: string[] = [];
  const manager = new THREE.LoadingManager().setURLModifier((uri) => {
    if (/^(data|blob):/.test(uri)) return uri;
    const written = uri.split(/[/\\]/).at(-1)!;
    const address = addresses.get(written) ?? addresses.get(decodeURIComponent(written));
    if (!address) missing.push(written);
    return address ?? "about:invalid";
  });
  try {
    const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
    const { scene, animations } = await loader.parseAsync(await main.arrayBuffer(), "");
    const mixer = animations.length > 0 ? new THREE.AnimationMixer(scene) : undefined;
    mixer?.clipAction(animations[0]).play();
    scene.name = main.name;
    return { root: standing(scene), mixer, missing };
  } catch (cause) {
    const reason =
      missing.length > 0 ? `it needs ${missing.join(", ")} too. Drop them together.` : (cause as Error).message;
    throw new Error(`${main.name} cannot be opened: ${reason}`, { cause });
  } finally {
    addresses.forEach((address) => URL.revokeObjectURL(address));
  }
}

function standing(model: THREE.Object3D): THREE.Object3D {
  model.updateMatrixWorld(true);
  const bounds = new THREE.Box3().setFromObject(model);
  if (bounds.isEmpty()) throw new Error("it has nothing to draw");
  const [root, size] = [new THREE.Group().add(model), bounds.getSize(new THREE.Vector3())];
  const scale = Math.min(SIZE / size.length(), (0.65 * SIZE) / size.y);
  root.scale.setScalar(Number.isFinite(scale) ? scale : 1);
  bounds.getCenter(root.position).setY(bounds.min.y).multiplyScalar(-root.scale.x);
  return root;
}

/** Frees what it holds on the GPU. raypick needs no such call. */
export function dispose({ root }: Model): void {
  root.traverse((object) => {
    const { geometry, material } = object as Partial<THREE.Mesh>;
    geometry?.dispose();
    for (const each of [material ?? []].flat()) {
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}

import type { Target } from "raypick/three/tools";
import * as THREE from "three";

const HOVERED = new THREE.Color(0x303030);
const SELECTED = new THREE.Color(0xffd166);

export function isSame(a: Target, b: Target): boolean {
  return a.object === b.object && a.instanceId === b.instanceId;
}

/** Tints what is hovered or selected. */
export class Highlights {
  #undo: (() => void)[] = [];
  /** Materials are shared, so a tinted object draws with a copy. */
  readonly #copies = new Map([HOVERED, SELECTED].map((tint) => [tint, new WeakMap<THREE.Material, THREE.Material>()]));

  show(hovered: Target | undefined, selected: Target[]): void {
    this.#undo.reverse().forEach((undo) => undo());
    this.#undo = selected.map((target) => this.#tint(target, SELECTED));
    if (hovered && !selected.some((target) => isSame(target, hovered))) this.#undo.push(this.#tint(hovered, HOVERED));
  }

  #tint({ object, instanceId }: Target, tint: THREE.Color): () => void {
    if (object instanceof THREE.InstancedMesh && instanceId !== undefined) {
      const before = new THREE.Color();
      if (object.instanceColor) object.getColorAt(instanceId, before);
      const paint = (color: THREE.Color) => {
        object.setColorAt(instanceId, color);
        object.instanceColor!.needsUpdate = true;
      };
      paint(tint === SELECTED ? tint : before.clone().multiplyScalar(1.6));
      return () => paint(before);
    }
    const mesh = object as THREE.Mesh<THREE.BufferGeometry, THREE.Material>;
    const [original, copies] = [mesh.material, this.#copies.get(tint)!];
    if (!copies.has(original)) copies.set(original, tinted(original, tint));
    mesh.material = copies.get(original)!;
    return () => (mesh.material = original);
  }
}

function tinted(original: THREE.Material, tint: THREE.Color): THREE.Material {
  const copy: THREE.Material & { color?: THREE.Color; emissive?: THREE.Color } = original.clone();
  if (tint === SELECTED) copy.color?.lerp(tint, 0.9);
  (copy.emissive ?? copy.color)?.add(tint === SELECTED ? tint.clone().multiplyScalar(0.15) : tint);
  if (tint === HOVERED) copy.color?.multiplyScalar(1.25);
  return copy;
}

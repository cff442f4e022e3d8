// Passes over the objects that a ray comes nowhere near.
//
// Matrices have no version, so keeping a copy of the scene would mean reading every one at every pick. Instead, that one read
// tests the object's sphere. Only the few objects that pass are brought up to date and handed to raypick.

import { Line, Mesh, type Object3D, Points, type Ray } from "three";
import { type Drawable, Kind } from "./kinds.js";
import type { Mirror } from "./mirror/mirror.js";
import type { Raycaster } from "./raycaster.js";
import { type Sphere, stretchSquared } from "./spheres.js";

/** The quick way past the usual object: a rigid mesh, line or cloud with no children, whose geometry is as it was. */
export function isMissedLeaf({ ray, params }: Raycaster, mirror: Mirror, object: Object3D): boolean {
  const leaf = object as Drawable;
  let margin = 0;
  if (leaf.raycast !== Mesh.prototype.raycast) {
    const reach =
      leaf.raycast === Line.prototype.raycast
        ? params.Line
        : leaf.raycast === Points.prototype.raycast && params.Points;
    if (!reach || reach.pixels !== undefined || !(reach.threshold >= 0)) return false;
    margin = reach.threshold;
  }
  if (leaf.morphTargetInfluences !== undefined || leaf.children.length > 0) return false;
  const copy = mirror.copyOf(leaf, Kind.Mesh);
  return copy.holds(leaf.geometry.attributes.position) && misses(ray, copy, leaf.matrixWorld.elements, margin, 0);
}

/** Whether a ray's line surely passes a sphere, placed by `m`, by more than the margin and the spread of a `Reach`. */
export function misses(
  { origin, direction }: Ray,
  { x, y, z, radius }: Sphere,
  m: number[],
  margin: number,
  spread: number,
): boolean {
  const dx = m[0] * x + m[4] * y + m[8] * z + m[12] - origin.x;
  const dy = m[1] * x + m[5] * y + m[9] * z + m[13] - origin.y;
  const dz = m[2] * x + m[6] * y + m[10] * z + m[14] - origin.z;
  const toCenterSquared = dx * dx + dy * dy + dz * dz;
  const along = dx * direction.x + dy * direction.y + dz * direction.z;
  // The factor covers the rounding of the subtraction.
  const gapSquared = toCenterSquared * (1 - 1e-14) - (along * along) / direction.lengthSq();
  // The sum of the squares is a looser bound on the stretch, but quicker, and most objects are far from the ray.
  const squares =
    m[0] * m[0] +
    m[1] * m[1] +
    m[2] * m[2] +
    (m[4] * m[4] + m[5] * m[5] + m[6] * m[6]) +
    (m[8] * m[8] + m[9] * m[9] + m[10] * m[10]);
  if (margin === 0 && spread === 0 && gapSquared > radius * radius * squares) return true;
  const size = radius * Math.sqrt(stretchSquared(m));
  const reach = size + margin + spread * (Math.sqrt(toCenterSquared) + size);
  return gapSquared > reach * reach;
}

/** So many objects are preloaded at a time. */
export const BLOCK = 64;

/** The sum is stored so that the reads are not optimised away. */
const preloaded = new Float64Array(1);

/** Reads what a block of objects will be tested by. In so short a loop, the processor waits for several of them at once. */
export function preload(objects: Object3D[], first: number): void {
  let sum = 0;
  for (let i = first, end = Math.min(first + BLOCK, objects.length); i < end; i++) {
    const { matrixWorld, children, morphTargetInfluences } = objects[i] as Drawable;
    const { elements } = matrixWorld;
    sum += elements[6] + elements[14] + children.length + (morphTargetInfluences === undefined ? 0 : 1);
  }
  preloaded[0] = sum;
}

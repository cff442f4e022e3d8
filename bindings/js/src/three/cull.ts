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
  let sizeSquared = radius * radius * stretchSquared(m);
  if (margin > 0 || spread > 0) {
    const size = Math.sqrt(sizeSquared);
    sizeSquared = (size + margin + spread * (Math.sqrt(toCenterSquared) + size)) ** 2;
  }
  const along = dx * direction.x + dy * direction.y + dz * direction.z;
  // The factor covers the rounding of the subtraction.
  return (toCenterSquared * (1 - 1e-14) - sizeSquared) * direction.lengthSq() > along * along;
}

// Passes over the objects that a ray comes nowhere near.
//
// Matrices have no version, so keeping a copy of the scene would mean reading every one at every pick. Instead, that one read
// tests the object's sphere. Only the few objects that pass are brought up to date and handed to raypick.

import { Mesh, type Object3D, type Ray } from "three";
import { type Drawable, Kind } from "./kinds.js";
import type { GeometryCopy } from "./mirror/geometry.js";
import type { Mirror } from "./mirror/mirror.js";
import type { Reach } from "./reach.js";

/** The quick way past the usual object: a rigid mesh with no children, whose geometry is as it was. */
export function isMissedLeaf(ray: Ray, mirror: Mirror, object: Object3D): boolean {
  const mesh = object as Drawable;
  if (mesh.raycast !== Mesh.prototype.raycast || mesh.morphTargetInfluences !== undefined || mesh.children.length > 0) return false;
  const copy = mirror.copyOf(mesh, Kind.Mesh);
  return copy.holds(mesh.geometry.attributes.position) && misses(ray, copy, mesh.matrixWorld.elements, undefined);
}

/** Whether a ray's line surely passes the sphere of a geometry, placed by `m`, and is out of reach of it. */
export function misses({ origin, direction }: Ray, { x, y, z, radius }: GeometryCopy, m: number[], reach: Reach | undefined): boolean {
  const dx = m[0] * x + m[4] * y + m[8] * z + m[12] - origin.x;
  const dy = m[1] * x + m[5] * y + m[9] * z + m[13] - origin.y;
  const dz = m[2] * x + m[6] * y + m[10] * z + m[14] - origin.z;
  const toCenterSquared = dx * dx + dy * dy + dz * dz;
  let sizeSquared = radius * radius * stretchSquared(m);
  if (reach) {
    const size = Math.sqrt(sizeSquared);
    sizeSquared = (size + reach.margin + reach.spread * (Math.sqrt(toCenterSquared) + size)) ** 2;
  }
  const along = dx * direction.x + dy * direction.y + dz * direction.z;
  // The factor covers the rounding of the subtraction.
  return (toCenterSquared * (1 - 1e-14) - sizeSquared) * direction.lengthSq() > along * along;
}

/** A bound on how much a matrix stretches anything, even if it shears: Gershgorin's, on the dot products of its axes. */
function stretchSquared(m: number[]): number {
  const xx = m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
  const yy = m[4] * m[4] + m[5] * m[5] + m[6] * m[6];
  const zz = m[8] * m[8] + m[9] * m[9] + m[10] * m[10];
  const xy = Math.abs(m[0] * m[4] + m[1] * m[5] + m[2] * m[6]);
  const xz = Math.abs(m[0] * m[8] + m[1] * m[9] + m[2] * m[10]);
  const yz = Math.abs(m[4] * m[8] + m[5] * m[9] + m[6] * m[10]);
  // The greatest of three, with no branch to guess wrongly.
  const larger = 0.5 * (xx + yy + Math.abs(xx - yy));
  return 0.5 * (larger + zz + Math.abs(larger - zz)) + xy + xz + yz;
}

import { BatchedMesh, InstancedMesh, Line, LOD, Mesh, Object3D, Points, SkinnedMesh, Sprite } from "three";
import type { BufferGeometry, Material } from "three";

/** How an object is picked. Those from `Mesh` on have a geometry that raypick takes. */
export const enum Kind {
  /** It has nothing to hit. */
  Empty,
  /** It has a `raycast` of its own. */
  Custom,
  Lod,
  Mesh,
  Skinned,
  Instanced,
  Batched,
  Sprite,
  /** From here on they have no surface. */
  Points,
  LineSegments,
  LineStrip,
  LineLoop,
  FatLines,
}

export interface Drawable extends Object3D {
  geometry: BufferGeometry;
  material: Material | Material[];
  morphTargetInfluences?: number[];
}

interface Flags {
  isLineSegments?: boolean;
  isLineLoop?: boolean;
  isLineSegments2?: boolean;
}

export function kindOf(object: Object3D & Flags): Kind {
  const { raycast } = object;
  if (raycast === Mesh.prototype.raycast) return Kind.Mesh;
  if (raycast === Object3D.prototype.raycast) return Kind.Empty;
  if (raycast === InstancedMesh.prototype.raycast) return Kind.Instanced;
  if (raycast === SkinnedMesh.prototype.raycast) return Kind.Skinned;
  if (raycast === BatchedMesh.prototype.raycast) return Kind.Batched;
  if (raycast === Sprite.prototype.raycast) return Kind.Sprite;
  if (raycast === Points.prototype.raycast) return Kind.Points;
  if (raycast === LOD.prototype.raycast) return Kind.Lod;
  if (raycast === Line.prototype.raycast) {
    return object.isLineSegments ? Kind.LineSegments : object.isLineLoop ? Kind.LineLoop : Kind.LineStrip;
  }
  return object.isLineSegments2 && raycast === classBelowMesh(object)?.raycast ? Kind.FatLines : Kind.Custom;
}

/** Each renderer has a `LineSegments2` of its own, and importing them would bring both renderers along. */
function classBelowMesh(object: Object3D | null): Object3D | null {
  while (object && Object.getPrototypeOf(object) !== Mesh.prototype) object = Object.getPrototypeOf(object);
  return object;
}

/** How many corners each of its primitives has. */
export function cornersOf(kind: Kind): 1 | 2 | 3 {
  return kind < Kind.Points ? 3 : kind === Kind.Points ? 1 : 2;
}

export function nameOf(object: Object3D): string {
  return object.name ? `${object.type} "${object.name}"` : `${object.type} ${object.id}`;
}

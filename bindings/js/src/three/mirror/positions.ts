// Where the vertices of each kind of object come from.

import type { BufferGeometry } from "three";
import { type Drawable, Kind } from "../kinds.js";
import { type Attribute, floatsOf, stampAttribute } from "./attributes.js";
import type { Stamp } from "./stamp.js";

/** Whether there are vertices to read: they may be missing, or live on the GPU alone. */
export function hasPositions({ attributes, index }: BufferGeometry, kind: Kind): boolean {
  return Boolean(
    (kind === Kind.FatLines ? attributes.instanceStart : attributes.position)?.array && (!index || index.array),
  );
}

export function vertexCount({ attributes }: BufferGeometry, kind: Kind): number {
  return kind === Kind.FatLines ? 2 * attributes.instanceStart.count : Math.floor(attributes.position.count);
}

/** raypick poses only triangles, so the morphs of lines and points are blended here. */
export function isBlended(object: Drawable, kind: Kind): boolean {
  return kind >= Kind.Points && kind !== Kind.FatLines && object.morphTargetInfluences !== undefined;
}

export function stampPositions(stamp: Stamp, object: Drawable, kind: Kind): Stamp {
  const { attributes } = object.geometry;
  stampAttribute(
    stamp.add(vertexCount(object.geometry, kind)),
    kind === Kind.FatLines ? attributes.instanceStart : attributes.position,
  );
  if (kind === Kind.FatLines) stampAttribute(stamp, attributes.instanceEnd);
  if (!isBlended(object, kind)) return stamp;
  object.geometry.morphAttributes.position?.forEach((target) => stampAttribute(stamp, target));
  return stamp.add(object.geometry.morphTargetsRelative).addAll(object.morphTargetInfluences ?? []);
}

export function readPositions(object: Drawable, kind: Kind): Float32Array {
  const { geometry } = object;
  const count = vertexCount(geometry, kind);
  if (kind === Kind.FatLines) {
    const ends = ["instanceStart", "instanceEnd"].map((name) =>
      floatsOf(geometry.attributes[name], 3, count / 2, "line ends"),
    );
    const positions = new Float32Array(3 * count);
    for (let vertex = 0; vertex < count; vertex++) {
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = ends[vertex & 1][3 * (vertex >> 1) + axis];
    }
    return positions;
  }
  const rest = floatsOf(geometry.attributes.position, 3, count, "positions");
  if (!isBlended(object, kind)) return rest;
  const blended = rest.slice();
  geometry.morphAttributes.position?.forEach((target, number) => {
    const weight = object.morphTargetInfluences?.[number];
    if (!weight) return;
    const offsets = morphOffsets(geometry, target, rest);
    for (let i = 0; i < offsets.length; i++) blended[i] += weight * offsets[i];
  });
  return blended;
}

export function morphOffsets(geometry: BufferGeometry, target: Attribute, rest: Float32Array): Float32Array {
  const values = floatsOf(target, 3, rest.length / 3, "positions in a morph target");
  if (geometry.morphTargetsRelative) return values;
  const offsets = new Float32Array(rest.length);
  for (let i = 0; i < rest.length; i++) offsets[i] = values[i] - rest[i];
  return offsets;
}

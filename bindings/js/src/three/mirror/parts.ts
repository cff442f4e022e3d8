import type { BatchedMesh, InstancedBufferGeometry, Material } from "three";
import type { Look } from "../../engine/engine.js";
import type { Surroundings } from "../drawn.js";
import { type Drawable, Kind } from "../kinds.js";
import type { Finish } from "./finish.js";
import type { GeometryCopy, Piece } from "./geometry.js";
import type { Mirror } from "./mirror.js";
import { vertexCount } from "./positions.js";

/** One draw call of an object: a material, on some of its geometry. */
export interface Part {
  piece: Piece;
  look: Look;
  materialIndex: number;
}

/** What a `BatchedMesh` keeps to itself. Its public methods throw on what has been deleted, and tell of no change. */
export interface BatchedInternals extends BatchedMesh {
  _instanceInfo: { active: boolean; visible: boolean; geometryIndex: number }[];
  _geometryInfo: { active: boolean; start: number; count: number }[];
  _matricesTexture: { version: number; image: { data: Float32Array } };
}

/** Brings the copy up to date, and lists an object's parts. Those of a `BatchedMesh` are its geometries, by id. */
export function partsOf(
  mirror: Mirror,
  copy: GeometryCopy,
  object: Drawable,
  kind: Kind,
  around: Surroundings,
): Part[] {
  const { geometry, material } = object;
  if (kind === Kind.Batched) {
    const finish = finishOf(mirror, copy, Array.isArray(material) ? material[0] : material, object, kind, around);
    copy.update(object, kind);
    return (object as unknown as BatchedInternals)._geometryInfo.map(({ active, start, count }, id) =>
      partOf(copy, object, kind, id + 1, active ? start : 0, active ? count : 0, finish, 0),
    );
  }
  if (!Array.isArray(material)) {
    const finish = finishOf(mirror, copy, material, object, kind, around);
    copy.update(object, kind);
    return [partOf(copy, object, kind, 0, 0, Infinity, finish, 0)];
  }
  const groups = geometry.groups.filter(({ materialIndex = 0 }) => material[materialIndex]);
  const finishes = groups.map(({ materialIndex = 0 }) =>
    finishOf(mirror, copy, material[materialIndex], object, kind, around),
  );
  copy.update(object, kind);
  return groups.map(({ start, count, materialIndex = 0 }, call) =>
    partOf(copy, object, kind, call + 1, start, count, finishes[call], materialIndex),
  );
}

function finishOf(
  mirror: Mirror,
  copy: GeometryCopy,
  material: Material,
  object: Drawable,
  kind: Kind,
  around: Surroundings,
): Finish {
  const finish = mirror.finishes.of(material, object, kind, around);
  copy.require(finish);
  return finish;
}

function partOf(
  copy: GeometryCopy,
  { geometry }: Drawable,
  kind: Kind,
  call: number,
  first: number,
  count: number,
  finish: Finish,
  materialIndex: number,
): Part {
  const { index, drawRange } = geometry;
  let start = 0;
  let end: number;
  if (kind === Kind.FatLines) {
    end = Math.min(2 * (geometry as InstancedBufferGeometry).instanceCount, vertexCount(geometry, kind));
  } else {
    start = Math.floor(Math.max(0, first, drawRange.start));
    end = Math.min(first + count, drawRange.start + drawRange.count, index ? index.count : vertexCount(geometry, kind));
  }
  // A range that is not a number draws nothing.
  if (!(end >= start)) start = end = 0;
  return { piece: copy.piece(geometry, kind, call, start, Math.floor(end), finish), look: finish.look, materialIndex };
}

import type { BufferAttribute } from "three";
import { checkCount, MAX_VERTICES } from "../../engine/checks.js";
import { cornersOf, Kind } from "../kinds.js";

export interface Primitives {
  /** The vertices of each. With none, they are all the vertices in order. */
  indices?: Uint32Array;
  /** For a strip or a loop, where each segment starts in the geometry's index buffer. */
  places?: Uint32Array;
}

/** What one draw call makes of the places from `start` to `end` of an index buffer, or of the vertices. */
export function primitivesIn(
  kind: Kind,
  index: BufferAttribute | null,
  start: number,
  end: number,
  vertices: number,
): Primitives {
  checkCount(end - start, 3 * MAX_VERTICES, "indices");
  if (kind === Kind.LineStrip || kind === Kind.LineLoop)
    return segmentsOfStrips(kind === Kind.LineLoop, index, start, end);
  const length = end - start - ((end - start) % cornersOf(kind));
  // The copy into the module widens narrower indices.
  if (index) return { indices: index.array.subarray(start, start + length) as Uint32Array };
  if (length === vertices) return {};
  const indices = new Uint32Array(length);
  for (let i = 0; i < length; i++) indices[i] = start + i;
  return { indices };
}

function segmentsOfStrips(isClosed: boolean, index: BufferAttribute | null, start: number, end: number): Primitives {
  const indices = new Uint32Array(2 * (end - start));
  const places = new Uint32Array(end - start);
  // The greatest value of an index's type starts a new strip.
  const restart = index ? 256 ** index.array.BYTES_PER_ELEMENT - 1 : -1;
  const vertexAt = (place: number): number => (place >= end ? restart : index ? index.array[place] : place);
  let count = 0;
  for (let place = start, first = start; place < end; place++) {
    const isLast = vertexAt(place + 1) === restart;
    if (vertexAt(place) === restart) {
      first = place + 1;
    } else if (!isLast || (isClosed && place > first)) {
      indices[2 * count] = vertexAt(place);
      indices[2 * count + 1] = vertexAt(isLast ? first : place + 1);
      places[count++] = place;
    }
  }
  return { indices: indices.subarray(0, 2 * count), places };
}

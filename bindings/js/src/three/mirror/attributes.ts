import type { BufferAttribute, InterleavedBufferAttribute } from "three";
import { checkCount, MAX_VERTICES } from "../../engine/checks.js";
import type { Stamp } from "./stamp.js";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

const GREATEST = new Map<unknown, number>([
  [Int8Array, 2 ** 7 - 1],
  [Uint8Array, 2 ** 8 - 1],
  [Uint8ClampedArray, 2 ** 8 - 1],
  [Int16Array, 2 ** 15 - 1],
  [Uint16Array, 2 ** 16 - 1],
  [Int32Array, 2 ** 31 - 1],
  [Uint32Array, 2 ** 32 - 1],
]);

/** What `needsUpdate` raises. An interleaved attribute keeps it on its buffer. */
export function versionOf(attribute: Attribute): number {
  return (attribute as BufferAttribute).version ?? (attribute as InterleavedBufferAttribute).data.version;
}

export function stampAttribute(stamp: Stamp, attribute: Attribute | null | undefined): void {
  stamp.add(attribute).add(attribute ? versionOf(attribute) : -1);
}

/** The first `size` components of `count` items, as a shader reads them. It may be a view of the attribute's own array. */
export function floatsOf(attribute: Attribute, size: number, count: number, what: string): Float32Array {
  checkCount(count, MAX_VERTICES, "vertices");
  if (attribute.count < count) throw new RangeError(`there are ${attribute.count} ${what} for ${count} vertices`);
  const { array, itemSize } = attribute;
  const [stride, offset] = "data" in attribute ? [attribute.data.stride, attribute.offset] : [itemSize, 0];
  if (array instanceof Float32Array && stride === size && itemSize === size) return array.subarray(0, count * size);

  const floats = new Float32Array(count * size);
  // A normalised integer is a share of the greatest of its type, and no less than -1.
  const greatest = attribute.normalized ? GREATEST.get(array.constructor) : undefined;
  const [unit, least] = greatest ? [greatest, -1] : [1, -Infinity];
  for (let component = 0; component < Math.min(size, itemSize); component++) {
    for (let i = 0; i < count; i++)
      floats[i * size + component] = Math.max(array[i * stride + offset + component] / unit, least);
  }
  return floats;
}

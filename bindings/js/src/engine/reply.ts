/** Where each field lies among a hit's numbers, as `wasm/src/cast.rs` writes them. */
export const enum Field {
  Slot = 0,
  Primitive = 1,
  Distance = 2,
  Point = 3,
  Normal = 6,
  Weights = 9,
  Vertices = 12,
  LocalNormal = 15,
  LocalSight = 18,
  Size = 21,
}

/** The place of a reply's first hit among the module's numbers. */
export function firstHit(address: number): number {
  return (address >>> 3) + 1;
}

/** The place after its last. */
export function endOfHits(numbers: Float64Array, address: number): number {
  return (address >>> 3) + 1 + numbers[address >>> 3];
}

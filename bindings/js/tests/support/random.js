/**
 * Numbers from 0 to 1, the same for the same seed.
 * @type {(seed: number) => () => number}
 */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9) >>> 0;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

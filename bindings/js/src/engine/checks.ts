/** The most vertices in one geometry, and a third of the most indices. A wasm module has 4 GB in all. */
export const MAX_VERTICES = 2 ** 26;

export function checkCount(count: number, limit: number, what: string): void {
  if (count > limit) throw new RangeError(`${count} ${what} are over the limit of ${limit}`);
}

export function checkFinite(value: number, what: string): number {
  if (!Number.isFinite(value)) throw new RangeError(`${what} is not a finite number: ${String(value)}`);
  return value;
}

/** A length may be infinite. */
export function checkLength(value: number, what: string): number {
  if (typeof value !== "number" || !(value >= 0))
    throw new RangeError(`${what} is negative or not a number: ${String(value)}`);
  return value;
}

/** The place of a word among those that are allowed. */
export function checkChoice<T extends string>(word: T, choices: readonly T[], what: string): number {
  if (!choices.includes(word)) throw new RangeError(`${what} is not one of ${choices.join(", ")}: ${String(word)}`);
  return choices.indexOf(word);
}

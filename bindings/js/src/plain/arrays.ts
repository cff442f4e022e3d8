// The caller's arrays, checked.

import { checkCount, checkFinite, MAX_VERTICES } from "../engine/checks.js";
import type { Vector } from "../engine/engine.js";

function checkList(list: ArrayLike<number>, what: string): void {
  const isList = Array.isArray(list)
    ? list.every((item) => typeof item === "number")
    : ArrayBuffer.isView(list) && "length" in list;
  if (!isList) throw new TypeError(`${what} must be a typed array or a flat array of numbers`);
}

export function positionsOf(list: ArrayLike<number>): Float32Array {
  checkList(list, "the positions");
  checkCount(list.length / 3, MAX_VERTICES, "vertices");
  return list instanceof Float32Array ? list : new Float32Array(list);
}

export function indicesOf(list: ArrayLike<number>): Uint32Array {
  checkList(list, "the indices");
  checkCount(list.length, 3 * MAX_VERTICES, "indices");
  if (list instanceof Uint32Array) return list;
  const indices = new Uint32Array(list);
  if (list instanceof Uint16Array) return indices;
  const wrong = indices.findIndex((index, place) => index !== list[place]);
  if (wrong >= 0) throw new RangeError(`index ${list[wrong]} at position ${wrong} is not the number of a vertex`);
  return indices;
}

function checkNumbers(list: ArrayLike<number>, length: number, what: string): void {
  checkList(list, what);
  if (list.length !== length) throw new RangeError(`${what} has ${list.length} numbers, and not ${length}`);
  for (let i = 0; i < length; i++) if (!Number.isFinite(list[i])) checkFinite(list[i], `an entry of ${what}`);
}

export function matrixOf(list: ArrayLike<number>, what: string): Float64Array {
  checkNumbers(list, 16, what);
  return new Float64Array(list);
}

export function vectorOf(list: ArrayLike<number>, what: string): Vector {
  checkNumbers(list, 3, what);
  return { x: list[0], y: list[1], z: list[2] };
}

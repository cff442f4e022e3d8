import type * as Core from "../../generated/core.js";

export type { Look, Mask, Shape, Vertices, View, World } from "../../generated/core.js";

/** What both modules export. */
export type Api = Pick<typeof Core, "Look" | "Mask" | "Shape" | "Vertices" | "View" | "World" | "aim" | "matrix_address"> & {
  initSync(options: { module: BufferSource }): { memory: WebAssembly.Memory };
};

/** A running wasm module, and the numbers that are passed through its memory. */
export class Engine<A extends Api = Api> {
  readonly api: A;
  readonly #memory: WebAssembly.Memory;
  readonly #matrixAt: number;
  #numbers = new Float64Array(0);

  constructor(api: A, bytes: BufferSource) {
    this.api = api;
    this.#memory = api.initSync({ module: bytes }).memory;
    this.#matrixAt = api.matrix_address() >>> 3;
  }

  /** All of the module's memory. Do not keep it over a call: growth empties it. */
  get numbers(): Float64Array {
    return this.#numbers.length > 0 ? this.#numbers : (this.#numbers = new Float64Array(this.#memory.buffer));
  }

  /** Hands over the matrix for the next placement. */
  sendMatrix(elements: ArrayLike<number>): void {
    const numbers = this.numbers;
    for (let i = 0, at = this.#matrixAt; i < 16; i++) numbers[at + i] = elements[i];
  }
}

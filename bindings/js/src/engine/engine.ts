import type * as Core from "../../generated/core.js";

export type { Look, Mask, Shape, Vertices, View, World } from "../../generated/core.js";

/** What both modules export. */
export type Api = Omit<typeof Core, "default" | "initSync"> & {
  initSync(options: { module: BufferSource }): { memory: WebAssembly.Memory };
};

/** What to tell the user of something that was thrown. */
export function reasonOf(error: unknown): string {
  return error instanceof WebAssembly.RuntimeError
    ? "the wasm module stopped, as it does when its 4 GB are full"
    : (error as Error).message;
}

export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A running wasm module, and the numbers that are passed through its memory. */
export class Engine<A extends Api = Api> {
  readonly api: A;
  readonly #memory: WebAssembly.Memory;
  readonly #matrixAt: number;
  readonly #rayAt: number;
  #numbers = new Float64Array(0);

  constructor(api: A, bytes: BufferSource) {
    this.api = api;
    this.#memory = api.initSync({ module: bytes }).memory;
    this.#matrixAt = api.matrix_address() >>> 3;
    this.#rayAt = api.ray_address() >>> 3;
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

  /** Hands over the ray for the next cast. */
  sendRay(origin: Vector, direction: Vector, near: number, far: number): void {
    const { numbers } = this;
    const at = this.#rayAt;
    numbers[at] = origin.x;
    numbers[at + 1] = origin.y;
    numbers[at + 2] = origin.z;
    numbers[at + 3] = direction.x;
    numbers[at + 4] = direction.y;
    numbers[at + 5] = direction.z;
    numbers[at + 6] = near;
    numbers[at + 7] = far;
  }

  /** Passes on the answer of a call that returns zero when it refuses. */
  checked(answer: number): number {
    if (answer === 0) throw new Error(this.api.refusal());
    return answer;
  }
}

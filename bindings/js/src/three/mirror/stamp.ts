/** Tells whether some values are those of the last time. It allocates nothing while they are. */
export class Stamp {
  readonly #values: unknown[] = [];
  #at = 0;
  #differs = true;

  add(value: unknown): this {
    const old = this.#values[this.#at];
    // NaN is as it was, too.
    if (old !== value && (old === old || value === value)) {
      this.#values[this.#at] = value;
      this.#differs = true;
    }
    this.#at++;
    return this;
  }

  addAll(values: ArrayLike<unknown>): this {
    for (let i = 0; i < values.length; i++) this.add(values[i]);
    return this.add(values.length);
  }

  /** Ends a round of values. They go on counting as changed until `accept`, so work that throws is tried again. */
  hasChanged(): boolean {
    if (this.#values.length !== this.#at) {
      this.#differs ||= this.#values.length > this.#at;
      this.#values.length = this.#at;
    }
    this.#at = 0;
    return this.#differs;
  }

  accept(): void {
    this.#differs = false;
  }
}

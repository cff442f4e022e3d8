import { checkChoice, checkFinite, checkLength } from "../engine/checks.js";
import type { Look } from "../engine/engine.js";
import { fullEngine, type View } from "../engine/full.js";
import * as questions from "../engine/questions.js";
import type {
  Drawing,
  ExplainOptions,
  PickOptions,
  Pixel,
  SelectOptions,
  SnapKind,
  SnapOptions,
  Triple,
} from "../engine/questions.js";
import { endOfHits, Field, firstHit } from "../engine/reply.js";
import { matrixOf, vectorOf } from "./arrays.js";
import { Geometry } from "./geometry.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const SIDES = ["front", "back", "both"] as const;
const DEPTHS = ["-1..1", "0..1"] as const;

export interface ItemOptions<T> {
  /** 16 numbers, with the translation at 12, 13 and 14, as WebGL and Babylon.js store them. */
  matrix?: ArrayLike<number>;
  /** Which faces count. The front is where the corners run counter-clockwise in a right-handed world. The default is both. */
  side?: (typeof SIDES)[number];
  /** How many pixels across its lines or points are drawn. The default is 1. */
  size?: number;
  /** What explanations call it. */
  name?: string;
  /** Anything of your own. */
  data?: T;
}

/** A geometry in a scene. */
export interface Item<T = unknown> {
  readonly geometry: Geometry;
  readonly name: string;
  readonly data: T | undefined;
}

export interface Camera {
  view: ArrayLike<number>;
  projection: ArrayLike<number>;
  /** Of the canvas, in CSS pixels. */
  width: number;
  height: number;
  /** The depths that the projection gives: "-1..1" as in WebGL, which is the default, or "0..1" as in WebGPU. */
  depth?: (typeof DEPTHS)[number];
  reversedDepth?: boolean;
}

export interface Ray {
  origin: ArrayLike<number>;
  direction: ArrayLike<number>;
  near?: number;
  far?: number;
}

export interface Hit<T = unknown> {
  item: Item<T>;
  distance: number;
  /** In world space, as is the unit normal, which points out of the front face. */
  point: Triple;
  normal: Triple;
  /** The number of the triangle, segment or point. */
  primitive: number;
  /** The weights of a triangle's corners. */
  barycentric: Triple;
}

export interface Snap<T = unknown> {
  item: Item<T>;
  kind: SnapKind;
  point: Triple;
  pixels: number;
  edge?: [Triple, Triple];
}

export interface Explanation<T = unknown> {
  summary: string;
  hit: Hit<T> | null;
  findings: { item: Item<T> | undefined; sentence: string }[];
  drawing: Drawing;
  sideView: { eye: Triple; target: Triple };
}

interface Placement {
  slot: number;
  look: Look;
  matrix: Float64Array;
}

/** Things to pick, for any renderer. Every edit takes effect at once, and memory goes with the garbage. */
export class Scene<T = unknown> {
  readonly #engine = fullEngine();
  readonly #world = this.#engine.api.World.create();
  readonly #placements = new Map<Item<T>, Placement>();
  /** By slot. */
  readonly #items: (Item<T> | undefined)[] = [];
  readonly #vacant: number[] = [];
  #revision = Geometry.revision;

  add(geometry: Geometry, { matrix = IDENTITY, side = "both", size = 1, name, data }: ItemOptions<T> = {}): Item<T> {
    if (!(geometry instanceof Geometry)) throw new TypeError("a scene takes a Geometry");
    const slot = this.#vacant.at(-1) ?? this.#items.length;
    const item = Object.freeze({ geometry, name: String(name ?? `item ${slot}`), data });
    const look = this.#engine.api.Look.create(checkChoice(side, SIDES, "the side"), 0, checkFinite(size, "the size"));
    this.#move(item, { slot, look, matrix: matrixOf(matrix, "the matrix") });
    this.#vacant.pop();
    return (this.#items[slot] = item);
  }

  setMatrix(item: Item<T>, matrix: ArrayLike<number>): void {
    this.#move(item, { ...this.#placementOf(item), matrix: matrixOf(matrix, "the matrix") });
  }

  remove(item: Item<T>): void {
    const { slot, look } = this.#placementOf(item);
    this.#world.vacate(slot);
    look.free();
    this.#placements.delete(item);
    this.#items[slot] = undefined;
    this.#vacant.push(slot);
  }

  /** The nearest surface along a ray. */
  cast(ray: Ray): Hit<T> | null {
    return this.#cast(ray, true)[0] ?? null;
  }

  /** Every surface along a ray, nearest first. */
  castAll(ray: Ray): Hit<T>[] {
    return this.#cast(ray, false);
  }

  /** What the user means at a pixel: a visible line or point nearby, or else the surface under it. */
  pick(camera: Camera, pixel: Pixel, options: PickOptions = {}): Hit<T> | null {
    return this.#hitsIn(this.#look(camera, (view) => questions.pick(this.#world, view, pixel, options)))[0] ?? null;
  }

  /** What is seen in the rectangle between two opposite corners. */
  selectBox(camera: Camera, corner: Pixel, opposite: Pixel, options: SelectOptions = {}): Item<T>[] {
    const slots = this.#look(camera, (view) => questions.select(this.#world, view, [corner, opposite], true, options));
    return slots.map((slot) => this.#items[slot]!);
  }

  /** What is seen inside a path, which may cross itself. */
  selectLasso(camera: Camera, path: readonly Pixel[], options: SelectOptions = {}): Item<T>[] {
    return this.#look(camera, (view) => questions.select(this.#world, view, path, false, options)).map(
      (slot) => this.#items[slot]!,
    );
  }

  /** The best visible vertex, midpoint, edge or face near a pixel. */
  snap(camera: Camera, pixel: Pixel, options: SnapOptions = {}): Snap<T> | null {
    const found = this.#look(camera, (view) => questions.snap(this.#world, view, pixel, options));
    if (!found) return null;
    const { slot, ...snap } = found;
    return { item: this.#items[slot]!, ...snap };
  }

  /** The nearest point of any surface, line or point. */
  closestPoint(point: ArrayLike<number>, maxDistance = Infinity): Hit<T> | null {
    this.#follow();
    return this.#hitsIn(questions.closestPoint(this.#world, vectorOf(point, "the point"), maxDistance))[0] ?? null;
  }

  /** Why `pick` finds what it does. It has a finding `about` one item in any case. */
  explain(camera: Camera, pixel: Pixel, { about, ...rest }: ExplainOptions<Item<T>> = {}): Explanation<T> {
    const options = { ...rest, about: about && this.#placementOf(about).slot };
    const explained = this.#look(camera, (view) =>
      questions.explain(this.#world, view, pixel, options, (slot) => this.#items[slot]!.name),
    );
    const findings = explained.findings.map(({ owner, sentence }) => ({ item: this.#items[owner], sentence }));
    return { ...explained, hit: this.#hitsIn(explained.hit)[0] ?? null, findings };
  }

  #placementOf(item: Item<T>): Placement {
    const placement = this.#placements.get(item);
    if (!placement) throw new Error(`${item?.name ?? String(item)} is not in this scene`);
    return placement;
  }

  #place(item: Item<T>, { slot, look, matrix }: Placement): boolean {
    this.#engine.sendMatrix(matrix);
    return this.#engine.checked(this.#world.place(slot, slot, item.geometry.shape, look)) === 1;
  }

  /** If the new placement is refused, the item stays as it was. */
  #move(item: Item<T>, placement: Placement): void {
    if (!this.#place(item, placement)) {
      const old = this.#placements.get(item);
      if (old) this.#place(item, old);
      throw new RangeError(
        `the matrix of ${item.name} is not affine; its translation belongs at 12, 13 and 14: ${placement.matrix.join(", ")}`,
      );
    }
    this.#placements.set(item, placement);
  }

  /** Takes up the vertices that have moved. */
  #follow(): void {
    if (this.#revision !== Geometry.revision)
      this.#placements.forEach((placement, item) => this.#place(item, placement));
    this.#revision = Geometry.revision;
  }

  #cast({ origin, direction, near = 0, far = Infinity }: Ray, isFirstEnough: boolean): Hit<T>[] {
    this.#follow();
    const from = vectorOf(origin, "the ray's origin");
    const along = vectorOf(direction, "the ray's direction");
    this.#engine.sendRay(from, along, checkFinite(near, "the ray's near"), checkLength(far, "the ray's far"));
    return this.#hitsIn(this.#engine.checked(this.#world.cast(isFirstEnough)));
  }

  #look<R>(
    { view, projection, width, height, depth = "-1..1", reversedDepth = false }: Camera,
    ask: (view: View) => R,
  ): R {
    this.#follow();
    const startsAtZero = checkChoice(depth, DEPTHS, "the camera's depth") === 1;
    const matrices = [matrixOf(view, "the camera's view"), matrixOf(projection, "the camera's projection")] as const;
    const size = [checkFinite(width, "the camera's width"), checkFinite(height, "the camera's height")] as const;
    const camera = this.#engine.api.View.create(...matrices, startsAtZero, reversedDepth, ...size);
    try {
      return ask(camera);
    } finally {
      camera.free();
    }
  }

  #hitsIn(address: number): Hit<T>[] {
    const [{ numbers }, hits] = [this.#engine, [] as Hit<T>[]];
    for (let at = firstHit(address), end = endOfHits(numbers, address); at < end; at += Field.Size) {
      hits.push({
        item: this.#items[numbers[at + Field.Slot]]!,
        distance: numbers[at + Field.Distance],
        point: questions.tripleAt(numbers, at + Field.Point),
        normal: questions.tripleAt(numbers, at + Field.Normal),
        primitive: numbers[at + Field.Primitive],
        barycentric: questions.tripleAt(numbers, at + Field.Weights),
      });
    }
    return hits;
  }
}

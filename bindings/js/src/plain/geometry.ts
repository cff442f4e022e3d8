import { checkChoice } from "../engine/checks.js";
import type { Shape } from "../engine/engine.js";
import { fullEngine } from "../engine/full.js";
import { indicesOf, positionsOf } from "./arrays.js";

const PRIMITIVES = ["points", "lines", "triangles"] as const;

export interface GeometryOptions {
  /** x, y and z for each vertex. */
  positions: ArrayLike<number>;
  /** With none, the vertices are taken in order. */
  indices?: ArrayLike<number> | null;
  /** A list of these. The default is triangles. */
  primitive?: (typeof PRIMITIVES)[number];
}

/** Triangles, segments or points, copied from your arrays. Nothing is built until picks have earned it. */
export class Geometry {
  /** @internal Goes up when any geometry's vertices move. */
  static revision = 0;
  /** @internal */
  readonly shape: Shape;

  constructor({ positions, indices, primitive = "triangles" }: GeometryOptions) {
    const { api } = fullEngine();
    const corners = checkChoice(primitive, PRIMITIVES, "the primitive") + 1;
    const list = indices ? indicesOf(indices) : undefined;
    const vertices = api.Vertices.create(positionsOf(positions));
    try {
      this.shape = api.Shape.create(corners, vertices, list, undefined, false);
    } finally {
      vertices.free();
    }
  }

  /** Moves all its vertices, in every scene. Their number stays the same. */
  setPositions(positions: ArrayLike<number>): void {
    const vertices = fullEngine().api.Vertices.create(positionsOf(positions));
    try {
      this.shape.follow(vertices);
      Geometry.revision++;
    } finally {
      vertices.free();
    }
  }
}

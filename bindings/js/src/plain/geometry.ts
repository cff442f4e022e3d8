import { checkChoice } from "../engine/checks.js";
import { reasonOf, type Shape, type Vertices } from "../engine/engine.js";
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
    const corners = checkChoice(primitive, PRIMITIVES, "the primitive") + 1;
    const list = indices ? indicesOf(indices) : undefined;
    this.shape = withVertices(positions, (vertices) =>
      fullEngine().api.Shape.create(corners, vertices, list, undefined, false),
    );
  }

  /** Moves all its vertices, in every scene. Their number stays the same. */
  setPositions(positions: ArrayLike<number>): void {
    withVertices(positions, (vertices) => this.shape.follow(vertices));
    Geometry.revision++;
  }
}

function withVertices<T>(positions: ArrayLike<number>, use: (vertices: Vertices) => T): T {
  const floats = positionsOf(positions);
  let vertices: Vertices | undefined;
  try {
    return use((vertices = fullEngine().api.Vertices.create(floats)));
  } catch (cause) {
    // After a trap it is still borrowed, and cannot be freed.
    if (cause instanceof WebAssembly.RuntimeError) vertices = undefined;
    throw new Error(reasonOf(cause), { cause });
  } finally {
    vertices?.free();
  }
}

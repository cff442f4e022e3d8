// How near to a line or a point the ray has to come.

import type { Camera, Material, Vector2 } from "three";
import { checkLength } from "../engine/checks.js";
import { type Drawable, Kind } from "./kinds.js";
import { sizeInPixels } from "./mirror/finish.js";
import type { Raycaster } from "./raycaster.js";
import { sizeOf } from "./view.js";

export interface Reach {
  /** In world units; or, given a `screen`, in pixels from the drawn edge. */
  radius: number;
  screen?: { camera: Camera; size: Vector2 };
  /** No hit is farther from the ray than `margin`, plus `spread` times its distance. */
  margin: number;
  spread: number;
}

interface FatMaterial extends Material {
  linewidth: number;
  worldUnits: boolean;
  resolution?: Vector2;
}

const POINTS = { threshold: "params.Points.threshold", pixels: "params.Points.pixels" };
const LINE = { threshold: "params.Line.threshold", pixels: "params.Line.pixels" };

/** `undefined` for fat lines that have no size yet, because they have not been drawn. */
export function reachOf(object: Drawable, kind: Kind, { params, camera, renderer }: Raycaster): Reach | undefined {
  const { material } = object;
  let radius: number;
  let size: Vector2 | undefined;
  if (kind === Kind.FatLines) {
    const { linewidth, worldUnits, resolution } = (Array.isArray(material) ? material[0] : material) as FatMaterial;
    radius = checkLength(params.Line2?.threshold || 0, "params.Line2.threshold") / 2;
    if (worldUnits) return inWorld(radius + checkLength(linewidth, "the linewidth") / 2);
    size = resolution ?? (object as { _resolution?: Vector2 })._resolution;
    if (!size?.x || !size.y) size = renderer ? sizeOf(renderer) : undefined;
    if (!size) return undefined;
  } else {
    const names = kind === Kind.Points ? POINTS : LINE;
    const { threshold, pixels } = kind === Kind.Points ? params.Points : params.Line;
    if (pixels === undefined) return inWorld(checkLength(threshold, names.threshold));
    if (!renderer)
      throw new Error(`${names.pixels} needs the size of the canvas, and the raycaster's \`renderer\` is not set`);
    radius = checkLength(pixels, names.pixels);
    size = sizeOf(renderer);
  }
  if (!camera) throw new Error("it is measured in pixels, and the raycaster's `camera` is not set");
  const projection = camera.projectionMatrix.elements;
  // A pixel's size in the world: at a distance of 1 in perspective, and anywhere otherwise.
  const pixel = 2 / Math.min(Math.abs(projection[0] * size.x), Math.abs(projection[5] * size.y));
  const drawn = Array.isArray(material)
    ? Math.max(0, ...material.map((each) => (each ? sizeInPixels(each, kind) : 0)))
    : sizeInPixels(material, kind);
  const width = pixel * (radius + drawn);
  const isPerspective = projection[11] !== 0;
  return { radius, screen: { camera, size }, margin: isPerspective ? 0 : width, spread: isPerspective ? width : 0 };
}

function inWorld(radius: number): Reach {
  return { radius, margin: radius, spread: 0 };
}

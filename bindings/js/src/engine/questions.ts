// The tools' questions, as the plain API and the three.js one both ask them. Answers name slots and their owners.

import { checkChoice, checkFinite, checkLength } from "./checks.js";
import type { Vector } from "./engine.js";
import type { View, World } from "./full.js";

/** A place on the canvas, in CSS pixels from its top left corner. */
export interface Pixel {
  x: number;
  y: number;
}

export interface PickOptions {
  /** How many pixels from the pointer a line or a point may be drawn. The default is 5. */
  radius?: number;
  /** The same for surfaces, where nothing is under the pointer. The default is 0. */
  surfaceRadius?: number;
}

export interface SelectOptions {
  /** Also takes what other things hide. */
  through?: boolean;
  /** Takes only what lies wholly inside. */
  contained?: boolean;
}

export interface ExplainOptions<Subject> {
  /** As for a pick. */
  radius?: number;
  /** There is a finding about this in any case. */
  about?: Subject;
  /** Whether the drawing outlines what the camera sees. The default is that it does. */
  frustum?: boolean;
}

const SNAP_KINDS = ["vertex", "midpoint", "edge", "face"] as const;
export type SnapKind = (typeof SNAP_KINDS)[number];

export interface SnapOptions {
  /** How many pixels from the pointer it looks. The default is 8. */
  radius?: number;
  /** The default is all four. */
  kinds?: readonly SnapKind[];
  /** Triangles that fold by more than this many radians have an edge between them. The default is 20°. */
  crease?: number;
}

/** Lists of vertices in world space. Each has x, y and z, and then sRGB red, green, blue and alpha from 0 to 1. */
export interface Drawing {
  points: Float64Array;
  segments: Float64Array;
  triangles: Float64Array;
}

export type Triple = [number, number, number];

export function tripleAt(numbers: ArrayLike<number>, at: number): Triple {
  return [numbers[at], numbers[at + 1], numbers[at + 2]];
}

function coordinates(pixel: Pixel): [number, number] {
  return [checkFinite(pixel?.x, "the pixel's x"), checkFinite(pixel?.y, "the pixel's y")];
}

/** Returns the address of a reply. */
export function pick(world: World, view: View, pixel: Pixel, { radius = 5, surfaceRadius = 0 }: PickOptions): number {
  return world.pick(
    view,
    ...coordinates(pixel),
    checkLength(radius, "the radius"),
    checkLength(surfaceRadius, "the surface radius"),
  );
}

/** Returns the address of a reply. */
export function closestPoint(world: World, { x, y, z }: Vector, maxDistance: number): number {
  for (const coordinate of [x, y, z]) checkFinite(coordinate, "a coordinate of the point");
  return world.closest_point(x, y, z, checkLength(maxDistance, "the greatest distance"));
}

export function select(
  world: World,
  view: View,
  path: readonly Pixel[],
  isBox: boolean,
  options: SelectOptions,
): number[] {
  const outline = Float64Array.from(path.flatMap(coordinates));
  return Array.from(world.select(view, outline, isBox, options.through ?? false, options.contained ?? false));
}

export interface SlotSnap {
  slot: number;
  kind: SnapKind;
  pixels: number;
  point: Triple;
  edge?: [Triple, Triple];
}

export function snap(world: World, view: View, pixel: Pixel, options: SnapOptions): SlotSnap | null {
  const { radius = 8, kinds = SNAP_KINDS, crease = Math.PI / 9 } = options;
  const bits = kinds.reduce((bits, kind) => bits | (1 << checkChoice(kind, SNAP_KINDS, "a kind of snap")), 0);
  const found = world.snap(
    view,
    ...coordinates(pixel),
    checkLength(radius, "the radius"),
    checkLength(crease, "the crease"),
    bits,
  );
  if (found.length === 0) return null;
  const result: SlotSnap = { slot: found[0], kind: SNAP_KINDS[found[1]], pixels: found[2], point: tripleAt(found, 3) };
  if (found.length > 6) result.edge = [tripleAt(found, 6), tripleAt(found, 9)];
  return result;
}

export interface SlotExplanation {
  summary: string;
  /** The address of a reply. */
  hit: number;
  findings: { owner: number; sentence: string }[];
  drawing: Drawing;
  sideView: { eye: Triple; target: Triple };
}

export function explain(
  world: World,
  view: View,
  pixel: Pixel,
  { radius = 5, about, frustum = true }: ExplainOptions<number>,
  name: (owner: number) => string,
): SlotExplanation {
  const explained = world.explain(view, ...coordinates(pixel), checkLength(radius, "the radius"), about, frustum, {
    name,
  });
  const { summary, hit, sentences, owners, points, segments, triangles, side_view: side } = explained;
  explained.free();
  const findings = sentences.map((sentence, place) => ({ owner: owners[place], sentence }));
  const sideView = { eye: tripleAt(side, 0), target: tripleAt(side, 3) };
  return { summary, hit, findings, drawing: { points, segments, triangles }, sideView };
}

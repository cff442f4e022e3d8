// What an object's ancestors and the renderer decide about how it is drawn.

import { type LOD, type Object3D, type Plane, Vector3, type Vector4 } from "three";

/** The parts of a `WebGLRenderer` or a `WebGPURenderer` that a pick depends on. */
export interface Renderer {
  getViewport(target: Vector4): Vector4;
  clippingPlanes?: readonly Plane[];
  localClippingEnabled?: boolean;
}

export interface Surroundings {
  readonly isHidden: boolean;
  /** Whether the `clippingPlanes` of materials apply. */
  readonly materialsClip: boolean;
  readonly isClipped: boolean;
  /** What lies behind any of these planes is cut away, and so is what lies behind all of those. */
  readonly clipAny: readonly Plane[];
  readonly clipAll: readonly Plane[];
}

interface MaybeClippingGroup extends Object3D {
  isClippingGroup?: boolean;
  enabled?: boolean;
  clipIntersection?: boolean;
  clippingPlanes?: Plane[];
}

const OPEN: Surroundings = { isHidden: false, materialsClip: true, isClipped: false, clipAny: [], clipAll: [] };
export const UNCLIPPED: Surroundings = { ...OPEN, materialsClip: false };

/** The surroundings that an object gets from above. */
export function surroundingsOf({ parent }: Object3D, renderer: Renderer | null): Surroundings {
  if (parent) return within(parent, surroundingsOf(parent, renderer));
  const top = !renderer || renderer.localClippingEnabled ? OPEN : UNCLIPPED;
  return renderer?.clippingPlanes?.length ? { ...top, isClipped: true, clipAny: renderer.clippingPlanes } : top;
}

/** The surroundings of an object and its children, given those from above. */
export function within(object: MaybeClippingGroup, above: Surroundings): Surroundings {
  const around = object.visible || above.isHidden ? above : { ...above, isHidden: true };
  if (!object.isClippingGroup || !object.enabled || !object.clippingPlanes?.length) return around;
  const list = object.clipIntersection ? "clipAll" : "clipAny";
  return { ...around, isClipped: true, [list]: [...around[list], ...object.clippingPlanes] };
}

const center = new Vector3();

/** The children of an LOD that count. Rendering leaves one level visible; before that, the distance from `eye` chooses. */
export function childrenOfLod(lod: LOD, eye: Vector3): Object3D[] {
  const levels = lod.levels.map((level) => level.object);
  let shown = levels.filter((level) => level.visible);
  if (shown.length > 1 && lod.autoUpdate) {
    shown = [lod.getObjectForDistance(eye.distanceTo(center.setFromMatrixPosition(lod.matrixWorld)))!];
  }
  return lod.children.filter((child) => shown.includes(child) || !levels.includes(child));
}

import { type Camera, Vector2, Vector4, WebGPUCoordinateSystem } from "three";
import type { Api } from "../engine/engine.js";
import type { Renderer } from "./drawn.js";

const viewport = new Vector4();

/** The size of the renderer's viewport, in CSS pixels. */
export function sizeOf(renderer: Renderer): Vector2 {
  renderer.getViewport(viewport);
  return new Vector2(viewport.z, viewport.w);
}

/** A camera as it is now, which the caller frees. Rendering can change its depth convention, so that is read each time. */
export function viewOf<A extends Api>(api: A, camera: Camera, size: Vector2): ReturnType<A["View"]["create"]> {
  const view = new Float64Array(camera.matrixWorldInverse.elements);
  const projection = new Float64Array(camera.projectionMatrix.elements);
  const startsAtZero = camera.coordinateSystem === WebGPUCoordinateSystem || camera.reversedDepth;
  return api.View.create(view, projection, startsAtZero, camera.reversedDepth, size.x, size.y) as ReturnType<
    A["View"]["create"]
  >;
}

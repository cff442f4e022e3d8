import { type Camera, Ray, type Raycaster, type Vector2, WebGPUCoordinateSystem } from "three";
import type { Engine } from "../engine/engine.js";

/** A far plane that is this many times farther than the near one is lost in the matrix's rounding, and taken to be at infinity. */
const DEEPEST = 1e13;

/** The ray that a camera last gave, and the part of it that the camera draws. */
export class Sight {
  readonly #ray = new Ray();
  #start = 0;
  #end = Infinity;

  /** The planes come from the matrix that the ray did, since a camera's `near` and `far` may not be those of its matrix. */
  take(ray: Ray, coords: Vector2, camera: Camera): void {
    const { reversedDepth } = camera;
    const least = reversedDepth || camera.coordinateSystem === WebGPUCoordinateSystem ? 0 : -1;
    this.#ray.copy(ray);
    this.#start = distanceAt(camera, coords, reversedDepth ? 1 : least);
    const end = distanceAt(camera, coords, reversedDepth ? least : 1);
    this.#end = end > this.#start && !(this.#start > 0 && end > DEEPEST * this.#start) ? end : Infinity;
  }

  forget(): void {
    this.#start = 0;
    this.#end = Infinity;
  }

  /** Hands over a raycaster's ray, cut to what is drawn unless it has been changed. */
  send(engine: Engine, { ray, near, far }: Raycaster): void {
    if (!ray.equals(this.#ray)) this.forget();
    // An orthographic camera can draw what is behind it.
    engine.sendRay(
      ray.origin,
      ray.direction,
      near <= 0 ? this.#start : Math.max(near, this.#start),
      Math.min(far, this.#end),
    );
  }
}

/** How far along a pointer's ray a depth of clip space lies. */
function distanceAt({ projectionMatrixInverse }: Camera, { x, y }: Vector2, depth: number): number {
  const m = projectionMatrixInverse.elements;
  const w = m[3] * x + m[7] * y + m[11] * depth + m[15];
  const ahead = -(m[2] * x + m[6] * y + m[10] * depth + m[14]);
  if (m[11] === 0) return ahead / w;
  const right = m[0] * x + m[4] * y + m[8] * depth + m[12];
  const up = m[1] * x + m[5] * y + m[9] * depth + m[13];
  return Math.sqrt(right * right + up * up + ahead * ahead) / w;
}

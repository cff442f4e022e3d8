import { Raycaster as ThreeRaycaster } from "three";
import type { Camera, Intersection, Object3D, RaycasterParameters, Vector2, Vector3 } from "three";
import { Cast } from "./cast.js";
import type { Renderer } from "./drawn.js";

export interface Thresholds extends RaycasterParameters {
  /** `pixels` takes the place of `threshold`: it is how far from the pointer they may be drawn. It needs the `renderer`. */
  Line: { threshold: number; pixels?: number };
  Points: { threshold: number; pixels?: number };
}

/** three.js's `Raycaster`, but fast on large meshes, and picking what is drawn. There is nothing to build or dispose of. */
export class Raycaster extends ThreeRaycaster {
  declare params: Thresholds;
  /** Gives only the nearest hit on each object, which is quicker. */
  firstHitOnly = false;
  /** Also hits objects that are not `visible`, or have an ancestor that is not, as three.js does. */
  includeHidden = false;
  /** For its clipping planes, and the size of its canvas. Without it, the clipping planes of materials always apply. */
  renderer: Renderer | null = null;

  readonly #cast = new Cast(this);

  override setFromCamera(coords: Vector2, camera: Camera): void {
    super.setFromCamera(coords, camera);
    this.#cast.sight.take(this.ray, coords, camera);
  }

  override set(origin: Vector3, direction: Vector3): void {
    super.set(origin, direction);
    this.#cast.sight.forget();
  }

  override intersectObject<T extends Object3D>(
    object: Object3D,
    recursive = true,
    hits: Intersection<T>[] = [],
  ): Intersection<T>[] {
    this.#cast.start(object, recursive, hits);
    return sorted(hits);
  }

  override intersectObjects<T extends Object3D>(
    objects: Object3D[],
    recursive = true,
    hits: Intersection<T>[] = [],
  ): Intersection<T>[] {
    for (let i = 0; i < objects.length; i++) this.#cast.start(objects[i], recursive, hits);
    return sorted(hits);
  }
}

function sorted<T extends Intersection>(hits: T[]): T[] {
  for (let i = 1; i < hits.length; i++) {
    if (hits[i].distance < hits[i - 1].distance) return hits.sort((a, b) => a.distance - b.distance);
  }
  return hits;
}

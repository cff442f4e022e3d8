import { type Camera, type Intersection, type LOD, type Object3D, type PerspectiveCamera, Ray } from "three";
import type { Api, World } from "../engine/engine.js";
import { endOfHits, Field, firstHit } from "../engine/reply.js";
import { isMissedLeaf, misses } from "./cull.js";
import { childrenOfLod, type Surroundings, surroundingsOf, within } from "./drawn.js";
import { intersectionAt } from "./intersections.js";
import { type Drawable, Kind, kindOf } from "./kinds.js";
import { blame, currentMirror } from "./mirror/mirror.js";
import { partsOf } from "./mirror/parts.js";
import { drawnMatrix, hasInstances, placeCrowd, placeOne, slotCount } from "./mirror/placement.js";
import { hasPositions } from "./mirror/positions.js";
import type { Raycaster } from "./raycaster.js";
import { type Reach, reachOf } from "./reach.js";
import { viewOf } from "./view.js";

/** Takes a raycaster's ray through a scene graph. */
export class Cast {
  readonly #raycaster: Raycaster;
  /** The ray that a camera last gave, and the distances at which it crosses the near and far planes. */
  readonly #sight = new Ray();
  #nearPlane = 0;
  #farPlane = Infinity;

  constructor(raycaster: Raycaster) {
    this.#raycaster = raycaster;
  }

  /** Notes which camera, if any, the ray has just come from. */
  setSource(camera: Camera | null): void {
    const { x, y, z } = this.#sight.copy(this.#raycaster.ray).direction;
    const m = camera?.matrixWorld.elements;
    const secant = m ? -Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]) / (x * m[8] + y * m[9] + z * m[10]) : 1;
    this.#nearPlane = ((camera as PerspectiveCamera | null)?.near ?? 0) * secant;
    this.#farPlane = ((camera as PerspectiveCamera | null)?.far ?? Infinity) * secant;
  }

  start(root: Object3D, recursive: boolean, hits: Intersection[]): void {
    if (!root?.isObject3D) throw new TypeError(`raypick cannot pick what is not an Object3D: ${String(root)}`);
    const { ray, renderer } = this.#raycaster;
    if (!isMissedLeaf(ray, currentMirror(), root)) this.#visit(root, surroundingsOf(root, renderer), recursive, hits);
  }

  #visit(object: Object3D, above: Surroundings, recursive: boolean, hits: Intersection[]): void {
    const raycaster = this.#raycaster;
    let around = within(object, above);
    if (around.isHidden) {
      if (!raycaster.includeHidden) return;
      around = { ...around, isHidden: false };
    }
    const kind = kindOf(object);
    const isOnLayer = object.layers.test(raycaster.layers);
    let { children } = object;
    if (kind >= Kind.Mesh) {
      try {
        if (isOnLayer) this.#intersect(object as Drawable, kind, around, hits);
      } catch (error) {
        throw blame(object, error);
      }
    } else if (kind === Kind.Lod) {
      children = childrenOfLod(object as LOD, raycaster.ray.origin);
      const levels = isOnLayer && !recursive ? (object as LOD).levels.filter((level) => children.includes(level.object)) : [];
      for (const level of levels) this.#visit(level.object, around, false, hits);
    } else if (kind === Kind.Custom && isOnLayer && (object.raycast(raycaster, hits) as unknown) === false) {
      return;
    }
    if (recursive && children.length > 0) this.#visitAll(children, around, hits);
  }

  #visitAll(objects: Object3D[], above: Surroundings, hits: Intersection[]): void {
    const { ray } = this.#raycaster;
    const mirror = currentMirror();
    for (let i = 0; i < objects.length; i++) {
      if (!isMissedLeaf(ray, mirror, objects[i])) this.#visit(objects[i], above, true, hits);
    }
  }

  #intersect(object: Drawable, kind: Kind, around: Surroundings, hits: Intersection[]): void {
    const raycaster = this.#raycaster;
    if (!object.material || !hasPositions(object.geometry, kind)) return;
    const reach = kind >= Kind.Points ? reachOf(object, kind, raycaster) : undefined;
    if (kind >= Kind.Points && !reach) return;
    const mirror = currentMirror();
    const copy = mirror.copyOf(object, kind);
    const matrix = drawnMatrix(object, kind, raycaster.camera);
    const isRigid = kind === Kind.Mesh && object.morphTargetInfluences === undefined;
    if (isRigid || kind >= Kind.Sprite) {
      if (!isRigid || !copy.holds(object.geometry.attributes.position)) copy.update(object, kind);
      if (misses(raycaster.ray, copy, matrix, reach)) return;
    }

    const { engine } = mirror;
    const subject = { object, kind, copy, parts: partsOf(mirror, copy, object, kind, around) };
    const crowd = hasInstances(kind) ? copy.crowdOf(object) : undefined;
    const world = crowd?.world ?? copy.world;
    world.truncate(slotCount(subject));
    if (crowd) placeCrowd(engine, crowd, 0, subject);
    else placeOne(engine, world, 0, subject, matrix);

    const address = this.#ask(engine.api, world, reach);
    const { numbers } = engine;
    for (let at = firstHit(address), end = endOfHits(numbers, address); at < end; at += Field.Size) {
      hits.push(intersectionAt(numbers, at, subject, numbers[at + Field.Slot] >>> 0, raycaster.ray));
      if (raycaster.firstHitOnly) break;
    }
  }

  /** Returns the address of a reply. */
  #ask(api: Api, world: World, reach: Reach | undefined): number {
    const { ray, near, far, firstHitOnly } = this.#raycaster;
    const { origin, direction } = ray;
    const isSight = ray.equals(this.#sight);
    const start = Math.max(0, near, isSight ? this.#nearPlane : 0);
    api.aim(origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, start, isSight ? Math.min(far, this.#farPlane) : far);
    if (!reach) return world.cast(Boolean(firstHitOnly));
    if (!reach.screen) return world.strokes_along(reach.radius);
    const view = viewOf(api, reach.screen.camera, reach.screen.size);
    try {
      return world.strokes_around(view, reach.radius);
    } finally {
      view.free();
    }
  }
}

import { type Intersection, type LOD, type Material, Matrix4, type Object3D } from "three";
import type { Engine } from "../engine/engine.js";
import { endOfHits, Field, firstHit } from "../engine/reply.js";
import { BLOCK, isMissedLeaf, misses, preload } from "./cull.js";
import { childrenOfLod, type Surroundings, surroundingsOf, within } from "./drawn.js";
import { intersectionAt } from "./intersections.js";
import { type Drawable, Kind, kindOf } from "./kinds.js";
import { blame, currentMirror } from "./mirror/mirror.js";
import { partsOf } from "./mirror/parts.js";
import { drawnMatrix, hasInstances, placeCrowd, placeOne, slotCount, type Subject } from "./mirror/placement.js";
import { hasPositions } from "./mirror/positions.js";
import type { Raycaster } from "./raycaster.js";
import { type Reach, reachOf } from "./reach.js";
import { Sight } from "./sight.js";
import { sphereOf } from "./spheres.js";
import { viewOf } from "./view.js";

const IDENTITY = new Matrix4().elements;

/** Takes a raycaster's ray through a scene graph. */
export class Cast {
  readonly #raycaster: Raycaster;
  readonly sight = new Sight();

  constructor(raycaster: Raycaster) {
    this.#raycaster = raycaster;
  }

  start(root: Object3D, recursive: boolean, hits: Intersection[]): void {
    if (!root?.isObject3D) throw new TypeError(`raypick cannot pick what is not an Object3D: ${String(root)}`);
    const raycaster = this.#raycaster;
    if (!isMissedLeaf(raycaster, currentMirror(), root))
      this.#visit(root, surroundingsOf(root, raycaster.renderer), recursive, hits);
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
      const levels =
        isOnLayer && !recursive ? (object as LOD).levels.filter((level) => children.includes(level.object)) : [];
      for (const level of levels) this.#visit(level.object, around, false, hits);
    } else if (kind === Kind.Custom && isOnLayer && (object.raycast(raycaster, hits) as unknown) === false) {
      return;
    }
    if (recursive && children.length > 0) this.#visitAll(children, around, hits);
  }

  #visitAll(objects: Object3D[], above: Surroundings, hits: Intersection[]): void {
    const raycaster = this.#raycaster;
    const mirror = currentMirror();
    for (let i = 0; i < objects.length; i++) {
      if (i % BLOCK === 0 && objects.length > BLOCK) preload(objects, i);
      if (!isMissedLeaf(raycaster, mirror, objects[i])) this.#visit(objects[i], above, true, hits);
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
    copy.measure(object, kind);
    const sphere = sphereOf(object, kind, copy);
    if (sphere && misses(raycaster.ray, sphere, matrix, reach?.margin ?? 0, reach?.spread ?? 0)) return copy.passOver();

    const { engine } = mirror;
    const subject = { object, kind, copy, parts: partsOf(mirror, copy, object, kind, around) };
    this.sight.send(engine, raycaster);
    const address = hasInstances(kind)
      ? this.#castAtCrowd(engine, subject, around)
      : this.#castAtOne(engine, subject, matrix, reach);
    const { numbers } = engine;
    for (let at = firstHit(address), end = endOfHits(numbers, address); at < end; at += Field.Size) {
      hits.push(intersectionAt(numbers, at, subject, numbers[at + Field.Slot] >>> 0, raycaster.ray));
      if (raycaster.firstHitOnly) break;
    }
  }

  /** Returns the address of a reply. */
  #castAtOne(engine: Engine, subject: Subject, matrix: number[], reach: Reach | undefined): number {
    const { world } = subject.copy;
    world.truncate(subject.parts.length);
    placeOne(engine, world, 0, subject, matrix);
    if (!reach) return engine.checked(world.cast(Boolean(this.#raycaster.firstHitOnly)));
    if (!reach.screen) return world.strokes_along(reach.radius);
    const view = viewOf(engine.api, reach.screen.camera, reach.screen.size);
    try {
      return world.strokes_around(view, reach.radius);
    } finally {
      view.free();
    }
  }

  /** Instances are kept in their object's own space where they can be, so that moving it touches none of them. */
  #castAtCrowd(engine: Engine, subject: Subject, around: Surroundings): number {
    const { matrixWorld, material } = subject.object;
    const crowd = subject.copy.crowdOf(subject.object);
    const isClipped = around.isClipped || (Array.isArray(material) ? material.some(hasPlanes) : hasPlanes(material));
    const isInOwnSpace = !isClipped && Math.abs(matrixWorld.determinant()) > 0;
    const isFirstEnough = Boolean(this.#raycaster.firstHitOnly);
    crowd.world.truncate(slotCount(subject));
    placeCrowd(engine, crowd, 0, subject, isInOwnSpace ? IDENTITY : matrixWorld.elements);
    engine.sendMatrix(matrixWorld.elements);
    return engine.checked(isInOwnSpace ? crowd.world.cast_placed(isFirstEnough) : crowd.world.cast(isFirstEnough));
  }
}

function hasPlanes(material: Material | undefined): boolean {
  return Boolean(material?.clippingPlanes?.length);
}

import { type Camera, type Intersection, type Layers, type LOD, type Object3D, Vector3 } from "three";
import { fullEngine, type World } from "../../engine/full.js";
import { endOfHits, Field, firstHit } from "../../engine/reply.js";
import { childrenOfLod, type Renderer, type Surroundings, surroundingsOf, within } from "../drawn.js";
import { intersectionAt } from "../intersections.js";
import { type Drawable, Kind, kindOf } from "../kinds.js";
import { blame, mirrorIn } from "../mirror/mirror.js";
import { partsOf } from "../mirror/parts.js";
import {
  drawnMatrix,
  hasInstances,
  placeCrowd,
  placeOne,
  slotCount,
  slotsPerInstance,
  type Subject,
} from "../mirror/placement.js";
import { hasPositions } from "../mirror/positions.js";
import { Stamp } from "../mirror/stamp.js";

/** An object, or one of its instances. */
export interface Target {
  object: Object3D;
  instanceId?: number;
  batchId?: number;
}

export interface Setting {
  roots: readonly Object3D[];
  camera: Camera;
  renderer: Renderer;
  layers: Layers;
  exclude: readonly Object3D[];
}

interface Entry extends Subject {
  /** Its first slot. */
  first: number;
  stamp: Stamp | undefined;
}

/** A whole scene graph in one world, for the questions in which objects hide each other. */
export class Stage {
  readonly engine = fullEngine();
  world: World = this.engine.api.World.create();
  #entries: Entry[] = [];

  /** Brings the world up to date. Hidden objects are left out, unless something is to be said about them. */
  update({ roots, camera, renderer, layers, exclude }: Setting, keepsHidden: boolean): void {
    const [mirror, before, entries] = [mirrorIn(this.engine), this.#entries, [] as Entry[]];
    const [eye, passed] = [new Vector3().setFromMatrixPosition(camera.matrixWorld), new Set(exclude)];
    let first = 0;
    this.#entries = [];

    const place = (object: Drawable, kind: Kind, around: Surroundings): void => {
      if (!object.material || !hasPositions(object.geometry, kind)) return;
      const copy = mirror.copyOf(object, kind);
      const old = before[entries.length];
      const entry: Entry = {
        object,
        kind,
        copy,
        parts: partsOf(mirror, copy, object, kind, around),
        first,
        stamp: undefined,
      };
      if (hasInstances(kind)) {
        entry.stamp = (old?.object === object && old.stamp) || new Stamp();
        placeCrowd(this.engine, { world: this.world, stamp: entry.stamp }, first, entry, object.matrixWorld.elements);
      } else {
        placeOne(this.engine, this.world, first, entry, drawnMatrix(object, kind, camera));
      }
      entries.push(entry);
      first += slotCount(entry);
    };
    const visit = (object: Object3D, above: Surroundings): void => {
      const around = within(object, above);
      const kind = kindOf(object);
      if ((passed.size > 0 && passed.has(object)) || (around.isHidden && !keepsHidden)) return;
      if (roots.length > 1) passed.add(object);
      try {
        if (kind >= Kind.Mesh && object.layers.test(layers)) place(object as Drawable, kind, around);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) this.world = this.engine.api.World.create();
        throw blame(object, error);
      }
      for (const child of kind === Kind.Lod ? childrenOfLod(object as LOD, eye) : object.children) visit(child, around);
    };
    for (const root of roots) visit(root, surroundingsOf(root, renderer));
    this.world.truncate(first);
    this.#entries = entries;
  }

  targetAt(slot: number): Target {
    const entry = this.#entryAt(slot);
    const [{ object, kind }, instance] = [entry, Math.floor((slot - entry.first) / slotsPerInstance(entry))];
    return kind === Kind.Instanced
      ? { object, instanceId: instance }
      : kind === Kind.Batched
        ? { object, batchId: instance }
        : { object };
  }

  /** A target's first slot, if it has one. */
  slotOf({ object, instanceId, batchId }: Target): number | undefined {
    const entry = this.#entries.find((entry) => entry.object === object);
    const offset = entry ? (instanceId ?? batchId ?? 0) * slotsPerInstance(entry) : 0;
    return entry && offset >= 0 && offset < slotCount(entry) ? entry.first + offset : undefined;
  }

  /** The hit in a reply, if it has one. */
  hitIn(address: number): Intersection | null {
    const [{ numbers }, at] = [this.engine, firstHit(address)];
    if (at === endOfHits(numbers, address)) return null;
    const entry = this.#entryAt(numbers[at + Field.Slot]);
    return intersectionAt(numbers, at, entry, numbers[at + Field.Slot] - entry.first, null);
  }

  /** The last entry that starts no later than a slot. */
  #entryAt(slot: number): Entry {
    let [low, high] = [0, this.#entries.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#entries[middle].first <= slot) low = middle;
      else high = middle;
    }
    return this.#entries[low];
  }
}

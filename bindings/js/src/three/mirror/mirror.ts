import type { Object3D } from "three";
import * as core from "../../../generated/core.js";
import coreBytes from "../../../generated/core.wasm";
import { Engine, reasonOf } from "../../engine/engine.js";
import { type Drawable, type Kind, nameOf } from "../kinds.js";
import { Finishes } from "./finish.js";
import { GeometryCopy } from "./geometry.js";
import { isBlended } from "./positions.js";

/** All that a wasm module holds of three.js's geometries and materials. Each copy goes when its original does. */
export class Mirror {
  readonly engine: Engine;
  readonly finishes: Finishes;
  readonly #copies = new WeakMap<object, GeometryCopy>();

  constructor(engine: Engine) {
    this.engine = engine;
    this.finishes = new Finishes(engine.api);
  }

  /** The copy of an object's geometry, which may be out of date. */
  copyOf(object: Drawable, kind: Kind): GeometryCopy {
    const original = isBlended(object, kind) ? object : object.geometry;
    return this.#copies.get(original) ?? this.#add(original, object);
  }

  #add(original: object, { geometry }: Drawable): GeometryCopy {
    const copy = new GeometryCopy(this.engine.api);
    this.#copies.set(original, copy);
    if (original === geometry) geometry.addEventListener("dispose", freeCopy);
    return copy;
  }

  free(original: object): void {
    this.#copies.get(original)?.free();
  }
}

let current: Mirror | undefined;

function freeCopy(event: { target: object }): void {
  current?.free(event.target);
}

/** The mirror that every raycaster shares. The module starts when it is first needed. */
export function currentMirror(): Mirror {
  return (current ??= new Mirror(new Engine(core, coreBytes())));
}

/** Moves everyone to another module, so that no geometry is held twice. */
export function mirrorIn(engine: Engine): Mirror {
  return current?.engine === engine ? current : (current = new Mirror(engine));
}

/** The error to throw, when work on an object has thrown. */
export function blame(object: Object3D, cause: unknown): Error {
  // A trap may have left a copy half changed.
  if (cause instanceof WebAssembly.RuntimeError && current) current = new Mirror(current.engine);
  return new Error(`raypick cannot pick ${nameOf(object)}: ${reasonOf(cause)}`, { cause });
}

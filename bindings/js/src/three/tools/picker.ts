import { type Camera, type Intersection, Layers, type Object3D, Vector3 } from "three";
import type { View } from "../../engine/full.js";
import * as questions from "../../engine/questions.js";
import type {
  Drawing,
  ExplainOptions,
  PickOptions,
  Pixel,
  SelectOptions,
  SnapKind,
  SnapOptions,
} from "../../engine/questions.js";
import type { Renderer } from "../drawn.js";
import { nameOf } from "../kinds.js";
import { sizeOf, viewOf } from "../view.js";
import { Stage, type Target } from "./stage.js";

export interface Snap extends Target {
  kind: SnapKind;
  point: Vector3;
  /** How far from the pointer it appears. */
  pixels: number;
  /** The ends of the straight edge that it lies on. */
  edge?: [Vector3, Vector3];
}

/** One pick, frozen. Later changes to the scene do not touch it. */
export interface Explanation {
  summary: string;
  hit: Intersection | null;
  /** A verdict on each object that had a bearing on the pick. */
  findings: (Partial<Target> & { sentence: string })[];
  /** What an `ExplanationHelper` draws. */
  drawing: Drawing;
  /** Where to put a camera to see the ray from the side. */
  sideView: { eye: Vector3; target: Vector3 };
}

/** Selects, snaps, finds closest points and explains picks. Every call sees the scene as it is then. */
export class Picker {
  roots: Object3D[];
  camera: Camera;
  renderer: Renderer;
  /** An object counts if it is on one of these. */
  readonly layers = new Layers();
  /** These do not count, nor do their children: the one that is being dragged, say. */
  exclude: Object3D[] = [];
  readonly #stage = new Stage();

  constructor(root: Object3D | Object3D[], camera: Camera, renderer: Renderer) {
    this.roots = Array.isArray(root) ? root : [root];
    if (!this.roots.every((root) => root?.isObject3D)) throw new TypeError("a picker's root is not an Object3D");
    if (!camera?.isCamera) throw new TypeError("a picker's camera is not a Camera");
    if (!renderer?.getViewport) throw new TypeError("a picker's renderer has no getViewport");
    this.camera = camera;
    this.renderer = renderer;
  }

  /** What the user means at a pixel: a visible line or point nearby, or else the surface under it. */
  pick(pixel: Pixel, options: PickOptions = {}): Intersection | null {
    return this.#look(false, (view) => this.#stage.hitIn(questions.pick(this.#stage.world, view, pixel, options)));
  }

  /** What is seen in the rectangle between two opposite corners. */
  selectBox(corner: Pixel, opposite: Pixel, options: SelectOptions = {}): Target[] {
    return this.#select([corner, opposite], true, options);
  }

  /** What is seen inside a path, which may cross itself. */
  selectLasso(path: readonly Pixel[], options: SelectOptions = {}): Target[] {
    return this.#select(path, false, options);
  }

  /** The best visible vertex, midpoint, edge or face near a pixel. */
  snap(pixel: Pixel, options: SnapOptions = {}): Snap | null {
    const found = this.#look(false, (view) => questions.snap(this.#stage.world, view, pixel, options));
    if (!found) return null;
    const { slot, kind, pixels, point, edge } = found;
    const snap: Snap = { ...this.#stage.targetAt(slot), kind, pixels, point: new Vector3(...point) };
    if (edge) snap.edge = [new Vector3(...edge[0]), new Vector3(...edge[1])];
    return snap;
  }

  /** The nearest point of any surface, line or point, in world space. */
  closestPoint(point: Vector3, maxDistance = Infinity): Intersection | null {
    this.#stage.update(this, false);
    return this.#stage.hitIn(questions.closestPoint(this.#stage.world, point, maxDistance));
  }

  /** Why `pick` finds what it does. It has a finding `about` one object in any case. */
  explain(pixel: Pixel, { about, ...options }: ExplainOptions<Object3D | Target> = {}): Explanation {
    const stage = this.#stage;
    const target = about && ("isObject3D" in about ? { object: about } : about);
    const explained = this.#look(true, (view) => {
      const slot = target && stage.slotOf(target);
      if (target && slot === undefined) {
        throw new Error(
          `${label(target)} is not among what this picker sees: check its roots, its layers and what it excludes`,
        );
      }
      return questions.explain(stage.world, view, pixel, { ...options, about: slot }, (owner) =>
        label(stage.targetAt(owner)),
      );
    });
    const { summary, drawing, hit, sideView } = explained;
    const findings = explained.findings.map(({ owner, sentence }) => ({
      ...(owner < 0 ? {} : stage.targetAt(owner)),
      sentence,
    }));
    const [eye, aim] = [new Vector3(...sideView.eye), new Vector3(...sideView.target)];
    return { summary, hit: stage.hitIn(hit), findings, drawing, sideView: { eye, target: aim } };
  }

  #select(path: readonly Pixel[], isBox: boolean, options: SelectOptions): Target[] {
    const owners = this.#look(false, (view) => questions.select(this.#stage.world, view, path, isBox, options));
    return owners.sort((a, b) => a - b).map((owner) => this.#stage.targetAt(owner));
  }

  #look<T>(keepsHidden: boolean, ask: (view: View) => T): T {
    this.#stage.update(this, keepsHidden);
    const view = viewOf(this.#stage.engine.api, this.camera, sizeOf(this.renderer));
    try {
      return ask(view);
    } finally {
      view.free();
    }
  }
}

function label({ object, instanceId, batchId }: Target): string {
  const [name, instance] = [String(object.name || nameOf(object)), instanceId ?? batchId];
  return instance === undefined ? name : `instance ${instance} of ${name}`;
}

// Hovering, dragging, selecting, snapping and explaining: all of the demo's calls to raypick.

import { Raycaster } from "raypick/three";
import { ExplanationHelper, Picker, type Pixel, type Target } from "raypick/three/tools";
import * as THREE from "three";
import { Drag } from "./drag.js";
import { Highlights, isSame } from "./highlights.js";
import { dispose, type Model } from "./models.js";
import { press, showCard, showHint, showMarks } from "./page.js";
import type { View, Viewpoint } from "./view.js";

export const HINTS = {
  move: "Drag an object to move it, with Shift to lift it. Drag the background to look around.",
  select: "Draw around things to select what you see of them. With Shift, it takes hidden ones too.",
  snap: "Point near a corner, the middle of an edge, or an edge.",
  explain: "Click to freeze a pick and see why it hit or missed. Try a hole, or just beside a cube.",
};
export type Tool = keyof typeof HINTS;

const MOST_FINDINGS = 3;

export class Editor {
  readonly #view: View;
  readonly #raycaster = new Raycaster();
  readonly #picker: Picker;
  readonly #highlights = new Highlights();
  #model: Model = { root: new THREE.Group() };
  #tool: Tool = "move";
  #pointer: Pixel | undefined;
  #hovered: Target | undefined;
  #selected: Target[] = [];
  #drag: Drag | undefined;
  #lasso: Pixel[] | undefined;
  #frozen: { helper: ExplanationHelper; from: Viewpoint } | undefined;

  constructor(view: View) {
    this.#view = view;
    this.#picker = new Picker([], view.camera, view.renderer);
    this.#raycaster.renderer = view.renderer;
    this.#raycaster.firstHitOnly = true;
    this.#raycaster.params.Line.pixels = this.#raycaster.params.Points.pixels = 5;
    view.onFrame = (seconds) => this.#advance(seconds);
  }

  show(model: Model): void {
    this.cancel();
    this.#highlight(undefined, []);
    this.#model.root.removeFromParent();
    dispose(this.#model);
    this.#model = model;
    model.root.traverse((object) => (object.castShadow = object.receiveShadow = true));
    this.#picker.roots = [model.root];
    this.#view.scene.add(model.root);
    this.#view.viewpoint = { eye: new THREE.Vector3(2.5, 7.6, 16.5), target: new THREE.Vector3(0, 1.4, 0) };
    this.#view.redraw();
  }

  use(tool: Tool): void {
    this.#tool = tool;
    press(tool);
    this.cancel();
  }

  /** Returns whether it takes the press, which then does not turn the camera. */
  press(pixel: Pixel, hasShift: boolean): boolean {
    this.#pointer = pixel;
    if (this.#frozen) return false;
    if (this.#tool === "select") this.#lasso = [pixel];
    const hit = this.#tool === "move" ? this.#cast(pixel) : undefined;
    if (hit) {
      const isSelected = this.#selected.some((target) => isSame(target, hit));
      this.#drag = new Drag(isSelected ? this.#selected : [hit], hit.point, this.#raycaster.ray, hasShift);
      this.#highlight(hit, isSelected ? this.#selected : []);
    }
    return Boolean(this.#drag ?? this.#lasso);
  }

  move(pixel: Pixel | undefined): void {
    this.#pointer = pixel;
    if (pixel && this.#drag) {
      this.#drag.follow(this.#aim(pixel));
      this.#view.redraw();
    }
    if (pixel) this.#lasso?.push(pixel);
    this.#inspect();
  }

  release(pixel: Pixel, hasShift: boolean, isClick: boolean): void {
    const lasso = this.#lasso;
    if (isClick && this.#tool === "explain" && !this.#frozen) {
      this.#freeze(pixel);
    } else if (isClick && !this.#frozen) {
      this.#highlight(undefined, [this.#cast(pixel) ?? []].flat());
    } else if (lasso && lasso.length > 2) {
      this.#highlight(undefined, this.#picker.selectLasso(lasso, { through: hasShift }));
      showHint(`${this.#selected.length} selected. With Move, they are dragged together.`);
    }
    this.#drag = this.#lasso = undefined;
    this.#inspect();
  }

  /** Abandons a drag, a lasso or a frozen pick. */
  cancel(): void {
    this.#drag?.cancel();
    if (this.#frozen) this.#view.flyTo(this.#frozen.from);
    this.#frozen?.helper.removeFromParent().dispose();
    this.#drag = this.#lasso = this.#frozen = undefined;
    showHint(HINTS[this.#tool]);
    this.#view.redraw();
  }

  #aim({ x, y }: Pixel): THREE.Ray {
    const size = this.#view.renderer.getSize(new THREE.Vector2());
    this.#raycaster.setFromCamera(new THREE.Vector2((2 * x) / size.x - 1, 1 - (2 * y) / size.y), this.#view.camera);
    return this.#raycaster.ray;
  }

  #cast(pixel: Pixel): THREE.Intersection | undefined {
    this.#aim(pixel);
    return this.#raycaster.intersectObject(this.#model.root)[0];
  }

  #advance(seconds: number): void {
    if (this.#model.mixer && !this.#frozen && !this.#drag) {
      this.#model.mixer.update(seconds);
      this.#view.redraw();
    }
    this.#view.scene.updateMatrixWorld();
    this.#view.camera.updateMatrixWorld();
    this.#inspect();
  }

  /** Shows what is under the pointer. */
  #inspect(): void {
    if (this.#frozen) return showMarks({});
    const pointer = this.#lasso || this.#drag ? undefined : this.#pointer;
    const snap = pointer && this.#tool === "snap" ? this.#picker.snap(pointer, { radius: 14 }) : null;
    const hit = pointer && !snap ? this.#cast(pointer) : undefined;
    const pixelsOf = (points: THREE.Vector3[] = []) => points.map((point) => this.#view.pixelOf(point));
    if (snap) {
      const length = snap.edge?.[0].distanceTo(snap.edge[1]).toFixed(2);
      showCard({
        title: nameOf(snap),
        facts: { "Snapped to": snap.kind, Point: written(snap.point), "Edge length": length },
      });
      showMarks({ outline: pixelsOf(snap.edge), spot: this.#view.pixelOf(snap.point) });
    } else {
      showCard(hit && { title: nameOf(hit), facts: factsOf(hit) });
      showMarks({
        lasso: this.#lasso,
        outline: pixelsOf(hit && outlineOf(hit)),
        spot: hit && this.#view.pixelOf(hit.point),
      });
    }
    const idle = this.#tool === "move" ? (hit ? "grab" : "") : "crosshair";
    this.#view.renderer.domElement.style.cursor = this.#drag ? "grabbing" : idle;
    const isAsBefore = hit && this.#hovered ? isSame(hit, this.#hovered) : hit === this.#hovered;
    if (!isAsBefore && !this.#drag) this.#highlight(hit, this.#selected);
  }

  #highlight(hovered: Target | undefined, selected: Target[]): void {
    this.#highlights.show((this.#hovered = hovered), (this.#selected = selected));
    this.#view.redraw();
  }

  #freeze(pixel: Pixel): void {
    const explanation = this.#picker.explain(pixel, { frustum: false });
    this.#frozen = { helper: new ExplanationHelper(explanation), from: this.#view.viewpoint };
    this.#view.scene.add(this.#frozen.helper);
    this.#view.flyTo(aside(this.#view.viewpoint, pixel.x < innerWidth / 2));
    this.#highlight(undefined, []);
    const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
    const sentences = explanation.findings
      .map(({ sentence }) => sentence)
      .filter((sentence) => sentence !== explanation.summary);
    showCard({
      title: capitalised(explanation.summary),
      sentences: sentences.slice(0, MOST_FINDINGS).map(capitalised),
    });
    showHint(
      "The ray is yellow. Green is the hit, orange lies behind it, and red does not count. Drag to look around.",
    );
  }
}

/** A few steps round to one side, from where the ray can be seen. The scene moves left, clear of the card. */
function aside({ eye, target }: Viewpoint, isToTheLeft: boolean): Viewpoint {
  const up = THREE.Object3D.DEFAULT_UP;
  const back = eye
    .clone()
    .sub(target)
    .applyAxisAngle(up, isToTheLeft ? -0.85 : 0.85)
    .multiplyScalar(1.1);
  const middle = up
    .clone()
    .cross(back)
    .multiplyScalar(innerWidth > 900 ? 0.07 : 0)
    .add(target);
  return { eye: back.add(middle), target: middle };
}

function nameOf({ object, instanceId }: Target): string {
  return (object.name || object.type) + (instanceId === undefined ? "" : `, instance ${instanceId}`);
}

function written(vector: THREE.Vector2 | THREE.Vector3): string {
  return Array.from(vector, (value) => value.toFixed(2)).join(", ");
}

function factsOf({
  object,
  face,
  faceIndex,
  distance,
  point,
  uv,
}: THREE.Intersection): Record<string, string | undefined> {
  const { index, attributes } = (object as THREE.Mesh).geometry;
  const triangle = `${faceIndex?.toLocaleString("en")} of ${Math.floor((index ?? attributes.position).count / 3).toLocaleString("en")}`;
  return {
    Triangle: face ? triangle : undefined,
    Point: written(point),
    Distance: distance.toFixed(2),
    UV: uv && written(uv),
  };
}

/** Once around the triangle that was hit, in world space. */
function outlineOf({ object, face, instanceId }: THREE.Intersection): THREE.Vector3[] {
  if (!face) return [];
  const matrix = new THREE.Matrix4();
  if (instanceId !== undefined) (object as THREE.InstancedMesh).getMatrixAt(instanceId, matrix);
  matrix.premultiply(object.matrixWorld);
  return [face.a, face.b, face.c, face.a].map((vertex) =>
    (object as THREE.Mesh).getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(matrix),
  );
}

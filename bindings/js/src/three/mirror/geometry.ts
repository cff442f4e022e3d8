import type { BufferGeometry, Object3D } from "three";
import type { Api, Shape, Vertices, World } from "../../engine/engine.js";
import { cornersOf, type Drawable, Kind } from "../kinds.js";
import { type Attribute, floatsOf, stampAttribute, versionOf } from "./attributes.js";
import type { Finish } from "./finish.js";
import { isBlended, morphOffsets, readPositions, stampPositions, vertexCount } from "./positions.js";
import { primitivesIn } from "./primitives.js";
import { Stamp } from "./stamp.js";

const UV_NAMES = ["uv", "uv1", "uv2", "uv3"];

/** The primitives of one draw call. */
export interface Piece {
  shape: Shape;
  /** Its range of the index buffer, or of the vertices. */
  start: number;
  end: number;
  places: Uint32Array | undefined;
}

/** A world of one object's instances, and what it was filled from. */
export interface Crowd {
  world: World;
  stamp: Stamp;
}

/**
 * A geometry's copy in the wasm module.
 *
 * Every pick reads it, so it has no `#` fields: with this many of those, V8 can come to store it as a hash table.
 */
export class GeometryCopy {
  /** A sphere around the vertices at rest. */
  x = 0.5;
  y = 0.5;
  z = 0.5;
  radius = 0.5;
  /** Goes up whenever the copy changes. */
  revision = 0;
  morphTargetCount = 0;
  /** Once a skinned mesh has used it. */
  hasSkin = false;

  private readonly api: Api;
  private position: Attribute | undefined;
  private version = -1;
  private count = 0;
  private readonly layout = new Stamp();
  private positions = new Stamp();
  private vertices: Vertices | undefined;
  /** Whether the vertices have more than their positions. */
  private isComplete = false;
  private readonly pieces = new Map<number, Piece>();
  /** The attributes that alpha tests have asked for. */
  private readonly extras: string[] = [];
  private sharedWorld: World | undefined;
  private crowds: WeakMap<Object3D, Crowd> | undefined;

  constructor(api: Api) {
    this.api = api;
  }

  /** A quick test of whether the sphere is still right. */
  holds(position: Attribute | undefined): boolean {
    return (
      position === this.position &&
      position !== undefined &&
      versionOf(position) === this.version &&
      position.count === this.count
    );
  }

  /** The world in which the objects that use it take turns. */
  get world(): World {
    return (this.sharedWorld ??= this.api.World.create());
  }

  crowdOf(object: Object3D): Crowd {
    let crowd = (this.crowds ??= new WeakMap()).get(object);
    if (!crowd) this.crowds.set(object, (crowd = { world: this.api.World.create(), stamp: new Stamp() }));
    return crowd;
  }

  /** Notes the attributes that a finish reads, for the next `update`. */
  require({ uvChannel, hasAlphas }: Finish): void {
    if (uvChannel !== undefined && !this.extras.includes(UV_NAMES[uvChannel])) this.extras.push(UV_NAMES[uvChannel]);
    if (hasAlphas && !this.extras.includes("color")) this.extras.push("color");
  }

  /** Brings the sphere up to date. Follow it with `update`, or with `passOver`. */
  measure(object: Drawable, kind: Kind): void {
    const { geometry } = object;
    if (kind !== Kind.FatLines && !isBlended(object, kind) && this.holds(geometry.attributes.position)) return;
    if (!stampPositions(this.positions, object, kind).hasChanged()) return;
    const positions = readPositions(object, kind);
    // Lets go of the old vertices first, so that the new ones can take their memory.
    this.sharedWorld?.truncate(0);
    const hasAbsoluteMorphs = this.morphTargetCount > 0 && !geometry.morphTargetsRelative;
    if (this.vertices && this.isComplete && positions.length === 3 * this.count && !hasAbsoluteMorphs) {
      this.vertices.set_positions(positions);
      for (const piece of this.pieces.values()) piece.shape.follow(this.vertices);
    } else {
      this.restart(positions);
    }
    [this.x, this.y, this.z, this.radius] = this.vertices!.bounding_sphere();
    this.position = geometry.attributes.position;
    this.version = this.position ? versionOf(this.position) : -1;
    this.count = positions.length / 3;
    this.revision++;
    this.positions.accept();
  }

  /** Keeps only the sphere of a geometry that no ray has come near yet. */
  passOver(): void {
    if (this.vertices && !this.isComplete) this.freeVertices();
  }

  /** Brings all of it up to date. */
  update(object: Drawable, kind: Kind): void {
    this.measure(object, kind);
    this.hasSkin ||= kind === Kind.Skinned;
    if (!this.stampLayout(object.geometry).hasChanged() && this.isComplete) return;
    if (this.isComplete || !this.vertices) this.restart(readPositions(object, kind));
    try {
      this.addAttributes(this.vertices!, object, kind);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) this.freeVertices();
      throw error;
    }
    this.isComplete = true;
    this.revision++;
    this.layout.accept();
  }

  /** The piece for an object's draw call of some number, once the copy is up to date. */
  piece(geometry: BufferGeometry, kind: Kind, call: number, start: number, end: number, finish: Finish): Piece {
    const variant = 2 * ((finish.uvChannel ?? -1) + 1) + Number(finish.hasAlphas);
    const key = (call * 16 + Math.max(kind, Kind.Sprite)) * 16 + variant;
    const old = this.pieces.get(key);
    if (old?.start === start && old.end === end) return old;

    const index = kind === Kind.FatLines ? null : geometry.index;
    const { indices, places } = primitivesIn(kind, index, start, end, vertexCount(geometry, kind));
    const shape = this.api.Shape.create(cornersOf(kind), this.vertices!, indices, finish.uvChannel, finish.hasAlphas);
    const piece = { shape, start, end, places };
    old?.shape.free();
    this.pieces.set(key, piece);
    return piece;
  }

  /** Gives its memory back at once. It fills again if it is used again. */
  free(): void {
    this.freeVertices();
    this.sharedWorld?.free();
    this.sharedWorld = this.crowds = this.position = undefined;
    this.positions = new Stamp();
  }

  private restart(positions: Float32Array): void {
    this.freeVertices();
    this.vertices = this.api.Vertices.create(positions);
  }

  private freeVertices(): void {
    this.pieces.forEach((piece) => piece.shape.free());
    this.pieces.clear();
    this.vertices?.free();
    this.vertices = undefined;
    this.isComplete = false;
  }

  /** All but the positions themselves. */
  private stampLayout(geometry: BufferGeometry): Stamp {
    const { attributes, morphAttributes } = geometry;
    const stamp = this.layout.add(this.hasSkin).add(geometry.morphTargetsRelative);
    stampAttribute(stamp, geometry.index);
    if (this.hasSkin) {
      stampAttribute(stamp, attributes.skinIndex);
      stampAttribute(stamp, attributes.skinWeight);
    }
    for (const name of this.extras) stampAttribute(stamp, attributes[name]);
    if (morphAttributes.position) for (const target of morphAttributes.position) stampAttribute(stamp, target);
    return stamp;
  }

  private addAttributes(vertices: Vertices, object: Drawable, kind: Kind): void {
    const { geometry } = object;
    const [{ attributes }, count] = [geometry, vertexCount(geometry, kind)];
    for (const name of this.extras) {
      // A shader reads zeros from an attribute that is missing.
      const read = (size: number): Float32Array =>
        attributes[name]
          ? floatsOf(attributes[name], size, count, `items of "${name}"`)
          : new Float32Array(size * count);
      if (name !== "color") vertices.set_uvs(UV_NAMES.indexOf(name), read(2));
      else vertices.set_alphas(everyFourth(read(4)));
    }
    if (this.hasSkin && attributes.skinIndex && attributes.skinWeight) {
      const joints = new Uint32Array(floatsOf(attributes.skinIndex, 4, count, "skin indices"));
      vertices.set_skin(joints, floatsOf(attributes.skinWeight, 4, count, "skin weights"));
    }
    const targets = (kind < Kind.Points && geometry.morphAttributes.position) || [];
    const rest = targets.length > 0 ? readPositions(object, kind) : undefined;
    for (const target of targets) vertices.add_morph_target(morphOffsets(geometry, target, rest!));
    this.morphTargetCount = targets.length;
  }
}

function everyFourth(colors: Float32Array): Float32Array {
  return new Float32Array(colors.length / 4).map((_, vertex) => colors[4 * vertex + 3]);
}

import { DoubleSide, type Material, NearestFilter, type Plane, RepeatWrapping, type Texture } from "three";
import type { Api, Look, Mask } from "../../engine/engine.js";
import { type Surroundings, UNCLIPPED } from "../drawn.js";
import { type Drawable, Kind } from "../kinds.js";
import { isOpaque, isReadable, readMask, UNTRANSFORMED } from "./masks.js";
import { Stamp } from "./stamp.js";

/** How a material draws: the rules of a hit, and the attributes that they read. */
export interface Finish {
  look: Look;
  uvChannel: number | undefined;
  hasAlphas: boolean;
}

interface AnyMaterial extends Material {
  isShaderMaterial?: boolean;
  clipping?: boolean;
  map?: Texture | null;
  alphaMap?: Texture | null;
  linewidth?: number;
  worldUnits?: boolean;
  size?: number;
  sizeAttenuation?: boolean;
}

const enum Presence {
  Drawn,
  Proxy,
  Hidden,
}

/** How many pixels across its lines or points are drawn. It is zero where that depends on their distance. */
export function sizeInPixels(material: AnyMaterial, kind: Kind): number {
  if (kind === Kind.Points) return material.sizeAttenuation === false ? (material.size ?? 0) : 0;
  return kind === Kind.FatLines ? (material.worldUnits ? 0 : (material.linewidth ?? 1)) : kind > Kind.Points ? 1 : 0;
}

/** The finishes of materials, each kept up to date when it is asked for. */
export class Finishes {
  readonly #api: Api;
  /** Most materials neither clip nor test alpha, and share these. */
  readonly #plain: Finish[] = [];
  readonly #special = new WeakMap<Material, { stamp: Stamp; finish?: Finish }>();
  readonly #masks = new WeakMap<Texture, { stamp: Stamp; mask?: Mask }>();

  constructor(api: Api) {
    this.#api = api;
  }

  of(material: AnyMaterial, object: Drawable, kind: Kind, surroundings: Surroundings): Finish {
    const side = kind === Kind.Sprite ? DoubleSide : material.side;
    const presence = surroundings.isHidden ? Presence.Hidden : material.visible ? Presence.Drawn : Presence.Proxy;
    // A shader of the user's own is clipped only if it asks to be.
    const around = material.isShaderMaterial && !material.clipping ? UNCLIPPED : surroundings;
    const planes = around.materialsClip && material.clippingPlanes?.length ? material.clippingPlanes : undefined;
    if (kind < Kind.Points && !planes && !around.isClipped && !(material.alphaTest > 0)) {
      return (this.#plain[3 * presence + side] ??= this.#bare(side, presence, 0));
    }
    const any = planes && !material.clipIntersection ? [...around.clipAny, ...planes] : around.clipAny;
    const all = planes && material.clipIntersection ? [...around.clipAll, ...planes] : around.clipAll;
    const isTested = material.alphaTest > 0;
    const hasTexels = isTested && kind < Kind.Points;
    const alphaMap = hasTexels && isReadable(material.alphaMap) ? material.alphaMap : undefined;
    const map =
      hasTexels && isReadable(material.map) && !(alphaMap && isOpaque(material.map)) ? material.map : undefined;
    if (map?.matrixAutoUpdate) map.updateMatrix();
    if (alphaMap?.matrixAutoUpdate) alphaMap.updateMatrix();
    const apart = Boolean(map && alphaMap && !map.matrix.equals(alphaMap.matrix));
    const texture = alphaMap ?? map;
    const mask = texture && this.#maskOf(texture, map, alphaMap, apart);
    const transform = texture && !apart ? texture.matrix : UNTRANSFORMED;
    const hasAlphas = hasTexels && material.vertexColors && object.geometry.attributes.color?.itemSize === 4;
    const size = sizeInPixels(material, kind);

    let entry = this.#special.get(material);
    if (!entry) this.#special.set(material, (entry = { stamp: new Stamp() }));
    const stamp = entry.stamp.add(side).add(presence).add(size).add(hasAlphas).add(material.alphaTest);
    const [anyNumbers, allNumbers] = [numbersOf(any), numbersOf(all)];
    stamp
      .add(isTested && material.opacity)
      .addAll(anyNumbers)
      .addAll(allNumbers)
      .add(mask);
    if (texture)
      stamp
        .add(texture.wrapS)
        .add(texture.wrapT)
        .add(texture.magFilter)
        .add(texture.channel)
        .addAll(transform.elements);
    if (!stamp.hasChanged() && entry.finish) return entry.finish;

    const { look } = this.#bare(side, presence, size);
    look.clip(new Float64Array(anyNumbers), new Float64Array(allNumbers));
    if (isTested) look.test_alpha(material.alphaTest, material.opacity);
    if (texture && mask) {
      const [a, b, , c, d, , u, v] = transform.elements;
      const [wrapU, wrapV] = [texture.wrapS - RepeatWrapping, texture.wrapT - RepeatWrapping];
      look.set_mask(mask, wrapU, wrapV, texture.magFilter === NearestFilter, Float32Array.of(a, b, c, d, u, v));
    }
    entry.finish?.look.free();
    stamp.accept();
    return (entry.finish = { look, uvChannel: texture?.channel, hasAlphas });
  }

  #bare(side: number, presence: Presence, size: number): Finish {
    return { look: this.#api.Look.create(side, presence, size), uvChannel: undefined, hasAlphas: false };
  }

  #maskOf(key: Texture, map: Texture | undefined, alphaMap: Texture | undefined, apart: boolean): Mask {
    let entry = this.#masks.get(key);
    if (!entry) this.#masks.set(key, (entry = { stamp: new Stamp() }));
    for (const texture of [map, alphaMap]) {
      entry.stamp.add(texture?.source).add(texture?.source.version).add(texture?.flipY);
      if (apart && texture) entry.stamp.add(texture.wrapS).add(texture.wrapT).addAll(texture.matrix.elements);
    }
    if (entry.stamp.hasChanged() || !entry.mask) {
      const { width, height, bytes } = readMask(map, alphaMap, apart);
      const mask = this.#api.Mask.create(width, height, bytes);
      entry.mask?.free();
      entry.mask = mask;
      entry.stamp.accept();
    }
    return entry.mask;
  }
}

const NO_NUMBERS: number[] = [];

function numbersOf(planes: readonly Plane[]): number[] {
  if (planes.length === 0) return NO_NUMBERS;
  const numbers = [];
  for (const { normal, constant } of planes) numbers.push(normal.x, normal.y, normal.z, constant);
  return numbers;
}

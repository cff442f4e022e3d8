// The texels that an alpha test reads.

import {
  DataUtils,
  HalfFloatType,
  Matrix3,
  MirroredRepeatWrapping,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
  type Wrapping,
} from "three";
import { checkCount } from "../../engine/checks.js";

const GREEN = 1;
const ALPHA = 3;
const MAX_TEXELS = 16384 ** 2;
/** A mask is made no larger than this on a side for the sake of a texture that repeats across it. */
const MAX_TILED_SIDE = 4096;

export const UNTRANSFORMED = new Matrix3();

/** One channel of a texture, a byte a texel, from the row at v = 0. */
export interface Channel {
  width: number;
  height: number;
  bytes: Uint8Array;
}

interface Picture {
  width: number;
  height: number;
  naturalWidth?: number;
  naturalHeight?: number;
  videoWidth?: number;
  videoHeight?: number;
  data?: ArrayLike<number> | null;
}

/** A compressed or rendered texture has no texels on the CPU, nor has one that is still loading. */
export function isReadable(texture: Texture | null | undefined): texture is Texture {
  if (!texture?.image || texture.isRenderTargetTexture || "isCompressedTexture" in texture) return false;
  const picture = texture.image as Picture;
  return sizeOf(picture)[0] > 0 && (Boolean(picture.data) || Object.getPrototypeOf(picture) !== Object.prototype);
}

const opaqueMaps = new WeakMap<object, { version: number; isOpaque: boolean }>();

/** Whether a `map` has full alpha everywhere. */
export function isOpaque(map: Texture): boolean {
  const { version } = map.source;
  let known = opaqueMaps.get(map.source);
  if (known?.version !== version) {
    known = { version, isOpaque: readChannel(map, ALPHA).bytes.every((alpha) => alpha === 255) };
    opaqueMaps.set(map.source, known);
  }
  return known.isOpaque;
}

/**
 * The alpha of a `map` times the green of an `alphaMap`, at the finer of their resolutions. If they are `apart`, each is read
 * through its own transform, and the mask covers the UVs from 0 to 1.
 */
export function readMask(map: Texture | undefined, alphaMap: Texture | undefined, apart: boolean): Channel {
  if (!map || !alphaMap) return map ? readChannel(map, ALPHA) : readChannel(alphaMap!, GREEN);
  const [first, second] = [samplerOf(map, ALPHA, apart), samplerOf(alphaMap, GREEN, apart)];
  const [width, height] = [Math.max(first.width, second.width), Math.max(first.height, second.height)];
  const bytes = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const u = (x + 0.5) / width;
      const v = (y + 0.5) / height;
      bytes[y * width + x] = Math.round((first.at(u, v) * second.at(u, v)) / 255);
    }
  }
  return { width, height, bytes };
}

/** A channel over the square from 0 to 1, and how many of its texels that square spans. */
interface Sampler {
  width: number;
  height: number;
  at(u: number, v: number): number;
}

function samplerOf(texture: Texture, channel: number, isTransformed: boolean): Sampler {
  const { width, height, bytes } = readChannel(texture, channel);
  const [a, b, , c, d, , s, t] = (isTransformed ? texture.matrix : UNTRANSFORMED).elements;
  const spanned = (across: number, down: number): number => {
    const texels = Math.round(Math.abs(across) * width + Math.abs(down) * height);
    return Math.min(texels, Math.max(MAX_TILED_SIDE, width, height)) || 1;
  };
  const at = (u: number, v: number): number =>
    bytes[texel(b * u + d * v + t, height, texture.wrapT) * width + texel(a * u + c * v + s, width, texture.wrapS)];
  return { width: spanned(a, b), height: spanned(c, d), at };
}

/** The column or row at a texture coordinate. */
function texel(along: number, size: number, wrap: Wrapping): number {
  if (wrap === RepeatWrapping) along -= Math.floor(along);
  if (wrap === MirroredRepeatWrapping) along = Math.abs(along - 2 * Math.round(along / 2));
  return Math.max(0, Math.min(Math.floor(along * size), size - 1));
}

function sizeOf(picture: Picture): [number, number] {
  const width = picture.naturalWidth ?? picture.videoWidth ?? picture.width;
  return [width, picture.naturalHeight ?? picture.videoHeight ?? picture.height];
}

function readChannel(texture: Texture, channel: number): Channel {
  const picture = texture.image as Picture;
  const [width, height] = sizeOf(picture);
  checkCount(width * height, MAX_TEXELS, "texels");
  const data = picture.data ?? drawn(picture, width, height);
  const stride = Math.floor(data.length / (width * height));
  const bytes = new Uint8ClampedArray(width * height).fill(channel === ALPHA ? 255 : 0);
  const toByte = decoder(texture, data, channel);
  // WebGL never flips an ImageBitmap.
  const isFlipped = texture.flipY && !(typeof ImageBitmap !== "undefined" && picture instanceof ImageBitmap);
  for (let y = 0; y < height && channel < stride; y++) {
    const row = (isFlipped ? height - 1 - y : y) * width;
    for (let x = 0; x < width; x++) bytes[y * width + x] = toByte(data[(row + x) * stride + channel]);
  }
  return { width, height, bytes: new Uint8Array(bytes.buffer) };
}

function decoder(texture: Texture, data: ArrayLike<number>, channel: number): (value: number) => number {
  if (texture.type === HalfFloatType && data instanceof Uint16Array)
    return (value) => 255 * DataUtils.fromHalfFloat(value);
  if (data instanceof Float32Array) return (value) => 255 * value;
  if (channel === ALPHA || texture.colorSpace !== SRGBColorSpace) return (value) => value;
  return (value) => (value <= 10 ? value / 12.92 : 255 * ((value / 255 + 0.055) / 1.055) ** 2.4);
}

function drawn(picture: Picture, width: number, height: number): Uint8ClampedArray {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.drawImage(picture as CanvasImageSource, 0, 0, width, height);
  return context.getImageData(0, 0, width, height).data;
}

// The texels that an alpha test reads.

import { DataUtils, HalfFloatType, SRGBColorSpace, type Texture } from "three";
import { checkCount } from "../../engine/checks.js";

const GREEN = 1;
const ALPHA = 3;
const MAX_TEXELS = 16384 ** 2;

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

/** The alpha of a `map` times the green of an `alphaMap`, at the finer of their resolutions. */
export function readMask(map: Texture | undefined, alphaMap: Texture | undefined): Channel {
  const [first, second] = [map && readChannel(map, ALPHA), alphaMap && readChannel(alphaMap, GREEN)];
  if (!first || !second) return (first ?? second)!;
  const [width, height] = [Math.max(first.width, second.width), Math.max(first.height, second.height)];
  const sample = (from: Channel, x: number, y: number): number =>
    from.bytes[
      Math.floor(((y + 0.5) * from.height) / height) * from.width + Math.floor(((x + 0.5) * from.width) / width)
    ];
  const bytes = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      bytes[y * width + x] = Math.round((sample(first, x, y) * sample(second, x, y)) / 255);
  }
  return { width, height, bytes };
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

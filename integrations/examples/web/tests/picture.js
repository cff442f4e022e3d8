// A screenshot of the page, and which cube it shows where. Positions are in CSS pixels.

import { PNG } from "pngjs";

import { TARGET } from "./site.js";

/** @typedef {[x: number, y: number]} Spot */

export const CUBES = ["red", "green", "blue"];

/**
 * Takes a screenshot, and leaves a copy in the target folder.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export async function takePicture(page, name) {
  const { width, height, data } = PNG.sync.read(await page.screenshot({ path: `${TARGET}/tmp/web/${name}.png` }));
  const scale = await page.evaluate(() => devicePixelRatio);
  const canvas = await page.$eval("canvas", (element) => element.getBoundingClientRect().toJSON());

  /** @param {Spot} spot */
  function color([x, y]) {
    const start = 4 * (Math.min(Math.floor(y * scale), height - 1) * width + Math.floor(x * scale));
    return [data[start], data[start + 1], data[start + 2]];
  }

  /**
   * By the strongest channel: lighting and hovering leave that alone.
   * @param {Spot} spot
   */
  function cube(spot) {
    const channels = color(spot);
    const leads = channels.map((own, index) => own - Math.max(channels[(index + 1) % 3], channels[(index + 2) % 3]));
    return CUBES[leads.findIndex((lead) => lead > 15)] ?? "nothing";
  }

  /**
   * The ray's hue. Its brightness varies, because at a fractional scale the browser resamples the canvas.
   * @param {Spot} spot
   */
  function isYellow(spot) {
    const [red, green, blue] = color(spot);
    return red > green && green > blue + 50;
  }

  /** @param {(spot: Spot) => boolean} test */
  function spotsWhere(test) {
    /** @type {Spot[]} */
    const spots = [];
    for (let y = Math.ceil(canvas.top); y < canvas.bottom; y++) {
      for (let x = Math.ceil(canvas.left); x < canvas.right; x++) if (test([x, y])) spots.push([x, y]);
    }
    return spots;
  }

  /** @type {(name: string) => Spot} */
  function center(name) {
    const spots = spotsWhere((spot) => cube(spot) === name);
    if (!spots.length) throw new Error(`the ${name} cube is not drawn`);
    const [x, y] = [0, 1].map((axis) => Math.round(spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length));
    return [x, y];
  }

  /**
   * The lowest pixel of the red cube's top, which is its brightest face: a landmark that a drag must keep under the
   * pointer.
   */
  function redCorner() {
    return spotsWhere((spot) => cube(spot) === "red").reduce((best, spot) => {
      return color(spot)[0] >= color(best)[0] ? spot : best;
    });
  }

  /**
   * Whether the picture is the same one CSS pixel to each side, which allows for the canvas's rounding to the screen.
   * @param {Spot} spot
   */
  const isClear = ([x, y]) => [-1, 1].every((dx) => [-1, 1].every((dy) => cube([x + dx, y + dy]) === cube([x, y])));

  /**
   * The two clear places closest to a cube's outline, one on each side, in each of four directions from its centre.
   * @param {string} name
   */
  function astrideOutline(name) {
    const start = center(name);
    return [[1, 0], [-1, 0], [0, 1], [0, -1]].flatMap(([right, down]) => {
      for (let inside = start, step = 1; ; step++) {
        /** @type {Spot} */
        const spot = [start[0] + right * step, start[1] + down * step];
        if (!isClear(spot)) continue;
        if (cube(spot) !== name) return [inside, spot];
        inside = spot;
      }
    });
  }

  return { color, cube, isYellow, spotsWhere, center, redCorner, astrideOutline };
}

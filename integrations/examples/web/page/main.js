// Hands the canvas's pointer events to the wasm module, and shows what it answers.

import { FLOATS_PER_VERTEX, createRenderer } from "./renderer.js";

/**
 * The exports of `src/lib.rs`.
 * @typedef {object} Cubes
 * @property {WebAssembly.Memory} memory
 * @property {(kind: number, id: number, x: number, y: number, time: number) => void} pointer_move
 * @property {(kind: number, id: number, button: number, time: number) => void} pointer_press
 * @property {(kind: number, id: number, button: number, time: number) => void} pointer_release
 * @property {(kind: number, id: number, time: number) => void} pointer_leave
 * @property {(time: number) => void} cancel
 * @property {(steps: number) => void} walk
 * @property {(width: number, height: number, cssWidth: number, cssHeight: number, scale: number) => void} frame
 */

const POINTER_KINDS = ["mouse", "pen", "touch"];
/** Each button's bit in an event's `buttons`. */
const BUTTON_BITS = [1, 4, 2, 8, 16, 32];

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
addEventListener("error", (event) => say(event.message));
const render = createRenderer(canvas);

/** @type {(address: number, count: number) => Float32Array<ArrayBuffer>} */
const floats = (address, count) => new Float32Array(cubes.memory.buffer, address, count);

/** The imports of `src/page.rs`. */
const page = {
  /** @type {(address: number, length: number) => void} */
  report(address, length) {
    say(new TextDecoder().decode(new Uint8Array(cubes.memory.buffer, address, length)));
  },
  /** @type {(...addressesAndCounts: number[]) => void} */
  draw(background, clipFromWorld, triangles, triangleVertices, lines, lineVertices) {
    render({
      background: floats(background, 4),
      clipFromWorld: floats(clipFromWorld, 16),
      triangles: floats(triangles, triangleVertices * FLOATS_PER_VERTEX),
      lines: floats(lines, lineVertices * FLOATS_PER_VERTEX),
    });
  },
};
const { instance } = await WebAssembly.instantiateStreaming(fetch("cubes.wasm"), { page });
const cubes = /** @type {Cubes} */ (/** @type {unknown} */ (instance.exports));

/**
 * Puts a message at the top of the last few.
 * @param {string} text
 */
function say(text) {
  output.prepend(`${text}\n`);
  output.childNodes[6]?.remove();
}

let frameRequest = 0;

function requestFrame() {
  frameRequest ||= requestAnimationFrame(() => {
    frameRequest = 0;
    const css = canvas.getBoundingClientRect();
    const [width, height] = [css.width, css.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (width && height) cubes.frame(width, height, css.width, css.height, devicePixelRatio);
  });
}

/** @param {PointerEvent} event */
function forward(event) {
  const [kind, id, time] = [POINTER_KINDS.indexOf(event.pointerType), event.pointerId, event.timeStamp];
  if (event.type === "pointerleave") {
    cubes.pointer_leave(kind, id, time);
  } else {
    const { left, top } = canvas.getBoundingClientRect();
    cubes.pointer_move(kind, id, event.clientX - left, event.clientY - top, time);
    // While one button is held, the others come and go in `pointermove` events.
    if (event.button >= 0) {
      const change = event.buttons & BUTTON_BITS[event.button] ? cubes.pointer_press : cubes.pointer_release;
      change(kind, id, event.button, time);
    }
  }
  requestFrame();
}

/** @param {Event} event */
function cancel(event) {
  cubes.cancel(event.timeStamp);
  requestFrame();
}

for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerup", "pointerleave"])) {
  canvas.addEventListener(type, forward);
}
// Capturing keeps a drag going beyond the canvas, and brings its release back here.
canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
canvas.addEventListener("pointercancel", cancel);
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("blur", cancel);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") cancel(event);
  if (event.key === "ArrowLeft") cubes.walk(-1);
  if (event.key === "ArrowRight") cubes.walk(1);
  requestFrame();
});
new ResizeObserver(requestFrame).observe(canvas);

// Hands the page's events to the editor.

import type { Pixel } from "raypick/three/tools";
import { Editor, HINTS, type Tool } from "./editor.js";
import { type Model, openFiles, windmill } from "./models.js";
import { element, onFiles, press, showHint } from "./page.js";
import { playground } from "./playground.js";
import { View } from "./view.js";

/** A press that strays no more pixels than this is a click. */
const CLICK_SLOP = 4;

addEventListener("error", (event) => showHint(event.message, true));
const canvas = element<HTMLCanvasElement>("canvas");
const view = new View(canvas);
const editor = new Editor(view);

let lastRequest = 0;

async function open(button: string, load: () => Model | Promise<Model>): Promise<void> {
  const request = ++lastRequest;
  showHint("Opening…");
  try {
    const model = await load();
    if (request !== lastRequest) return;
    editor.show(model);
    press(button);
    if (model.missing?.length)
      showHint(`It is drawn without ${model.missing.join(", ")}. Drop all its files together.`, true);
  } catch (error) {
    showHint((error as Error).message, true);
  }
}

element("#playground").onclick = () => open("playground", playground);
element("#windmill").onclick = () => open("windmill", windmill);
onFiles((files) => open("open", () => openFiles(files)));
for (const tool of Object.keys(HINTS) as Tool[]) element(`#${tool}`).onclick = () => editor.use(tool);
element("#resume").onclick = () => editor.cancel();
addEventListener("keydown", (event) => event.key === "Escape" && editor.cancel());

const pixelOf = (event: PointerEvent): Pixel => ({ x: event.offsetX, y: event.offsetY });
let pressed: { at: Pixel; isClick: boolean } | undefined;

// It listens in the capturing phase, so as to come before the camera's controls.
canvas.addEventListener(
  "pointerdown",
  (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    pressed = { at: pixelOf(event), isClick: true };
    canvas.setPointerCapture(event.pointerId);
    view.controls.enabled = !editor.press(pressed.at, event.shiftKey);
  },
  { capture: true },
);
canvas.addEventListener("pointermove", (event) => {
  if (!event.isPrimary) return;
  if (pressed) pressed.isClick &&= Math.hypot(event.offsetX - pressed.at.x, event.offsetY - pressed.at.y) <= CLICK_SLOP;
  editor.move(pixelOf(event));
});
canvas.addEventListener("pointerleave", () => editor.move(undefined));
for (const type of ["pointerup", "pointercancel"] as const) {
  canvas.addEventListener(type, (event) => {
    if (!event.isPrimary || !pressed) return;
    if (type === "pointerup") editor.release(pixelOf(event), event.shiftKey, pressed.isClick);
    else editor.cancel();
    pressed = undefined;
    view.controls.enabled = true;
  });
}

editor.use("move");
void open("playground", playground);

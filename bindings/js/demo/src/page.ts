// The words and the marks that lie over the canvas. Names come from files, so they are only ever set as text.

import type { Pixel } from "raypick/three/tools";

export function element<T extends Element = HTMLElement>(selector: string): T {
  return document.querySelector<T>(selector)!;
}

function withText(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

export interface Card {
  title: string;
  facts?: Record<string, string | undefined>;
  /** Those of a frozen pick. */
  sentences?: string[];
}

export function showCard(card: Card | undefined): void {
  element("#card").hidden = !card;
  if (!card) return;
  const facts = Object.entries(card.facts ?? {}).flatMap(([name, value]) =>
    value ? [withText("dt", name), withText("dd", value)] : [],
  );
  element("#card h2").textContent = card.title;
  element("#card dl").replaceChildren(...facts);
  element("#card ul").replaceChildren(...(card.sentences ?? []).map((sentence) => withText("li", sentence)));
  element("#resume").hidden = !card.sentences;
}

export function showHint(text: string, isError = false): void {
  element("#hint").textContent = text;
  element("#hint").classList.toggle("error", isError);
}

export function showMarks({
  lasso = [],
  outline = [],
  spot,
}: {
  lasso?: Pixel[];
  outline?: Pixel[];
  spot?: Pixel;
}): void {
  const path = (pixels: Pixel[]) => pixels.map(({ x, y }) => `${x},${y}`).join(" ");
  element("#lasso").setAttribute("points", path(lasso));
  element("#outline").setAttribute("points", path(outline));
  element("#spot").setAttribute("transform", spot ? `translate(${path([spot])})` : "scale(0)");
}

/** Presses one button of a bar, and lets the others up. */
export function press(id: string): void {
  for (const button of element(`#${id}`).parentElement!.querySelectorAll("button"))
    button.ariaPressed = String(button.id === id);
}

/** Hands over the files that are chosen, or dropped anywhere on the page. */
export function onFiles(open: (files: File[]) => void): void {
  const input = element<HTMLInputElement>("input[type=file]");
  element("#open").onclick = () => input.click();
  input.onchange = () => {
    open([...input.files!]);
    input.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}

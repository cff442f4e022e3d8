import * as api from "../../generated/full.js";
import bytes from "../../generated/full.wasm";
import { Engine } from "./engine.js";

export type { View, World } from "../../generated/full.js";
export type FullEngine = Engine<typeof api>;

let engine: FullEngine | undefined;

/** The module that has the tools too. It starts when it is first needed. */
export function fullEngine(): FullEngine {
  return (engine ??= new Engine(api, bytes()));
}

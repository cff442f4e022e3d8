export type { Renderer } from "./drawn.js";
export { Raycaster, type Thresholds } from "./raycaster.js";

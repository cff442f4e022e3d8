export type {
  Drawing,
  ExplainOptions,
  PickOptions,
  Pixel,
  SelectOptions,
  SnapKind,
  SnapOptions,
  Triple,
} from "./engine/questions.js";
export { Geometry, type GeometryOptions } from "./plain/geometry.js";
export {
  type Camera,
  type Explanation,
  type Hit,
  type Item,
  type ItemOptions,
  type Ray,
  Scene,
  type Snap,
} from "./plain/scene.js";

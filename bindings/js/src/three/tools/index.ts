export type {
  Drawing,
  ExplainOptions,
  PickOptions,
  Pixel,
  SelectOptions,
  SnapKind,
  SnapOptions,
} from "../../engine/questions.js";
export { ExplanationHelper } from "./helper.js";
export { type Explanation, Picker, type Snap } from "./picker.js";
export type { Target } from "./stage.js";

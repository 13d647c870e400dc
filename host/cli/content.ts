import type { Model, PlacedModel } from "../../scene/mod.ts";
import type { Demo } from "../scenes/demo.ts";

/** A scene to show. Without a `camera` it is framed; without `bounds` it is empty. */
export type Content = Pick<Demo, "scene" | "samples" | "update"> & Partial<Demo> & {
  /** The model that it shows, if it came from a file. */
  readonly model?: Model;
  readonly placed?: PlacedModel;
  /** While the model plays a clip, all that it passes through. */
  reach?: Model;
};

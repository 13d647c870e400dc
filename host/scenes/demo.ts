import type { Bounds, Camera, Scene } from "../../scene/mod.ts";

/** A scene with all that the host needs to show it. */
export interface Demo {
  /** What is drawn. */
  readonly scene: Scene;
  /** The point of view that it was made for. */
  readonly camera: Camera;
  /** The box around its objects, wherever they move. */
  readonly bounds: Bounds;
  /** Samples per pixel. */
  readonly samples: 1 | 4;
  /** Puts the objects and the camera where they are at a time since the start. */
  update(seconds: number): void;
}

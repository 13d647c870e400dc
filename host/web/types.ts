import type { CanvasElement } from "../../platform/browser/mod.ts";
import type { View } from "../../renderer/mod.ts";
import type { Device, DeviceLimits, Feature, Leak } from "../../rhi/mod.ts";
import type { Bounds, Camera, Scene } from "../../scene/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import type { Controls, RunReport } from "../app/types.ts";
import type { Frame, GpuEvent, RunOptions } from "../gpu.ts";

/** How to open a {@link WebApp}. */
export interface WebAppOptions {
  /** Where to draw. CSS sets its size, and Gantry gives it that many physical pixels. */
  readonly canvas: CanvasElement;
  /** `auto` (the default), `high-performance`, `low-power`, an index, a fingerprint or `name:TEXT`. */
  readonly gpu?: string | number;
  /** Whether a software adapter may stand in when no hardware qualifies. Default true. */
  readonly allowSoftware?: boolean;
  /** Features that the adapter must have. */
  readonly requiredFeatures?: readonly Feature[];
  /** Limits that the adapter must reach. Texture and buffer sizes are always the adapter's best. */
  readonly requiredLimits?: Partial<DeviceLimits>;
  /** What to draw; a new, empty scene by default. */
  readonly scene?: Scene;
  /** The main camera; by default at the origin, looking along -Z. */
  readonly camera?: Camera;
  /** Samples per pixel; 4 by default. */
  readonly samples?: 1 | 4;
  /** Hears the chosen GPU and the reason, recoveries and warnings. By default the console does. */
  readonly log?: (line: string) => void;
}

/** A page's GPU. Its device may be replaced, so read it when needed. */
export interface WebGpu {
  /** The current device. */
  readonly device: Device;
  /** The decision in force, with every adapter's verdict. */
  readonly selection: SelectionReport;
  /** How many times a lost device has been replaced. */
  readonly recoveries: number;

  /** Resolves once the device works. Rejects with a `SelectionError` if no adapter is left. */
  ready(): Promise<void>;
  /** Moves to the adapter with this index in `selection`. If that fails, the old one carries on. */
  switchTo(index: number): Promise<void>;
}

/** A scene on a canvas. It stays there when the device is lost or another GPU is chosen. */
export interface WebApp extends AsyncDisposable {
  /** The GPU. */
  readonly gpu: WebGpu;
  /** What is drawn. {@link show} replaces it more safely than an assignment. */
  scene: Scene;
  /** The main camera. */
  readonly camera: Camera;
  /** The cameras and their parts of the frame; at first the main camera has all of it. */
  views: readonly View[];
  /** Samples per pixel. */
  samples: 1 | 4;
  /** The orbit controls. While they are enabled, the wheel over the canvas does not scroll. */
  readonly controls: Controls;

  /** Listens for a new device, a new size or input. Call the result to stop. */
  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: GpuEvent & { readonly type: Type }) => void,
  ): () => void;
  /** Calls `update` and draws, at each of the browser's frames, until `stop`. */
  run(update?: (frame: Frame) => unknown, options?: RunOptions): Promise<RunReport>;
  /** Ends the current run after its current frame. */
  stop(): void;
  /** Moves each view's camera until it shows all of `bounds`, by default the whole scene. */
  fit(bounds?: Bounds): void;
  /** Uploads another scene and draws it from then on. If the GPU refuses it, the old one stays. */
  show(scene: Scene): Promise<void>;
  /** Stops, frees everything and lets go of the canvas. Lists the resources never released. */
  close(): Promise<Leak[]>;
}

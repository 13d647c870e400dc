import type { MouseState } from "../../platform/window/events.ts";
import type { Pass, RendererOptions, View } from "../../renderer/mod.ts";
import type { Leak, Rectangle } from "../../rhi/mod.ts";
import type { Bounds, Camera, Model, RaycastOptions, Scene, Vec3 } from "../../scene/mod.ts";
import type { Side } from "../framing.ts";
import type { NoticeKind, Progress } from "../hud/types.ts";
import type { Claimable, Input, Pointer } from "../input/types.ts";
import type { Layer } from "../layer/types.ts";
import type { Frame, Gpu, GpuEvent, RunOptions } from "../loop/types.ts";
import type { GpuOptions } from "../sources/options.ts";
import type { ClickEvent } from "./clicks.ts";
import type { PickHit } from "./pick.ts";

export type { ClickEvent, NoticeKind, PickHit, Progress };

/** The renderer draws something differently than was asked. Claim it to keep it out of the log. */
export interface WarningEvent extends Claimable {
  /** The kind of event. */
  readonly type: "warning";
  /** What differs, for people to read. */
  readonly message: string;
  /** The scene that was last drawn or uploaded. */
  readonly scene: Scene;
}

/** What {@link App.on} reports; switch on `type`. */
export type AppEvent = GpuEvent | ClickEvent | WarningEvent;

/** How to open an {@link App}. */
export interface AppOptions extends Omit<GpuOptions, "window"> {
  /** Whether to draw without a window. Default false. */
  readonly headless?: boolean;
  /** Whether the GPU panel starts open. F1 shows and hides it. Default false. */
  readonly panel?: boolean;
  /** With false there is no GPU panel, and F1 is a key like any other. Default true. */
  readonly allowPanel?: boolean;
  /** What to draw; a new, empty scene by default. */
  readonly scene?: Scene;
  /** The main camera; by default at the origin, looking along -Z through a 30 degree lens. */
  readonly camera?: Camera;
  /** Samples per pixel; 4 by default. */
  readonly samples?: 1 | 4;
  /** Settings for the renderer, such as `levelsOfDetail: false` or `shadowMapSize`. */
  readonly renderer?: Omit<RendererOptions, "onWarning">;
  /**
   * Called with the chosen GPU and the reason, recoveries and warnings. By default they go to the
   * console.
   */
  readonly log?: (line: string) => void;
}

/** The options of the `gantry` command's own app. */
export interface CommandAppOptions extends AppOptions {
  /** The key that stores a GPU in the panel. By default S, or F2 once the program reads keys. */
  readonly storeKey?: string;
}

/** A drag orbits, a right drag pans and the wheel zooms. One finger orbits; two pan and pinch. */
export interface Controls {
  /** Whether the mouse or a finger moves the camera of the view under it; true at first. */
  enabled: boolean;
  /** The point that the main camera turns around. */
  target: Vec3;
}

/** A frame as it was shown. */
export interface FramePixels extends Frame {
  /** RGBA bytes in sRGB, top row first, as in a screenshot. The array is yours to keep. */
  readonly pixels: Uint8Array;
}

/** How an app's run ends, when it draws, and where its frames go. */
export interface AppRunOptions extends RunOptions {
  /**
   * Whether to draw only when the picture would change; false by default. While it would not, the run
   * sleeps, and calls `update` after input and about ten times a second.
   */
  readonly onDemand?: boolean;
  /**
   * Gets each frame that is drawn, in order and a little later. If it returns a promise, the next call
   * waits for that, and drawing stays at most 16 frames ahead. The run ends after the last call.
   */
  readonly onPixels?: (frame: FramePixels) => unknown;
}

/** How an app frames something. */
export interface FitOptions {
  /** Leaves room for a whole turn around the upright axis through the middle of its box. */
  readonly turning?: boolean;
}

/** How a screenshot is stored. */
export interface ScreenshotOptions {
  /** `"png"` by default. A JPEG file has no transparency. */
  readonly format?: "png" | "jpeg";
}

/** What a run drew, and what that cost. */
export interface RunReport {
  /** How many frames were drawn. */
  readonly frames: number;
  /** Milliseconds from the start of the program to the run's first frame; 0 if it drew none. */
  readonly firstFrameMs: number;
  /**
   * The median CPU time of the last 4,096 frames: the update and the drawing, without any wait for
   * the display or the GPU.
   */
  readonly cpuFrameMs: number;
  /** The last frame's draw calls, with indirect ones and those in bundles. */
  readonly drawCalls: number;
}

/** A scene on the screen. It stays there when the device is lost or another GPU is chosen. */
export interface App extends AsyncDisposable {
  /** The GPU and the window. */
  readonly gpu: Gpu;
  /** What is drawn. Assign another, or use {@link replaceScene} if it may not fit on the GPU. */
  scene: Scene;
  /** The main camera. */
  readonly camera: Camera;
  /** The cameras and their parts of the frame; at first the main camera has all of it. */
  views: readonly View[];
  /** Samples per pixel. */
  samples: 1 | 4;
  /** Keys, the pointer, touch and gamepads. */
  readonly input: Input;
  /** Text, rectangles and images over the picture. */
  readonly layer: Layer;
  /** The orbit controls. */
  readonly controls: Controls;
  /** Where the last frame had the GPU panel, in logical pixels; undefined while it is hidden. */
  readonly panelArea: Rectangle | undefined;
  /** A bar that shows over the picture while it is set. */
  progress: Progress | undefined;

  /** Listens for a press and release in one place. Call the result to stop. */
  on(type: "click", listener: (event: ClickEvent) => void): () => void;
  /** Listens for the renderer's warnings. Call the result to stop. */
  on(type: "warning", listener: (event: WarningEvent) => void): () => void;
  /** Listens for a new device, or input that nothing claimed. Call the result to stop. */
  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: GpuEvent & { readonly type: Type }) => void,
  ): () => void;
  /** Adds your own GPU work to every frame. Call the result to remove it. */
  addPass(pass: Pass): () => void;
  /**
   * In each frame, advances the scene's time and clips, calls `update` and draws. It ends with `stop`,
   * the close button, Escape or Ctrl-C.
   */
  run(update?: (frame: Frame) => unknown, options?: AppRunOptions): Promise<RunReport>;
  /** Has a run with `onDemand` call `update` and draw a frame now, whether anything changed or not. */
  requestFrame(): void;
  /** Ends the current run after its current frame. */
  stop(): void;
  /**
   * Moves each view's camera until it is filled by a box, by default the whole scene's. A model is
   * framed more closely, by its vertices, as it stands when it is added and not moved. The main
   * camera looks from `side`, or by default from the front right and above.
   */
  fit(subject?: Bounds | Model, side?: Side, options?: FitOptions): void;
  /** What shows at a place, in logical pixels from the frame's top left. It waits for no GPU. */
  pick(x: number, y: number, options?: RaycastOptions): PickHit | undefined;
  /** What shows under a mouse event or the pointer, which hold physical pixels. */
  pick(pointer: MouseState | Pointer, options?: RaycastOptions): PickHit | undefined;
  /**
   * Uploads another scene and draws it from then on. If it does not fit, this rejects with an
   * "out-of-memory" `RhiError` that says how much it needs, and the old one stays.
   */
  replaceScene(scene: Scene): Promise<void>;
  /** Logs a message, and shows it over the picture for a few seconds. */
  notify(message: string, kind?: NoticeKind): void;
  /**
   * Draws the views as they are now, in full detail, and gives the bytes of an image file. With a
   * window it may first wait for code that no frame has needed yet, so await it before the next edit.
   */
  screenshot(options?: ScreenshotOptions): Promise<Uint8Array>;
  /** Stops and frees everything, and lists the resources on `gpu.device` never released. */
  close(): Promise<Leak[]>;
}

/** A GPU behind the hardware interface, with a frame loop that outlives the device. */

import type { Window, WindowEvent, WindowSize } from "../platform/window/mod.ts";
import type { Device, DeviceLimits, Feature, Leak, Surface } from "../rhi/mod.ts";
import type { PresentMethod, SelectionReport } from "../select/mod.ts";
import { LastingGpu } from "./app/lasting_gpu.ts";
import { pickedSource } from "./app/picked_source.ts";

/** Which GPU to open, and where its frames go. */
export interface GpuOptions {
  /**
   * `auto`, `high-performance`, `low-power`, a fingerprint, an index from the list, or `name:TEXT`.
   * Without it `GANTRY_GPU` decides, then the stored choice, then `auto`.
   */
  readonly gpu?: string | number;
  /** Whether a software adapter may stand in when no hardware qualifies. Default true. */
  readonly allowSoftware?: boolean;
  /**
   * With false, only the chosen adapter's driver is loaded, so that a laptop's other GPU can sleep.
   * Recovery and switching then stay on that driver. Default true.
   */
  readonly allowSwitching?: boolean;
  /**
   * With `copy`, frames are drawn off screen, read back and copied to the window, so a GPU that
   * cannot present qualifies. Default `direct`.
   */
  readonly present?: PresentMethod;
  /** Features that the adapter must have. The device also gets timestamps where it can. */
  readonly requiredFeatures?: readonly Feature[];
  /** Limits that the adapter must reach. Texture and buffer sizes are always the adapter's best. */
  readonly requiredLimits?: Partial<DeviceLimits>;
  /** Whether to open a window. Default false: frames go to a texture. */
  readonly window?: boolean;
  /** The window's title. By default it is "Gantry" and the adapter's name. */
  readonly title?: string;
  /** The size of the frames in pixels, each edge from 1 to 16384. Default 1600x900. */
  readonly size?: WindowSize;
  /** Whether frames wait for the display. Default true. */
  readonly vsync?: boolean;
  /** Whether the Escape key stops the frame loop, as the close button does. Default true. */
  readonly escapeStops?: boolean;
}

/** One turn of the frame loop. */
export interface Frame {
  /** How many frames this run has drawn. A frame that was skipped comes again with its index. */
  readonly index: number;
  /** Seconds since the run's first frame, without the time spent minimised or recovering. */
  readonly time: number;
  /** Seconds by which `time` has advanced since the last call. */
  readonly delta: number;
  /** The surface's width in pixels; never 0. */
  readonly width: number;
  /** The surface's height in pixels; never 0. */
  readonly height: number;
}

/** How a frame loop ends, and how its time passes. */
export interface RunOptions {
  /** Ends after this many frames. By default it runs until it is stopped. */
  readonly frames?: number;
  /** Advances `time` by this many seconds a frame, whatever the clock says, so runs repeat. */
  readonly step?: number;
  /** Stops the loop, which then resolves. */
  readonly signal?: AbortSignal;
}

/** The device has been replaced. Make your resources again: the old handles are lost. */
export interface DeviceEvent {
  /** The kind of event. */
  readonly type: "device";
  /** Whether the old device was lost, or given up by `switchTo`. */
  readonly cause: "lost" | "switched";
  /** The new device. */
  readonly device: Device;
  /** What changed and why, for people. */
  readonly message: string;
}

/** What can be listened for: the window's events, and a new device. */
export type GpuEvent = WindowEvent | DeviceEvent;

/** An open GPU. Its device, surface and even window may be replaced, so read them when needed. */
export interface Gpu extends AsyncDisposable {
  /** The current device. */
  readonly device: Device;
  /** Where frames go: the window, or without one a texture. */
  readonly surface: Surface;
  /** The native window, if one was asked for. The frame loop polls it. */
  readonly window: Window | undefined;
  /** The decision in force, with every adapter's verdict. */
  readonly selection: SelectionReport;
  /** How many times a lost device has been replaced. */
  readonly recoveries: number;

  /** Listens for one kind of event. Call the result to stop listening. */
  on<Type extends GpuEvent["type"]>(
    type: Type,
    listener: (event: GpuEvent & { readonly type: Type }) => void,
  ): () => void;
  /**
   * Calls `draw` for each frame, until `stop`, the close button, Escape or Ctrl-C. `draw` acquires
   * and presents `surface`, and lets surface faults and device loss escape: they skip the frame.
   * Any other error rejects the run.
   */
  run(draw: (frame: Frame) => unknown, options?: RunOptions): Promise<void>;
  /** Ends the current run after its current frame. */
  stop(): void;
  /**
   * Resolves once the device works: at once, or when a lost one has been replaced. Rejects with a
   * `SelectionError` if no adapter is left. Only code outside the frame loop needs it.
   */
  ready(): Promise<void>;
  /**
   * Moves to the adapter with this index in `selection`. If that fails it rejects with a
   * `SelectionError`, and the old adapter carries on. The code is `needs-restart` for an adapter that
   * only a new process can reach.
   */
  switchTo(index: number): Promise<void>;
  /** Stops, frees the device, closes the window, and lists the resources never released. */
  close(): Promise<Leak[]>;
}

/**
 * Opens the best GPU that works, for code that uses the hardware interface directly.
 *
 * ```ts
 * import { openGpu } from "@gantry/gantry";
 *
 * export async function pulse(): Promise<void> {
 *   await using gpu = await openGpu({ gpu: "high-performance", window: true });
 *   console.log(gpu.selection.reason);
 *   await gpu.run(({ time }) => {
 *     const colors = [{ view: gpu.surface.acquire(), clear: [0, time % 1, 0, 1] }] as const;
 *     gpu.device.submit((encoder) => encoder.renderPass({ colors }, () => {}));
 *     gpu.surface.present();
 *   });
 * }
 * ```
 *
 * @throws {SelectionError} if no adapter qualifies, or `gpu` is wrong.
 * @throws {PlatformError} if the window cannot be opened, or `size` is wrong.
 */
export async function openGpu(options: GpuOptions = {}): Promise<Gpu> {
  return await LastingGpu.open(pickedSource(options), options);
}

import type { Window, WindowEvent } from "../../platform/window/mod.ts";
import type { Device, Leak, Surface } from "../../rhi/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import type { Input } from "../input/types.ts";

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
  /** Keys, the pointer, touch and gamepads. It lasts when the window is replaced. */
  readonly input: Input;
  /** The decision in force, with every adapter's verdict. */
  readonly selection: SelectionReport;
  /** How many times a lost device has been replaced. */
  readonly recoveries: number;

  /**
   * Listens for one kind of event. Call the result to stop listening. A listener's error rejects the
   * call under way, or else the next `run`, `ready` or `close`; other listeners still hear.
   */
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

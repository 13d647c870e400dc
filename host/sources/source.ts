import { PlatformError } from "../../platform/error.ts";
import type { RecoverOptions } from "../../platform/gpu/types.ts";
import type { InputPort } from "../../platform/window/input_port.ts";
import type { Window, WindowSize } from "../../platform/window/mod.ts";
import type { Device, Surface } from "../../rhi/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import type { Pacer } from "./pacer.ts";

export const DEFAULT_SIZE: WindowSize = { width: 1600, height: 900 };
export const MAX_EDGE = 16384;

/** The device gets these at the adapter's best. Their defaults would refuse large models. */
export const BEST_EFFORT = {
  optionalFeatures: [
    "timestamp-query",
    "texture-compression-bc",
    "texture-compression-etc2",
    "texture-compression-astc",
  ],
  optionalLimits: ["maxTextureDimension2D", "maxBufferSize", "maxStorageBufferBindingSize"],
} as const;

/** What frames are shown in: a window or a canvas. */
export type Screen = Pick<Window, "size" | "scale" | "poll"> & {
  readonly input?: InputPort;
};

/** What a loop that does not draw every frame must know of a native window. */
export interface Watch {
  /** Whether it has lost some of its picture since the last call. */
  takeExposure(): boolean;
  /** Settles when it has an event. Undefined if the system cannot wait for one. */
  nextEvent(): Promise<unknown> | undefined;
}

/** One device, and the means to show its frames. */
export interface Link {
  readonly device: Device;
  readonly screen?: Screen;
  /** The screen, if that is a native window. */
  readonly window?: Window;
  readonly pacer?: Pacer;
  readonly watch?: Watch;
  /** If a recovery had to move to another adapter: what changed and why. */
  readonly change?: string;
  /** Makes a surface. A screen's takes the screen's size instead. */
  createSurface(size: WindowSize): Surface;
  /** Gives the device up, so that it counts as lost, and the screen if a later link has another. */
  destroy(): void;
}

/** What an app needs of the place where it runs: Deno, or a page. */
export interface Runtime {
  /** Whether a call's error is known only once the GPU has caught up with it. */
  readonly reportsErrorsLate: boolean;
  /** Where lines go unless the app names another place. */
  log(line: string): void;
  /** Lets other work run until it is time for a frame, or `over` aborts. */
  beforeFrame(over: AbortSignal): Promise<void>;
  /** Calls `listener` on Ctrl-C, instead of ending the process, until disposal. */
  onInterrupt?(listener: () => void): Disposable;
  /** Stores an adapter as the choice, where that can be done. Gives a line to show, or warns. */
  storeChoice?(report: SelectionReport, index: number, warn: (text: string) => void): string | void;
  /** Wraps RGBA rows as a PNG file. */
  encodePng(size: WindowSize, pixels: Uint8Array): Promise<Uint8Array>;
}

/** Where devices come from: the machine's GPUs, a browser's, or the null backend. */
export interface Source {
  readonly runtime: Runtime;
  /** The decision in force. */
  readonly selection: SelectionReport;
  open(): Promise<Link>;
  /** Follows the last link's `destroy`, and `reclaim`. */
  recover(options: RecoverOptions): Promise<Link>;
  /** Frees what destroyed links still hold, where the runtime frees that late. */
  reclaim?(): Promise<void>;
  switchTo(index: number): Promise<Link>;
  /** Rejects the adapter in use for a cause, and selects again. */
  abandon?(cause: string): Promise<Link>;
  needsRestart(index: number): boolean;
  /** Gives up the last link's device and its screen. */
  close(): void;
}

export function isValidSize({ width, height }: WindowSize): boolean {
  return [width, height].every((edge) => Number.isInteger(edge) && edge >= 1 && edge <= MAX_EDGE);
}

/** The size that the options ask for. */
export function checkedSize(size: WindowSize = DEFAULT_SIZE): WindowSize {
  if (isValidSize(size)) return size;
  throw new PlatformError(
    "invalid-argument",
    `Cannot draw frames of ${size.width}x${size.height}: give a width and a height in whole ` +
      `pixels from 1 to ${MAX_EDGE}.`,
  );
}

import { PlatformError } from "../../platform/error.ts";
import type { Window, WindowSize } from "../../platform/window/mod.ts";
import type { Device, Surface } from "../../rhi/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";

export const DEFAULT_SIZE: WindowSize = { width: 1600, height: 900 };
export const MAX_EDGE = 16384;

/** One device, and the means to show its frames. */
export interface Link {
  readonly device: Device;
  readonly window?: Window;
  /** If a recovery had to move to another adapter: what changed and why. */
  readonly change?: string;
  /** Makes a surface. A window's takes the window's size instead. */
  createSurface(size: WindowSize): Surface;
  /** Gives the device up, so that it counts as lost. */
  destroy(): void;
}

/** Where devices come from: the machine's GPUs, or the null backend. */
export interface Source {
  /** The decision in force. */
  readonly selection: SelectionReport;
  open(): Promise<Link>;
  recover(): Promise<Link>;
  switchTo(index: number): Promise<Link>;
  needsRestart(index: number): boolean;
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

/** The ways in which one graphics API behaves unlike the others under wgpu. */

import { classOfMacGpu } from "../../select/mac_gpus.ts";
import type { AdapterClass, GraphicsApi } from "../../select/mod.ts";
import type { SurfaceTarget } from "./types.ts";

/** What Gantry must allow for on one API. */
export interface ApiRules {
  /** Whether a window that is hidden, covered or not yet polled is refused its frames. */
  readonly framesOnlyInSight: boolean;
  /** Whether any object of an earlier frame, even one that is garbage, makes a resize fail. */
  readonly oldFramesBlockResize: boolean;
  /** Whether wgpu ignores a loss that comes while it rebuilds a swapchain, until the next frame. */
  readonly rebuildHidesLoss: boolean;
  /** How many times the driver timeout one step may take. */
  readonly patience: number;
  /** The class that can be inferred from an adapter's name. */
  classOf(name: string): AdapterClass;
  /**
   * The nanoseconds in a timestamp's tick if the driver does not report it; undefined if there is
   * no safe guess.
   */
  tickOf(name: string): number | undefined;
}

const USUAL: ApiRules = {
  framesOnlyInSight: false,
  oldFramesBlockResize: false,
  rebuildHidesLoss: true,
  patience: 1,
  classOf: () => "unknown",
  tickOf: () => 1,
};

/** The rules of each API. */
export const API_RULES: Readonly<Record<GraphicsApi, ApiRules>> = {
  vulkan: USUAL,
  opengl: USUAL,
  webgpu: USUAL,
  metal: {
    ...USUAL,
    framesOnlyInSight: true,
    rebuildHidesLoss: false,
    classOf: classOfMacGpu,
    tickOf: (name) => name.startsWith("Intel") ? 83.333 : 1,
  },
  dx12: {
    ...USUAL,
    oldFramesBlockResize: true,
    rebuildHidesLoss: false,
    // Each request for an adapter creates a device on every GPU, and wakes those that sleep.
    patience: 6,
    tickOf: () => undefined,
  },
};

/**
 * Whether a window can serve only the first adapter that presents to it. Once DXGI has presented to
 * one, as DX12 and some Vulkan drivers do, Windows silently ignores frames that come any other way.
 */
export function servesOneAdapter(window: SurfaceTarget): boolean {
  return window.nativeHandle.system === "win32";
}

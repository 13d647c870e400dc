/** Opens a device on a pinned adapter and draws one frame: first in a child, then for real. */

import type { Rejection } from "../../select/mod.ts";
import { NO_DISPLAY, overrideEnvironment } from "../environment.ts";
import { API_RULES } from "./api_rules.ts";
import { freeOldDevices } from "./old_devices.ts";
import { requestPinned } from "./pin.ts";
import { applyRules } from "./surface_rules.ts";
import { createSurface, releaseSurface } from "./surfaces.ts";
import type { Candidate, DeviceNeeds, Offer, Pin, SurfaceTarget } from "./types.ts";

/** How far an attempt has come. Until `device`, every loaded driver takes part. */
export type Stage = "adapter" | "surface" | "device" | "frame";

/** A working device. */
export interface Attached {
  readonly adapter: GPUAdapter;
  readonly device: GPUDevice;
  readonly canvas?: Deno.UnsafeWindowSurface;
}

/**
 * How hard a window is tested.
 *
 * - `prove`: a hidden window, where every step of a frame must succeed.
 * - `confirm`: the real one, which may be resized at any moment and so put a frame out of date.
 * - `configure`: the real one, on an adapter that an earlier run confirmed; no frame is spent.
 */
export type WindowCheck = "prove" | "confirm" | "configure";

/** What to open, and how. */
interface Attempt {
  readonly candidate: Candidate;
  readonly pin: Pin;
  readonly needs: DeviceNeeds;
  readonly window?: SurfaceTarget;
  readonly check: WindowCheck;
  /** Told that the new device was lost at once; true tries again. */
  retryAfterLoss(): boolean;
  onStage?(stage: Stage, adapter?: GPUAdapter): void;
}

/**
 * A working GPU may fail any one frame, as when a display changes, so only a lasting fault counts.
 */
const FRAME_TRIALS = 4;
/** More than any swapchain has images. */
const DRAINING_FRAMES = 6;
const LOST: Rejection = {
  code: "device-failed",
  message: "its device was lost in the first frame",
};

/** A working device on exactly this adapter, or the cause for which there is none. */
export async function attach(attempt: Attempt): Promise<Attached | Rejection> {
  while (true) {
    const result = await attachOnce(attempt);
    // The next attempt needs the memory, and the caller may close the window.
    if ("code" in result && attempt.check !== "prove") await freeOldDevices();
    if (result !== LOST || !attempt.retryAfterLoss()) return result;
  }
}

/** An adapter's limits and features as plain data. */
export function offerOf(adapter: GPUAdapter): Offer {
  const limits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value: unknown = Reflect.get(adapter.limits, name);
    if (typeof value === "number") limits[name] = Math.min(value, Number.MAX_SAFE_INTEGER);
  }
  return { limits, features: [...adapter.features] };
}

async function attachOnce(attempt: Attempt): Promise<Attached | Rejection> {
  const { candidate, pin, needs, window, onStage } = attempt;
  onStage?.("adapter");
  const adapter = await displayOnlyFor(window, () => requestPinned(candidate, pin));
  if (!adapter) {
    return { code: "unreachable", message: "the runtime offers other adapters or none" };
  }

  let canvas: Deno.UnsafeWindowSurface | undefined;
  if (window) {
    onStage?.("surface", adapter);
    const fit = (edge: number): number =>
      Math.min(Math.max(edge, 1), adapter.limits.maxTextureDimension2D ?? edge);
    try {
      const { width, height } = window.size;
      canvas = createSurface(window.nativeHandle, { width: fit(width), height: fit(height) });
      applyRules(canvas, API_RULES[candidate.api]);
    } catch (error) {
      return failure("cannot-present", "no surface could be made for the window", error);
    }
  }

  onStage?.("device", adapter);
  let device: GPUDevice;
  try {
    const descriptor = descriptorFor(adapter, needs, candidate);
    device = await displayOnlyFor(window, () => adapter.requestDevice(descriptor));
  } catch (error) {
    return failure("device-failed", "it did not open a device", error);
  }

  const minimised = window?.size.width === 0;
  let rejection: Rejection | undefined;
  for (let trial = 0; trial < FRAME_TRIALS; trial++) {
    onStage?.("frame");
    rejection = await drawFrame(device, minimised ? undefined : canvas, attempt);
    if (!rejection || rejection === LOST) break;
  }
  if (!rejection) return { adapter, device, canvas };
  if (attempt.check === "prove") return rejection; // The child is about to end, or to move on.
  if (canvas) releaseSurface(canvas);
  device.destroy();
  return rejection;
}

/**
 * Deno answers these requests without a turn of the event loop, so no other code sees the display's
 * variables unset.
 */
async function displayOnlyFor<T>(
  window: SurfaceTarget | undefined,
  request: () => Promise<T>,
): Promise<T> {
  using _hidden = overrideEnvironment(window ? {} : NO_DISPLAY);
  return await request();
}

function descriptorFor(
  adapter: GPUAdapter,
  needs: DeviceNeeds,
  { timestampPeriod }: Candidate,
): GPUDeviceDescriptor {
  const { requiredFeatures = [], optionalFeatures = [], optionalLimits = [] } = needs;
  // Ticks of an unknown length would be shown as wrong times.
  const isUseful = (name: GPUFeatureName): boolean =>
    adapter.features.has(name) && (name !== "timestamp-query" || timestampPeriod !== undefined);
  const offered = optionalLimits.length > 0 ? offerOf(adapter).limits : {};
  const best = Object.entries(offered).filter(([name]) => optionalLimits.includes(name));
  return {
    requiredFeatures: [
      ...requiredFeatures,
      ...optionalFeatures.filter(isUseful),
    ],
    requiredLimits: { ...needs.requiredLimits, ...Object.fromEntries(best) },
  };
}

async function drawFrame(
  device: GPUDevice,
  canvas: Deno.UnsafeWindowSurface | undefined,
  attempt: Attempt,
): Promise<Rejection | undefined> {
  const { check } = attempt;
  let lost = false;
  device.lost.then(() => lost = true);
  const filters = ["validation", "out-of-memory", "internal"] as const;
  for (const filter of filters) device.pushErrorScope(filter);

  let thrown: unknown;
  try {
    if (canvas) present(device, canvas, attempt);
    else drawOffScreen(device);
  } catch (error) {
    thrown = error;
  }
  const errors = await Promise.all(filters.map(() => device.popErrorScope()));
  // Deno reports a loss on the next turn of the event loop.
  if (!canvas || check !== "configure") await new Promise((resolve) => setTimeout(resolve));

  if (lost || /device is lost/i.test(String(thrown))) return LOST;
  const error = errors.find(Boolean) ?? (check === "prove" ? thrown : undefined);
  if (!error) return undefined;
  return canvas
    ? failure("cannot-present", "it did not present a frame", error)
    : failure("device-failed", "it did not draw a frame", error);
}

function present(device: GPUDevice, canvas: Deno.UnsafeWindowSurface, attempt: Attempt): void {
  const { check, candidate, window } = attempt;
  // Deno does not report a failed present; it shows only when the swapchain runs out of images.
  // Only X11 without vsync is sure to return a hidden window's images, so only there can this be
  // tested.
  const drains = check === "prove" && candidate.vsyncOnly === false &&
    window?.nativeHandle.system === "x11";
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  try {
    context.configure({
      device,
      format: "bgra8unorm",
      viewFormats: ["bgra8unorm-srgb"],
      ...drains && { presentMode: "auto-no-vsync" },
    });
    if (check === "configure") return;
    // Neither a hidden window nor a new one is in sight. Configuring has checked the surface.
    if (API_RULES[candidate.api].framesOnlyInSight) return drawOffScreen(device);
    for (let frame = 0; frame < (drains ? DRAINING_FRAMES : 1); frame++) {
      clear(device, context.getCurrentTexture());
      canvas.present();
    }
    // A present that lost the surface shows at the next acquire.
    if (check === "prove") context.getCurrentTexture();
  } finally {
    context.unconfigure();
  }
}

function drawOffScreen(device: GPUDevice): void {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  clear(device, device.createTexture({ size: [4, 4], format: "rgba8unorm", usage }));
}

function clear(device: GPUDevice, texture: GPUTexture): void {
  const encoder = device.createCommandEncoder();
  encoder.beginRenderPass({
    colorAttachments: [
      { view: texture.createView(), loadOp: "clear", storeOp: "store", clearValue: [0, 0, 0, 1] },
    ],
  }).end();
  device.queue.submit([encoder.finish()]);
}

function failure(code: Rejection["code"], what: string, error: unknown): Rejection {
  const detail = (error as { message?: string }).message?.replace(/\s+/g, " ").trim();
  return { code, message: detail ? `${what} (wgpu: ${detail})` : what };
}

/** Making window surfaces, and letting go of them, for which Deno has no call. */

import { PlatformError } from "../error.ts";
import type { NativeWindowHandle, WindowSize } from "../window/types.ts";
import { mayHaveLostTrackOfSwapchain, watchFrames } from "./acquired_frames.ts";
import { skipDropping } from "./exit.ts";

/** A driver may crash if a surface is freed after its window, so none is left to chance. */
const surfaces = new Set<Deno.UnsafeWindowSurface>();

/** Throws unless the runtime can make window surfaces. */
export function requireSurfaces(): void {
  if (Deno.UnsafeWindowSurface) return;
  throw new PlatformError(
    "permission-denied",
    'Cannot draw in a window: use --unstable-webgpu, or "unstable": ["webgpu"] in deno.json.',
  );
}

/** Makes a surface that lives until {@link releaseSurface}. */
export function createSurface(
  handle: NativeWindowHandle,
  size: WindowSize,
): Deno.UnsafeWindowSurface {
  const surface = new Deno.UnsafeWindowSurface({ ...handle, ...size });
  surfaces.add(surface);
  watchFrames(surface);
  skipDropping();
  return surface;
}

/**
 * Leaves a surface to the next garbage collection, which its window must outlast. wgpu then destroys
 * the swapchain and lets go of the device, lost or not. Until then the device keeps its threads, and
 * a block of each kind of memory. Those who still hold the surface find one that shows nothing.
 * False if it was released before, or cannot be.
 */
export function releaseSurface(surface: Deno.UnsafeWindowSurface): boolean {
  if (!surfaces.has(surface)) return false;
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  // This destroys an acquired frame. Deno panics if it frees a surface that has one.
  context.unconfigure();
  if (mayHaveLostTrackOfSwapchain(surface)) return false;
  surfaces.delete(surface);
  const { width, height } = surface;
  for (const wrapper of [surface, context]) cutFromNativeObject(wrapper);
  redefine(surface, { width, height, getContext: () => context, present(): void {} });
  redefine(context, {
    canvas: surface,
    configure(): void {},
    unconfigure(): void {},
    getConfiguration: () => null,
    getCurrentTexture(): never {
      throw new DOMException("Cannot get a frame: its device is gone.", "InvalidStateError");
    },
  });
  return true;
}

/**
 * A surface and its context hold each other natively, where the collector cannot see the cycle. But
 * a constructor of Deno's that is called on a wrapper gives it a new native object, and nothing then
 * refers to the old. Deno checks the native type in every call, so the old methods only throw.
 */
function cutFromNativeObject(wrapper: object): void {
  try {
    Reflect.apply(DOMPoint, wrapper, []);
  } catch {
    // A Deno that refuses this keeps the surface until the process ends.
  }
}

function redefine(object: object, members: object): void {
  Object.defineProperties(object, Object.getOwnPropertyDescriptors(members));
}

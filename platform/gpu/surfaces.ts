/** Window surfaces, which Deno cannot safely let go of. */

import { PlatformError } from "../error.ts";
import type { NativeWindowHandle, WindowSize } from "../window/types.ts";
import { watchFrames } from "./acquired_frames.ts";
import { skipDropping } from "./exit.ts";

/**
 * Deno panics when it drops a surface that holds a texture of a lost device, and a driver may crash
 * when its window has gone first. So every surface lives as long as the process.
 */
const surfaces: Deno.UnsafeWindowSurface[] = [];

/** Throws unless the runtime can make window surfaces. */
export function requireSurfaces(): void {
  if (Deno.UnsafeWindowSurface) return;
  throw new PlatformError(
    "permission-denied",
    'Cannot draw in a window: use --unstable-webgpu, or "unstable": ["webgpu"] in deno.json.',
  );
}

/** Makes a surface that is never dropped. */
export function createSurface(
  handle: NativeWindowHandle,
  size: WindowSize,
): Deno.UnsafeWindowSurface {
  const surface = new Deno.UnsafeWindowSurface({ ...handle, ...size });
  surfaces.push(surface);
  watchFrames(surface);
  skipDropping();
  return surface;
}

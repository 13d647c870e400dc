/** Shows pixels from memory in a window, with no graphics driver. */

import { PlatformError } from "../error.ts";
import { cString } from "../ffi/struct.ts";
import type { Pixels } from "./pixels.ts";
import { refreshRate } from "./refresh_rate.ts";
import { sdlError } from "./sdl.ts";
import { SDL_CONSTANTS as C } from "./sdl_abi.ts";
import type { NativeWindowHandle } from "./types.ts";
import { type SdlWindowAccess, sdlWindowOf } from "./window.ts";

/** Puts pixels in a window. */
export interface PixelOutput {
  /** Replaces the picture. The pixels are not used after the call. */
  show(pixels: Pixels): void;
  /** The refresh rate of the window's display; 0 if it is not known. */
  hertz(): number;
}

/** The output of a window from `openWindow`. Throws for a native window of the caller's. */
export async function pixelOutputOf(
  window: { readonly nativeHandle: NativeWindowHandle },
): Promise<PixelOutput> {
  const access = sdlWindowOf(window);
  if (!access) {
    throw new PlatformError(
      "invalid-argument",
      "Cannot present by copy to a window that Gantry did not open: give one from openWindow, " +
        'or use present: "direct".',
    );
  }
  const hertz = (): number => refreshRate(access);
  const handle = window.nativeHandle;
  // SDL2 has no window surface of its own on Wayland, and would make one with OpenGL.
  if (handle.system === "wayland") {
    const { releasePicture, showOnWayland } = await import("./wayland_pixels.ts");
    access.onClose = () => releasePicture(handle);
    return { hertz, show: (pixels) => showOnWayland(window.nativeHandle, pixels) };
  }
  // By default SDL shows its surface through a GPU. On macOS that cannot be turned off.
  if (handle.system !== "cocoa") {
    access.sdl.SDL_SetHint(cString("SDL_FRAMEBUFFER_ACCELERATION"), cString("0"));
  }
  return { hertz, show: (pixels) => showThroughSdl(access, pixels) };
}

function showThroughSdl({ sdl, pointer }: SdlWindowAccess, pixels: Pixels): void {
  const { bytes, width, height, bytesPerRow } = pixels;
  const window = pointer();
  // SDL replaces the surface whenever the window's size changes.
  const target = sdl.SDL_GetWindowSurface(window);
  if (target === null) throw sdlError(sdl, "copy a frame to the window");
  const format = C.SDL_PIXELFORMAT_RGB888;
  const frame = sdl.SDL_CreateRGBSurfaceWithFormatFrom(
    bytes,
    width,
    height,
    32,
    bytesPerRow,
    format,
  );
  const failed = sdl.SDL_UpperBlitScaled(frame, null, target, null) !== 0;
  sdl.SDL_FreeSurface(frame);
  if (failed || sdl.SDL_UpdateWindowSurface(window) !== 0) {
    throw sdlError(sdl, "copy a frame to the window");
  }
}

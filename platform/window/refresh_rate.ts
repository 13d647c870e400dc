import { SDL_DisplayMode } from "./sdl_abi.ts";
import type { SdlWindowAccess } from "./window.ts";

/** The refresh rate of a window's display, in whole hertz; 0 if it is not known. */
export function refreshRate({ sdl, pointer }: SdlWindowAccess): number {
  const mode = SDL_DisplayMode.create();
  sdl.SDL_GetCurrentDisplayMode(sdl.SDL_GetWindowDisplayIndex(pointer()), mode.bytes);
  return mode.refresh_rate;
}

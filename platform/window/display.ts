/** Finds the window systems that this process could connect to. */

import { granted, variable as permittedVariable } from "../environment.ts";
import { PlatformError } from "../error.ts";
import type { NativeWindowHandle } from "./types.ts";

export type WindowSystem = NativeWindowHandle["system"];

/** SDL's name for each window system. Its other drivers draw to nothing that WebGPU can use. */
export const SDL_DRIVERS: Readonly<Record<WindowSystem, string>> = {
  x11: "x11",
  wayland: "wayland",
  win32: "windows",
  cocoa: "cocoa",
};

function variable(name: string): string {
  if (granted("env")) return permittedVariable(name) ?? "";
  try {
    return Deno.env.get(name) ?? "";
  } catch (cause) {
    throw new PlatformError(
      "permission-denied",
      `Cannot look for a display: Deno may not read ${name}. Run with --allow-env.`,
      { cause },
    );
  }
}

/** The window systems to try, best first. `SDL_VIDEODRIVER` narrows and orders them. */
export function windowSystems(): WindowSystem[] {
  if (Deno.build.os === "windows") return ["win32"];
  if (Deno.build.os === "darwin") return ["cocoa"];
  // X11 comes first, as in SDL2 itself: it always has decorations and reports minimising.
  const present: WindowSystem[] = [];
  if (variable("DISPLAY")) present.push("x11");
  if (variable("WAYLAND_DISPLAY") || variable("WAYLAND_SOCKET")) present.push("wayland");
  const wanted = variable("SDL_VIDEODRIVER").toLowerCase().match(/\w+/g);
  return wanted?.flatMap((driver) => present.filter((system) => system === driver)) ?? present;
}

/** Says why none of `tried` gave a display. */
export function noDisplayError(tried: readonly WindowSystem[]): PlatformError {
  const setting = (name: string): string => `${name}=${JSON.stringify(variable(name))}`;
  const causes = tried.map((system) => {
    if (system === "x11") return `no X server accepts a connection at ${setting("DISPLAY")}`;
    if (system === "wayland") return `no compositor answers at ${setting("WAYLAND_DISPLAY")}`;
    return "this session has no desktop";
  });
  if (tried.length === 0) {
    causes.push(
      variable("SDL_VIDEODRIVER")
        ? `${setting("SDL_VIDEODRIVER")} names no running X11 or Wayland display`
        : "neither DISPLAY nor WAYLAND_DISPLAY is set",
    );
  }
  return new PlatformError(
    "no-display",
    `Cannot open a window: ${causes.join(", and ")}. Run in a desktop session, or render headless.`,
  );
}

/**
 * Whether this session names a display. It loads no library and makes no connection, so
 * `openWindow` can still fail with `no-display` when the name is stale.
 */
export function hasDisplay(): boolean {
  return windowSystems().length > 0;
}

/** Loads SDL2 and connects it to the display, once per process. */

import { type Environment, overrideEnvironment, variable } from "../environment.ts";
import { PlatformError } from "../error.ts";
import { preload } from "../ffi/libc.ts";
import { openLibrary } from "../ffi/library.ts";
import { cString } from "../ffi/struct.ts";
import { installHint } from "../install_hint.ts";
import { noDisplayError, SDL_DRIVERS, type WindowSystem, windowSystems } from "./display.ts";
import { SDL_FUNCTIONS, SDL_version } from "./sdl_abi.ts";
import { sdlFileName, sdlPlaces } from "./sdl_places.ts";

export type Sdl = Deno.DynamicLibrary<typeof SDL_FUNCTIONS>["symbols"];

/** SDL with its video subsystem running on `system`. */
export interface Video {
  readonly sdl: Sdl;
  readonly system: WindowSystem;
}

/** SDL's defaults suit a full-screen game that owns its process. */
const HINTS: Readonly<Record<string, string>> = {
  SDL_GAMECONTROLLER_USE_BUTTON_LABELS: "0",
  SDL_IME_SHOW_UI: "1",
  SDL_IME_SUPPORT_EXTENDED_TEXT: "1",
  SDL_NO_SIGNAL_HANDLERS: "1",
  SDL_QUIT_ON_LAST_WINDOW_CLOSE: "0",
  SDL_MOUSE_FOCUS_CLICKTHROUGH: "1",
  SDL_TOUCH_MOUSE_EVENTS: "0",
  SDL_VIDEO_ALLOW_SCREENSAVER: "1",
  SDL_VIDEO_EXTERNAL_CONTEXT: "1",
  SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS: "0",
  SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR: "0",
  SDL_WINDOWS_DPI_AWARENESS: "permonitorv2",
};

function sdlMissing(found: string, cause?: unknown): PlatformError {
  const message = `Cannot open a window: ${found}. To get it: ${installHint("sdl")}`;
  return new PlatformError("sdl-missing", message, { cause });
}

function libraryNames(): readonly string[] {
  const chosen = variable("GANTRY_SDL2");
  return chosen ? [chosen] : sdlPlaces();
}

/** Starts to load SDL2 in the background, for a window that will soon be opened. */
export function preloadSdl(): void {
  void preload(libraryNames()[0]);
}

function findLibrary(): Sdl {
  const chosen = variable("GANTRY_SDL2");
  let failure: unknown;
  for (const name of libraryNames()) {
    try {
      return openLibrary(name, SDL_FUNCTIONS);
    } catch (cause) {
      if (cause instanceof Deno.errors.NotCapable) {
        const message = "Cannot open a window: Deno may not load SDL2. Run with --allow-ffi.";
        throw new PlatformError("permission-denied", message, { cause });
      }
      failure ??= cause;
    }
  }
  throw sdlMissing(
    chosen
      ? `GANTRY_SDL2=${JSON.stringify(chosen)} is not a loadable SDL2 library`
      : `SDL2 (${sdlFileName()}) is not installed, or is too old, or is not for ${Deno.build.arch}`,
    failure,
  );
}

function load(): Sdl {
  const sdl = findLibrary();
  const version = SDL_version.create();
  sdl.SDL_GetVersion(version.bytes);
  if (version.minor === 0 && version.patch < 18) {
    throw sdlMissing(`it needs SDL 2.0.18 or later, and this is 2.0.${version.patch}`);
  }
  for (const [name, value] of Object.entries(HINTS)) sdl.SDL_SetHint(cString(name), cString(value));
  return sdl;
}

let takesText = true;

/**
 * For a program that takes no text. Most of SDL's start goes on text input: it reads thousands of
 * dead-key sequences and, if no message bus is named, launches one to look for an input method on.
 */
export function skipTextInput(): void {
  takesText = false;
}

/** A bus that is already running stays in reach, since Wayland's decorations read the theme on it. */
function withoutTextInput(system: WindowSystem): Environment {
  const folder = variable("XDG_RUNTIME_DIR");
  const running = folder ? `unix:path=${folder}/bus` : "disabled:";
  return {
    // Wayland's keyboard library prints an error for an empty table.
    ...system === "x11" && { XCOMPOSEFILE: "/dev/null" },
    DBUS_SESSION_BUS_ADDRESS: variable("DBUS_SESSION_BUS_ADDRESS") ?? running,
  };
}

/** sdl2-compat hides Wayland's scale by a hint that it sets as it starts. Only a variable beats that. */
function withTrueScale(): Environment {
  const name = "SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY";
  return { [name]: variable(name) ?? "0" };
}

/** Connects to the display. The connection is never closed: GPU surfaces may outlive windows. */
export function startVideo(): Video {
  const systems = windowSystems();
  if (systems.length === 0) throw noDisplayError(systems);
  const sdl = load();
  const system = systems.find((system) => connectTo(sdl, system));
  if (system === undefined) throw noDisplayError(systems);
  return { sdl, system };
}

/** An X server resets when its last client leaves, and hangs up on whoever is just connecting. */
function connectTo(sdl: Sdl, system: WindowSystem): boolean {
  using _input = overrideEnvironment(takesText ? {} : withoutTextInput(system));
  using _scale = overrideEnvironment(system === "wayland" ? withTrueScale() : {});
  // Naming the driver stops SDL from settling for one that shows nothing.
  const attempt = (): boolean => sdl.SDL_VideoInit(cString(SDL_DRIVERS[system])) === 0;
  return attempt() || (system === "x11" && attempt());
}

/** The failure of the SDL call just made. */
export function sdlError(sdl: Sdl, action: string): PlatformError {
  const reason = Deno.UnsafePointerView.getCString(sdl.SDL_GetError()!);
  return new PlatformError("window-failed", `Cannot ${action}: SDL reports "${reason}".`);
}

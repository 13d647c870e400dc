/** What differs between window systems: handles, the desktop's scale and a lost connection. */

import { cString } from "../ffi/struct.ts";
import type { WindowSystem } from "./display.ts";
import { sdlError, type Video } from "./sdl.ts";
import { SDL_CONSTANTS as C, SDL_SysWMinfo } from "./sdl_abi.ts";
import type { NativeWindowHandle } from "./types.ts";

/** The density that X11 and Windows call a scale of 1. */
const BASE_DPI = 96;

/** The graphics flag for `SDL_CreateWindow`. With none, SDL would start OpenGL on these systems. */
export const GRAPHICS_FLAGS: Readonly<Record<WindowSystem, number>> = {
  x11: 0,
  win32: 0,
  cocoa: C.SDL_WINDOW_METAL,
  // SDL2 insists on EGL or Vulkan here. Vulkan only lists instance extensions and opens no GPU.
  wayland: C.SDL_WINDOW_VULKAN,
};

/** Reads a window's handles. On macOS it adds a Metal view, which the caller must destroy. */
export function nativeHandleOf(
  { sdl, system }: Video,
  window: Deno.PointerObject,
): NativeWindowHandle {
  const query = SDL_SysWMinfo.create({ version: { major: 2, minor: 0, patch: 18 } });
  if (!sdl.SDL_GetWindowWMInfo(window, query.bytes)) throw sdlError(sdl, "get the window's handle");
  const [first, second, third] = query.info;
  switch (system) {
    case "x11":
    case "wayland":
      return { system, windowHandle: second, displayHandle: first };
    case "win32":
      return { system, windowHandle: first, displayHandle: third };
    case "cocoa":
      return { system, windowHandle: first, displayHandle: sdl.SDL_Metal_CreateView(window) };
  }
}

/** The process's link to its window system. */
export interface Connection {
  /** The scale that the desktop asks for where window coordinates are already pixels, or else 1. */
  desktopScale(window: Deno.PointerObject): number;
  /** Ends the process if the link has broken. */
  check(): void;
}

/** Every window and surface died with the display, and using or freeing one can crash or hang. */
function exitOnLostDisplay(server: string): never {
  console.error(`Lost the display: ${server} closed the connection. Start again once it is back.`);
  Deno.exit(1);
}

function connectX11(display: Deno.PointerValue): Connection {
  const { symbols: xlib } = Deno.dlopen("libX11.so.6", {
    XSetIOErrorHandler: { parameters: ["function"], result: "pointer" },
    XGetDefault: { parameters: ["pointer", "buffer", "buffer"], result: "pointer" },
  });
  // Xlib calls this from whichever of its functions finds the socket closed, and allows no return.
  const onLoss = new Deno.UnsafeCallback(
    { parameters: ["pointer"], result: "i32" },
    () => exitOnLostDisplay("the X server"),
  );
  xlib.XSetIOErrorHandler(onLoss.pointer);
  const setting = xlib.XGetDefault(display, cString("Xft"), cString("dpi"));
  const dpi = setting === null ? NaN : parseFloat(Deno.UnsafePointerView.getCString(setting));
  const scale = dpi > 0 ? dpi / BASE_DPI : 1;
  return { desktopScale: () => scale, check(): void {} };
}

function connectWayland(display: Deno.PointerValue): Connection {
  const { symbols: wayland } = Deno.dlopen("libwayland-client.so.0", {
    wl_display_get_error: { parameters: ["pointer"], result: "i32" },
  });
  return {
    desktopScale: () => 1,
    check(): void {
      if (wayland.wl_display_get_error(display) !== 0) exitOnLostDisplay("the Wayland compositor");
    },
  };
}

/** Starts to watch the display that `handle` belongs to. */
export function connect({ sdl }: Video, handle: NativeWindowHandle): Connection {
  if (handle.system === "x11") return connectX11(handle.displayHandle);
  if (handle.system === "wayland") return connectWayland(handle.displayHandle);
  return {
    desktopScale(window): number {
      if (handle.system === "cocoa") return 1;
      const dpi = new Float32Array([BASE_DPI]);
      sdl.SDL_GetDisplayDPI(sdl.SDL_GetWindowDisplayIndex(window), null, dpi, null);
      return dpi[0] / BASE_DPI;
    },
    check(): void {},
  };
}

/** What differs between window systems: handles, titles, the desktop's scale and a lost connection. */

import { openLibrary } from "../ffi/library.ts";
import { array, cString, struct } from "../ffi/struct.ts";
import { sleep } from "../sleep.ts";
import { logToStderr } from "../stderr.ts";
import type { WindowSystem } from "./display.ts";
import { sdlError, type Video } from "./sdl.ts";
import { SDL_CONSTANTS as C, SDL_SysWMinfo } from "./sdl_abi.ts";
import type { NativeWindowHandle } from "./types.ts";

/** How long a window manager is given to take its frame off a hidden window. */
const UNFRAMING_MS = 500;

/** How long macOS is given to fade a window out, and how often it gets a turn meanwhile. */
const FADE_MS = 1000;
const FADE_STEP_MS = 20;

/** The density that X11 and Windows call a scale of 1. */
const BASE_DPI = 96;

/** `XChangeProperty`'s format for text, and its `PropModeReplace`. */
const BYTE_BITS = 8;
const REPLACE = 0;

/** Xlib's event type, and its `XButtonEvent` padded to the size of an `XEvent`. */
const BUTTON_RELEASE = 5;
const XButtonEvent = struct({
  type: "i32",
  serial: "u64",
  sendEvent: "i32",
  display: "pointer",
  window: "u64",
  root: "u64",
  subwindow: "u64",
  time: "u64",
  position: array("i32", 4),
  state: "u32",
  button: "u32",
  padding: array("u64", 13),
});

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
  setTitle(window: Deno.PointerObject, title: string, handle: NativeWindowHandle): void;
  /** Where SDL would hold a button for ever and ignore its next press, tells SDL of a release. */
  forgetButton?(handle: NativeWindowHandle, button: number): void;
  /** Ends the process if the link has broken. */
  check(): void;
  /** Waits until the desktop has finished hiding a window. */
  awaitHidden?(handle: NativeWindowHandle): void;
  /** Sees a hidden or destroyed window off the screen, where that takes more than asking. */
  finishRemoval?(): void;
}

/** Every window and surface died with the display, and using or freeing one can crash or hang. */
function exitOnLostDisplay(server: string): never {
  logToStderr(`Lost the display: ${server} closed the connection. Start again once it is back.`);
  Deno.exit(1);
}

function connectX11({ sdl }: Video, display: Deno.PointerValue): Connection {
  const xlib = openLibrary("libX11.so.6", {
    XSetIOErrorHandler: { parameters: ["function"], result: "pointer" },
    XGetDefault: { parameters: ["pointer", "buffer", "buffer"], result: "pointer" },
    XInternAtom: { parameters: ["pointer", "buffer", "i32"], result: "u64" },
    XChangeProperty: {
      parameters: ["pointer", "pointer", "u64", "u64", "i32", "i32", "buffer", "i32"],
      result: "i32",
    },
    XSendEvent: { parameters: ["pointer", "pointer", "i32", "i64", "buffer"], result: "i32" },
    XFlush: { parameters: ["pointer"], result: "i32" },
    XQueryTree: {
      parameters: ["pointer", "pointer", "buffer", "buffer", "buffer", "buffer"],
      result: "i32",
    },
    XFree: { parameters: ["pointer"], result: "i32" },
  });
  // Xlib calls this from whichever of its functions finds the socket closed, and allows no return.
  const onLoss = new Deno.UnsafeCallback(
    { parameters: ["pointer"], result: "i32" },
    () => exitOnLostDisplay("the X server"),
  );
  xlib.XSetIOErrorHandler(onLoss.pointer);
  const setting = xlib.XGetDefault(display, cString("Xft"), cString("dpi"));
  const dpi = setting === null ? NaN : parseFloat(Deno.UnsafePointerView.getCString(setting));
  const atom = (name: string): bigint => xlib.XInternAtom(display, cString(name), 0);
  const isFramed = (window: Deno.PointerValue): boolean => {
    const [root, parent, children, count] = Array.from({ length: 4 }, () => new BigUint64Array(1));
    xlib.XQueryTree(display, window, root, parent, children, count);
    if (children[0] !== 0n) xlib.XFree(Deno.UnsafePointer.create(children[0]));
    return parent[0] !== root[0];
  };

  return {
    // For an old event SDL asks about the window's frame, and Xlib exits if that has just gone.
    awaitHidden({ windowHandle }): void {
      for (let waited = 0; waited < UNFRAMING_MS && isFramed(windowHandle); waited++) sleep(1);
    },
    desktopScale: () => dpi > 0 ? dpi / BASE_DPI : 1,
    setTitle(window, title, { windowHandle }): void {
      // SDL ignores a title that the C locale cannot express, so it gets only the legacy name.
      sdl.SDL_SetWindowTitle(window, cString(title.replace(/[^ -~]/gu, "?")));
      const text = new TextEncoder().encode(title);
      const name = atom("_NET_WM_NAME");
      const type = atom("UTF8_STRING");
      xlib.XChangeProperty(
        display,
        windowHandle,
        name,
        type,
        BYTE_BITS,
        REPLACE,
        text,
        text.length,
      );
      xlib.XFlush(display);
    },
    forgetButton({ windowHandle }, button): void {
      const release = XButtonEvent.create({
        type: BUTTON_RELEASE,
        window: Deno.UnsafePointer.value(windowHandle),
        // X11 counts the wheel's four directions as buttons, after the first three.
        button: button > 3 ? button + 4 : button,
      });
      // With no event mask, it goes to the window's creator alone.
      xlib.XSendEvent(display, windowHandle, 0, 0n, release.bytes);
      xlib.XFlush(display);
    },
    check(): void {},
  };
}

/**
 * macOS takes a window off the screen only while events are pumped, and a program that has closed
 * its last window polls no more. The events stay in SDL's queue.
 */
function pumpWhileFading({ sdl }: Video): void {
  sdl.SDL_PumpEvents();
  let steps = FADE_MS / FADE_STEP_MS;
  const timer = setInterval(() => {
    sdl.SDL_PumpEvents();
    if (--steps === 0) clearInterval(timer);
  }, FADE_STEP_MS);
  Deno.unrefTimer(timer);
}

/** Starts to watch the display that `handle` belongs to. */
export function connect(video: Video, { system, displayHandle }: NativeWindowHandle): Connection {
  const { sdl } = video;
  const plain: Connection = {
    desktopScale: () => 1,
    setTitle: (window, title) => sdl.SDL_SetWindowTitle(window, cString(title)),
    check(): void {},
  };
  switch (system) {
    case "x11":
      return connectX11(video, displayHandle);
    case "wayland": {
      const { wl_display_get_error: getError } = openLibrary("libwayland-client.so.0", {
        wl_display_get_error: { parameters: ["pointer"], result: "i32" },
      });
      return {
        ...plain,
        check(): void {
          if (getError(displayHandle) !== 0) exitOnLostDisplay("the Wayland compositor");
        },
      };
    }
    case "win32":
      return {
        ...plain,
        desktopScale(window): number {
          const dpi = new Float32Array([BASE_DPI]);
          sdl.SDL_GetDisplayDPI(sdl.SDL_GetWindowDisplayIndex(window), null, dpi, null);
          return dpi[0] / BASE_DPI;
        },
      };
    case "cocoa":
      return { ...plain, finishRemoval: () => pumpWhileFading(video) };
  }
}

/** The parts of SDL2's binary interface that Gantry uses, under the names in its headers. */

import { array, chars, struct } from "../ffi/struct.ts";

export const SDL_FUNCTIONS = {
  SDL_GetVersion: { parameters: ["buffer"], result: "void" },
  SDL_GetError: { parameters: [], result: "pointer" },
  SDL_SetHint: { parameters: ["buffer", "buffer"], result: "i32" },
  SDL_VideoInit: { parameters: ["buffer"], result: "i32" },
  SDL_free: { parameters: ["pointer"], result: "void" },
  SDL_PollEvent: { parameters: ["buffer"], result: "i32" },
  SDL_CreateWindow: {
    parameters: ["buffer", "i32", "i32", "i32", "i32", "u32"],
    result: "pointer",
  },
  SDL_DestroyWindow: { parameters: ["pointer"], result: "void" },
  SDL_ShowWindow: { parameters: ["pointer"], result: "void" },
  SDL_HideWindow: { parameters: ["pointer"], result: "void" },
  SDL_RestoreWindow: { parameters: ["pointer"], result: "void" },
  SDL_GetWindowID: { parameters: ["pointer"], result: "u32" },
  SDL_GetWindowFlags: { parameters: ["pointer"], result: "u32" },
  SDL_GetWindowWMInfo: { parameters: ["pointer", "buffer"], result: "i32" },
  SDL_GetWindowSize: { parameters: ["pointer", "buffer", "buffer"], result: "void" },
  SDL_SetWindowSize: { parameters: ["pointer", "i32", "i32"], result: "void" },
  SDL_SetWindowPosition: { parameters: ["pointer", "i32", "i32"], result: "void" },
  SDL_SetWindowTitle: { parameters: ["pointer", "buffer"], result: "void" },
  SDL_SetWindowFullscreen: { parameters: ["pointer", "u32"], result: "i32" },
  SDL_GetWindowDisplayIndex: { parameters: ["pointer"], result: "i32" },
  SDL_GetDisplayDPI: { parameters: ["i32", "buffer", "buffer", "buffer"], result: "i32" },
  SDL_GetWindowSizeInPixels: {
    parameters: ["pointer", "buffer", "buffer"],
    result: "void",
    optional: true,
  },
  // The same before 2.26, and touches no Vulkan. On macOS it measures the layer, which wgpu resizes.
  SDL_Vulkan_GetDrawableSize: { parameters: ["pointer", "buffer", "buffer"], result: "void" },
  SDL_GetGlobalMouseState: { parameters: ["buffer", "buffer"], result: "u32" },
  SDL_GetCurrentDisplayMode: { parameters: ["i32", "buffer"], result: "i32" },
  SDL_GetWindowSurface: { parameters: ["pointer"], result: "pointer" },
  SDL_UpdateWindowSurface: { parameters: ["pointer"], result: "i32" },
  SDL_CreateRGBSurfaceWithFormatFrom: {
    parameters: ["buffer", "i32", "i32", "i32", "i32", "u32"],
    result: "pointer",
  },
  SDL_FreeSurface: { parameters: ["pointer"], result: "void" },
  SDL_UpperBlitScaled: { parameters: ["pointer", "pointer", "pointer", "pointer"], result: "i32" },
  SDL_Metal_CreateView: { parameters: ["pointer"], result: "pointer" },
  SDL_Metal_DestroyView: { parameters: ["pointer"], result: "void" },
} as const satisfies Deno.ForeignLibraryInterface;

export const SDL_CONSTANTS = {
  SDL_WINDOWPOS_CENTERED: 0x2fff0000,
  SDL_WINDOW_HIDDEN: 0x8,
  SDL_WINDOW_RESIZABLE: 0x20,
  SDL_WINDOW_MINIMIZED: 0x40,
  SDL_WINDOW_FULLSCREEN_DESKTOP: 0x1001,
  SDL_WINDOW_ALLOW_HIGHDPI: 0x2000,
  SDL_WINDOW_VULKAN: 0x10000000,
  SDL_WINDOW_METAL: 0x20000000,
  SDL_QUIT: 0x100,
  SDL_DISPLAYEVENT: 0x150,
  SDL_WINDOWEVENT: 0x200,
  SDL_KEYDOWN: 0x300,
  SDL_KEYUP: 0x301,
  SDL_TEXTINPUT: 0x303,
  SDL_MOUSEMOTION: 0x400,
  SDL_MOUSEBUTTONDOWN: 0x401,
  SDL_MOUSEBUTTONUP: 0x402,
  SDL_MOUSEWHEEL: 0x403,
  SDL_DROPFILE: 0x1000,
  SDL_DROPTEXT: 0x1001,
  SDL_WINDOWEVENT_HIDDEN: 2,
  SDL_WINDOWEVENT_MINIMIZED: 7,
  SDL_WINDOWEVENT_ENTER: 10,
  SDL_WINDOWEVENT_FOCUS_LOST: 13,
  SDL_WINDOWEVENT_CLOSE: 14,
  SDL_PIXELFORMAT_RGB888: 0x16161804,
  SDLK_SCANCODE_MASK: 0x40000000,
  KMOD_SHIFT: 0x3,
  KMOD_CTRL: 0xc0,
  KMOD_ALT: 0x300,
  KMOD_GUI: 0xc00,
  KMOD_NUM: 0x1000,
  KMOD_CAPS: 0x2000,
} as const;

export const SDL_version = struct({ major: "u8", minor: "u8", patch: "u8" });

export const SDL_DisplayMode = struct({
  format: "u32",
  w: "i32",
  h: "i32",
  refresh_rate: "i32",
  driverdata: "pointer",
});

/** `info` is a union; each window system's member starts with its handles. */
export const SDL_SysWMinfo = struct({
  version: SDL_version,
  subsystem: "u32",
  info: array("pointer", 8),
});

/** A union of the event structs below, which `type` tells apart. */
export const SDL_Event = struct({ type: "u32", padding: array("u8", 52) });

const HEADER = { type: "u32", timestamp: "u32", windowID: "u32" } as const;

export const SDL_WindowEvent = struct({ ...HEADER, event: "u8", data1: "i32", data2: "i32" });

const SDL_Keysym = struct({ scancode: "u32", sym: "i32", mod: "u16", unused: "u32" });

export const SDL_KeyboardEvent = struct({
  ...HEADER,
  state: "u8",
  repeat: "u8",
  keysym: SDL_Keysym,
});

export const SDL_TextInputEvent = struct({ ...HEADER, text: chars(32) });

export const SDL_MouseMotionEvent = struct({
  ...HEADER,
  which: "u32",
  state: "u32",
  x: "i32",
  y: "i32",
  xrel: "i32",
  yrel: "i32",
});

export const SDL_MouseButtonEvent = struct({
  ...HEADER,
  which: "u32",
  button: "u8",
  state: "u8",
  clicks: "u8",
  x: "i32",
  y: "i32",
});

export const SDL_MouseWheelEvent = struct({
  ...HEADER,
  which: "u32",
  x: "i32",
  y: "i32",
  direction: "u32",
  preciseX: "f32",
  preciseY: "f32",
  mouseX: "i32",
  mouseY: "i32",
});

export const SDL_DropEvent = struct({
  type: "u32",
  timestamp: "u32",
  file: "pointer",
  windowID: "u32",
});

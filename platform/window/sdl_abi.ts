/** The parts of SDL2's binary interface that Gantry uses, under the names in its headers. */

import { array, chars, struct } from "../ffi/struct.ts";

export const SDL_FUNCTIONS = {
  SDL_GetVersion: { parameters: ["buffer"], result: "void" },
  SDL_GetError: { parameters: [], result: "pointer" },
  SDL_SetHint: { parameters: ["buffer", "buffer"], result: "i32" },
  SDL_VideoInit: { parameters: ["buffer"], result: "i32" },
  SDL_free: { parameters: ["pointer"], result: "void" },
  SDL_PumpEvents: { parameters: [], result: "void" },
  SDL_PollEvent: { parameters: ["buffer"], result: "i32" },
  SDL_CreateWindow: {
    parameters: ["buffer", "i32", "i32", "i32", "i32", "u32"],
    result: "pointer",
  },
  SDL_DestroyWindow: { parameters: ["pointer"], result: "void" },
  SDL_ShowWindow: { parameters: ["pointer"], result: "void" },
  SDL_HideWindow: { parameters: ["pointer"], result: "void" },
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
  SDL_InitSubSystem: { parameters: ["u32"], result: "i32" },
  SDL_GetMouseState: { parameters: ["buffer", "buffer"], result: "u32" },
  SDL_WarpMouseInWindow: { parameters: ["pointer", "i32", "i32"], result: "void" },
  SDL_SetRelativeMouseMode: { parameters: ["i32"], result: "i32" },
  SDL_ShowCursor: { parameters: ["i32"], result: "i32" },
  SDL_CreateSystemCursor: { parameters: ["i32"], result: "pointer" },
  SDL_SetCursor: { parameters: ["pointer"], result: "void" },
  SDL_GetTouchDeviceType: { parameters: ["i64"], result: "i32" },
  SDL_StartTextInput: { parameters: [], result: "void" },
  SDL_StopTextInput: { parameters: [], result: "void" },
  SDL_SetTextInputRect: { parameters: ["buffer"], result: "void" },
  SDL_GetClipboardText: { parameters: [], result: "pointer" },
  SDL_SetClipboardText: { parameters: ["buffer"], result: "i32" },
  SDL_NumJoysticks: { parameters: [], result: "i32" },
  SDL_JoystickGetDeviceInstanceID: { parameters: ["i32"], result: "i32" },
  SDL_GameControllerOpen: { parameters: ["i32"], result: "pointer" },
  SDL_GameControllerClose: { parameters: ["pointer"], result: "void" },
  SDL_GameControllerName: { parameters: ["pointer"], result: "pointer" },
  SDL_GameControllerGetAxis: { parameters: ["pointer", "i32"], result: "i16" },
  SDL_GameControllerGetButton: { parameters: ["pointer", "i32"], result: "u8" },
} as const satisfies Deno.ForeignLibraryInterface;

export const SDL_CONSTANTS = {
  SDL_WINDOWPOS_CENTERED: 0x2fff0000,
  SDL_WINDOW_HIDDEN: 0x8,
  SDL_WINDOW_RESIZABLE: 0x20,
  SDL_WINDOW_MINIMIZED: 0x40,
  SDL_WINDOW_INPUT_FOCUS: 0x200,
  SDL_WINDOW_MOUSE_FOCUS: 0x400,
  SDL_WINDOW_FULLSCREEN_DESKTOP: 0x1001,
  SDL_WINDOW_ALLOW_HIGHDPI: 0x2000,
  SDL_WINDOW_VULKAN: 0x10000000,
  SDL_WINDOW_METAL: 0x20000000,
  SDL_QUIT: 0x100,
  SDL_DISPLAYEVENT: 0x150,
  SDL_WINDOWEVENT: 0x200,
  SDL_KEYDOWN: 0x300,
  SDL_KEYUP: 0x301,
  SDL_TEXTEDITING: 0x302,
  SDL_TEXTINPUT: 0x303,
  SDL_TEXTEDITING_EXT: 0x305,
  SDL_MOUSEMOTION: 0x400,
  SDL_MOUSEBUTTONDOWN: 0x401,
  SDL_MOUSEBUTTONUP: 0x402,
  SDL_MOUSEWHEEL: 0x403,
  SDL_FINGERDOWN: 0x700,
  SDL_FINGERUP: 0x701,
  SDL_FINGERMOTION: 0x702,
  SDL_DROPFILE: 0x1000,
  SDL_DROPTEXT: 0x1001,
  SDL_WINDOWEVENT_HIDDEN: 2,
  SDL_WINDOWEVENT_EXPOSED: 3,
  SDL_WINDOWEVENT_MINIMIZED: 7,
  SDL_WINDOWEVENT_ENTER: 10,
  SDL_WINDOWEVENT_LEAVE: 11,
  SDL_WINDOWEVENT_FOCUS_GAINED: 12,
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
  SDL_INIT_GAMECONTROLLER: 0x2000,
  SDL_TOUCH_DEVICE_DIRECT: 0,
  SDL_SYSTEM_CURSOR_ARROW: 0,
  SDL_SYSTEM_CURSOR_IBEAM: 1,
  SDL_SYSTEM_CURSOR_WAIT: 2,
  SDL_SYSTEM_CURSOR_CROSSHAIR: 3,
  SDL_SYSTEM_CURSOR_WAITARROW: 4,
  SDL_SYSTEM_CURSOR_SIZENWSE: 5,
  SDL_SYSTEM_CURSOR_SIZENESW: 6,
  SDL_SYSTEM_CURSOR_SIZEWE: 7,
  SDL_SYSTEM_CURSOR_SIZENS: 8,
  SDL_SYSTEM_CURSOR_SIZEALL: 9,
  SDL_SYSTEM_CURSOR_NO: 10,
  SDL_SYSTEM_CURSOR_HAND: 11,
  SDL_CONTROLLER_AXIS_LEFTX: 0,
  SDL_CONTROLLER_AXIS_LEFTY: 1,
  SDL_CONTROLLER_AXIS_RIGHTX: 2,
  SDL_CONTROLLER_AXIS_RIGHTY: 3,
  SDL_CONTROLLER_AXIS_TRIGGERLEFT: 4,
  SDL_CONTROLLER_AXIS_TRIGGERRIGHT: 5,
  SDL_CONTROLLER_BUTTON_A: 0,
  SDL_CONTROLLER_BUTTON_B: 1,
  SDL_CONTROLLER_BUTTON_X: 2,
  SDL_CONTROLLER_BUTTON_Y: 3,
  SDL_CONTROLLER_BUTTON_BACK: 4,
  SDL_CONTROLLER_BUTTON_GUIDE: 5,
  SDL_CONTROLLER_BUTTON_START: 6,
  SDL_CONTROLLER_BUTTON_LEFTSTICK: 7,
  SDL_CONTROLLER_BUTTON_RIGHTSTICK: 8,
  SDL_CONTROLLER_BUTTON_LEFTSHOULDER: 9,
  SDL_CONTROLLER_BUTTON_RIGHTSHOULDER: 10,
  SDL_CONTROLLER_BUTTON_DPAD_UP: 11,
  SDL_CONTROLLER_BUTTON_DPAD_DOWN: 12,
  SDL_CONTROLLER_BUTTON_DPAD_LEFT: 13,
  SDL_CONTROLLER_BUTTON_DPAD_RIGHT: 14,
} as const;

export const SDL_version = struct({ major: "u8", minor: "u8", patch: "u8" });

export const SDL_Rect = struct({ x: "i32", y: "i32", w: "i32", h: "i32" });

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

export const SDL_TextEditingEvent = struct({
  ...HEADER,
  text: chars(32),
  start: "i32",
  length: "i32",
});

export const SDL_TextEditingExtEvent = struct({
  ...HEADER,
  text: "pointer",
  start: "i32",
  length: "i32",
});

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

export const SDL_TouchFingerEvent = struct({
  type: "u32",
  timestamp: "u32",
  touchId: "u64",
  fingerId: "u64",
  x: "f32",
  y: "f32",
  dx: "f32",
  dy: "f32",
  pressure: "f32",
  windowID: "u32",
});

export const SDL_DropEvent = struct({
  type: "u32",
  timestamp: "u32",
  file: "pointer",
  windowID: "u32",
});

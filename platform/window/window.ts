import { PlatformError } from "../error.ts";
import { EventPump, type EventSink } from "./event_pump.ts";
import type { WindowEvent } from "./events.ts";
import { isWindowEvent, type PortEvent } from "./input_events.ts";
import { connect, type Connection, GRAPHICS_FLAGS, nativeHandleOf } from "./native.ts";
import { type Sdl, sdlError, startVideo, type Video } from "./sdl.ts";
import { SDL_CONSTANTS as C } from "./sdl_abi.ts";
import { SdlInput } from "./sdl_input.ts";
import type { NativeWindowHandle, Window, WindowOptions, WindowSize } from "./types.ts";

/** SDL's limit on a window's width and height. */
const MAX_EDGE = 16384;
/** A title must fit in one Wayland message of 4096 bytes, or the connection breaks. */
const MAX_TITLE = 1000;
const NO_EVENTS: readonly WindowEvent[] = Object.freeze([]);
const NO_SIZE: WindowSize = Object.freeze({ width: 0, height: 0 });

/** What all of the process's windows share. */
interface Desktop extends Video {
  readonly pump: EventPump;
  connection?: Connection;
}

let desktop: Desktop | undefined;

/**
 * Opens a native window. The first call loads SDL2, from the path in `GANTRY_SDL2` if that is set.
 * Needs `--allow-ffi` and `--allow-env`, and the main thread.
 *
 * ```ts
 * import { openWindow } from "@gantry/gantry/platform";
 *
 * export async function showUntilClosed(): Promise<void> {
 *   using window = openWindow({ title: "Hello", width: 800, height: 600 });
 *   while (!window.poll().some((event) => event.type === "close")) {
 *     await new Promise((resolve) => setTimeout(resolve, 16));
 *   }
 * }
 * ```
 *
 * @throws {PlatformError} `no-display`, `sdl-missing`, `permission-denied`, `invalid-argument` or
 * `window-failed`.
 */
export function openWindow(options: WindowOptions): Window {
  checkSize("open a window", options.width, options.height);
  if (desktop === undefined) {
    const video = startVideo();
    desktop = { ...video, pump: new EventPump(video.sdl) };
  }
  return new SdlWindow(desktop, options);
}

/**
 * Closes a window from {@link openWindow} as far as its holder can tell, but only hides the system's
 * window, so that its surfaces stay valid. Returns what destroys that.
 */
export function closeLeavingSurfaces(window: Window): () => void {
  return isOpen(window) ? (window as SdlWindow).hideAndGiveUp() : () => {};
}

/** SDL's side of a window from {@link openWindow}; undefined for anything else. */
export function sdlWindowOf(window: object): SdlWindowAccess | undefined {
  return window instanceof SdlWindow ? window.access : undefined;
}

export function isOpen(window: Window): boolean {
  return window instanceof SdlWindow && window.isOpen;
}

/** Takes a window off the screen, and leaves it and its surfaces valid. */
export function hideWindow(window: Window): void {
  if (isOpen(window)) (window as SdlWindow).hide();
}

/** The input side of a window from {@link openWindow}. */
export function inputOf(window: Window): SdlInput {
  return (window as SdlWindow).input;
}

/** Whether a window from {@link openWindow} has lost some of its picture since the last call. */
export function takeExposure(window: Window): boolean {
  const { isExposed } = window as SdlWindow;
  (window as SdlWindow).isExposed = false;
  return isExposed;
}

/** What is needed to call SDL about a window. */
export interface SdlWindowAccess {
  readonly sdl: Sdl;
  /** The `SDL_Window *`. Throws once the window is closed. */
  pointer(): Deno.PointerObject;
  /** Called just before the window is destroyed. */
  onClose?(): void;
}

function checkSize(action: string, width: number, height: number): void {
  if ([width, height].every((edge) => Number.isInteger(edge) && edge >= 1 && edge <= MAX_EDGE)) {
    return;
  }
  throw new PlatformError(
    "invalid-argument",
    `Cannot ${action} of ${width}x${height}: give whole numbers of pixels from 1 to ${MAX_EDGE}.`,
  );
}

/** A window as SDL and the system know it. */
interface SystemWindow {
  readonly pointer: Deno.PointerObject;
  readonly nativeHandle: NativeWindowHandle;
}

/** Makes a hidden window, and with the first one the connection. */
function createWindow(desktop: Desktop, options: WindowOptions): SystemWindow {
  const { sdl, system } = desktop;
  const { width, height, resizable = true } = options;
  const centered = C.SDL_WINDOWPOS_CENTERED;
  const flags = C.SDL_WINDOW_HIDDEN | C.SDL_WINDOW_ALLOW_HIGHDPI |
    (resizable ? C.SDL_WINDOW_RESIZABLE : 0);
  const create = (graphics: number): Deno.PointerValue =>
    sdl.SDL_CreateWindow(null, centered, centered, width, height, flags | graphics);
  // With no Vulkan driver, Wayland still has a window through EGL, to which frames can be copied.
  const pointer = create(GRAPHICS_FLAGS[system]) ?? (system === "wayland" ? create(0) : null);
  if (pointer === null) throw sdlError(sdl, `open a ${width}x${height} window`);
  try {
    const nativeHandle = nativeHandleOf(desktop, pointer);
    desktop.connection ??= connect(desktop, nativeHandle);
    return { pointer, nativeHandle };
  } catch (error) {
    sdl.SDL_DestroyWindow(pointer);
    throw error;
  }
}

class SdlWindow implements Window, EventSink {
  readonly queue: PortEvent[] = [];
  readonly input: SdlInput;
  readonly access: SdlWindowAccess;
  pixelRatio = 1;
  scale = 1;
  minimized = false;
  isExposed = false;
  readonly #sdl: Sdl;
  readonly #pump: EventPump;
  readonly #connection: Connection;
  readonly #nativeHandle: NativeWindowHandle;
  #window: Deno.PointerValue;
  #size = NO_SIZE;
  #hadEvents = false;

  constructor(desktop: Desktop, options: WindowOptions) {
    const { title, width, height, hidden } = options;
    const sdl = this.#sdl = desktop.sdl;
    const { pointer: window, nativeHandle } = createWindow(desktop, options);
    this.#nativeHandle = nativeHandle;
    this.#connection = desktop.connection!;
    this.#window = window;
    this.access = { sdl, pointer: () => this.#open("draw in") };
    this.input = new SdlInput(sdl, this);
    this.#pump = desktop.pump;
    this.#pump.sinks.set(sdl.SDL_GetWindowID(window), this);
    this.setTitle(title);

    // SDL took the size in its own units, whose ratio to pixels is known only now.
    this.refresh();
    if (this.pixelRatio !== 1) {
      this.setSize(width, height);
      sdl.SDL_SetWindowPosition(window, C.SDL_WINDOWPOS_CENTERED, C.SDL_WINDOWPOS_CENTERED);
    }
    if (!hidden) this.show();
    this.queue.length = 0;
  }

  get isOpen(): boolean {
    return this.#window !== null;
  }

  get pointer(): Deno.PointerValue {
    return this.#window;
  }

  get size(): WindowSize {
    return this.minimized ? NO_SIZE : this.#size;
  }

  get nativeHandle(): NativeWindowHandle {
    this.#open("get the handle of");
    return this.#nativeHandle;
  }

  poll(): readonly WindowEvent[] {
    const events = this.pollAll();
    return (this.input.sift?.(events) ?? events).filter(isWindowEvent);
  }

  pollAll(): readonly PortEvent[] {
    this.#open("poll");
    const { pixelRatio } = this;
    const { width, height } = this.#size;
    this.#receive();
    if (this.queue.length === 0) return NO_EVENTS;
    // Wayland names a window's output only after its first frame; until then SDL assumes the
    // densest. If the first events correct that guess, ask for the same size in pixels again.
    if (!this.#hadEvents && this.pixelRatio < pixelRatio) this.setSize(width, height);
    this.#hadEvents ||= this.queue.some(isWindowEvent);
    return this.queue.splice(0);
  }

  setTitle(title: string): void {
    this.#connection.setTitle(this.#open("rename"), title.slice(0, MAX_TITLE), this.#nativeHandle);
  }

  setSize(width: number, height: number): void {
    checkSize("set a window size", width, height);
    const units = (pixels: number): number => Math.max(1, Math.round(pixels / this.pixelRatio));
    this.#sdl.SDL_SetWindowSize(this.#open("resize"), units(width), units(height));
    this.refresh();
  }

  show(): void {
    const window = this.#open("show");
    // On Wayland, SDL would wait for ever for a dead compositor to place the window.
    this.#receive();
    this.#sdl.SDL_ShowWindow(window);
    this.refresh();
  }

  setFullscreen(fullscreen: boolean): void {
    const mode = fullscreen ? C.SDL_WINDOW_FULLSCREEN_DESKTOP : 0;
    if (this.#sdl.SDL_SetWindowFullscreen(this.#open("change the mode of"), mode) !== 0) {
      throw sdlError(this.#sdl, `${fullscreen ? "enter" : "leave"} fullscreen`);
    }
    this.refresh();
  }

  close(): void {
    if (this.#window === null) return;
    this.input.release();
    const destroy = this.#giveUp(this.#window);
    destroy();
    this.#connection.finishRemoval?.();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  refresh(): void {
    const window = this.#open("measure");
    const minimized = (this.#sdl.SDL_GetWindowFlags(window) & C.SDL_WINDOW_MINIMIZED) !== 0;
    if (minimized !== this.minimized) this.queue.push({ type: minimized ? "minimize" : "restore" });
    this.isExposed ||= this.minimized && !minimized;
    this.minimized = minimized;
    if (minimized) return;

    const { width, height } = measure(
      this.#sdl.SDL_GetWindowSizeInPixels ?? this.#sdl.SDL_Vulkan_GetDrawableSize,
      window,
    );
    this.pixelRatio = width / measure(this.#sdl.SDL_GetWindowSize, window).width || 1;
    // Wayland's scales are whole 120ths; rounding keeps the scale steady while the size changes.
    const scale = Math.round(this.pixelRatio * 120) / 120 * this.#connection.desktopScale(window);
    if (width === this.#size.width && height === this.#size.height && scale === this.scale) return;
    this.#size = { width, height };
    this.scale = scale;
    const last = this.queue.findLastIndex(isWindowEvent);
    if (this.queue[last]?.type === "resize") this.queue.splice(last, 1);
    this.queue.push({ type: "resize", width, height, scale });
  }

  forgetButton(button: number): void {
    if (this.#window !== null) this.#connection.forgetButton?.(this.#nativeHandle, button);
  }

  hide(): void {
    const pointer = this.#open("hide");
    this.input.release();
    this.#sdl.SDL_SetWindowFullscreen(pointer, 0);
    this.#sdl.SDL_HideWindow(pointer);
    this.#connection.finishRemoval?.();
  }

  /** Leaves this closed and the system's window hidden. Returns what destroys that. */
  hideAndGiveUp(): () => void {
    const pointer = this.#open("close");
    this.hide();
    this.#connection.awaitHidden?.(this.#nativeHandle);
    return this.#giveUp(pointer);
  }

  #giveUp(pointer: Deno.PointerObject): () => void {
    const sdl = this.#sdl;
    const { system, displayHandle } = this.#nativeHandle;
    this.access.onClose?.();
    this.#pump.sinks.delete(sdl.SDL_GetWindowID(pointer));
    this.#window = null;
    return () => {
      if (system === "cocoa") sdl.SDL_Metal_DestroyView(displayHandle);
      sdl.SDL_DestroyWindow(pointer);
    };
  }

  #receive(): void {
    // Presenting may have found the display dead already, and libdecor would then spin for ever.
    this.#connection.check();
    this.#pump.drain();
    this.#connection.check();
  }

  #open(action: string): Deno.PointerObject {
    if (this.#window !== null) return this.#window;
    throw new PlatformError("window-closed", `Cannot ${action} a closed window; open a new one.`);
  }
}

function measure(getSize: Sdl["SDL_GetWindowSize"], window: Deno.PointerObject): WindowSize {
  const edges = new Int32Array(2);
  getSize(window, edges, edges.subarray(1));
  return { width: edges[0], height: edges[1] };
}

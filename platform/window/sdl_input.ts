/** A native window's pointer, typed text, clipboard and gamepads. Each starts at its first use. */

import { cString } from "../ffi/struct.ts";
import { Fingers } from "./fingers.ts";
import type { PortEvent } from "./input_events.ts";
import type { Cursor, GamepadReading, InputPort, TextArea } from "./input_port.ts";
import { type Sdl, sdlError } from "./sdl.ts";
import { SDL_CONSTANTS as C, SDL_Rect } from "./sdl_abi.ts";
import { SdlGamepads } from "./sdl_gamepads.ts";

const SHAPES: Readonly<Record<Exclude<Cursor, "none">, number>> = {
  "default": C.SDL_SYSTEM_CURSOR_ARROW,
  "pointer": C.SDL_SYSTEM_CURSOR_HAND,
  "text": C.SDL_SYSTEM_CURSOR_IBEAM,
  "crosshair": C.SDL_SYSTEM_CURSOR_CROSSHAIR,
  "move": C.SDL_SYSTEM_CURSOR_SIZEALL,
  "wait": C.SDL_SYSTEM_CURSOR_WAIT,
  "progress": C.SDL_SYSTEM_CURSOR_WAITARROW,
  "not-allowed": C.SDL_SYSTEM_CURSOR_NO,
  "ew-resize": C.SDL_SYSTEM_CURSOR_SIZEWE,
  "ns-resize": C.SDL_SYSTEM_CURSOR_SIZENS,
  "nwse-resize": C.SDL_SYSTEM_CURSOR_SIZENWSE,
  "nesw-resize": C.SDL_SYSTEM_CURSOR_SIZENESW,
};

// SDL has one cursor and one set of gamepads for all windows.
const systemCursors = new Map<Cursor, Deno.PointerValue>();
let shownCursor: Cursor = "default";
let gamepads: SdlGamepads | undefined;

/** The window that the input belongs to. */
interface Owner {
  readonly queue: PortEvent[];
  /** Physical pixels per unit of SDL's window coordinates. */
  readonly pixelRatio: number;
  /** The `SDL_Window *`; null once it is closed. */
  readonly pointer: Deno.PointerValue;
  pollAll(): readonly PortEvent[];
}

export class SdlInput implements InputPort {
  readonly fingers = new Fingers((event) => this.window.queue.push(event));
  /** Sees all events at each `Window.poll`, and gives those that the caller should get. */
  sift: ((events: readonly PortEvent[]) => readonly { readonly type: string }[]) | undefined;
  captured = false;
  #cursor: Cursor = "default";
  #textArea: TextArea | undefined;
  /** Where the cursor comes back after a capture, in SDL's units. */
  readonly #capturedAt = new Int32Array(2);

  constructor(private readonly sdl: Sdl, private readonly window: Owner) {}

  get focused(): boolean {
    return this.#hasFlag(C.SDL_WINDOW_INPUT_FOCUS);
  }

  get takesText(): boolean {
    return this.#textArea !== undefined;
  }

  poll(): readonly PortEvent[] {
    return this.window.pollAll();
  }

  setCaptured(captured: boolean): void {
    const { sdl, window } = this;
    const at = this.#capturedAt;
    // SDL gives the pointer to whichever window has the keyboard.
    if (captured === this.captured || (captured && !this.focused)) return;
    if (captured) sdl.SDL_GetMouseState(at, at.subarray(1));
    else if (this.focused) sdl.SDL_WarpMouseInWindow(window.pointer, at[0], at[1]);
    if (sdl.SDL_SetRelativeMouseMode(Number(captured)) !== 0) return;
    this.captured = captured;
    window.queue.push({ type: "capture", captured });
  }

  setCursor(cursor: Cursor): void {
    this.#cursor = cursor;
    if (this.#hasFlag(C.SDL_WINDOW_MOUSE_FOCUS)) this.showCursor();
  }

  /** Makes SDL's cursor this window's. */
  showCursor(): void {
    const { sdl } = this;
    const cursor = this.#cursor;
    if (cursor === shownCursor) return;
    shownCursor = cursor;
    sdl.SDL_ShowCursor(cursor === "none" ? 0 : 1);
    if (cursor === "none") return;
    if (!systemCursors.has(cursor)) {
      systemCursors.set(cursor, sdl.SDL_CreateSystemCursor(SHAPES[cursor]));
    }
    sdl.SDL_SetCursor(systemCursors.get(cursor)!);
  }

  setTextArea(area: TextArea | undefined): void {
    const { sdl } = this;
    const changes = (area !== undefined) !== this.takesText;
    this.#textArea = area;
    if (area) {
      const units = (pixels: number): number => Math.round(pixels / this.window.pixelRatio);
      const { x, y, width, height } = area;
      const rectangle = { x: units(x), y: units(y), w: units(width), h: units(height) };
      sdl.SDL_SetTextInputRect(SDL_Rect.create(rectangle).bytes);
    }
    if (!changes) return;
    // This drops what is half typed. SDL's text stays on, since it names keys such as "?".
    sdl.SDL_StopTextInput();
    sdl.SDL_StartTextInput();
  }

  readClipboard(): string {
    const text = this.sdl.SDL_GetClipboardText();
    try {
      return text ? Deno.UnsafePointerView.getCString(text) : "";
    } finally {
      this.sdl.SDL_free(text);
    }
  }

  writeClipboard(text: string): void {
    if (this.sdl.SDL_SetClipboardText(cString(text)) !== 0) {
      throw sdlError(this.sdl, "write to the clipboard");
    }
  }

  readGamepads(): readonly GamepadReading[] {
    return (gamepads ??= new SdlGamepads(this.sdl)).read();
  }

  /** Gives back what the window has taken of the desktop. */
  release(): void {
    this.setCaptured(false);
    this.setCursor("default");
    this.setTextArea(undefined);
  }

  #hasFlag(flag: number): boolean {
    const { pointer } = this.window;
    return pointer !== null && (this.sdl.SDL_GetWindowFlags(pointer) & flag) !== 0;
  }
}

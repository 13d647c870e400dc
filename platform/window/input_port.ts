/** The input side of a window, which a native window and a canvas both have. */

import type { PortEvent } from "./input_events.ts";

/** The shape of the mouse cursor, by its name in CSS. `none` hides it. */
export type Cursor =
  | "default"
  | "none"
  | "pointer"
  | "text"
  | "crosshair"
  | "move"
  | "wait"
  | "progress"
  | "not-allowed"
  | "ew-resize"
  | "ns-resize"
  | "nwse-resize"
  | "nesw-resize";

/** Where text is being typed, in physical pixels. An input method shows its choices beside it. */
export interface TextArea {
  /** The left edge. */
  readonly x: number;
  /** The top edge. */
  readonly y: number;
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
}

/** A gamepad at one moment, in the order of the web's standard layout. */
export interface GamepadReading {
  /** Tells it from the others while it is connected. */
  readonly id: string | number;
  readonly name: string;
  /** From 0 to 1. */
  readonly buttons: readonly number[];
  /** From -1 to 1, right and down. */
  readonly axes: readonly number[];
}

export interface InputPort {
  readonly focused: boolean;
  /** Polls the window, and gives its events with those that `Window.poll` leaves out. */
  poll(): readonly PortEvent[];
  /** Asks for the pointer, or frees it. A `capture` event follows if that is granted. */
  setCaptured(captured: boolean): void;
  setCursor(cursor: Cursor): void;
  /** Reports typed text while it has an area. */
  setTextArea(area: TextArea | undefined): void;
  readClipboard(): string | Promise<string>;
  writeClipboard(text: string): void | Promise<void>;
  /** The first call starts to look for gamepads. */
  readGamepads(): readonly GamepadReading[];
}

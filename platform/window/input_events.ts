/**
 * What `input` reports beyond a window's events. These are a union of their own, so that a switch
 * over every `WindowEvent` stays complete.
 *
 * @module
 */

import type { MouseButton, WindowEvent } from "./events.ts";

/** The window or canvas got the keyboard, or lost it. */
export interface InputFocusEvent {
  /** The kind of event. */
  readonly type: "focus" | "blur";
}

/** The mouse left the window or canvas. */
export interface InputLeaveEvent {
  /** The kind of event. */
  readonly type: "mouseleave";
}

/** The pointer was captured, or set free. */
export interface InputCaptureEvent {
  /** The kind of event. */
  readonly type: "capture";
  /** Whether it is captured now. */
  readonly captured: boolean;
}

/** The user typed text, after any dead keys or input method. */
export interface InputTextEvent {
  /** The kind of event. */
  readonly type: "text";
  /** What to insert at the caret. Enter, Tab and Backspace are keys, and no text. */
  readonly text: string;
}

/** An input method changed the text that it is still working on. */
export interface InputCompositionEvent {
  /** The kind of event. */
  readonly type: "composition";
  /** What to show at the caret, in place of the last such text. It is empty at the end. */
  readonly text: string;
}

/** A finger on the screen. */
export interface TouchPoint {
  /** Tells it from the other fingers while it is down. */
  readonly id: number;
  /** Physical pixels from the left edge. */
  readonly x: number;
  /** Physical pixels from the top edge. */
  readonly y: number;
}

/** A finger went down, moved or came up. */
export interface InputTouchEvent extends TouchPoint {
  /** The kind of event. */
  readonly type: "touchstart" | "touchmove" | "touchend";
}

/** Anything that a window or a canvas can tell. */
export type PortEvent =
  | WindowEvent
  | InputFocusEvent
  | InputLeaveEvent
  | InputCaptureEvent
  | InputTextEvent
  | InputCompositionEvent
  | InputTouchEvent;

/** In the order of `MouseEvent.button`. */
export const MOUSE_BUTTONS: readonly MouseButton[] = ["left", "middle", "right", "back", "forward"];

const WINDOW_EVENTS: Readonly<Record<WindowEvent["type"], true>> = {
  close: true,
  resize: true,
  minimize: true,
  restore: true,
  keydown: true,
  keyup: true,
  mousemove: true,
  mousedown: true,
  mouseup: true,
  wheel: true,
  drop: true,
};

export function isWindowEvent(event: { readonly type: string }): event is WindowEvent {
  return event.type in WINDOW_EVENTS;
}

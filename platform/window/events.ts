/**
 * What a window reports. Names and conventions are the web's, and positions are physical pixels
 * from the top left corner of the drawable area.
 *
 * @module
 */

/** The modifier keys that were held when an event happened. */
export interface Modifiers {
  /** Either Shift key. */
  readonly shift: boolean;
  /** Either Control key. */
  readonly control: boolean;
  /** Either Alt or Option key. */
  readonly alt: boolean;
  /** Either Windows, Super or Command key. */
  readonly meta: boolean;
}

/** The user asked to close the window. It stays open until the program closes it. */
export interface WindowCloseEvent {
  /** The kind of event. */
  readonly type: "close";
}

/** The drawable area or the display scale changed. */
export interface WindowResizeEvent {
  /** The kind of event. */
  readonly type: "resize";
  /** The new width in physical pixels. */
  readonly width: number;
  /** The new height in physical pixels. */
  readonly height: number;
  /** Physical pixels per logical pixel. */
  readonly scale: number;
}

/** The window was minimised or came back. Wayland does not tell its clients. */
export interface WindowVisibilityEvent {
  /** The kind of event. */
  readonly type: "minimize" | "restore";
}

/** A key went down, repeated or came up. */
export interface WindowKeyEvent {
  /** The kind of event. */
  readonly type: "keydown" | "keyup";
  /** The physical key, as `KeyboardEvent.code`: `"KeyW"`, `"Escape"`, `"F1"`. */
  readonly code: string;
  /** Its meaning in the user's layout, as `KeyboardEvent.key`: `"w"`, `"?"`, `"ArrowUp"`. */
  readonly key: string;
  /** Whether the key is being held, rather than newly pressed. */
  readonly repeat: boolean;
  /** The modifier keys that were held. */
  readonly modifiers: Modifiers;
}

/** What all mouse events carry. */
export interface MouseState {
  /** Physical pixels from the left edge; outside the window during a drag. */
  readonly x: number;
  /** Physical pixels from the top edge; outside the window during a drag. */
  readonly y: number;
  /** The buttons held, as `MouseEvent.buttons`: 1 left, 2 right, 4 middle, 8 back, 16 forward. */
  readonly buttons: number;
  /** The modifier keys that were held. */
  readonly modifiers: Modifiers;
  /** If a finger on a touch screen is acting as the mouse: that finger's `id`. */
  readonly touchId?: number;
}

/** The mouse moved. */
export interface WindowMouseMoveEvent extends MouseState {
  /** The kind of event. */
  readonly type: "mousemove";
  /** Physical pixels moved to the right since the last such event. */
  readonly deltaX: number;
  /** Physical pixels moved down since the last such event. */
  readonly deltaY: number;
}

/** A mouse button, by name. */
export type MouseButton = "left" | "middle" | "right" | "back" | "forward";

/** A mouse button went down or came up. */
export interface WindowMouseButtonEvent extends MouseState {
  /** The kind of event. */
  readonly type: "mousedown" | "mouseup";
  /** The button that changed. */
  readonly button: MouseButton;
  /** 1 for a single click, 2 for a double click, and so on. */
  readonly clicks: number;
}

/** The wheel turned or the touchpad scrolled. */
export interface WindowWheelEvent extends MouseState {
  /** The kind of event. */
  readonly type: "wheel";
  /** Notches to the right; a touchpad gives fractions. */
  readonly deltaX: number;
  /** Notches down, towards the user; a touchpad gives fractions. */
  readonly deltaY: number;
}

/** A file was dropped on the window. Several files give one event each. */
export interface WindowDropEvent {
  /** The kind of event. */
  readonly type: "drop";
  /** The file's absolute path. */
  readonly path: string;
}

/** Anything that a window reports; switch on `type`. */
export type WindowEvent =
  | WindowCloseEvent
  | WindowResizeEvent
  | WindowVisibilityEvent
  | WindowKeyEvent
  | WindowMouseMoveEvent
  | WindowMouseButtonEvent
  | WindowWheelEvent
  | WindowDropEvent;

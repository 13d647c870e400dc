import type { MouseButton, WindowEvent } from "../../platform/window/events.ts";
import type {
  InputCaptureEvent,
  InputCompositionEvent,
  InputFocusEvent,
  InputLeaveEvent,
  InputTextEvent,
  InputTouchEvent,
  TouchPoint,
} from "../../platform/window/input_events.ts";
import type { Cursor, TextArea } from "../../platform/window/input_port.ts";

export type {
  Cursor,
  InputCaptureEvent,
  InputCompositionEvent,
  InputFocusEvent,
  InputLeaveEvent,
  InputTextEvent,
  InputTouchEvent,
  MouseButton,
  TextArea,
  TouchPoint,
};

/** Keys or buttons, as they stand in this frame. */
export interface Buttons<Name extends string> {
  /** Whether it is held. */
  isDown(name: Name): boolean;
  /** Whether it went down since the last frame, even if it is up again. Repeats do not count. */
  wasPressed(name: Name): boolean;
  /** Whether it came up since the last frame. */
  wasReleased(name: Name): boolean;
}

/** The mouse, or the first finger on a touch screen. Distances are physical pixels. */
export interface Pointer extends Buttons<MouseButton> {
  /** From the left edge. It stands still while the pointer is captured. */
  readonly x: number;
  /** From the top edge. It stands still while the pointer is captured. */
  readonly y: number;
  /**
   * How far it moved to the right since the last frame. While captured, the screen's edge does not
   * stop it.
   */
  readonly deltaX: number;
  /** How far it moved down since the last frame. */
  readonly deltaY: number;
  /** Notches of the wheel to the right since the last frame. */
  readonly wheelX: number;
  /** Notches of the wheel down since the last frame. */
  readonly wheelY: number;
  /** Whether it is over the window or canvas. */
  readonly inside: boolean;
  /** Whether it is captured now. */
  readonly captured: boolean;
  /** The cursor's shape over the window or canvas; `none` hides it. */
  cursor: Cursor;
  /**
   * Hides the cursor and holds it in place, so that the mouse can move without end. Escape or a loss
   * of the focus frees it, and the next click takes it again. A page may wait for a click too.
   */
  capture(): void;
  /** Frees the pointer, and leaves it free. */
  release(): void;
}

/** A gamepad's button, by its place. `south` is A on an Xbox pad, and the cross on a PlayStation's. */
export type GamepadButtonName =
  | "south"
  | "east"
  | "west"
  | "north"
  | "leftShoulder"
  | "rightShoulder"
  | "leftTrigger"
  | "rightTrigger"
  | "select"
  | "start"
  | "leftStick"
  | "rightStick"
  | "up"
  | "down"
  | "left"
  | "right"
  | "home";

/** A stick's tilt, of a length from 0 to 1. It is exactly 0 near the centre. */
export interface Stick {
  /** To the right. */
  readonly x: number;
  /** Down, towards the player. */
  readonly y: number;
}

/** A gamepad in the standard layout. Once it is unplugged, all its values are 0. */
export interface GamepadState extends Buttons<GamepadButtonName> {
  /** The lowest number that was free when it was plugged in. */
  readonly index: number;
  /** What the system calls it. */
  readonly name: string;
  /** Whether it is still plugged in. */
  readonly connected: boolean;
  /** The left stick. */
  readonly leftStick: Stick;
  /** The right stick. */
  readonly rightStick: Stick;
  /** How far the left trigger is pulled, from 0 to 1. */
  readonly leftTrigger: number;
  /** How far the right trigger is pulled, from 0 to 1. */
  readonly rightTrigger: number;
  /** The 17 buttons from 0 to 1, in the order of the web's standard layout. */
  readonly buttons: readonly number[];
  /** The left stick's x and y, then the right's, from -1 to 1 and with no dead zone. */
  readonly axes: readonly number[];
}

/** A gamepad was plugged in, or unplugged. */
export interface InputGamepadEvent {
  /** The kind of event. */
  readonly type: "gamepadconnected" | "gamepaddisconnected";
  /** The gamepad. */
  readonly gamepad: GamepadState;
}

/** Anything that {@link Input} reports; switch on `type`. Later releases may add kinds. */
export type InputEvent =
  | WindowEvent
  | InputFocusEvent
  | InputLeaveEvent
  | InputCaptureEvent
  | InputTextEvent
  | InputCompositionEvent
  | InputTouchEvent
  | InputGamepadEvent;

/** An event that a listener can take for itself. */
export interface Claimable {
  /**
   * Keeps the event from the orbit controls, from `app.on` and, if it is Escape, from ending the
   * run. Claiming a press also claims its repeats, its release and, for a finger, its moves.
   */
  claim(): void;
}

/**
 * The keyboard, the pointer, touch and gamepads, the same in a window and on a canvas. Without
 * either, nothing is ever pressed.
 *
 * ```ts
 * import type { App } from "@gantry/gantry";
 *
 * export async function walk(app: App): Promise<void> {
 *   const { keys, pointer } = app.input;
 *   let heading = 0;
 *   let distance = 0;
 *   pointer.capture();
 *   await app.run(({ delta }) => {
 *     heading -= pointer.deltaX / 500;
 *     if (keys.isDown("KeyW")) distance += delta;
 *   });
 * }
 * ```
 */
export interface Input {
  /** The keys by their place, as `KeyboardEvent.code`: `"KeyW"`, `"Space"`, `"ShiftLeft"`. */
  readonly keys: Buttons<string>;
  /** The mouse, its buttons and its cursor. */
  readonly pointer: Pointer;
  /** The fingers that are down, oldest first. */
  readonly touches: readonly TouchPoint[];
  /** The gamepads that are plugged in, by `index`. The first read starts to look for them. */
  readonly gamepads: readonly GamepadState[];
  /** Whether the window or canvas has the keyboard. */
  readonly focused: boolean;
  /** Listens ahead of the orbit controls. Call the result to stop listening. */
  on<Type extends InputEvent["type"]>(
    type: Type,
    listener: (event: InputEvent & Claimable & { readonly type: Type }) => void,
  ): () => void;
  /** Starts the `text` and `composition` events. Call it again when the caret's area moves. */
  startText(area?: TextArea): void;
  /** Stops them, and drops what is half typed. */
  stopText(): void;
  /** The text on the clipboard; empty if it holds none. */
  readClipboard(): Promise<string>;
  /** Puts text on the clipboard. */
  writeClipboard(text: string): Promise<void>;
}

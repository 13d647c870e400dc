/** Gantry's input, as the events that a page would get. */

import { MOUSE_BUTTONS } from "../../platform/window/input_events.ts";
import type { Modifiers, MouseState, Window } from "../../platform/window/mod.ts";
import type { GamepadState, InputEvent, TouchPoint } from "../input/types.ts";
import { emit } from "./dispatch.ts";
import type { Document } from "./document.ts";
import {
  FocusEvent,
  GamepadEvent,
  KeyboardEvent,
  MouseEvent,
  PointerEvent,
  UIEvent,
  WheelEvent,
} from "./events.ts";
import { keyCodeOf } from "./key_codes.ts";

/** What Chromium reports for one notch of a wheel. */
const NOTCH = { delta: 100, wheelDelta: -120 };
const MOUSE_ID = 1;
/** The `button` of a pointer event in which none changed. */
const NO_BUTTON = -1;
const BUBBLING = { bubbles: true, cancelable: true, view: globalThis };
const TOUCH_TYPES = { touchstart: "pointerdown", touchmove: "pointermove", touchend: "pointerup" };

type EventOf<Type> = InputEvent & { readonly type: Type };

export class InputEvents {
  /** Where each finger was last. */
  readonly #fingers = new Map<number, TouchPoint>();
  #firstFinger: number | undefined;
  /** The last state of a mouse that is over the window. */
  #mouse: MouseState | undefined;

  constructor(private readonly document: Document, private readonly window: Window) {}

  dispatch(event: InputEvent): void {
    switch (event.type) {
      case "keydown":
      case "keyup":
        return this.#key(event);
      case "mousemove":
        return this.#move(event);
      case "mousedown":
      case "mouseup":
        return this.#button(event);
      case "mouseleave":
        return this.#hover(undefined);
      case "wheel":
        return this.#wheel(event);
      case "touchstart":
      case "touchmove":
      case "touchend":
        return this.#touch(event);
      case "focus":
      case "blur":
        return this.#sendToCanvasAndWindow(() => new FocusEvent(event.type));
      case "resize":
        return this.#sendToCanvasAndWindow(() => new UIEvent("resize"));
      case "minimize":
      case "restore":
        return void emit(this.document, new Event("visibilitychange", { bubbles: true }));
      case "gamepadconnected":
      case "gamepaddisconnected":
        dispatchEvent(new GamepadEvent(event.type, { gamepad: asGamepad(event.gamepad) }));
    }
  }

  /** False if a listener prevented the default. */
  #send(event: Event): boolean {
    return emit(this.document.activeElement, event);
  }

  /** For an event that does not bubble. */
  #sendToCanvasAndWindow(create: () => Event): void {
    this.#send(create());
    dispatchEvent(create());
  }

  #key(event: EventOf<"keydown" | "keyup">): void {
    const { type, key, code, repeat, modifiers } = event;
    const init = { ...BUBBLING, ...modifierKeys(modifiers), key, code, repeat };
    const keyCode = keyCodeOf(event);
    const isAllowed = this.#send(new KeyboardEvent(type, { ...init, keyCode, which: keyCode }));
    const typesText = [...key].length === 1 && !modifiers.control && !modifiers.meta;
    if (type !== "keydown" || !isAllowed || !typesText) return;
    const charCode = key.codePointAt(0);
    this.#send(
      new KeyboardEvent("keypress", { ...init, charCode, keyCode: charCode, which: charCode }),
    );
  }

  #move(event: EventOf<"mousemove">): void {
    const { scale } = this.window;
    const movement = { movementX: event.deltaX / scale, movementY: event.deltaY / scale };
    const init = { ...this.#mouseInit(event), ...movement };
    if (event.touchId === undefined) {
      this.#hover(event);
      this.#send(new PointerEvent("pointermove", { ...init, button: NO_BUTTON }));
    }
    this.#send(new MouseEvent("mousemove", init));
  }

  #button(event: EventOf<"mousedown" | "mouseup">): void {
    const isDown = event.type === "mousedown";
    const button = MOUSE_BUTTONS.indexOf(event.button);
    const init = { ...this.#mouseInit(event), button, which: button + 1, detail: event.clicks };
    if (event.touchId === undefined) {
      // A pointer is down from its first button to its last. Changes in between count as moves.
      const isOneButton = Number.isInteger(Math.log2(event.buttons));
      const isEdge = isDown ? isOneButton : event.buttons === 0;
      const edge = isDown ? "pointerdown" : "pointerup";
      this.#send(new PointerEvent(isEdge ? edge : "pointermove", init));
    }
    this.#send(new MouseEvent(event.type, init));
    if (isDown && event.button === "right") this.#send(new PointerEvent("contextmenu", init));
    if (isDown) return;
    this.#send(new PointerEvent(button === 0 ? "click" : "auxclick", init));
    if (button === 0 && event.clicks === 2) this.#send(new MouseEvent("dblclick", init));
  }

  #hover(mouse: MouseState | undefined): void {
    const before = this.#mouse;
    this.#mouse = mouse;
    if ((mouse === undefined) === (before === undefined)) return;
    const init = this.#mouseInit(mouse ?? before!);
    for (const action of mouse ? ["over", "enter"] : ["out", "leave"]) {
      const bubbles = action === "over" || action === "out";
      this.#send(new PointerEvent(`pointer${action}`, { ...init, bubbles, button: NO_BUTTON }));
      this.#send(new MouseEvent(`mouse${action}`, { ...init, bubbles }));
    }
  }

  #wheel(event: EventOf<"wheel">): void {
    const turn = {
      deltaX: event.deltaX * NOTCH.delta,
      deltaY: event.deltaY * NOTCH.delta,
      wheelDelta: event.deltaY * NOTCH.wheelDelta,
    };
    this.#send(new WheelEvent("wheel", { ...this.#mouseInit(event), ...turn }));
  }

  #touch(event: EventOf<keyof typeof TOUCH_TYPES>): void {
    const { type, id, x, y } = event;
    const { scale } = this.window;
    if (this.#fingers.size === 0) this.#firstFinger = id;
    const from = this.#fingers.get(id) ?? event;
    if (type === "touchend") this.#fingers.delete(id);
    else this.#fingers.set(id, event);
    const init = {
      ...this.#pointerInit(x, y, type === "touchend" ? 0 : 1),
      pointerId: MOUSE_ID + 1 + id,
      pointerType: "touch",
      isPrimary: id === this.#firstFinger,
      button: type === "touchmove" ? NO_BUTTON : 0,
      movementX: (x - from.x) / scale,
      movementY: (y - from.y) / scale,
    };
    this.#send(new PointerEvent(TOUCH_TYPES[type], init));
  }

  #mouseInit({ x, y, buttons, modifiers }: MouseState): Record<string, unknown> {
    const mouse = { pointerId: MOUSE_ID, pointerType: "mouse", isPrimary: true };
    return { ...this.#pointerInit(x, y, buttons), ...modifierKeys(modifiers), ...mouse };
  }

  /** The canvas is the whole page, so every kind of position is the same. */
  #pointerInit(left: number, top: number, buttons: number): Record<string, unknown> {
    const x = left / this.window.scale;
    const y = top / this.window.scale;
    const positions = ["client", "page", "offset", "screen"]
      .flatMap((kind) => [[`${kind}X`, x], [`${kind}Y`, y]]);
    const pressure = buttons === 0 ? 0 : 0.5;
    return { ...BUBBLING, ...Object.fromEntries(positions), x, y, buttons, pressure };
  }
}

function modifierKeys({ shift, control, alt, meta }: Modifiers): Record<string, boolean> {
  return { shiftKey: shift, ctrlKey: control, altKey: alt, metaKey: meta };
}

/** A gamepad as `navigator.getGamepads` lists it. */
export function asGamepad({ index, name, connected, axes, buttons }: GamepadState): object {
  return {
    index,
    id: name,
    connected,
    mapping: "standard",
    timestamp: performance.now(),
    axes,
    buttons: buttons.map((value) => ({ value, pressed: value >= 0.5, touched: value > 0 })),
  };
}

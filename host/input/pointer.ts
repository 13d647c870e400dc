import { MOUSE_BUTTONS } from "../../platform/window/input_events.ts";
import type { InputPort } from "../../platform/window/input_port.ts";
import { ButtonState } from "./buttons.ts";
import { checkName, CURSORS } from "./names.ts";
import type { Cursor, InputEvent, MouseButton, Pointer } from "./types.ts";

const STILL = { deltaX: 0, deltaY: 0, wheelX: 0, wheelY: 0 };

export class PointerState extends ButtonState<MouseButton> implements Pointer {
  x = 0;
  y = 0;
  inside = false;
  captured = false;
  /** Whether the program has asked about the wheel. If so, it does not scroll a page. */
  watchesWheel = false;
  #port: InputPort | undefined;
  #cursor: Cursor = "default";
  /** `paused` is after the user took the pointer back, when only a click may take it again. */
  #capture: "off" | "wanted" | "paused" = "off";
  #gathered = { ...STILL };
  #shown = STILL;

  constructor() {
    super((button) => checkName("mouse button", MOUSE_BUTTONS, button));
  }

  get deltaX(): number {
    return this.#shown.deltaX;
  }

  get deltaY(): number {
    return this.#shown.deltaY;
  }

  get wheelX(): number {
    this.watchesWheel = true;
    return this.#shown.wheelX;
  }

  get wheelY(): number {
    this.watchesWheel = true;
    return this.#shown.wheelY;
  }

  get cursor(): Cursor {
    return this.#cursor;
  }

  set cursor(cursor: Cursor) {
    if (cursor === this.#cursor) return;
    checkName("cursor", CURSORS, cursor);
    this.#cursor = cursor;
    this.#port?.setCursor(cursor);
  }

  capture(): void {
    // A program that asks in every frame must not undo the user's Escape.
    if (this.#capture !== "off") return;
    this.#capture = "wanted";
    this.#port?.setCaptured(true);
  }

  release(): void {
    this.#capture = "off";
    this.#port?.setCaptured(false);
  }

  /** Captures it again after a click, if the program still wants that. */
  resumeCapture(): void {
    if (this.#capture === "off" || this.captured) return;
    this.#capture = "wanted";
    this.#port?.setCaptured(true);
  }

  /** Moves to another window, which gets the cursor and the capture. */
  attach(port: InputPort | undefined): void {
    this.#port = port;
    this.captured = false;
    if (this.#cursor !== "default") port?.setCursor(this.#cursor);
    if (this.#capture === "wanted") port?.setCaptured(true);
  }

  record(event: InputEvent): void {
    if ("buttons" in event) {
      this.x = event.x;
      this.y = event.y;
    }
    switch (event.type) {
      case "mousedown":
      case "mouseup":
        return this.set(event.button, event.type === "mousedown");
      case "mousemove":
        this.inside = true;
        this.#gathered.deltaX += event.deltaX;
        this.#gathered.deltaY += event.deltaY;
        return;
      case "wheel":
        this.#gathered.wheelX += event.deltaX;
        this.#gathered.wheelY += event.deltaY;
        return;
      case "mouseleave":
        this.inside = false;
        return;
      case "capture":
        this.captured = event.captured;
        if (!event.captured && this.#capture === "wanted") this.#capture = "paused";
        return;
      case "focus":
        if (this.#capture === "wanted") this.#port?.setCaptured(true);
    }
  }

  override beginFrame(): void {
    super.beginFrame();
    this.#shown = this.#gathered;
    this.#gathered = { ...STILL };
  }
}

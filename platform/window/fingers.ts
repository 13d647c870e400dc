import type { MouseState } from "./events.ts";
import type { PortEvent, TouchPoint } from "./input_events.ts";

const NO_MODIFIERS = { shift: false, control: false, alt: false, meta: false };

/**
 * Turns a touch screen's reports into events. The first finger also acts as the mouse, so that a
 * program that knows nothing of touch can be tapped. Its mouse event comes before its touch event.
 */
export class Fingers {
  /** By the system's own name for the finger. */
  readonly #down = new Map<unknown, TouchPoint>();
  #nextId = 0;
  #first: number | undefined;

  constructor(private readonly report: (event: PortEvent) => void) {}

  start(finger: unknown, x: number, y: number): void {
    this.end(finger);
    const touch = { id: this.#nextId++, x, y };
    if (this.#down.size === 0) this.#first = touch.id;
    this.#down.set(finger, touch);
    if (touch.id === this.#first) {
      this.report({ type: "mousemove", ...asMouse(touch, 0), deltaX: 0, deltaY: 0 });
      this.report({ type: "mousedown", ...asMouse(touch, 1), button: "left", clicks: 1 });
    }
    this.report({ type: "touchstart", ...touch });
  }

  move(finger: unknown, x: number, y: number): void {
    const from = this.#down.get(finger);
    if (!from || (x === from.x && y === from.y)) return;
    const touch = { id: from.id, x, y };
    this.#down.set(finger, touch);
    if (touch.id === this.#first) {
      const moved = { deltaX: x - from.x, deltaY: y - from.y };
      this.report({ type: "mousemove", ...asMouse(touch, 1), ...moved });
    }
    this.report({ type: "touchmove", ...touch });
  }

  end(finger: unknown): void {
    const touch = this.#down.get(finger);
    if (!touch) return;
    this.#down.delete(finger);
    if (touch.id === this.#first) {
      this.report({ type: "mouseup", ...asMouse(touch, 0), button: "left", clicks: 1 });
    }
    this.report({ type: "touchend", ...touch });
  }

  /** For when their real ends may never be reported. */
  endAll(): void {
    for (const finger of [...this.#down.keys()]) this.end(finger);
  }
}

function asMouse({ id, x, y }: TouchPoint, buttons: number): MouseState {
  return { x, y, buttons, modifiers: NO_MODIFIERS, touchId: id };
}

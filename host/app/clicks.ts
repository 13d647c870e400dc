import type { MouseButton, MouseState } from "../../platform/window/events.ts";
import type { Input, InputEvent } from "../input/types.ts";

/** A mouse button or a finger went down and came up again, without a drag in between. */
export interface ClickEvent extends MouseState {
  /** The kind of event. */
  readonly type: "click";
  /** Which button; `"left"` for a finger. */
  readonly button: MouseButton;
  /** 1 for a single click, 2 for a double click, and so on. */
  readonly clicks: number;
}

/** A press that moves more logical pixels than this is a drag. */
const MAX_TRAVEL = 6;

/** Tells clicks from drags. */
export class Clicks {
  #press: { x: number; y: number; button: MouseButton; hadFocus: boolean } | undefined;

  /** The click that an event completes, if any. `scale` is the physical pixels in a logical one. */
  follow(event: InputEvent, input: Input, scale: number): ClickEvent | undefined {
    if (event.type === "mousedown") {
      this.#press = { x: event.x, y: event.y, button: event.button, hadFocus: input.focused };
    }
    const press = this.#press;
    if (!press) return undefined;
    const hasLeft = "buttons" in event &&
      Math.hypot(event.x - press.x, event.y - press.y) > MAX_TRAVEL * scale;
    // Losing the focus releases the buttons too, which the user did not do.
    const lostFocus = press.hadFocus && !input.focused;
    if (hasLeft || lostFocus || input.touches.length > 1) {
      this.#press = undefined;
      return undefined;
    }
    if (event.type !== "mouseup" || event.button !== press.button) return undefined;
    this.#press = undefined;
    return { ...event, type: "click" };
  }
}

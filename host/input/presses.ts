/**
 * Sends each release to the listeners that got its press, so that none gets one without the other.
 */

import type { InputEvent } from "./types.ts";

/** How far an event went: only to the panel, to the listeners that claimed it, or to everyone. */
export type Reach = "panel" | "claimed" | "everyone";

type Press = InputEvent & { readonly type: "keydown" | "mousedown" | "touchstart" };

/** What is held down, and how far each press went. */
export class Presses {
  readonly #held = new Map<string, { readonly event: Press; readonly reach: Reach }>();

  /** How far the press went that an event continues; undefined if it continues none. */
  reachOf(event: InputEvent): Reach | undefined {
    if (event.type === "touchstart") {
      // The first finger has just been reported as the mouse, and goes as far as that press did.
      const click = this.#held.get("mouse left");
      const isFinger = click && "touchId" in click.event && click.event.touchId === event.id;
      return isFinger && click.reach !== "everyone" ? click.reach : undefined;
    }
    const continues = event.type === "keydown" ? event.repeat : event.type !== "mousedown";
    return continues ? this.#held.get(nameOf(event))?.reach : undefined;
  }

  record(event: InputEvent, reach: Reach): void {
    if (isPress(event)) this.#held.set(nameOf(event), { event, reach });
    else if (event.type !== "touchmove") this.#held.delete(nameOf(event));
  }

  /** A release for everything that is held. */
  releases(): InputEvent[] {
    return Array.from(this.#held.values(), ({ event }) => releaseOf(event));
  }
}

function isPress(event: InputEvent): event is Press {
  return event.type === "keydown" || event.type === "mousedown" || event.type === "touchstart";
}

/** The key, button or finger of an event; empty if it has none. */
function nameOf(event: InputEvent): string {
  if ("code" in event) return `key ${event.code}`;
  if ("button" in event) return `mouse ${event.button}`;
  return "id" in event ? `finger ${event.id}` : "";
}

function releaseOf(press: Press): InputEvent {
  if ("code" in press) return { ...press, type: "keyup", repeat: false };
  if ("button" in press) return { ...press, type: "mouseup", buttons: 0 };
  return { ...press, type: "touchend" };
}

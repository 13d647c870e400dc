/** Window events, written briefly. */

import type { Modifiers, MouseButton, WindowEvent } from "../../platform/window/events.ts";

const NONE: Modifiers = { shift: false, control: false, alt: false, meta: false };
const MASKS = { left: 1, right: 2, middle: 4, back: 8, forward: 16 };

export function key(
  key: string,
  more: { code?: string; repeat?: boolean; control?: boolean } = {},
) {
  const { code = key, repeat = false, control = false } = more;
  return { type: "keydown", key, code, repeat, modifiers: { ...NONE, control } } as const;
}

export function press(x: number, y: number, button: MouseButton = "left", clicks = 1): WindowEvent {
  return { type: "mousedown", x, y, button, clicks, buttons: MASKS[button], modifiers: NONE };
}

export function move(x: number, y: number, held?: MouseButton, shift = false): WindowEvent {
  const buttons = held ? MASKS[held] : 0;
  const modifiers = { ...NONE, shift };
  return { type: "mousemove", x, y, deltaX: x, deltaY: y, buttons, modifiers };
}

export function wheel(x: number, y: number, deltaY: number): WindowEvent {
  return { type: "wheel", x, y, deltaX: 0, deltaY, buttons: 0, modifiers: NONE };
}

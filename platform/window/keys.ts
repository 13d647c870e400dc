/** SDL's keys under the web's names. */

import type { Modifiers } from "./events.ts";
import { SDL_CONSTANTS as C } from "./sdl_abi.ts";

const prefixed = (prefix: string, suffixes: Iterable<string | number>): string =>
  Array.from(suffixes, (suffix) => prefix + suffix).join(" ");
const twelveFrom = (first: number): number[] => Array.from({ length: 12 }, (_, i) => first + i);

/** Runs of `KeyboardEvent.code` names, by the first one's SDL scancode (its USB HID usage). */
const CODE_RUNS: Readonly<Record<number, string>> = {
  4: prefixed("Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
  30: prefixed("Digit", "1234567890"),
  40: "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash Backslash",
  51: "Semicolon Quote Backquote Comma Period Slash CapsLock",
  58: prefixed("F", twelveFrom(1)),
  70: "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown",
  79: "ArrowRight ArrowLeft ArrowDown ArrowUp NumLock",
  84: prefixed("Numpad", ["Divide", "Multiply", "Subtract", "Add", "Enter", ..."1234567890"]),
  99: "NumpadDecimal IntlBackslash ContextMenu Power NumpadEqual",
  104: prefixed("F", twelveFrom(13)),
  127: "AudioVolumeMute AudioVolumeUp AudioVolumeDown",
  133: "NumpadComma",
  135: "IntlRo KanaMode IntlYen Convert NonConvert",
  224: "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight",
  258: "MediaTrackNext MediaTrackPrevious MediaStop MediaPlayPause AudioVolumeMute",
};

const CODES = new Map(
  Object.entries(CODE_RUNS).flatMap(([first, names]) =>
    names.split(" ").map((name, i) => [Number(first) + i, name] as const)
  ),
);

/** Keys that SDL identifies by an ASCII control character. */
const CONTROL_KEYS: Readonly<Record<number, string>> = {
  0: "Unidentified",
  8: "Backspace",
  9: "Tab",
  13: "Enter",
  27: "Escape",
  127: "Delete",
};

/** What each keypad key means with Num Lock on and, where that differs, off. */
const KEYPAD: Readonly<Record<string, readonly [on: string, off?: string]>> = {
  Numpad0: ["0", "Insert"],
  Numpad1: ["1", "End"],
  Numpad2: ["2", "ArrowDown"],
  Numpad3: ["3", "PageDown"],
  Numpad4: ["4", "ArrowLeft"],
  Numpad5: ["5", "Clear"],
  Numpad6: ["6", "ArrowRight"],
  Numpad7: ["7", "Home"],
  Numpad8: ["8", "ArrowUp"],
  Numpad9: ["9", "PageUp"],
  NumpadDecimal: [".", "Delete"],
  NumpadComma: [","],
  NumpadDivide: ["/"],
  NumpadMultiply: ["*"],
  NumpadSubtract: ["-"],
  NumpadAdd: ["+"],
  NumpadEqual: ["="],
  NumpadEnter: ["Enter"],
};

/** The `KeyboardEvent.code` of an SDL scancode. */
export function codeName(scancode: number): string {
  return CODES.get(scancode) ?? "Unidentified";
}

/** The `KeyboardEvent.key` of an SDL keycode, for a press that typed no text. */
export function keyName(keycode: number, state: number): string {
  if (keycode & C.SDLK_SCANCODE_MASK) {
    const code = codeName(keycode & ~C.SDLK_SCANCODE_MASK);
    if (!(code in KEYPAD)) return code.replace(/^(Control|Shift|Alt|Meta)(Left|Right)$/, "$1");
    const [on, off = on] = KEYPAD[code];
    return state & C.KMOD_NUM ? on : off;
  }
  if (keycode in CONTROL_KEYS) return CONTROL_KEYS[keycode];
  const character = String.fromCodePoint(keycode);
  const capital = Boolean(state & C.KMOD_SHIFT) !== Boolean(state & C.KMOD_CAPS);
  return capital ? character.toUpperCase() : character;
}

/** Unpacks SDL's modifier bits. */
export function modifiersOf(state: number): Modifiers {
  return {
    shift: (state & C.KMOD_SHIFT) !== 0,
    control: (state & C.KMOD_CTRL) !== 0,
    alt: (state & C.KMOD_ALT) !== 0,
    meta: (state & C.KMOD_GUI) !== 0,
  };
}

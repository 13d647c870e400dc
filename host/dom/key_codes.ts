/** `KeyboardEvent.keyCode`, which is deprecated, and which Babylon.js and PlayCanvas read. */

/** Keys with consecutive numbers, listed under the first one's number. */
const RUNS: Readonly<Record<number, string>> = {
  8: "Backspace Tab",
  13: "Enter",
  16: "Shift Control Alt Pause CapsLock",
  27: "Escape",
  32: "Space PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown",
  45: "Insert Delete",
  48: "Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9",
  91: "Meta",
  93: "ContextMenu",
  96: "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9",
  106: "NumpadMultiply NumpadAdd NumpadComma NumpadSubtract NumpadDecimal NumpadDivide",
  112: "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12",
  144: "NumLock ScrollLock",
  186: "Semicolon Equal Comma Minus Period Slash Backquote",
  219: "BracketLeft Backslash BracketRight Quote",
};

const NUMBERS = new Map(
  Object.entries(RUNS).flatMap(([first, names]) =>
    names.split(" ").map((name, at) => [name, Number(first) + at] as const)
  ),
);

/**
 * A letter's code is that of its capital: of the letter typed if that is Latin, or else of the
 * letter at that place on a US keyboard.
 */
export function keyCodeOf({ key, code }: { readonly key: string; readonly code: string }): number {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase().charCodeAt(0);
  if (/^Key[A-Z]$/.test(code)) return code.charCodeAt("Key".length);
  return NUMBERS.get(key) ?? NUMBERS.get(code) ?? 0;
}

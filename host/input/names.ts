/** The names that input takes. A wrong one would only ever read as "not pressed", so it is refused. */

import { PlatformError } from "../../platform/error.ts";
import type { Cursor, GamepadButtonName } from "./types.ts";

/** In the order of the web's standard layout. */
export const GAMEPAD_BUTTONS: readonly GamepadButtonName[] = [
  ...["south", "east", "west", "north"],
  ...["leftShoulder", "rightShoulder", "leftTrigger", "rightTrigger"],
  ...["select", "start", "leftStick", "rightStick"],
  ...["up", "down", "left", "right", "home"],
] as GamepadButtonName[];

export const CURSORS: readonly Cursor[] = [
  ...["default", "none", "pointer", "text", "crosshair", "move", "wait", "progress"],
  ...["not-allowed", "ew-resize", "ns-resize", "nwse-resize", "nesw-resize"],
] as Cursor[];

const KEY_CODE = /^[A-Z][A-Za-z0-9]+$/;
/** These look like codes, and name no key. */
const NOT_CODES = /^(Shift|Control|Ctrl|Alt|Meta|Up|Down|Left|Right|Esc|Return|Key[^A-Z].*)$/;

export function checkKeyCode(code: string): void {
  if (KEY_CODE.test(code) && !NOT_CODES.test(code)) return;
  throw new PlatformError(
    "invalid-argument",
    `There is no key ${JSON.stringify(code)}: give its place as in KeyboardEvent.code, such as ` +
      '"KeyW", "Digit1", "Space", "ArrowUp" or "ShiftLeft".',
  );
}

export function checkName(kind: string, names: readonly string[], name: string): void {
  if (names.includes(name)) return;
  const message = `There is no ${kind} ${JSON.stringify(name)}: give one of ${names.join(", ")}.`;
  throw new PlatformError("invalid-argument", message);
}

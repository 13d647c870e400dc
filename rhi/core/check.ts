import { RhiError, type RhiErrorCode } from "../errors.ts";

/** Completes "Cannot …". A function puts off building the text until a call is refused. */
export type Action = string | (() => string);

export const MAX_UINT32 = 0xffffffff;

export function refuse(code: RhiErrorCode, action: Action, problem: string): never {
  throw new RhiError(code, `Cannot ${typeof action === "string" ? action : action()}: ${problem}`);
}

export function refuseEnded(action: Action): never {
  refuse("invalid-state", action, "the recording has ended; record only inside its callback");
}

/** Text from a caller or a driver, with the control characters that a terminal would obey escaped. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A caller's value as a message shows it. */
export function quote(value: unknown): string {
  return printable(typeof value === "string" ? JSON.stringify(value) : String(value));
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** Checks for a whole number from `min` to `max`; `overflow` is the code for one above. */
export function checkInteger(
  action: Action,
  name: string,
  value: number,
  min: number,
  max: number,
  overflow: RhiErrorCode = "out-of-range",
): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const code = Number.isInteger(value) && value > max ? overflow : "invalid-argument";
  refuse(
    code,
    action,
    `${name} is ${quote(value)}; it must be a whole number from ${min} to ${max}`,
  );
}

/** Checks for a number that stays finite as the 32-bit float that the GPU takes. */
export function checkFloat(
  action: Action,
  name: string,
  value: number,
  min = -3e38,
  max = 3e38,
): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  refuse(
    "invalid-argument",
    action,
    `${name} is ${quote(value)}; it must be a number from ${min} to ${max}`,
  );
}

export function checkAligned(action: Action, name: string, value: number, alignment: number): void {
  if (value % alignment !== 0) {
    refuse("misaligned", action, `${name} is ${value}; it must be a multiple of ${alignment}`);
  }
}

export function checkChoice<T>(action: Action, name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  refuse(
    "invalid-argument",
    action,
    `${name} is ${quote(value)}; it must be one of ${choices.join(", ")}`,
  );
}

export function checkList(
  action: Action,
  name: string,
  list: readonly unknown[],
  max = Infinity,
): void {
  if (!Array.isArray(list)) {
    refuse("invalid-argument", action, `${name} is ${quote(list)}; it must be an array`);
  }
  if (list.length > max) {
    refuse("limit-exceeded", action, `${name} has ${list.length} entries; the limit is ${max}`);
  }
}

/** Checks for a list of at least one of `choices`. */
export function checkFlags<T>(
  action: Action,
  name: string,
  flags: readonly T[],
  choices: readonly T[],
): void {
  checkList(action, name, flags);
  if (flags.length === 0) {
    refuse("invalid-argument", action, `${name} is empty; give some of ${choices.join(", ")}`);
  }
  for (const flag of flags) checkChoice(action, name, flag, choices);
}

export function checkBytes(action: Action, data: ArrayBufferView): Uint8Array {
  if (!ArrayBuffer.isView(data)) {
    refuse("invalid-argument", action, "the data must be a typed array or a DataView");
  }
  // A view of a detached buffer is empty, and cannot be viewed again.
  if (data.byteLength === 0) return new Uint8Array();
  return data instanceof Uint8Array
    ? data
    : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Checks that a callback has finished recording by the time it returns. */
export function checkSynchronous(action: Action, result: unknown): void {
  if (!(result instanceof Promise)) return;
  // An async callback's later calls will be refused. The error below already explains why.
  result.catch(() => {});
  refuse(
    "invalid-argument",
    action,
    "the callback is asynchronous; await what it needs beforehand",
  );
}

import { SceneError } from "../error.ts";

const MAX_QUOTED = 160;

/** Text from a file, with what a terminal would obey written as escapes. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A value from a file, cut to a length that fits in a message. */
export function quote(value: unknown): string {
  const text = typeof value === "string" ? `"${value}"` : JSON.stringify(value) ?? "missing";
  const half = MAX_QUOTED / 2;
  return text.length > MAX_QUOTED ? `${text.slice(0, half)}...${text.slice(-half)}` : text;
}

/** The first few of many names. */
export function listSome(names: readonly string[], shown: number): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Refuses a damaged file. `cause` completes "Cannot load FILE: ...". */
export function invalid(cause: string, advice = "export it again"): never {
  throw new SceneError("invalid-model", `${cause}; ${advice}`);
}

/** Refuses a valid file that needs something Gantry lacks. */
export function unsupported(cause: string, advice: string): never {
  throw new SceneError("unsupported-model", `${cause}; ${advice}`);
}

/** Refuses a file that is past one of the limits. */
export function tooLarge(found: string, limit: string | number): never {
  throw new SceneError("too-large", `${found}, and the limit is ${limit}; split or simplify it`);
}

/** Any failure of a load as the error that its caller sees. */
export function loadFailure(name: string, error: unknown): SceneError {
  const kept = error instanceof SceneError &&
    (error.code === "unsupported-model" || error.code === "too-large");
  const cause = error instanceof SceneError
    ? error.message
    : `it is not valid glTF (${causeOf(error)}); export it again`;
  const message = printable(`Cannot load "${name}": ${cause}`);
  return new SceneError(kept ? error.code : "invalid-model", message, { cause: error });
}

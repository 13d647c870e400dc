/** The user's own fonts. The parser loads with the first. */

import { SceneError } from "../../scene/error.ts";
import { printable, quote } from "../../select/text.ts";
import type { Typeface } from "./typeface.ts";

/** A font from `loadFont` or {@link parseFont}. */
export interface Font {
  /** Its file's name, or what {@link parseFont} was given. */
  readonly name: string;
}

const typefaces = new WeakMap<Font, Typeface>();

/** What to say of files that hold fonts in a form that is not read, by their first four bytes. */
const UNREAD_KINDS = new Map([
  ["wOF2", "it is a WOFF2 file"],
  ["ttcf", "it is a collection of fonts"],
]);

/**
 * Reads the bytes of a TrueType, OpenType or WOFF file. `name` is for messages.
 *
 * @throws {SceneError} `invalid-value` if they hold no font that can be used.
 */
export async function parseFont(bytes: Uint8Array | ArrayBuffer, name = "font"): Promise<Font> {
  const refuse = (cause: string): SceneError =>
    new SceneError(
      "invalid-value",
      `Cannot read the font ${quote(name)}: ${cause}; give the bytes of a TTF, OTF or WOFF file`,
    );
  if (bytes instanceof ArrayBuffer) bytes = new Uint8Array(bytes);
  if (!(bytes instanceof Uint8Array)) throw refuse(`it is ${quote(bytes)}`);
  const unread = UNREAD_KINDS.get(String.fromCharCode(...bytes.subarray(0, 4)));
  if (unread) throw refuse(unread);

  const { Typeface } = await import("./typeface.ts");
  const font = Object.freeze({ name });
  try {
    typefaces.set(font, new Typeface(bytes));
  } catch (error) {
    throw refuse(`it is damaged or no font (${printable((error as Error).message)})`);
  }
  return font;
}

/** Undefined for anything but a font that was read here. */
export function typefaceOf(font: Font): Typeface | undefined {
  return typefaces.get(font);
}

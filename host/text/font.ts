/** Roboto (Apache 2.0), as outlines and widths. It is a JavaScript module, so it ships like code. */

import { parse } from "npm:opentype.js@2.0.0/dist/opentype.mjs";
import roboto from "npm:roboto-base64@0.1.2";
import type { Contour, Point } from "./raster.ts";

/** What is used of opentype.js, which has no types of its own. */
interface OpenTypeFont {
  readonly unitsPerEm: number;
  charToGlyphIndex(character: string): number;
  charToGlyph(character: string): OpenTypeGlyph;
  getKerningValue(left: OpenTypeGlyph, right: OpenTypeGlyph): number;
}

interface OpenTypeGlyph {
  readonly advanceWidth: number;
  readonly path: { readonly commands: readonly PathCommand[] };
}

type PathCommand =
  | { readonly type: "M" | "L"; readonly x: number; readonly y: number }
  | { readonly type: "Q"; x: number; y: number; readonly x1: number; readonly y1: number }
  | { readonly type: "Z" };

export type Weight = "regular" | "bold";

/** A character and where it lies in its line, in ems. */
export interface PlacedCharacter {
  readonly character: string;
  readonly left: number;
  readonly right: number;
}

const REPLACEMENT = "\uFFFD";
const CURVE_STEPS = 6;
const MOST_CACHED_LINES = 1000;
/** Roboto's flat lower-case and capital heights, in ems. */
const X_HEIGHT = 1082 / 2048;
export const CAP_HEIGHT = 1456 / 2048;

/** One weight of the font. It has Latin, Greek and Cyrillic; any other character shows as U+FFFD. */
export class Font {
  readonly #font: OpenTypeFont;
  readonly #lines = new Map<string, readonly PlacedCharacter[]>();

  constructor(weight: Weight) {
    const bytes = Uint8Array.fromBase64(weight === "bold" ? roboto.bold : roboto.normal);
    this.#font = parse(bytes.buffer, { lowMemory: true });
  }

  /** Sets one line, with kerning. */
  set(text: string): readonly PlacedCharacter[] {
    const known = this.#lines.get(text);
    if (known) return known;
    const font = this.#font;
    let pen = 0;
    let previous: OpenTypeGlyph | undefined;
    const line = Array.from(text, (wanted): PlacedCharacter => {
      const character = font.charToGlyphIndex(wanted) > 0 ? wanted : REPLACEMENT;
      const glyph = font.charToGlyph(character);
      const left = pen + (previous ? font.getKerningValue(previous, glyph) : 0);
      pen = left + glyph.advanceWidth;
      previous = glyph;
      return { character, left: left / font.unitsPerEm, right: pen / font.unitsPerEm };
    });
    if (this.#lines.size >= MOST_CACHED_LINES) this.#lines.clear();
    this.#lines.set(text, line);
    return line;
  }

  /**
   * A character's outline in pixels from its origin, y down. The tops of small and capital letters
   * move to whole pixels, which is most of what hinting does for small text.
   */
  outline(character: string, pixelsPerEm: number): Contour[] {
    const { unitsPerEm } = this.#font;
    const small = Math.round(X_HEIGHT * pixelsPerEm);
    const capital = Math.round(CAP_HEIGHT * pixelsPerEm);
    const toPixels = (x: number, y: number): Point => {
      const height = y / unitsPerEm;
      const fitted = height <= X_HEIGHT
        ? height / X_HEIGHT * small
        : small + (height - X_HEIGHT) / (CAP_HEIGHT - X_HEIGHT) * (capital - small);
      return [x / unitsPerEm * pixelsPerEm, -fitted];
    };

    const contours: Point[][] = [];
    let penX = 0;
    let penY = 0;
    for (const command of this.#font.charToGlyph(character).path.commands) {
      if (command.type === "Z") continue;
      if (command.type === "M") contours.push([]);
      const contour = contours.at(-1)!;
      for (let step = 1; command.type === "Q" && step < CURVE_STEPS; step++) {
        const t = step / CURVE_STEPS;
        const along = (from: number, via: number, to: number): number =>
          (1 - t) ** 2 * from + 2 * t * (1 - t) * via + t * t * to;
        contour.push(
          toPixels(along(penX, command.x1, command.x), along(penY, command.y1, command.y)),
        );
      }
      contour.push(toPixels(penX = command.x, penY = command.y));
    }
    return contours;
  }
}

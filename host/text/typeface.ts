/** A font file's outlines and widths. */

import { parse } from "npm:opentype.js@2.0.0/dist/opentype.mjs";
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

interface PathCommand {
  readonly type: "M" | "L" | "Q" | "C" | "Z";
  readonly x: number;
  readonly y: number;
  /** The first control point of a curve. */
  readonly x1: number;
  readonly y1: number;
  /** The second, which only a cubic one has. */
  readonly x2: number;
  readonly y2: number;
}

/** A character and where it lies in its line. */
export interface PlacedCharacter {
  readonly character: string;
  readonly left: number;
  readonly right: number;
}

/** Stands for every character that a font lacks, and is drawn as a box. */
const MISSING = "\uFFFD";
/** In ems. */
const BOX = { advance: 0.6, left: 0.08, right: 0.52, stroke: 0.06 };
/** In ems, for a space that the font lacks. */
const SPACE_WIDTH = 0.25;
/** For a font without Latin letters. */
const USUAL_CAP_HEIGHT = 0.7;

export class Typeface {
  static #count = 0;
  /** Tells its glyphs from those of other fonts. */
  readonly id: number = Typeface.#count++;
  /** The height of flat capitals, in ems. */
  readonly capHeight: number;
  readonly #xHeight: number;
  readonly #font: OpenTypeFont;

  constructor(bytes: Uint8Array) {
    this.#font = parse(new Uint8Array(bytes).buffer, { lowMemory: true });
    if (!(this.#font.unitsPerEm > 0)) throw new Error("it states no size for its glyphs");
    this.capHeight = this.#heightOf("H") || USUAL_CAP_HEIGHT;
    const xHeight = this.#heightOf("x");
    this.#xHeight = xHeight > 0 && xHeight < 0.9 * this.capHeight ? xHeight : this.capHeight;
  }

  /** Sets one line in ems, with kerning. */
  set(text: string): PlacedCharacter[] {
    const font = this.#font;
    let pen = 0;
    let previous: OpenTypeGlyph | undefined;
    return Array.from(text, (character): PlacedCharacter => {
      const glyph = this.#glyphOf(character);
      const kerning = previous && glyph ? font.getKerningValue(previous, glyph) : 0;
      const left = pen + kerning / font.unitsPerEm;
      pen = left + (glyph ? glyph.advanceWidth / font.unitsPerEm : BOX.advance);
      previous = glyph;
      if (glyph) return { character, left, right: pen };
      // Many fonts lack the rarer spaces, and some the ordinary one.
      if (!/\p{Zs}/u.test(character)) return { character: MISSING, left, right: pen };
      pen = left + SPACE_WIDTH;
      return { character: " ", left, right: pen };
    });
  }

  /**
   * A character's outline in pixels from its origin, y down. The tops of small and capital letters
   * move to whole pixels, which is most of what hinting does for small text.
   */
  outline(character: string, pixelsPerEm: number): Contour[] {
    const capital = Math.round(this.capHeight * pixelsPerEm);
    const glyph = this.#glyphOf(character);
    if (!glyph) return character === MISSING ? boxOutline(pixelsPerEm, capital) : [];

    const { unitsPerEm } = this.#font;
    const xHeight = this.#xHeight;
    const small = Math.round(xHeight * pixelsPerEm);
    const toPixels = ([x, y]: Point): Point => {
      const height = y / unitsPerEm;
      const fitted = height <= xHeight || xHeight === this.capHeight
        ? height / xHeight * small
        : small + (height - xHeight) / (this.capHeight - xHeight) * (capital - small);
      return [x / unitsPerEm * pixelsPerEm, -fitted];
    };
    // A chord's distance from its curve falls with the square of the steps.
    const steps = Math.max(6, Math.ceil(Math.sqrt(pixelsPerEm) * 1.5));
    return flatten(glyph.path.commands, steps).map((contour) => contour.map(toPixels));
  }

  #glyphOf(character: string): OpenTypeGlyph | undefined {
    const isThere = character !== MISSING && this.#font.charToGlyphIndex(character) > 0;
    return isThere ? this.#font.charToGlyph(character) : undefined;
  }

  #heightOf(character: string): number {
    const commands = this.#glyphOf(character)?.path.commands ?? [];
    return commands.reduce((top, { y = 0 }) => Math.max(top, y), 0) / this.#font.unitsPerEm;
  }
}

function flatten(commands: readonly PathCommand[], steps: number): Contour[] {
  const contours: Point[][] = [];
  for (const { type, x, y, x1, y1, x2, y2 } of commands) {
    if (type === "Z") continue;
    if (type === "M" || contours.length === 0) contours.push([]);
    const contour = contours.at(-1)!;
    if (type === "Q" || type === "C") {
      const controls: Point[] = type === "Q" ? [[x1, y1]] : [[x1, y1], [x2, y2]];
      const curve: Point[] = [contour.at(-1) ?? [0, 0], ...controls, [x, y]];
      for (let step = 1; step < steps; step++) contour.push(pointOn(curve, step / steps));
    }
    contour.push([x, y]);
  }
  return contours;
}

/** De Casteljau's construction of a point on a Bézier curve. */
function pointOn(curve: readonly Point[], t: number): Point {
  if (curve.length === 1) return curve[0];
  const between = curve.slice(1).map(([x, y], at): Point => {
    const [fromX, fromY] = curve[at];
    return [fromX + (x - fromX) * t, fromY + (y - fromY) * t];
  });
  return pointOn(between, t);
}

function boxOutline(pixelsPerEm: number, height: number): Contour[] {
  const ring = (inset: number): Contour => {
    const left = Math.round(BOX.left * pixelsPerEm) + inset;
    const right = Math.round(BOX.right * pixelsPerEm) - inset;
    return [[left, -inset], [right, -inset], [right, inset - height], [left, inset - height]];
  };
  return [ring(0), ring(Math.max(1, Math.round(BOX.stroke * pixelsPerEm))).toReversed()];
}

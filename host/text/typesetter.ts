/** Measures text, and shortens or wraps it to fit. Lengths are logical pixels. */

import type { ColorWithAlpha } from "../../scene/mod.ts";
import { printable } from "../../select/text.ts";
import type { PlacedCharacter, Typeface } from "./typeface.ts";

/** More than any box of the panel shows, so that a huge name costs no more than a long one. */
const MAX_CHARACTERS = 2000;
const TAB = "    ";

/** The part of a line's width that lies left of the point that it is aligned to. */
export const ALIGNMENTS = { left: 0, center: 0.5, right: 1 } as const;

/** How text looks. */
export interface Lettering {
  readonly typeface: Typeface;
  readonly size: number;
  readonly color: ColorWithAlpha;
  /** From one baseline to the next. */
  readonly leading: number;
  /** Extra space after each letter. */
  readonly tracking?: number;
}

/** The characters of one line, with their edges. */
export function setLine(text: string, style: Lettering): PlacedCharacter[] {
  const { typeface, size, tracking = 0 } = style;
  return typeface.set(text).map(({ character, left, right }, at) => ({
    character,
    left: left * size + at * tracking,
    right: right * size + at * tracking,
  }));
}

export function widthOf(line: string, style: Lettering): number {
  return setLine(line, style).at(-1)?.right ?? 0;
}

/**
 * Breaks at line ends, between words, and within a word that is too long. If lines are left over,
 * the last ends in an ellipsis. Control characters are replaced, so the text may come from anywhere.
 */
export function breakLines(
  text: string,
  style: Lettering,
  width: number,
  maxLines: number,
): string[] {
  const lines: string[] = [];
  const paragraphs = text.split(/\r\n|[\n\r\u2028\u2029]/);
  for (const [index, paragraph] of paragraphs.entries()) {
    const shown = showable(paragraph);
    const placed = setLine(shown, style);
    const characters = Array.from(shown);
    /** Where the characters end that fit in `room`, from `start` on. */
    const fitting = (start: number, room: number): number => {
      let end = start;
      while (end < placed.length && placed[end].right - placed[start].left <= room + 1e-6) end++;
      return end;
    };
    let start = 0;
    do {
      let end = Math.max(fitting(start, width), Math.min(start + 1, placed.length));
      const isCut = end < placed.length;
      if (lines.length === maxLines - 1 && (isCut || index < paragraphs.length - 1)) {
        const kept = characters.slice(start, fitting(start, width - widthOf("…", style)));
        return [...lines, `${kept.join("").trimEnd()}…`];
      }
      const space = isCut ? characters.slice(start, end + 1).lastIndexOf(" ") : -1;
      if (space > 0) end = start + space;
      const line = characters.slice(start, end).join("");
      lines.push(isCut ? line.trimEnd() : line);
      start = end;
      while (characters[start] === " ") start++;
    } while (start < placed.length);
  }
  return lines;
}

/** Like {@link breakLines}, with any run of spaces and line ends as one space. */
export function wrap(text: string, style: Lettering, width: number, maxLines: number): string[] {
  const oneLine = text.slice(0, MAX_CHARACTERS).replace(/\s+/g, " ").trim()
    // The flag stays on one line with its value.
    .replaceAll("--gpu ", "--gpu\u00A0");
  const hasRoom = width >= widthOf("…", style);
  return oneLine && hasRoom ? breakLines(oneLine, style, width, maxLines) : [];
}

/** One line, which ends in an ellipsis if it had to be cut. */
export function shorten(text: string, style: Lettering, width: number): string {
  return wrap(text, style, width, 1)[0] ?? "";
}

function showable(line: string): string {
  return printable(line.replaceAll("\t", TAB))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize();
}

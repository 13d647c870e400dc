import type { ColorWithAlpha } from "../../scene/mod.ts";
import { printable } from "../../select/text.ts";
import { Font, type PlacedCharacter, type Weight } from "./font.ts";

/** More than any box shows, so that a huge name costs no more than a long one. */
const MOST_CHARACTERS = 2000;

/** How text looks. Lengths are logical pixels. */
export interface TextStyle {
  readonly size: number;
  readonly weight: Weight;
  readonly color: ColorWithAlpha;
  /** From one baseline to the next. */
  readonly leading: number;
  /** Extra space after each letter. */
  readonly tracking?: number;
}

/** Measures text, and shortens or wraps it to fit. Widths are logical pixels. */
export class Typesetter {
  readonly fonts: Readonly<Record<Weight, Font>> = {
    regular: new Font("regular"),
    bold: new Font("bold"),
  };

  /** The characters of one line, with their edges. */
  set(text: string, { size, weight, tracking = 0 }: TextStyle): PlacedCharacter[] {
    return this.fonts[weight].set(text).map(({ character, left, right }, at) => ({
      character,
      left: left * size + at * tracking,
      right: right * size + at * tracking,
    }));
  }

  width(text: string, style: TextStyle): number {
    return this.set(text, style).at(-1)?.right ?? 0;
  }

  /** One line, which ends in an ellipsis if it had to be cut. */
  shorten(text: string, style: TextStyle, width: number): string {
    return this.wrap(text, style, width, 1)[0] ?? "";
  }

  /** Breaks between words, or within one that is too long. Text from anywhere is safe here. */
  wrap(text: string, style: TextStyle, width: number, mostLines: number): string[] {
    const lines: string[] = [];
    let rest = tidy(text);
    while (rest && lines.length < mostLines) {
      const characters = this.set(rest, style);
      const fitting = (room: number): string => {
        const over = characters.findIndex(({ right }) => right > room + 1e-6);
        return over < 0 ? rest : Array.from(rest).slice(0, over).join("");
      };
      let line = fitting(width);
      if (line !== rest && lines.length === mostLines - 1) {
        const room = width - this.width("…", style);
        return room < 0 ? lines : [...lines, `${fitting(room).trimEnd()}…`];
      }
      if (!line) break;
      const space = rest.lastIndexOf(" ", line.length);
      if (line !== rest && space > 0) line = rest.slice(0, space);
      lines.push(line);
      rest = rest.slice(line.length).trimStart();
    }
    return lines;
  }
}

function tidy(text: string): string {
  const oneLine = text.slice(0, MOST_CHARACTERS).replace(/\s+/g, " ").trim()
    // The flag stays on one line with its value.
    .replaceAll("--gpu ", "--gpu\u00A0");
  return printable(oneLine).replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize();
}

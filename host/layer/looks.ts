/** What each kind of item looks like, with its top left corner at the origin. */

import type { Color, ColorWithAlpha, Texture } from "../../scene/mod.ts";
import type { Typeface } from "../text/typeface.ts";
import { ALIGNMENTS, breakLines, type Lettering, widthOf } from "../text/typesetter.ts";
import type { Painter } from "./painter.ts";
import type { ImageValues, RectangleValues, TextValues } from "./settings.ts";
import type { LogicalSize, TextMeasure } from "./types.ts";

/** In ems. */
const SHADOW_OFFSET = 1 / 16;

export function measureText(values: TextValues, typeface: Typeface): TextMeasure {
  const { text, maxWidth, maxLines, padding } = values;
  const style = letteringOf(values, typeface);
  const lines = breakLines(text, style, maxWidth, maxLines);
  const widest = lines.reduce((most, line) => Math.max(most, widthOf(line, style)), 0);
  return { lines, width: widest + 2 * padding, height: lines.length * style.leading + 2 * padding };
}

/** `side` aligns the lines of a text that has no `align`: from 0 for left to 1 for right. */
export function paintText(
  painter: Painter,
  values: TextValues,
  typeface: Typeface,
  side: number,
): LogicalSize {
  const { align, background, opacity, padding, radius, shadow, size } = values;
  const { lines, width, height } = measureText(values, typeface);
  const style = letteringOf(values, typeface);
  const share = align ? ALIGNMENTS[align] : side;
  const paintLines = (color: ColorWithAlpha, offset: number): void =>
    lines.forEach((line, at) => {
      const x = padding + share * (width - 2 * padding - widthOf(line, style));
      const y = padding + (at + 0.5) * style.leading;
      painter.line(line, { ...style, color }, x + offset, y + offset);
    });

  if (background) painter.box({ x: 0, y: 0, width, height }, faded(background, opacity), radius);
  if (shadow) {
    const pixels = Math.max(1, Math.round(size * SHADOW_OFFSET * painter.scale));
    paintLines(faded(shadow, opacity), pixels / painter.scale);
  }
  paintLines(style.color, 0);
  return { width, height };
}

export function paintRectangle(
  painter: Painter,
  values: RectangleValues,
  frame: LogicalSize,
): LogicalSize {
  const { width = frame.width, height = frame.height, color, opacity, radius } = values;
  painter.box({ x: 0, y: 0, width, height }, faded(color, opacity), radius);
  return { width, height };
}

export function paintImage(painter: Painter, values: ImageValues): LogicalSize {
  const { texture, source = wholeOf(texture), color, opacity, radius } = values;
  const aspect = source.width / source.height;
  const width = values.width ?? (values.height ?? source.height) * aspect;
  const height = values.height ?? width / aspect;
  painter.image({ x: 0, y: 0, width, height }, source, faded(color, opacity), radius);
  return { width, height };
}

function letteringOf(values: TextValues, typeface: Typeface): Lettering {
  const { size, lineHeight, letterSpacing: tracking, color, opacity } = values;
  return { typeface, size, tracking, leading: size * lineHeight, color: faded(color, opacity) };
}

function faded([r, g, b, alpha = 1]: Color | ColorWithAlpha, opacity: number): ColorWithAlpha {
  return [r, g, b, alpha * opacity];
}

function wholeOf({ width, height }: Texture): NonNullable<ImageValues["source"]> {
  return { x: 0, y: 0, width, height };
}

import type { OverlayQuad } from "../../renderer/mod.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type { ColorWithAlpha } from "../../scene/mod.ts";
import type { Atlas, Sprite } from "../text/atlas.ts";
import type { Contour } from "../text/raster.ts";
import { ALIGNMENTS, type Lettering, setLine, shorten, widthOf, wrap } from "../text/typesetter.ts";

/** A glyph is rasterised at this many places within a pixel, which keeps letters evenly spaced. */
const SUBPIXELS = 3;
/**
 * From this many pixels to the em, subpixel places cannot be seen, and would only fill the atlas.
 */
const WHOLE_PIXELS_FROM = 64;

/** Where a line of text goes: `y` is the middle of its capitals. */
interface TextPlace {
  readonly x: number;
  readonly y: number;
  /** Longer text ends in an ellipsis. */
  readonly width?: number;
  /** Which part of the text is at `x`; its left edge by default. */
  readonly align?: keyof typeof ALIGNMENTS;
}

/** Takes shapes and text in logical pixels, and makes quads on whole physical ones. */
export class Painter {
  readonly quads: OverlayQuad[] = [];

  constructor(readonly atlas: Atlas, readonly scale: number) {}

  /** An empty painter whose quads can be pasted into this one, once their size is known. */
  group(): Painter {
    return new Painter(this.atlas, this.scale);
  }

  /** Adds a group, moved by (`x`, `y`) and cut to `clip`. */
  paste(group: Painter, x: number, y: number, clip: Rectangle): void {
    const edges = this.#snap(clip);
    const dx = Math.round(x * this.scale);
    const dy = Math.round(y * this.scale);
    for (const quad of group.quads) {
      const left = Math.max(quad.x + dx, edges.x);
      const top = Math.max(quad.y + dy, edges.y);
      const width = Math.min(quad.x + dx + quad.width, edges.x + edges.width) - left;
      const height = Math.min(quad.y + dy + quad.height, edges.y + edges.height) - top;
      if (width <= 0 || height <= 0) continue;
      const across = quad.sourceSize ? quad.sourceSize[0] / quad.width : 1;
      const down = quad.sourceSize ? quad.sourceSize[1] / quad.height : 1;
      const source = quad.source && [
        quad.source[0] + (left - quad.x - dx) * across,
        quad.source[1] + (top - quad.y - dy) * down,
      ] as const;
      const sourceSize = quad.sourceSize && [width * across, height * down] as const;
      const radius = Math.min(quad.radius ?? 0, width / 2, height / 2);
      const { color } = quad;
      this.quads.push({ x: left, y: top, width, height, color, source, sourceSize, radius });
    }
  }

  box(area: Rectangle, color: ColorWithAlpha, radius = 0): void {
    this.quads.push({ ...this.#snap(area), color, radius: radius * this.scale });
  }

  /** Stretches texels of the texture that these quads will be drawn with. */
  image(
    area: Rectangle,
    { x, y, width, height }: Rectangle,
    tint: ColorWithAlpha,
    radius = 0,
  ): void {
    const quad = { ...this.#snap(area), color: tint, radius: radius * this.scale };
    this.quads.push({ ...quad, source: [x, y], sourceSize: [width, height] });
  }

  /** A box with a border, which is equally thick on all sides at any scale. */
  framedBox(area: Rectangle, color: ColorWithAlpha, radius: number, border: ColorWithAlpha): void {
    this.box(area, border, radius);
    const { x, y, width, height } = this.#snap(area);
    const line = this.#hairline;
    const inside = { x: x + line, y: y + line, width: width - 2 * line, height: height - 2 * line };
    this.quads.push({ ...inside, color, radius: radius * this.scale - line });
  }

  rule(x: number, y: number, width: number, color: ColorWithAlpha): void {
    const area = this.#snap({ x, y, width, height: 0 });
    this.quads.push({ ...area, height: this.#hairline, color });
  }

  /** Draws a polygon that is given around its own origin, at (`x`, `y`). */
  icon(shape: Contour, x: number, y: number, color: ColorWithAlpha): void {
    const { scale } = this;
    const sprite = this.atlas.sprite(
      `${shape} ${scale}`,
      () => [shape.map(([x, y]) => [x * scale, y * scale])],
    );
    this.#stamp(sprite, Math.round(x * scale), Math.round(y * scale), color);
  }

  /** Draws text as one line, and returns its width. */
  text(text: string, style: Lettering, { x, y, width: room, align = "left" }: TextPlace): number {
    const line = shorten(text, style, room ?? Infinity);
    const width = widthOf(line, style);
    this.line(line, style, x - width * ALIGNMENTS[align], y);
    return width;
  }

  /** Draws a line just as it is, from `x` on. `y` is the middle of its capitals. */
  line(text: string, style: Lettering, x: number, y: number): void {
    const { atlas, scale } = this;
    const { typeface, size, color } = style;
    const pixelsPerEm = Math.min(size * scale, atlas.detail);
    const stretch = size * scale / pixelsPerEm || 1;
    const phases = pixelsPerEm < WHOLE_PIXELS_FROM && stretch === 1 ? SUBPIXELS : 1;
    const start = Math.round(x * scale);
    const baseline = Math.round(y * scale + Math.round(typeface.capHeight * size * scale) / 2);
    for (const { character, left } of setLine(text, style)) {
      const at = Math.round(left * scale * phases);
      const whole = Math.floor(at / phases);
      const shift = (at - whole * phases) / phases;
      const sprite = atlas.sprite(
        `${character} ${typeface.id} ${pixelsPerEm} ${shift}`,
        () =>
          typeface.outline(character, pixelsPerEm)
            .map((contour) => contour.map(([x, y]) => [x + shift, y])),
      );
      this.#stamp(sprite, start + whole, baseline, color, stretch);
    }
  }

  /** Draws wrapped text downwards from the top left of `area`, and returns where it ends. */
  paragraph(
    text: string,
    style: Lettering,
    { x, y, width }: Omit<Rectangle, "height">,
    maxLines: number,
  ): number {
    for (const line of wrap(text, style, width, maxLines)) {
      this.text(line, style, { x, y: y + style.leading / 2 });
      y += style.leading;
    }
    return y;
  }

  get #hairline(): number {
    return Math.max(1, Math.floor(this.scale));
  }

  #stamp(sprite: Sprite, x: number, y: number, color: ColorWithAlpha, stretch = 1): void {
    const { source, left, top, width, height } = sprite;
    if (width === 0) return;
    this.quads.push({
      x: x + left * stretch,
      y: y + top * stretch,
      width: width * stretch,
      height: height * stretch,
      color,
      source,
      sourceSize: stretch === 1 ? undefined : [width, height],
    });
  }

  #snap(area: Rectangle): Rectangle {
    const x = Math.round(area.x * this.scale);
    const y = Math.round(area.y * this.scale);
    const width = Math.round((area.x + area.width) * this.scale) - x;
    return { x, y, width, height: Math.round((area.y + area.height) * this.scale) - y };
  }
}

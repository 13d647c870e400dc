import type { OverlayQuad } from "../../renderer/mod.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type { ColorWithAlpha } from "../../scene/mod.ts";
import type { Atlas, Sprite } from "../text/atlas.ts";
import { CAP_HEIGHT } from "../text/font.ts";
import type { Contour } from "../text/raster.ts";
import { COLORS } from "./theme.ts";
import type { TextStyle, Typesetter } from "../text/typesetter.ts";

/** A glyph is rasterised at this many places within a pixel, which keeps letters evenly spaced. */
const SUBPIXELS = 3;

/** Where a line of text goes: `y` is the middle of its capitals. */
interface TextPlace {
  readonly x: number;
  readonly y: number;
  /** Longer text ends in an ellipsis. */
  readonly width?: number;
  /** Which part of the text is at `x`; its left edge by default. */
  readonly align?: keyof typeof ALIGNMENTS;
}

const ALIGNMENTS = { left: 0, center: 0.5, right: 1 } as const;

/** Takes shapes and text in logical pixels, and makes quads on whole physical ones. */
export class Painter {
  readonly quads: OverlayQuad[] = [];

  constructor(readonly type: Typesetter, readonly atlas: Atlas, readonly scale: number) {}

  /** An empty painter whose quads can be pasted into this one, once their size is known. */
  layer(): Painter {
    return new Painter(this.type, this.atlas, this.scale);
  }

  /** Adds a layer, moved by (`x`, `y`) and cut to `clip`. */
  paste(layer: Painter, x: number, y: number, clip: Rectangle): void {
    const edges = this.#snap(clip);
    const dx = Math.round(x * this.scale);
    const dy = Math.round(y * this.scale);
    for (const quad of layer.quads) {
      const left = Math.max(quad.x + dx, edges.x);
      const top = Math.max(quad.y + dy, edges.y);
      const width = Math.min(quad.x + dx + quad.width, edges.x + edges.width) - left;
      const height = Math.min(quad.y + dy + quad.height, edges.y + edges.height) - top;
      if (width <= 0 || height <= 0) continue;
      const source = quad.source &&
        [quad.source[0] + left - quad.x - dx, quad.source[1] + top - quad.y - dy] as const;
      const radius = Math.min(quad.radius ?? 0, width / 2, height / 2);
      this.quads.push({ x: left, y: top, width, height, color: quad.color, source, radius });
    }
  }

  box(area: Rectangle, color: ColorWithAlpha, radius = 0): void {
    this.quads.push({ ...this.#snap(area), color, radius: radius * this.scale });
  }

  /** A box with a border, which is equally thick on all sides at any scale. */
  framedBox(area: Rectangle, color: ColorWithAlpha, radius: number, border = COLORS.line): void {
    this.box(area, border, radius);
    const { x, y, width, height } = this.#snap(area);
    const line = this.#hairline;
    const inside = { x: x + line, y: y + line, width: width - 2 * line, height: height - 2 * line };
    this.quads.push({ ...inside, color, radius: radius * this.scale - line });
  }

  rule(x: number, y: number, width: number): void {
    const area = this.#snap({ x, y, width, height: 0 });
    this.quads.push({ ...area, height: this.#hairline, color: COLORS.line });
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

  /** Draws one line, and returns its width. */
  text(text: string, style: TextStyle, place: TextPlace): number {
    const line = this.type.set(this.type.shorten(text, style, place.width ?? Infinity), style);
    const width = line.at(-1)?.right ?? 0;
    const pixelsPerEm = style.size * this.scale;
    const start = Math.round((place.x - width * ALIGNMENTS[place.align ?? "left"]) * this.scale);
    const baseline = Math.round(place.y * this.scale + Math.round(CAP_HEIGHT * pixelsPerEm) / 2);
    const font = this.type.fonts[style.weight];
    for (const { character, left } of line) {
      const at = Math.round(left * this.scale * SUBPIXELS);
      const phase = at % SUBPIXELS;
      const sprite = this.atlas.sprite(
        `${character} ${style.weight} ${pixelsPerEm} ${phase}`,
        () =>
          font.outline(character, pixelsPerEm)
            .map((contour) => contour.map(([x, y]) => [x + phase / SUBPIXELS, y])),
      );
      this.#stamp(sprite, start + (at - phase) / SUBPIXELS, baseline, style.color);
    }
    return width;
  }

  /** Draws wrapped text downwards from the top left of `area`, and returns where it ends. */
  paragraph(
    text: string,
    style: TextStyle,
    { x, y, width }: Omit<Rectangle, "height">,
    mostLines: number,
  ): number {
    for (const line of this.type.wrap(text, style, width, mostLines)) {
      this.text(line, style, { x, y: y + style.leading / 2 });
      y += style.leading;
    }
    return y;
  }

  get #hairline(): number {
    return Math.max(1, Math.floor(this.scale));
  }

  #stamp({ left, top, ...sprite }: Sprite, x: number, y: number, color: ColorWithAlpha): void {
    if (sprite.width > 0) this.quads.push({ ...sprite, x: x + left, y: y + top, color });
  }

  #snap(area: Rectangle): Rectangle {
    const x = Math.round(area.x * this.scale);
    const y = Math.round(area.y * this.scale);
    const width = Math.round((area.x + area.width) * this.scale) - x;
    return { x, y, width, height: Math.round((area.y + area.height) * this.scale) - y };
  }
}

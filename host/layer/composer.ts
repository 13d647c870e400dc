/** Turns items into overlays, and keeps each overlay until its item changes or moves. */

import type { Overlay } from "../../renderer/mod.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import { Atlas } from "../text/atlas.ts";
import type { Typeface } from "../text/typeface.ts";
import { type Backdrop, findAnchor, pivotOf } from "./anchors.ts";
import type { Item } from "./item.ts";
import { paintImage, paintRectangle, paintText } from "./looks.ts";
import { Painter } from "./painter.ts";
import type { TextValues } from "./settings.ts";
import type { LogicalSize } from "./types.ts";

/** Paints a part of the layer by itself, as the panel does. Its glyphs share the layer's atlas. */
export type Drawing = (atlas: Atlas, backdrop: Backdrop) => Overlay | undefined;

/** An item, painted at the origin. */
interface Look extends LogicalSize {
  /** All that the painting depended on. */
  readonly inputs: readonly unknown[];
  readonly painter: Painter;
  /** Where it was last put. */
  placed?: { readonly inputs: readonly unknown[]; readonly overlay: Overlay };
}

export class Composer {
  readonly #atlas = new Atlas();
  readonly #looks = new WeakMap<Item, Look>();

  /** `typefaceOf` gives undefined for a font that is still loading. */
  constructor(private readonly typefaceOf: (text: TextValues) => Typeface | undefined) {}

  /** From back to front. It also notes each item's area. */
  compose(items: readonly Item[], top: Drawing | undefined, backdrop: Backdrop): Overlay[] {
    const overlays = this.#atlas.fit(() => [
      ...items.map((item) => this.#place(item, backdrop)),
      top?.(this.#atlas, backdrop),
    ]);
    return overlays.filter((overlay): overlay is Overlay => !!overlay?.quads.length);
  }

  #place(item: Item, backdrop: Backdrop): Overlay | undefined {
    const { values } = item;
    const { scale } = backdrop;
    item.area = undefined;
    const anchor = values.visible && findAnchor(values, backdrop);
    const look = anchor && this.#lookOf(item, backdrop);
    if (!look) return undefined;

    const [across, down] = pivotOf(values);
    const left = Math.round(anchor.x + (values.x - across * look.width) * scale);
    const top = Math.round(anchor.y + (values.y - down * look.height) * scale);
    const { clip } = anchor;
    const area = { x: left / scale, y: top / scale, width: look.width, height: look.height };
    const room = scaled(clip, 1 / scale);
    const inputs = [left, top, clip.x, clip.y, clip.width, clip.height];
    if (!look.placed || !areSame(inputs, look.placed.inputs)) {
      const painter = look.painter.group();
      painter.paste(look.painter, area.x, area.y, room);
      const atlas = "texture" in values ? values.texture : this.#atlas.texture;
      look.placed = { inputs, overlay: { atlas, quads: painter.quads } };
    }
    if (overlap(area, room)) item.area = area;
    return look.placed.overlay;
  }

  #lookOf(item: Item, { width, height, scale }: Backdrop): Look | undefined {
    const { values } = item;
    const known = this.#looks.get(item);
    const lookFor = (more: unknown[], paint: (painter: Painter) => LogicalSize): Look => {
      const inputs = [item.version, scale, ...more];
      if (known && areSame(inputs, known.inputs)) return known;
      const painter = new Painter(this.#atlas, scale);
      const look = { ...paint(painter), inputs, painter };
      this.#looks.set(item, look);
      return look;
    };

    if ("text" in values) {
      const typeface = this.typefaceOf(values);
      const [side] = pivotOf(values);
      const inputs = [this.#atlas.generation, side];
      return typeface && lookFor(inputs, (painter) => paintText(painter, values, typeface, side));
    }
    if ("texture" in values) {
      const { texture } = values;
      return lookFor([texture.width, texture.height], (painter) => paintImage(painter, values));
    }
    const frame = { width: width / scale, height: height / scale };
    return lookFor([width, height], (painter) => paintRectangle(painter, values, frame));
  }
}

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.every((value, at) => value === b[at]);
}

function scaled({ x, y, width, height }: Rectangle, factor: number): Rectangle {
  return { x: x * factor, y: y * factor, width: width * factor, height: height * factor };
}

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

import type { Overlay } from "../../renderer/mod.ts";
import type { Texture } from "../../scene/mod.ts";
import { contains } from "../rectangle.ts";
import { typefaceOf } from "../text/font.ts";
import type { Typeface } from "../text/typeface.ts";
import type { Backdrop } from "./anchors.ts";
import type { Composer, Drawing } from "./composer.ts";
import { createItem, type Item, type ItemValues } from "./item.ts";
import { Lazy } from "./lazy.ts";
import { IMAGE, type Members, RECTANGLE, TEXT, type TextValues, valuesFrom } from "./settings.ts";
import type {
  ImageItem,
  ImageOptions,
  Layer,
  LayerItem,
  LogicalSize,
  RectangleItem,
  RectangleOptions,
  TextItem,
  TextMeasure,
  TextOptions,
} from "./types.ts";

/** An app's items. The code that paints them loads with the first, and the font with the first text. */
export class AppLayer implements Layer {
  /** What is drawn over all items. */
  top: Drawing | undefined;
  readonly #items = new Set<Item>();
  /** Those of the last frame, from back to front. */
  #stacked: readonly Item[] = [];
  readonly #roboto = new Lazy(() => import("../text/roboto.ts"));
  readonly #composer = new Lazy(async (): Promise<Composer> => {
    const { Composer } = await import("./composer.ts");
    return new Composer((text) => this.#typefaceOf(text));
  });

  constructor(private readonly backdrop: () => Backdrop) {}

  get size(): LogicalSize {
    const { width, height, scale } = this.backdrop();
    return { width: width / scale, height: height / scale };
  }

  get scale(): number {
    return this.backdrop().scale;
  }

  addText(text: string, options: TextOptions = {}): TextItem {
    const values = valuesFrom(TEXT, options, { text });
    if (!values.font) this.#roboto.start();
    return this.#add(TEXT, values) as TextItem;
  }

  addRectangle(options: RectangleOptions = {}): RectangleItem {
    return this.#add(RECTANGLE, valuesFrom(RECTANGLE, options)) as RectangleItem;
  }

  addImage(texture: Texture, options: ImageOptions = {}): ImageItem {
    return this.#add(IMAGE, valuesFrom(IMAGE, options, { texture })) as ImageItem;
  }

  async measure(text: string, options: TextOptions = {}): Promise<TextMeasure> {
    const values = valuesFrom(TEXT, options, { text });
    if (!values.font) await this.#roboto.start();
    const { measureText } = await import("./looks.ts");
    return measureText(values, this.#typefaceOf(values)!);
  }

  itemAt(place: number | { x: number; y: number }, down = 0): LayerItem | undefined {
    const x = typeof place === "number" ? place : place.x / this.scale;
    const y = typeof place === "number" ? down : place.y / this.scale;
    return this.#stacked.findLast(({ area }) => area && contains(area, x, y))?.handle;
  }

  clear(): void {
    this.#items.forEach(this.#remove);
  }

  /** What must still load before a frame can show everything. It never rejects. */
  loading(): Promise<unknown> | undefined {
    if (this.#items.size === 0 && !this.top) return undefined;
    this.#composer.start();
    for (const { values } of this.#items) {
      if (this.#roboto.isStarted) break;
      if ("text" in values && !values.font) this.#roboto.start();
    }
    return this.#composer.pending ?? this.#roboto.pending;
  }

  /** What to draw over a frame, without what is still loading. */
  overlays(backdrop: Backdrop): Overlay[] {
    this.loading();
    this.#stacked = [...this.#items].sort((a, b) => a.values.order - b.values.order);
    return this.#composer.value?.compose(this.#stacked, this.top, backdrop) ?? [];
  }

  #add<Values extends ItemValues>(members: Members<Values>, values: Values): LayerItem {
    const item = createItem(members, values, this.#remove);
    this.#items.add(item);
    this.#composer.start();
    return item.handle;
  }

  readonly #remove = (item: Item): void => {
    this.#items.delete(item);
    item.area = undefined;
  };

  #typefaceOf({ font, weight }: TextValues): Typeface | undefined {
    return font ? typefaceOf(font) : this.#roboto.value?.[weight === "bold" ? "BOLD" : "REGULAR"];
  }
}

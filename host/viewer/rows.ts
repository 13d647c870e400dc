/** A list of rows on the layer, which scrolls. Only those in sight have items. */

import type { App, Color, RectangleItem, TextItem } from "../common_api.ts";
import { type Box, COLORS, contains, PADDING, type Place, TEXT_SIZE } from "./theme.ts";

export interface Row {
  readonly text: string;
  /** At the right edge. */
  readonly value?: string;
  /** A warning wraps; any other row that is too long ends in an ellipsis. */
  readonly style?: "title" | "heading" | "warning";
  readonly isChosen?: boolean;
  /** What a click does. */
  readonly act?: () => unknown;
}

const ROW_HEIGHT = 23;
/** A digit's width, which is near enough for the room that a value needs. */
const CHARACTER_WIDTH = 0.56 * TEXT_SIZE;
const MAX_WARNING_LINES = 12;
const THUMB_WIDTH = 3;

export class RowList {
  /** How far it has been scrolled, in logical pixels. */
  scrolled = 0;
  #box: Box = { x: 0, y: 0, width: 0, height: 0 };
  #shown: readonly Row[] = [];
  /** The index of the first line in sight. */
  #first = 0;
  /** The line that the left button or a finger is down on. */
  #pressed: number | undefined;
  readonly #items: { readonly text: TextItem; readonly value: TextItem }[] = [];
  readonly #thumb: RectangleItem;
  /** The lines of each warning at the box's width. */
  #wrapped = new Map<string, readonly string[]>();

  constructor(private readonly app: App) {
    this.#thumb = app.layer.addRectangle({ color: COLORS.muted, width: THUMB_WIDTH, order: 1 });
  }

  show(rows: readonly Row[], box: Box): void {
    if (box.width !== this.#box.width) this.#wrapped = new Map();
    this.#box = box;
    const lines = rows.flatMap((row) => row.style === "warning" ? this.#wrap(row) : [row]);
    const fitting = Math.max(0, Math.floor(box.height / ROW_HEIGHT));
    this.scrolled = Math.max(0, Math.min(this.scrolled, (lines.length - fitting) * ROW_HEIGHT));
    const first = Math.round(this.scrolled / ROW_HEIGHT);
    if (first !== this.#first) this.#pressed = undefined;
    this.#first = first;
    this.#shown = lines.slice(first, first + fitting);
    this.#keepItems(this.#shown.length);
    this.#shown.forEach((row, index) => this.#place(row, index));
    Object.assign(this.#thumb, {
      visible: fitting > 0 && lines.length > fitting,
      x: box.x + box.width - 2 * THUMB_WIDTH,
      y: box.y + box.height * first / lines.length,
      height: Math.max(0, box.height * fitting / lines.length),
    });
  }

  press(place: Place): void {
    this.#pressed = this.#lineAt(place);
  }

  /** A row acts if it is released where it was pressed, and the list has not scrolled since. */
  release(place: Place): void {
    const line = this.#lineAt(place);
    if (line !== undefined && line === this.#pressed) this.#shown[line]?.act?.();
    this.#pressed = undefined;
  }

  remove(): void {
    this.#keepItems(0);
    this.#thumb.remove();
  }

  /** Counted from the top of the box, however far the rows have scrolled. */
  #lineAt(place: Place): number | undefined {
    if (!contains(this.#box, place)) return undefined;
    return Math.floor((place.y - this.#box.y) / ROW_HEIGHT);
  }

  #keepItems(count: number): void {
    const { layer } = this.app;
    for (const { text, value } of this.#items.splice(count)) {
      text.remove();
      value.remove();
    }
    const options = { size: TEXT_SIZE, maxLines: 1, order: 1 };
    while (this.#items.length < count) {
      const text = layer.addText("", { ...options, pivot: "left" });
      this.#items.push({ text, value: layer.addText("", { ...options, pivot: "right" }) });
    }
  }

  #place(row: Row, index: number): void {
    const { x, y: top, width } = this.#box;
    const { text, value = "", style } = row;
    const y = top + (index + (style === "heading" ? 0.65 : 0.5)) * ROW_HEIGHT;
    const items = this.#items[index];
    Object.assign(items.text, {
      text,
      x: x + PADDING,
      y,
      maxWidth: Math.max(2 * TEXT_SIZE, this.#textWidth() - value.length * CHARACTER_WIDTH),
      size: style === "title" ? TEXT_SIZE + 2 : style === "heading" ? TEXT_SIZE - 2 : TEXT_SIZE,
      weight: style === "title" || style === "heading" || row.isChosen ? "bold" : "regular",
      color: colorOf(row),
    });
    Object.assign(items.value, { text: value, x: x + width - PADDING, y, color: COLORS.bright });
  }

  #textWidth(): number {
    return Math.max(2 * TEXT_SIZE, this.#box.width - 2 * PADDING);
  }

  /** It takes one line until it has been measured. */
  #wrap(row: Row): Row[] {
    const wrapped = this.#wrapped;
    if (!wrapped.has(row.text)) {
      wrapped.set(row.text, [row.text]);
      const options = {
        size: TEXT_SIZE,
        maxWidth: this.#textWidth(),
        maxLines: MAX_WARNING_LINES,
      };
      this.app.layer.measure(row.text, options).then(
        ({ lines }) => wrapped.set(row.text, lines),
        // The layer reports a font that cannot be loaded.
        () => {},
      );
    }
    return wrapped.get(row.text)!.map((text) => ({ ...row, text }));
  }
}

function colorOf({ style, isChosen, act }: Row): Color {
  if (style) return { title: COLORS.bright, heading: COLORS.muted, warning: COLORS.warning }[style];
  if (isChosen) return COLORS.chosen;
  return act ? COLORS.link : COLORS.text;
}

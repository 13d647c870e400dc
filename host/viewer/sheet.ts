/**
 * The sheet and its buttons. Of the room that the GPU panel leaves, it takes the right side if that
 * is wide, or the foot if it is tall. The views get the rest, so it never covers the model.
 */

import type { App, RectangleItem, TextItem } from "../common_api.ts";
import { type Row, RowList } from "./rows.ts";
import { type Box, COLORS, contains, type Place, TEXT_SIZE } from "./theme.ts";
import { type Area, WHOLE_FRAME } from "./tiling.ts";
import { counted } from "./words.ts";

export type Page = "info" | "keys";

interface Button {
  readonly item: TextItem;
  /** The page that it opens. Without one it closes the sheet. */
  readonly page: Page | undefined;
}

const MAX_WIDTH = 260;
/** The most that it takes of a wide room's width. */
const WIDTH_SHARE = 0.55;
/** What it takes of a tall room's height. */
const HEIGHT_SHARE = 0.45;
const BUTTON_HEIGHT = 30;
const GAP = 8;
/** In a frame with an edge shorter than this, buttons would hide the model. */
const MIN_EDGE_WITH_BUTTONS = 200;

export class Sheet {
  page: Page | undefined;
  #pressed: Button | undefined;
  #open: { readonly back: RectangleItem; readonly list: RowList; box: Box } | undefined;
  #buttons: Button[] = [];

  constructor(private readonly app: App) {}

  toggle(page: Page | undefined): void {
    this.page = this.page === page ? undefined : page;
    if (this.#open) this.#open.list.scrolled = 0;
  }

  /** Shows the rows if a page is open, to the right of `left`. Gives the part that remains there. */
  update(
    rowsOf: (page: Page) => Row[],
    left: number,
    warnings: number,
    wantsButtons: boolean,
  ): Area {
    const { layer } = this.app;
    const { width, height } = layer.size;
    const roomUpTo = (right: number, bottom: number): Area => ({
      x: left / width,
      y: 0,
      width: (right - left) / width,
      height: bottom / height,
    });
    if (!this.page) {
      this.#close();
      const hasRoom = Math.min(width, height) >= MIN_EDGE_WITH_BUTTONS;
      this.#showButtons(wantsButtons && hasRoom ? { x: width, y: 0 } : undefined, warnings);
      return left === 0 ? WHOLE_FRAME : roomUpTo(width, height);
    }
    const isWide = width - left >= height;
    const x = isWide ? width - Math.min(MAX_WIDTH, (width - left) * WIDTH_SHARE) : left;
    const y = isWide ? 0 : height * (1 - HEIGHT_SHARE);
    const box = { x, y, width: width - x, height: height - y };
    const open = this.#open ??= {
      back: layer.addRectangle({ color: COLORS.sheet }),
      list: new RowList(this.app),
      box,
    };
    Object.assign(open.back, open.box = box);
    this.#showButtons({ x: width, y }, warnings);
    const head = BUTTON_HEIGHT + 2 * GAP;
    open.list.show(rowsOf(this.page), { ...box, y: y + head, height: box.height - head - GAP });
    return isWide ? roomUpTo(x, height) : roomUpTo(width, y);
  }

  covers(place: Place): boolean {
    return this.#buttonAt(place) !== undefined || (!!this.#open && contains(this.#open.box, place));
  }

  press(place: Place): void {
    this.#pressed = this.#buttonAt(place);
    this.#open?.list.press(place);
  }

  /** A button acts if it is released where it was pressed, and so does a row. */
  release(place: Place): void {
    const button = this.#buttonAt(place);
    if (button && button === this.#pressed) this.toggle(button.page);
    else this.#open?.list.release(place);
    this.#pressed = undefined;
  }

  scroll(logicalPixels: number): void {
    if (this.#open) this.#open.list.scrolled += logicalPixels;
  }

  remove(): void {
    this.page = undefined;
    this.#close();
    this.#showButtons(undefined, 0);
  }

  #close(): void {
    this.#open?.back.remove();
    this.#open?.list.remove();
    this.#open = undefined;
  }

  #buttonAt(place: Place): Button | undefined {
    return this.#buttons.find(({ item }) => item.area && contains(item.area, place));
  }

  /** Lays them out in a row that ends at `corner`, their top right. Without one, hides them. */
  #showButtons(corner: Place | undefined, warnings: number): void {
    if (!corner) {
      for (const { item } of this.#buttons.splice(0)) item.remove();
      return;
    }
    if (this.#buttons.length === 0) this.#addButtons();
    const [close, keys, info] = this.#buttons;
    close.item.visible = this.page !== undefined;
    keys.item.text = this.page ? "Keys" : "Keys (H)";
    info.item.text = warnings > 0 ? counted(warnings, "warning") : this.page ? "Info" : "Info (I)";
    let right = corner.x - GAP;
    for (const { item, page } of this.#buttons.filter(({ item }) => item.visible)) {
      const usual = page === this.page ? COLORS.chosen : COLORS.bright;
      item.color = item === info.item && warnings > 0 ? COLORS.warning : usual;
      item.x = right;
      item.y = corner.y + GAP;
      right -= (item.area?.width ?? 0) + GAP;
    }
  }

  #addButtons(): void {
    const look = {
      pivot: "top-right",
      size: TEXT_SIZE,
      lineHeight: 1,
      padding: (BUTTON_HEIGHT - TEXT_SIZE) / 2,
      background: COLORS.button,
      radius: 6,
      order: 1,
    } as const;
    const pages = [undefined, "keys", "info"] as const;
    this.#buttons = pages.map((page) => ({ item: this.app.layer.addText("Close", look), page }));
  }
}

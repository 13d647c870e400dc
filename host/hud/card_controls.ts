import type { MouseState, WindowEvent, WindowKeyEvent } from "../../platform/window/events.ts";
import { shortcutOf } from "../../platform/window/shortcut.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import { contains } from "../rectangle.ts";
import type { PlacedRow } from "./adapter_list.ts";
import type { CardLayout } from "./card.ts";

/** What the user asked of an adapter's row. */
export interface Choice {
  readonly type: "switch" | "store";
  readonly row: PlacedRow;
}

const SCROLL_PER_NOTCH = 48;
/** What stays in view beyond the row that the cursor moves to. */
const LOOK_AHEAD = 10;

/** The card's cursor, hover and scrolling, and what keys and the mouse do to them. */
export class CardControls {
  cursor: number | undefined;
  hovered: number | undefined;
  scroll = 0;

  /** Without a `storeKey`, nothing can be stored. With one, F2 stores too. */
  constructor(public storeKey: string | undefined) {}

  /** `layout` is what the user sees, and `scale` the physical pixels in each of its logical ones. */
  handle(event: WindowEvent, layout: CardLayout, scale: number): Choice | "used" | undefined {
    if (event.type === "keydown") return this.#press(event, layout);
    if (event.type !== "mousemove" && event.type !== "mousedown" && event.type !== "wheel") return;
    // A drag belongs to the scene, even while it crosses the card.
    if (event.type === "mousemove" && event.buttons !== 0) return;

    const { onCard, row, onButton } = hitTest(event, layout, scale);
    this.hovered = row?.adapter.index;
    if (!onCard) return;
    if (event.type === "wheel") {
      this.#scrollTo(this.scroll + event.deltaY * SCROLL_PER_NOTCH, layout);
      this.hovered = undefined;
    } else if (event.type === "mousedown" && event.button === "left" && row) {
      this.cursor = row.adapter.index;
      // The second half of a double click would ask again while the first is under way.
      if (event.clicks === 1) return { type: onButton ? "store" : "switch", row };
    }
    return "used";
  }

  #press(event: WindowKeyEvent, layout: CardLayout): Choice | "used" | undefined {
    const { rows, viewport } = layout;
    const { control, alt, meta } = event.modifiers;
    if (control || alt || meta || rows.length === 0) return;
    const at = Math.max(0, rows.findIndex(({ adapter }) => adapter.index === this.cursor));
    const choose = (type: Choice["type"]): Choice | "used" =>
      event.repeat ? "used" : { type, row: rows[at] };

    if (event.key === "Enter") return choose("switch");
    const isStoreKey = event.key === "F2" || shortcutOf(event) === this.storeKey?.toLowerCase();
    if (this.storeKey && isStoreKey) return choose("store");
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;

    const step = event.key === "ArrowUp" ? -1 : 1;
    const next = rows[at + step];
    if (!next) {
      // Past the ends the arrows scroll, so that the keyboard reaches all of the card.
      this.#scrollTo(this.scroll + step * viewport.height / 2, layout);
      return "used";
    }
    this.cursor = next.adapter.index;
    const minScroll = next.area.y + next.area.height + LOOK_AHEAD - viewport.height;
    this.#scrollTo(Math.min(next.area.y - LOOK_AHEAD, Math.max(minScroll, this.scroll)), layout);
    return "used";
  }

  #scrollTo(scroll: number, { maxScroll }: CardLayout): void {
    this.scroll = Math.max(0, Math.min(maxScroll, scroll));
  }
}

function hitTest(
  mouse: MouseState,
  { area, viewport, origin, rows }: CardLayout,
  scale: number,
): { onCard: boolean; row: PlacedRow | undefined; onButton: boolean } {
  const x = mouse.x / scale;
  const y = mouse.y / scale;
  const inBody = (part: Rectangle | undefined): boolean =>
    part !== undefined && contains(viewport, x, y) && contains(part, x - origin.x, y - origin.y);
  const row = rows.find((row) => inBody(row.area));
  return { onCard: contains(area, x, y), row, onButton: inBody(row?.storeButton) };
}

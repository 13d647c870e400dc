import type { WindowEvent } from "../../platform/window/events.ts";
import type { Overlay } from "../../renderer/mod.ts";
import type { SelectionReport } from "../../select/mod.ts";
import type { Backdrop } from "../layer/anchors.ts";
import { Painter } from "../layer/painter.ts";
import type { Atlas } from "../text/atlas.ts";
import { rowsOf } from "./adapter_list.ts";
import { type CardContents, type CardLayout, paintCard } from "./card.ts";
import { CardControls, type Choice } from "./card_controls.ts";
import { remember } from "./frame_times.ts";
import { type Message, paintNotices, readingTimeMs } from "./notices.ts";
import type { NoticeKind, Progress } from "./types.ts";

/** What the panel shows of a running application. */
export interface PanelState {
  /** The adapters and the choice; a new object when they change. */
  readonly selection: SelectionReport;
  /** Whether an adapter is usable, but only by a new process. */
  needsRestart(index: number): boolean;
  /** The CPU time of the latest frame; undefined if none has been drawn since the last state. */
  readonly cpuFrameMs: number | undefined;
  /** Its GPU time, likewise, and only where that can be measured. */
  readonly gpuFrameMs: number | undefined;
  /** The draw calls of the latest frame. */
  readonly drawCalls: number;
  /** How often a lost device was replaced. */
  readonly recoveries: number;
}

/** What the user asked for: to move to the adapter with this index, or to store it as the choice. */
type PanelAction =
  | { readonly type: "switch"; readonly index: number }
  | { readonly type: "store"; readonly index: number };

/** Figures that changed every frame could not be read, and would cost a layout each. */
const REFRESH_MS = 200;
const MAX_MESSAGES = 3;
/** Notices keep clear of the card, and of a side that no view covers, if that leaves them this much. */
const MIN_ROOM_BESIDE = 320;
/** They keep above a foot that no view covers, if that leaves them this much. */
const MIN_ROOM_ABOVE = 200;

/** The right and bottom edges of the views, as fractions of the window. */
interface ViewsEnd {
  readonly x: number;
  readonly y: number;
}

/** The GPU panel, messages and a loading bar, as the topmost part of an app's layer. */
export class Panel {
  /** Whether the GPU panel shows. Messages and the loading bar show either way. */
  visible = false;
  /** A loading bar. */
  progress: Progress | undefined;

  readonly #controls: CardControls;
  #messages: readonly (Message & { untilMs?: number })[] = [];
  #history = { cpu: [] as number[], gpu: [] as number[] };
  #contents: CardContents | undefined;
  #refreshedMs = -Infinity;
  #drawn: { inputs: unknown[]; overlay: Overlay; scale: number; card?: CardLayout } | undefined;

  /** `storeKey` names the key that stores an adapter as the choice, where that can be done. */
  constructor(storeKey: string | undefined) {
    this.#controls = new CardControls(storeKey);
  }

  /** Where the last frame had the GPU panel, in logical pixels. */
  get area(): CardLayout["area"] | undefined {
    return this.visible ? this.#drawn?.card?.area : undefined;
  }

  set storeKey(key: string) {
    this.#controls.storeKey = key;
  }

  /** Shows a message for long enough to read it. */
  say(text: string, kind: NoticeKind = "info"): void {
    const others = this.#messages.filter((message) => message.text !== text);
    this.#messages = [...others, { text, kind }].slice(-MAX_MESSAGES);
  }

  /** Gives it an event. Unless the result is undefined, nothing else should act on that event. */
  handle(event: WindowEvent): PanelAction | "used" | undefined {
    if (!this.visible || !this.#drawn?.card) return undefined;
    const outcome = this.#controls.handle(event, this.#drawn.card, this.#drawn.scale);
    return typeof outcome === "object" ? this.#act(outcome) : outcome;
  }

  /** Call it for each frame. The result is the same object until something changes. */
  overlay(
    state: PanelState,
    atlas: Atlas,
    { scale, views, ...size }: Backdrop,
    nowMs: number,
  ): Overlay | undefined {
    this.#observe(state, nowMs);
    this.#expireMessages(nowMs);
    const { visible, progress } = this;
    const controls = this.#controls;
    if (!visible && !progress && this.#messages.length === 0) return this.#drawn = undefined;

    const viewsEnd: ViewsEnd = {
      x: Math.max(0, ...views.map(({ area }) => area ? area.x + area.width : 1)),
      y: Math.max(0, ...views.map(({ area }) => area ? area.y + area.height : 1)),
    };
    const inputs = (): unknown[] => [
      viewsEnd.x,
      viewsEnd.y,
      size.width,
      size.height,
      scale,
      atlas.generation,
      visible && this.#contents,
      this.#messages,
      progress?.label,
      progress?.fraction,
      controls.cursor,
      controls.hovered,
      controls.scroll,
      controls.storeKey,
    ];
    const before = this.#drawn?.inputs;
    if (!before || inputs().some((input, at) => !Object.is(input, before[at]))) {
      const painted = this.#paint(new Painter(atlas, scale), size, viewsEnd);
      // Painting can change the scroll and the atlas, so the inputs are read again.
      this.#drawn = { ...painted, inputs: inputs() };
    }
    const { overlay } = this.#drawn!;
    return overlay.quads.length > 0 ? overlay : undefined;
  }

  #act({ type, row: { adapter, verdict } }: Choice): PanelAction | "used" {
    const { name, index } = adapter;
    if (verdict === "rejected") {
      const causes = adapter.rejections.map(({ message }) => message).join("; ");
      this.say(`Cannot ${type === "store" ? "store" : "switch to"} ${name}: ${causes}`, "error");
    } else if (type === "store" || verdict === "usable") {
      return { type, index };
    } else if (verdict === "restart") {
      const { storeKey } = this.#controls;
      this.say(`${name} needs a restart. Press ${storeKey} to store it for the next start.`);
    }
    return "used";
  }

  #observe(state: PanelState, nowMs: number): void {
    const { selection, drawCalls, recoveries } = state;
    const shown = this.#contents;
    const changed = selection !== shown?.selection;
    if (changed && !isSameChoice(selection, shown?.selection)) {
      this.#history = { cpu: [], gpu: [] };
      this.#controls.cursor = selection.selected ?? undefined;
    }
    remember(this.#history.cpu, state.cpuFrameMs);
    remember(this.#history.gpu, state.gpuFrameMs);
    if (!changed && (!this.visible || nowMs - this.#refreshedMs < REFRESH_MS)) return;

    this.#refreshedMs = nowMs;
    const rows = rowsOf(selection, (index) => state.needsRestart(index));
    const times = { cpu: [...this.#history.cpu], gpu: [...this.#history.gpu] };
    const contents = { selection, rows, times, drawCalls, recoveries };
    if (changed || JSON.stringify(contents) !== JSON.stringify(shown)) this.#contents = contents;
  }

  /** A message's time starts when it is first drawn, so that a stalled frame does not use it up. */
  #expireMessages(nowMs: number): void {
    if (this.#messages.length === 0) return;
    const live = this.#messages.filter((message) =>
      nowMs < (message.untilMs ??= nowMs + readingTimeMs(message))
    );
    if (live.length < this.#messages.length) this.#messages = live;
  }

  #paint(
    painter: Painter,
    size: { readonly width: number; readonly height: number },
    viewsEnd: ViewsEnd,
  ): { overlay: Overlay; scale: number; card?: CardLayout } {
    const { atlas, scale } = painter;
    const window = { x: 0, y: 0, width: size.width / scale, height: size.height / scale };
    const group = painter.group();
    const controls = this.#controls;

    const card = this.visible
      ? paintCard(group, this.#contents!, controls, controls.scroll, window)
      : undefined;
    if (card) controls.scroll = card.scroll;
    const taken = card ? card.area.x + card.area.width : 0;
    const x = window.width - taken >= MIN_ROOM_BESIDE ? taken : 0;
    const overViews = viewsEnd.x * window.width - x;
    const width = overViews >= MIN_ROOM_BESIDE ? overViews : window.width - x;
    const viewsFoot = viewsEnd.y * window.height;
    const height = viewsFoot >= MIN_ROOM_ABOVE ? viewsFoot : window.height;
    paintNotices(group, this.#messages, this.progress, { x, y: 0, width, height });

    painter.paste(group, 0, 0, window);
    return { overlay: { atlas: atlas.texture, quads: painter.quads }, scale, card };
  }
}

function isSameChoice(a: SelectionReport, b: SelectionReport | undefined): boolean {
  return a.selected === b?.selected && a.adapters.length === b.adapters.length;
}

/** The GPU panel's layout: a title bar, a body that scrolls, and the keys. */

import type { Rectangle } from "../../rhi/mod.ts";
import type { AdapterReport, SelectionReport } from "../../select/mod.ts";
import type { Painter } from "../layer/painter.ts";
import type { Contour } from "../text/raster.ts";
import { BOLD } from "../text/roboto.ts";
import { widthOf } from "../text/typesetter.ts";
import { type Highlights, paintAdapters, type PlacedRow, type Row } from "./adapter_list.ts";
import { type FrameTimes, paintFrameTimes } from "./frame_times.ts";
import { COLORS, MARGIN, PADDING, STYLES } from "./theme.ts";
import { formatBytes, formatCount, heading, nameOf, pill, summary } from "./widgets.ts";

/** All that the card shows. */
export interface CardContents {
  readonly selection: SelectionReport;
  readonly rows: readonly Row[];
  readonly times: FrameTimes;
  readonly drawCalls: number;
  readonly recoveries: number;
}

/** Where the card's parts went, in logical pixels of the window. */
export interface CardLayout {
  readonly area: Rectangle;
  /** The part of the window that shows the body. */
  readonly viewport: Rectangle;
  /** Where the body's origin is; the rows are measured from there. */
  readonly origin: { readonly x: number; readonly y: number };
  readonly rows: readonly PlacedRow[];
  readonly scroll: number;
  readonly maxScroll: number;
}

const WIDTH = 420;
/** In a small window the card takes half the width, but no less than this. */
const MIN_WIDTH = 280;
const BAR_HEIGHT = 44;
/** In a window smaller than this, the margin and the bars give their room to the body. */
const CRAMPED = { width: 260, height: 240 };

const MARK: Contour = [[0, -6], [7, 6], [-7, 6]];
const ARROW_UP: Contour = [[0, -3], [4, 2], [-4, 2]];
const ARROW_DOWN: Contour = [[0, 3], [4, -2], [-4, -2]];

type KeyHint = [caps: readonly (string | Contour)[], meaning: string];

function keysOf(storeKey: string | undefined): KeyHint[] {
  const store: KeyHint[] = storeKey ? [[[storeKey], "Store"]] : [];
  return [
    [[ARROW_UP, ARROW_DOWN], "Choose"],
    [["Enter"], "Switch"],
    ...store,
    [["F1"], "Hide"],
  ];
}

export function paintCard(
  painter: Painter,
  contents: CardContents,
  controls: Highlights & { readonly storeKey: string | undefined },
  wantedScroll: number,
  window: Rectangle,
): CardLayout {
  const cramped = window.width < CRAMPED.width || window.height < CRAMPED.height;
  const margin = cramped ? 0 : MARGIN;
  const bar = cramped ? 0 : BAR_HEIGHT;
  const half = Math.max(MIN_WIDTH, Math.floor(window.width / 2) - margin);
  const width = Math.min(WIDTH, half, window.width - 2 * margin);
  const inner = width - 2 * PADDING;
  const body = painter.group();
  const { rows, height: bodyHeight } = paintBody(body, contents, controls, inner);

  const height = Math.min(bodyHeight + 2 * bar, window.height - 2 * margin);
  const area = { x: margin, y: margin, width, height };
  const viewport = { x: margin, y: margin + bar, width, height: height - 2 * bar };
  const maxScroll = bodyHeight - viewport.height;
  const scroll = Math.max(0, Math.min(maxScroll, wantedScroll));
  const origin = { x: margin + PADDING, y: viewport.y - scroll };

  painter.framedBox(area, COLORS.card, cramped ? 0 : 12, COLORS.line);
  painter.paste(body, origin.x, origin.y, viewport);
  if (maxScroll > 0) {
    const track = viewport.height - 8;
    const thumb = track * viewport.height / bodyHeight;
    const y = viewport.y + 4 + (track - thumb) * scroll / maxScroll;
    painter.box({ x: margin + width - 6, y, width: 3, height: thumb }, COLORS.focus, 1.5);
  }
  if (!cramped) {
    const foot = viewport.y + viewport.height;
    paintTitle(painter, contents.selection, origin.x, margin + bar / 2, inner);
    painter.rule(margin, viewport.y, width, COLORS.line);
    painter.rule(margin, foot, width, COLORS.line);
    paintKeys(painter, controls.storeKey, origin.x, foot + bar / 2, inner);
  }
  return { area, viewport, origin, rows, scroll, maxScroll };
}

function paintTitle(
  painter: Painter,
  { mode }: SelectionReport,
  x: number,
  y: number,
  width: number,
): void {
  painter.icon(MARK, x + 7, y, COLORS.gold);
  painter.text("Gantry", { ...STYLES.name, typeface: BOLD }, { x: x + 22, y });
  const left = pill(painter, mode, COLORS.blue, x + width, y);
  if (left - x > 120) painter.text("Mode", STYLES.detail, { x: left - 8, y, align: "right" });
}

function paintBody(
  painter: Painter,
  contents: CardContents,
  highlights: Highlights,
  width: number,
): { rows: PlacedRow[]; height: number } {
  const { selection } = contents;
  const chosen = contents.rows.find(({ verdict }) => verdict === "selected")?.adapter;
  const title = chosen ? nameOf(chosen) : "No GPU";
  let y = painter.paragraph(title, STYLES.title, { x: 0, y: 16, width }, 2);
  if (chosen) {
    const style = { ...STYLES.body, color: COLORS.muted };
    y = painter.paragraph(summary(chosen, chosen.driver), style, { x: 0, y: y + 2, width }, 2);
  }
  y = paintFrameTimes(painter, contents.times, y + 14, width);
  y = paintFigures(painter, contents, chosen, y + 14, width);

  y = heading(painter, "Why this one", y + 10);
  const warned = selection.software || (selection.fellBack && selection.adapters.length > 1);
  const reasonStyle = warned ? { ...STYLES.body, color: COLORS.amber } : STYLES.body;
  y = painter.paragraph(selection.reason, reasonStyle, { x: 0, y, width }, 12);

  y = heading(painter, "Adapters", y + 16);
  const rows = paintAdapters(painter, contents.rows, highlights, y + 2, width);
  const last = rows.at(-1)?.area;
  if (last) y = last.y + last.height;

  if (selection.notices.length > 0) y = heading(painter, "Notes", y + 12);
  for (const notice of selection.notices) {
    y = painter.paragraph(notice, STYLES.detail, { x: 0, y, width }, 4) + 4;
  }
  return { rows, height: y + 10 };
}

/** A grid of the limits and counts that are known. Returns where it ends. */
function paintFigures(
  painter: Painter,
  { drawCalls, recoveries }: CardContents,
  adapter: AdapterReport | undefined,
  top: number,
  width: number,
): number {
  const limits = adapter?.limits ?? {};
  const figures = Object.entries({
    "Texture edge": formatCount(limits.maxTextureDimension2D),
    "Storage buffers": formatCount(limits.maxStorageBuffersPerShaderStage),
    "Storage binding": formatBytes(limits.maxStorageBufferBindingSize),
    "Memory": formatBytes(adapter?.memoryBytes),
    "Draw calls": formatCount(drawCalls),
    "Recoveries": formatCount(recoveries),
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);

  const columns = width < 300 ? 1 : 2;
  const gap = 22;
  const pitch = 22;
  const each = (width - gap * (columns - 1)) / columns;
  const lines = Math.ceil(figures.length / columns);
  figures.forEach(([name, value], at) => {
    const x = Math.floor(at / lines) * (each + gap);
    const y = top + (at % lines + 0.5) * pitch;
    const style = { ...STYLES.body, color: COLORS.bright };
    const used = painter.text(value, style, { x: x + each, y, align: "right" });
    painter.text(name, { ...style, color: COLORS.muted }, { x, y, width: each - used - 8 });
  });
  return top + lines * pitch + 4;
}

/** As many of the keys as fit, spread over the width. */
function paintKeys(
  painter: Painter,
  storeKey: string | undefined,
  x: number,
  y: number,
  width: number,
): void {
  const capStyle = { ...STYLES.detail, size: 11, color: COLORS.text };
  const hints = keysOf(storeKey).map(([caps, meaning]) => {
    const group = painter.group();
    let pen = 0;
    for (const cap of caps) {
      const isText = typeof cap === "string";
      const capWidth = Math.max(20, isText ? Math.ceil(widthOf(cap, capStyle)) + 12 : 0);
      const area = { x: pen, y: y - 10, width: capWidth, height: 20 };
      group.framedBox(area, COLORS.raised, 5, COLORS.line);
      if (isText) group.text(cap, capStyle, { x: pen + capWidth / 2, y, align: "center" });
      else group.icon(cap, pen + capWidth / 2, y, COLORS.text);
      pen += capWidth + 3;
    }
    return { group, width: pen + 4 + group.text(meaning, STYLES.detail, { x: pen + 4, y }) };
  });

  const spare = (): number => hints.reduce((room, hint) => room - hint.width, width);
  while (hints.length > 1 && spare() < 10 * (hints.length - 1)) hints.shift();
  const clip = { x, y: y - 10, width: width + 1, height: 20 };
  for (const hint of hints) {
    painter.paste(hint.group, x, 0, clip);
    x += hint.width + spare() / (hints.length - 1);
  }
}

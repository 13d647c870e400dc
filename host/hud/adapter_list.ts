/** A row for each adapter, with its verdict. */

import type { Rectangle } from "../../rhi/mod.ts";
import type { AdapterReport, SelectionReport } from "../../select/mod.ts";
import type { Painter } from "../layer/painter.ts";
import { widthOf } from "../text/typesetter.ts";
import { COLORS, STYLES } from "./theme.ts";
import { formatBytes, nameOf, pill, summary } from "./widgets.ts";

/** `restart` is usable, but only by a new process. */
export type Verdict = "selected" | "usable" | "restart" | "rejected";

export interface Row {
  readonly adapter: AdapterReport;
  readonly verdict: Verdict;
  /** Its fingerprint, or among identical cards its bus or index. */
  readonly identity: string;
}

/** A row as it was drawn. */
export interface PlacedRow extends Row {
  readonly area: Rectangle;
  readonly storeButton?: Rectangle;
}

/** The rows under the keyboard's cursor and under the mouse, by adapter index. */
export interface Highlights {
  readonly cursor: number | undefined;
  readonly hovered: number | undefined;
}

const VERDICTS = {
  selected: { text: "In use", color: COLORS.green },
  usable: { text: "Usable", color: COLORS.blue },
  restart: { text: "Needs restart", color: COLORS.gold },
  rejected: { text: "Rejected", color: COLORS.red },
} as const;

/**
 * A row's background reaches into the card's padding, so that its text lines up with all other
 * text.
 */
const OVERHANG = 10;
const ROW_PADDING = 6;
const GAP = 2;
/** Below this width a verdict goes under the name, and not beside it. */
const MIN_WIDTH_BESIDE = 240;

export function rowsOf(
  { adapters, selected }: SelectionReport,
  needsRestart: (index: number) => boolean,
): Row[] {
  const verdictOf = ({ index, rejections }: AdapterReport): Verdict => {
    if (index === selected) return "selected";
    if (rejections.length > 0) return "rejected";
    return needsRestart(index) ? "restart" : "usable";
  };
  return adapters.map((adapter) => {
    const { index, fingerprint, busId } = adapter;
    const shared = adapters.some((other) => other !== adapter && other.fingerprint === fingerprint);
    const identity = !shared ? fingerprint : busId ? `bus ${busId}` : `index ${index}`;
    return { adapter, verdict: verdictOf(adapter), identity };
  });
}

/** Draws the rows from `y` down. */
export function paintAdapters(
  painter: Painter,
  rows: readonly Row[],
  highlights: Highlights,
  y: number,
  width: number,
): PlacedRow[] {
  return rows.map((row) => {
    const contents = painter.group();
    const { bottom, storeButton } = paintRow(contents, row, y + ROW_PADDING, width);
    const area = { x: -OVERHANG, y, width: width + 2 * OVERHANG, height: bottom + ROW_PADDING - y };
    if (row.adapter.index === highlights.cursor) {
      painter.framedBox(area, COLORS.raised, 8, COLORS.focus);
    } else if (row.adapter.index === highlights.hovered) painter.box(area, COLORS.raised, 8);
    painter.paste(contents, 0, 0, area);
    y += area.height + GAP;
    return { ...row, area, storeButton };
  });
}

function paintRow(
  painter: Painter,
  { adapter, verdict, identity }: Row,
  top: number,
  width: number,
): { bottom: number; storeButton?: Rectangle } {
  const { text, color } = VERDICTS[verdict];
  const beside = width >= MIN_WIDTH_BESIDE;
  const room = beside ? pill(painter, text, color, width, top + 19) - 10 : width;
  const nameStyle = verdict === "rejected" ? { ...STYLES.name, color: COLORS.text } : STYLES.name;
  const facts = summary(adapter, formatBytes(adapter.memoryBytes), identity);

  let y = painter.paragraph(nameOf(adapter), nameStyle, column(top, room), 1);
  y = painter.paragraph(facts, STYLES.detail, column(y, room), 1);
  const note = { ...STYLES.detail, color };
  if (!beside) y = painter.paragraph(text, note, column(y, width), 1);
  for (const { code, message } of adapter.rejections) {
    y = painter.paragraph(`${code}: ${message}`, note, column(y + 1, width), 4);
  }
  if (verdict !== "restart") return { bottom: y };

  const label = "Store for the next start";
  const style = { ...STYLES.detail, color: COLORS.bright };
  const buttonWidth = Math.min(width, Math.ceil(widthOf(label, style)) + 20);
  const storeButton = { x: 0, y: y + 5, width: buttonWidth, height: 24 };
  painter.framedBox(storeButton, COLORS.raised, 6, COLORS.focus);
  painter.text(label, style, { x: 10, y: y + 17, width: buttonWidth - 20 });
  return { bottom: y + 32, storeButton };
}

/** Where a paragraph starts, and how wide it may be. */
function column(y: number, width: number): Omit<Rectangle, "height"> {
  return { x: 0, y, width };
}

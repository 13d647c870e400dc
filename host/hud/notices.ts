/** Temporary messages and the loading bar, stacked at the bottom of the window. */

import type { Rectangle } from "../../rhi/mod.ts";
import type { Painter } from "../layer/painter.ts";
import type { NoticeKind, Progress } from "./types.ts";
import { widthOf, wrap } from "../text/typesetter.ts";
import { COLORS, MARGIN, STYLES } from "./theme.ts";

export interface Message {
  readonly text: string;
  readonly kind: NoticeKind;
}

const MAX_WIDTH = 520;
const MAX_LINES = 6;
const PROGRESS_WIDTH = 340;
const INSET = 14;
const GAP = 8;
const TEXT = { ...STYLES.body, color: COLORS.bright };
const DOT_COLORS = { info: COLORS.green, warning: COLORS.gold, error: COLORS.red } as const;

/** How long a message stays: time to notice it, and then to read it. */
export function readingTimeMs({ text, kind }: Message): number {
  return (kind === "info" ? 2500 : 6000) + 40 * Math.min(text.length, 300);
}

/** Centres them in `room`, with the bar lowest and the newest message above it. */
export function paintNotices(
  painter: Painter,
  messages: readonly Message[],
  progress: Progress | undefined,
  room: Rectangle,
): void {
  const widest = Math.min(MAX_WIDTH, room.width - 2 * MARGIN);
  let floor = room.y + room.height - MARGIN;
  const stack = (width: number, height: number): Rectangle => {
    const area = { x: room.x + (room.width - width) / 2, y: floor - height, width, height };
    painter.framedBox(area, COLORS.raised, 10, COLORS.focus);
    floor = area.y - GAP;
    return area;
  };

  if (progress) {
    const area = stack(Math.min(PROGRESS_WIDTH, widest), 54);
    const x = area.x + INSET;
    const y = area.y + 20;
    const width = area.width - 2 * INSET;
    const done = Math.max(0, Math.min(1, progress.fraction || 0));
    const percent = `${Math.floor(done * 100)}%`;
    painter.text(percent, STYLES.detail, { x: x + width, y, align: "right" });
    painter.text(progress.label, TEXT, { x, y, width: width - 40 });
    painter.box({ x, y: y + 16, width, height: 4 }, COLORS.well, 2);
    painter.box({ x, y: y + 16, width: width * done, height: 4 }, COLORS.gold, 2);
  }

  for (const { text, kind } of messages.toReversed()) {
    const indent = INSET + 18;
    const lines = linesOf(text, widest - indent - INSET);
    const longest = Math.max(0, ...lines.map((line) => widthOf(line, TEXT)));
    const area = stack(Math.ceil(longest) + indent + INSET, lines.length * TEXT.leading + 20);
    const y = area.y + 10 + TEXT.leading / 2;
    painter.box({ x: area.x + INSET, y: y - 4, width: 8, height: 8 }, DOT_COLORS[kind], 4);
    lines.forEach((line, at) => {
      painter.text(line, TEXT, { x: area.x + indent, y: y + at * TEXT.leading });
    });
  }
}

/** Each line of a message starts a line of its notice. */
function linesOf(text: string, width: number): string[] {
  const paragraphs = text.split("\n", MAX_LINES + 1);
  const lines = paragraphs.flatMap((paragraph) => wrap(paragraph, TEXT, width, MAX_LINES));
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), "…"] : lines;
}

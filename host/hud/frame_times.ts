/** The recent CPU and GPU frame times, and their graphs. */

import type { ColorWithAlpha } from "../../scene/mod.ts";
import type { Painter } from "../layer/painter.ts";
import { COLORS, STYLES } from "./theme.ts";

/** Milliseconds for each of the latest frames, oldest first. */
export interface FrameTimes {
  readonly cpu: readonly number[];
  readonly gpu: readonly number[];
}

const MAX_FRAMES = 84;
const HEIGHT = 84;
const GRAPH_HEIGHT = 30;
const GAP = 10;
const INSET = 12;
/** Below this width the two graphs go one above the other. */
const MIN_PAIR_WIDTH = 260;

/** Adds a frame's time to a history, unless it was not measured. */
export function remember(history: number[], milliseconds: number | undefined): void {
  if (milliseconds === undefined || !(milliseconds >= 0 && milliseconds < Infinity)) return;
  if (history.push(milliseconds) > MAX_FRAMES) history.shift();
}

/** Draws both graphs from `y` down, and returns where they end. */
export function paintFrameTimes(
  painter: Painter,
  times: FrameTimes,
  y: number,
  width: number,
): number {
  const stacked = width < MIN_PAIR_WIDTH;
  const each = stacked ? width : (width - GAP) / 2;
  const second = stacked ? { x: 0, y: y + HEIGHT + GAP } : { x: each + GAP, y };
  paintGraph(painter, "CPU", times.cpu, COLORS.blue, { x: 0, y, width: each });
  paintGraph(painter, "GPU", times.gpu, COLORS.gold, { ...second, width: each });
  return second.y + HEIGHT;
}

function paintGraph(
  painter: Painter,
  label: string,
  history: readonly number[],
  color: ColorWithAlpha,
  { x, y, width }: { x: number; y: number; width: number },
): void {
  const left = x + INSET;
  const right = x + width - INSET;
  const middle = y + 21;
  const floor = y + HEIGHT - INSET;
  painter.box({ x, y, width, height: HEIGHT }, COLORS.well, 8);
  painter.text(label, { ...STYLES.label, color }, { x: left, y: middle });
  painter.rule(left, floor, right - left, COLORS.line);
  if (history.length === 0) {
    painter.text("not measured", STYLES.detail, { x: right, y: middle, align: "right" });
    return;
  }

  const sorted = history.toSorted((a, b) => a - b);
  const median = sorted[sorted.length >> 1];
  const figure = median.toFixed(median < 10 ? 2 : median < 100 ? 1 : 0);
  const unit = painter.text("ms", STYLES.detail, { x: right, y: middle + 3, align: "right" });
  painter.text(figure, STYLES.figure, { x: right - unit - 4, y: middle, align: "right" });

  // One slow frame, such as the first, is cut off rather than flattening all the others.
  const ceiling = Math.min(Math.max(sorted.at(-1)!, 1.5 * median), 3 * median) || 1;
  // Bars are whole physical pixels wide, or they would look uneven.
  const pixel = 1 / painter.scale;
  const pitch = Math.round(3 * painter.scale) * pixel;
  const bars = Math.max(1, Math.floor((right - left + pixel) / pitch));
  const end = Math.round(right * painter.scale) * pixel + pixel;
  history.slice(-bars).reverse().forEach((time, age) => {
    const height = Math.max(1, Math.min(1, time / ceiling) * GRAPH_HEIGHT);
    const bar = { x: end - (age + 1) * pitch, y: floor - height, width: pitch - pixel, height };
    painter.box(bar, [color[0], color[1], color[2], 0.7 - 0.55 * age / bars]);
  });
}

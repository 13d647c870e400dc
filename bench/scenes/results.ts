/** What a run finds, as `--json` writes it. */
import type { Steady } from "./job.ts";
import { percent } from "./picture.ts";
import type { CaseName, ContenderName } from "./plan.ts";

/** One contender in one case. */
export interface Result {
  readonly case: CaseName;
  readonly contender: ContenderName;
  readonly count: number;
  /** From an open device and the scene's plain data until the GPU has drawn. */
  readonly firstFrameMs?: number;
  /** The same from the start of the process, less the time to make that data. */
  readonly startMs?: number;
  /** What it spent after the first frame to make later ones quicker. */
  readonly prepareMs?: number;
  readonly peakMegabytes?: number;
  readonly steady?: Steady;
  /** The share of the picture that shows objects. */
  readonly coverage?: number;
  /** Whose picture it was compared with, and the share of the objects' pixels that differ. */
  readonly comparison?: { readonly reference: ContenderName; readonly unlike: number };
  /** Why its figures do not count. */
  readonly fault?: string;
}

/** A target, and what was reached. */
export interface Verdict {
  readonly target: string;
  readonly unit: string;
  readonly limit: number;
  /** Absent when the run lacks a result that it needs. */
  readonly reached?: number;
  readonly met?: boolean;
}

export interface Report {
  readonly adapter: string;
  readonly deno: string;
  readonly width: number;
  readonly height: number;
  readonly results: readonly Result[];
  readonly targets: readonly Verdict[];
}

/** Three significant digits, or all of a large number's. */
export function figure(value: number | undefined): string {
  if (value === undefined) return "-";
  return Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

function row(name: string, contender: string, cells: string[], picture: string): string {
  const figures = cells.map((cell) => cell.padStart(9)).join("");
  return `${name.padEnd(15)}${contender.padEnd(17)}${figures}  ${picture}`;
}

export const RESULT_HEADING = row(
  "case",
  "contender",
  [
    "objects",
    "CPU ms",
    "p99 ms",
    "wall ms",
    "first ms",
    "start ms",
    "prepare",
    "peak MB",
    "B/frame",
    "frames",
  ],
  "picture",
);

export function formatResult(result: Result): string {
  const { steady, fault, comparison, coverage = 0, firstFrameMs, startMs, prepareMs } = result;
  const likeness = comparison
    ? `ok, ${percent(comparison.unlike)} unlike ${comparison.reference}`
    : "not compared";
  const times = [steady?.cpuMedian, steady?.cpuP99, steady?.wall, firstFrameMs, startMs, prepareMs];
  const counts = [result.peakMegabytes, steady?.garbageBytes, steady?.frames];
  return row(
    result.case,
    result.contender,
    [`${result.count}`, ...times.map(figure), ...counts.map((count) => count?.toFixed(0) ?? "-")],
    fault ? `FAILED: ${fault}` : `${percent(coverage)} ${likeness}`,
  );
}

function verdictRow(target: string, limit: string, reached: string): string {
  return target.padEnd(62) + limit.padStart(9) + reached.padStart(13);
}

export const VERDICT_HEADING = verdictRow("target", "limit", "reached");

export function formatVerdict({ target, unit, limit, reached, met }: Verdict): string {
  const most = `${Number(limit.toPrecision(3))} ${unit}`;
  return `${verdictRow(target, most, `${figure(reached)} ${unit}`)}  ${met ? "met" : "MISSED"}`;
}

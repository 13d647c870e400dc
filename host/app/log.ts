import type { SelectionReport } from "../../select/mod.ts";
import { printable } from "../../select/text.ts";

/** Writes to stderr, where text from a file or a driver cannot steer the terminal. */
export function logToStderr(text: string): void {
  console.error("%s", text.split("\n").map(printable).join("\n"));
}

/** The lines that say which GPU draws and why. */
export function describeSelection(report: SelectionReport): string[] {
  const adapter = report.adapters.find(({ index }) => index === report.selected);
  if (!adapter) return [];
  return [
    `GPU: ${adapter.name} (${adapter.class}, ${adapter.fingerprint})`,
    `Reason: ${report.reason}`,
    ...report.software ? ["The CPU is rendering, so expect low frame rates."] : [],
    ...report.notices.map((notice) => `Note: ${notice}`),
  ];
}

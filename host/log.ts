import type { SelectionReport } from "../select/mod.ts";

export { logToStderr } from "../platform/stderr.ts";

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

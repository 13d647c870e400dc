/**
 * Gantry's GPU policy: adapters and a config in, a decision with its reasons out. It is pure, so it
 * gives the same answer in Deno, in a browser, and for a report saved on another machine.
 *
 * @module
 */

export { SelectionError, type SelectionErrorCode } from "./error.ts";
export { parseSavedReport } from "./saved_report.ts";
export { selectAdapter, selectedAdapter } from "./select.ts";
export type {
  AdapterClass,
  AdapterFacts,
  AdapterReport,
  GraphicsApi,
  Limits,
  PresentMethod,
  Rejection,
  RejectionCode,
  SelectionConfig,
  SelectionMode,
  SelectionReport,
} from "./types.ts";

import type { SelectionReport } from "./types.ts";

/**
 * What went wrong.
 *
 * - `bad-config`: the call itself is wrong, such as a `gpu` value that does not parse.
 * - `bad-report`: a saved report cannot be read.
 * - `no-adapter`: no adapter qualifies.
 * - `unavailable`: the specific adapter asked for is missing or unusable.
 * - `needs-restart`: the adapter is usable, but not from this process any more.
 */
export type SelectionErrorCode =
  | "bad-config"
  | "bad-report"
  | "no-adapter"
  | "unavailable"
  | "needs-restart";

/** An expected failure to choose a GPU. The message gives the cause and the next step. */
export class SelectionError extends Error {
  /** The class's name. */
  override readonly name = "SelectionError";
  /** The stable name of the cause. */
  readonly code: SelectionErrorCode;
  /** The report of the failed decision. Undefined if the error came before any was made. */
  readonly report: SelectionReport | undefined;

  /** Creates the error. */
  constructor(code: SelectionErrorCode, message: string, report?: SelectionReport) {
    super(message);
    this.code = code;
    this.report = report;
  }

  /** True if the caller is at fault and not the machine: exit status 2 rather than 1. */
  get isWrongCall(): boolean {
    return this.code === "bad-config";
  }
}

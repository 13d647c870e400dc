/** What went wrong. Codes are stable; messages are not. */
export type RhiErrorCode =
  | "invalid-handle"
  | "stale-handle"
  | "in-use"
  | "invalid-argument"
  | "invalid-state"
  | "out-of-range"
  | "misaligned"
  | "limit-exceeded"
  | "unsupported"
  | "missing-usage"
  | "missing-binding"
  | "incompatible"
  | "usage-conflict"
  | "shader-invalid"
  | "backend-error"
  | "out-of-memory"
  | "device-lost"
  | "device-closed"
  | "surface-outdated"
  | "surface-lost"
  | "surface-timeout"
  | "surface-empty"
  | "heap-full"
  | "heap-published"
  | "heap-invalid";

/** A place in a shader's source. */
export interface SourceLocation {
  /** The line, counted from 1. */
  readonly line: number;
  /** The column, counted from 1 in UTF-16 code units. */
  readonly column: number;
  /** The text of that line. */
  readonly sourceLine: string;
}

/** What an {@linkcode RhiError} may carry beside its code and message. */
export interface RhiErrorOptions extends ErrorOptions {
  /** Where a shader is wrong. */
  readonly location?: SourceLocation;
  /** How much memory was needed. */
  readonly bytesNeeded?: number;
}

/** The one error that the interface throws. */
export class RhiError extends Error {
  /** Always "RhiError". */
  override readonly name: string = "RhiError";
  /** What went wrong, for programs. */
  readonly code: RhiErrorCode;
  /** Where the source is wrong, for a "shader-invalid" error that the compiler could place. */
  readonly location?: SourceLocation;
  /** How much memory was needed, for an "out-of-memory" error where that is known. */
  readonly bytesNeeded?: number;

  /** Makes an error whose message names the action, the thing and what was found. */
  constructor(code: RhiErrorCode, message: string, options?: RhiErrorOptions) {
    super(message, options);
    this.code = code;
    this.location = options?.location;
    this.bytesNeeded = options?.bytesNeeded;
  }
}

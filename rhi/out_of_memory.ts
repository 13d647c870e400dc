import { RhiError } from "./errors.ts";

/** The error for an action that found no room on the GPU. */
export function outOfMemory(action: string, bytesNeeded?: number, cause?: unknown): RhiError {
  const need = bytesNeeded ? `it needs ${describeBytes(bytesNeeded)}, and ` : "";
  const message = `Cannot ${action}: ${need}the GPU is out of memory; release something first`;
  return new RhiError("out-of-memory", message, { bytesNeeded, cause });
}

export function isOutOfMemory(error: unknown): error is RhiError {
  return error instanceof RhiError && error.code === "out-of-memory";
}

/** A size for people, rounded up. A megabyte is 2^20 bytes, as GPUs count. */
export function describeBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${Math.ceil(bytes / 2 ** 20)} MB`;
}

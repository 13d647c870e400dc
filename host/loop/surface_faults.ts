import { RhiError } from "../../rhi/errors.ts";

/** What to do about a fault of the surface. */
type Remedy = "rest" | "skip" | "wait" | "new-surface" | "new-device";

const NEW_SURFACE_TRIES = 3;
/** Deno reports a lost surface as outdated, so one that stays outdated this long counts as lost. */
const OUTDATED_FOR_GOOD_MS = 2000;

/** The faults since the last good frame or resize. The longer they last, the stronger the remedy. */
export class SurfaceFaults {
  #losses = 0;
  #outdatedSince: number | undefined;

  /** Undefined if the error is no fault of the surface. */
  remedy(error: unknown, nowMs: number): Remedy | undefined {
    switch (error instanceof RhiError && error.code) {
      case "surface-empty":
        return "rest";
      case "surface-timeout":
        return "wait";
      case "surface-lost":
        return ++this.#losses > NEW_SURFACE_TRIES ? "new-device" : "new-surface";
      case "surface-outdated": {
        const isFirst = this.#outdatedSince === undefined;
        this.#outdatedSince ??= nowMs;
        if (nowMs - this.#outdatedSince > OUTDATED_FOR_GOOD_MS) return "new-device";
        return isFirst ? "skip" : "wait";
      }
      default:
        return undefined;
    }
  }

  clear(): void {
    this.#losses = 0;
    this.#outdatedSince = undefined;
  }
}

/** An app's dealings with Deno. */

import { saveGpuPreference } from "../gpu_preference.ts";
import { logToStderr } from "../log.ts";
import { yieldToEventLoop } from "./event_loop.ts";
import type { Runtime } from "./source.ts";

let hasDrawn = false;

export const DENO_RUNTIME: Runtime = {
  reportsErrorsLate: false,
  log: logToStderr,
  async beforeFrame(): Promise<void> {
    // The first yield loads a part of the runtime, which the first frame need not wait for.
    if (hasDrawn) await yieldToEventLoop();
    hasDrawn = true;
  },
  onInterrupt,
  storeChoice: saveGpuPreference,
  encodePng: async (size, pixels) => (await import("../png.ts")).encodePng(size, pixels),
};

/** Calls `listener` on Ctrl-C, instead of ending the process, until disposal. */
export function onInterrupt(listener: () => void): Disposable {
  Deno.addSignalListener("SIGINT", listener);
  return { [Symbol.dispose]: () => Deno.removeSignalListener("SIGINT", listener) };
}

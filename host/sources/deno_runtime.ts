/** An app's dealings with Deno. */

import { saveGpuPreference } from "../gpu_preference.ts";
import { logToStderr } from "../log.ts";
import type { Runtime } from "./source.ts";

/** While it has work, Deno's event loop looks at sockets and signals only on every 61st turn. */
const TURNS_PER_POLL = 64;
/** A turn takes about 5 µs, so polling this often costs a loop of very short frames 4%. */
const POLL_INTERVAL_MS = 8;

let lastYieldMs = 0;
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

/**
 * Lets due timers and promises run, and sockets too unless they have just had their turn. A timer
 * would do the same, but would take 2 ms from every frame.
 */
export async function yieldToEventLoop(): Promise<void> {
  const pollsDue = Math.min(1, (performance.now() - lastYieldMs) / POLL_INTERVAL_MS);
  for (let turn = Math.floor(pollsDue * TURNS_PER_POLL); turn >= 0; turn--) {
    await new Promise((resolve) => setImmediate(resolve));
  }
  lastYieldMs = performance.now();
}

/** Calls `listener` on Ctrl-C, instead of ending the process, until disposal. */
export function onInterrupt(listener: () => void): Disposable {
  Deno.addSignalListener("SIGINT", listener);
  return { [Symbol.dispose]: () => Deno.removeSignalListener("SIGINT", listener) };
}

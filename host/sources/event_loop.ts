/** While it has work, Deno's event loop looks at sockets and signals only on every 61st turn. */
const TURNS_PER_POLL = 64;
/** A turn takes about 5 µs, so polling this often costs a loop of very short frames 4%. */
const POLL_INTERVAL_MS = 8;

let lastYieldMs = 0;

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

/** The frame loop's dealings with the runtime. */

/** Lets due timers, sockets and promises run. It takes microseconds, where a timer takes 2 ms. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Waits for a time, or less if `sooner` settles first. */
export async function pause(ms: number, sooner?: Promise<unknown>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  sooner?.then(() => resolve(), () => resolve());
  await promise;
  clearTimeout(timer);
}

/** Calls `listener` on Ctrl-C, instead of ending the process, until disposal. */
export function onInterrupt(listener: () => void): Disposable {
  Deno.addSignalListener("SIGINT", listener);
  return { [Symbol.dispose]: () => Deno.removeSignalListener("SIGINT", listener) };
}

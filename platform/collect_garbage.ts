/** Deno frees a WebGPU object only when it is collected, and sometimes that cannot wait. */

type Collect = (options?: { type: "major"; execution: "async" }) => Promise<void> | undefined;

let collect: Collect | undefined;

/** Runs a full collection now. It takes about 20 ms, and needs no flag or permission. */
export function collectGarbage(): void {
  collector()();
}

/**
 * Runs a full collection from the event loop. One that is called directly also keeps each native
 * object whose address happens to be left on the stack.
 */
export async function collectAllGarbage(): Promise<void> {
  // Deno does not count the collection as work that keeps a program running.
  const keepAlive = setInterval(() => {}, 1000);
  await collector()({ type: "major", execution: "async" });
  clearInterval(keepAlive);
}

function collector(): Collect {
  if (collect) return collect;
  // Not imported, so that a run that never collects loads none of Node's modules.
  process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  return collect = process.getBuiltinModule("node:vm").runInNewContext("gc") as Collect;
}

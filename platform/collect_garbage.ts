/** Deno frees a WebGPU object only when it is collected, and sometimes that cannot wait. */

let collect: (() => void) | undefined;

/** Runs a full collection now. It takes about 20 ms, and needs no flag or permission. */
export function collectGarbage(): void {
  if (!collect) {
    // Not imported, so that a run that never collects loads none of Node's modules.
    process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
    collect = process.getBuiltinModule("node:vm").runInNewContext("gc") as () => void;
  }
  collect();
}

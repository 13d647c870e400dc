import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import { selectAdapter, SelectionError } from "../../select/mod.ts";
import { DENO_RUNTIME } from "./deno_runtime.ts";
import { type Link, MAX_EDGE, type Source } from "./source.ts";

/** Devices of the null backend, which need no driver and choose among no adapters. */
export function nullSource(): Source {
  function open(): Promise<Link> {
    const device = createNullDevice({ record: false, limits: { maxTextureDimension2D: MAX_EDGE } });
    return Promise.resolve({
      device,
      createSurface: (size) => createNullSurface(device, size),
      destroy: () => device.lose(),
    });
  }
  const noAdapter = "Cannot switch GPUs: the null backend has no adapters.";
  return {
    runtime: DENO_RUNTIME,
    selection: selectAdapter([], {}),
    open,
    recover: open,
    switchTo: () => Promise.reject(new SelectionError("unavailable", noAdapter)),
    needsRestart: () => false,
    close: () => {},
  };
}

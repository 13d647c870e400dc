import type { AdapterClass } from "./types.ts";

/** Macs have had the GPUs of only a few makers. The first match counts. */
const CLASS_BY_NAME: readonly (readonly [RegExp, AdapterClass])[] = [
  [/^Apple Paravirtual/, "virtual"],
  [/^(Apple|Intel)/, "integrated"],
  [/^(AMD|NVIDIA|Radeon)/, "discrete"],
];

/** The class of a Mac's GPU, from its name, which is all that WebGPU reveals on Metal. */
export function classOfMacGpu(name: string): AdapterClass {
  return CLASS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? "unknown";
}

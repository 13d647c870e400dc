import { cString } from "../ffi/struct.ts";
import type { Driver } from "./drivers.ts";

const RTLD_LAZY = 1;

/**
 * Loads drivers' libraries on another thread. One can take longer than all of the program's modules,
 * which load meanwhile. A failure is left for the Vulkan loader to find and report.
 */
export async function preloadDrivers(drivers: readonly Driver[]): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const { dlopen } = Deno.dlopen("libdl.so.2", {
    dlopen: { parameters: ["buffer", "i32"], result: "pointer", nonblocking: true },
  }).symbols;
  for (const { library } of drivers) if (library) await dlopen(cString(library), RTLD_LAZY);
}

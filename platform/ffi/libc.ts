/** The few functions of Linux's C library that do what Deno's own API cannot. */

import { granted } from "../environment.ts";
import { openLibrary } from "./library.ts";
import { array, cString, struct } from "./struct.ts";

/** `struct sigaction`. */
export const SignalAction = struct({
  handler: "pointer",
  mask: array("u64", 16),
  flags: "u32",
  restorer: "pointer",
});

export const LIBC = {
  F_OK: 0,
  R_OK: 4,
  W_OK: 2,
  PR_SET_PDEATHSIG: 1,
  RTLD_LAZY: 1,
  SA_RESETHAND: 0x8000_0000,
  SIGINT: 2,
  SIGKILL: 9,
} as const;

const FUNCTIONS = {
  _exit: { type: "pointer" },
  access: { parameters: ["buffer", "i32"], result: "i32" },
  dlopen: { parameters: ["buffer", "i32"], result: "pointer", nonblocking: true },
  fflush: { parameters: ["pointer"], result: "i32" },
  on_exit: { parameters: ["pointer", "pointer"], result: "i32" },
  prctl: { parameters: ["i32", "u64"], result: "i32" },
  sigaction: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
} as const;

type Libc = Deno.DynamicLibrary<typeof FUNCTIONS>["symbols"];

let library: Libc | undefined;

/** The C library; undefined on other systems, and without permission for FFI. */
export function loadLibc(): Libc | undefined {
  if (Deno.build.os !== "linux" || !granted("ffi")) return undefined;
  // Before glibc 2.34 only libdl has `dlopen`, and a look-up in it reaches libc as well.
  return library ??= openLibrary("libdl.so.2", FUNCTIONS);
}

/**
 * Loads a library on another thread, as a large one takes as long as all of the program's modules.
 * A failure is left for whoever needs the library to find and report.
 */
export async function preload(library: string): Promise<void> {
  await loadLibc()?.dlopen(cString(library), LIBC.RTLD_LAZY);
}

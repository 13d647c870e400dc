/** Ending a process that has drivers in it, with the status that the program meant. */

import { LIBC, loadLibc, SignalAction } from "../ffi/libc.ts";

/**
 * C's `exit` runs every library's destructors while the drivers' threads still work: lavapipe may be
 * compiling a shader with an LLVM that is being taken apart, and then the process dies of SIGSEGV.
 * After this call, the process ends without running them.
 */
export function skipExitHandlers(): void {
  // Loaded now, since a driver may later be stuck with the dynamic linker's lock.
  if (!loadLibc()) return;
  // An uncaught error ends the process with no `unload`.
  for (const type of ["unload", "error", "unhandledrejection"]) addEventListener(type, exitFirst);
}

/** The newest exit handler runs first and is given the status, so `_exit` itself can be one. */
function exitFirst({ type }: Event): void {
  // One of the skipped handlers is Deno's, which takes a terminal out of raw mode.
  if (isOnTerminal()) {
    if (type !== "unload") return;
    Deno.stdin.setRaw(false);
  }
  const libc = loadLibc()!;
  libc.fflush(null);
  libc.on_exit(libc._exit, null);
}

function isOnTerminal(): boolean {
  try {
    return Deno.stdin.isTerminal();
  } catch {
    return false; // The program has closed its input.
  }
}

/** A program that simply ends drops its window surfaces, which can crash; `Deno.exit` drops none. */
export function skipDropping(): void {
  addEventListener("beforeunload", exitLast);
}

/** Listens as late as possible, so that the application's own `unload` listeners run first. */
function exitLast(): void {
  removeEventListener("unload", exit);
  addEventListener("unload", exit);
}

function exit(): never {
  Deno.exit();
}

/**
 * While a driver has the main thread stuck, no listener can answer Ctrl-C. Until disposal, a second
 * Ctrl-C ends the process as if there were none.
 */
export function letSecondInterruptKill(): Disposable | undefined {
  const libc = loadLibc();
  const before = SignalAction.create();
  libc?.sigaction(LIBC.SIGINT, null, before.bytes);
  if (!libc || before.handler === null) return undefined;
  const once = SignalAction.create();
  once.bytes.set(before.bytes);
  once.flags = (before.flags | LIBC.SA_RESETHAND) >>> 0;
  libc.sigaction(LIBC.SIGINT, once.bytes, null);
  return { [Symbol.dispose]: () => void libc.sigaction(LIBC.SIGINT, before.bytes, null) };
}

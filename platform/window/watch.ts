/**
 * Lets a loop with nothing to draw sleep until its window has an event, while timers and sockets
 * run.
 */

import { openLibrary } from "../ffi/library.ts";
import { struct } from "../ffi/struct.ts";
import type { NativeWindowHandle, Window } from "./types.ts";
import { isOpen, takeExposure } from "./window.ts";

const PollRequest = struct({ fd: "i32", events: "u16", revents: "u16" });
const POLLIN = 1;
/** A wait cannot be cancelled and keeps the program from ending, so each is short. */
const LONGEST_WAIT_MS = 100;

const DESCRIPTOR_OF = { parameters: ["pointer"], result: "i32" } as const;

export class WindowWatch {
  #poll: (() => Promise<unknown>) | undefined;
  #waiting: Promise<unknown> | undefined;

  constructor(private readonly window: Window) {}

  takeExposure(): boolean {
    return takeExposure(this.window);
  }

  /**
   * Resolves when the display server sends something, or soon in any case. SDL's own wait would block
   * the thread, so another thread waits on the server's socket. Undefined where there is no socket.
   */
  nextEvent(): Promise<unknown> | undefined {
    if (Deno.build.os !== "linux" || !isOpen(this.window)) return undefined;
    this.#poll ??= pollerOf(this.window.nativeHandle);
    return this.#waiting ??= this.#poll().finally(() => this.#waiting = undefined);
  }
}

function pollerOf({ system, displayHandle }: NativeWindowHandle): () => Promise<unknown> {
  const fd = system === "x11"
    ? openLibrary("libX11.so.6", { XConnectionNumber: DESCRIPTOR_OF })
      .XConnectionNumber(displayHandle)
    : openLibrary("libwayland-client.so.0", { wl_display_get_fd: DESCRIPTOR_OF })
      .wl_display_get_fd(displayHandle);
  const { poll } = openLibrary("libc.so.6", {
    poll: { parameters: ["buffer", "u64", "i32"], result: "i32", nonblocking: true },
  });
  const request = PollRequest.create({ fd, events: POLLIN });
  return () => poll(request.bytes, 1n, LONGEST_WAIT_MS);
}

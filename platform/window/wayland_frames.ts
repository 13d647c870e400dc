/**
 * Frame callbacks, with which a Wayland compositor asks for a window's next frame. A hidden window
 * gets none.
 */

import { openLibrary } from "../ffi/library.ts";
import type { NativeWindowHandle } from "./types.ts";

/** Request numbers of `wl_surface`. */
const SURFACE = { frame: 3, commit: 6 } as const;

const wayland = openLibrary("libwayland-client.so.0", {
  wl_callback_interface: { type: "pointer" },
  wl_display_flush: { parameters: ["pointer"], result: "i32" },
  wl_proxy_add_listener: { parameters: ["pointer", "pointer", "pointer"], result: "i32" },
  wl_proxy_destroy: { parameters: ["pointer"], result: "void" },
  wl_proxy_marshal_array_constructor: {
    parameters: ["pointer", "u32", "buffer", "pointer"],
    result: "pointer",
  },
});

/** What each `wl_callback` does when it is answered, by its address. */
const unanswered = new Map<bigint, () => void>();
const onDone = new Deno.UnsafeCallback(
  { parameters: ["pointer", "pointer", "u32"], result: "void" },
  (_data, callback) => {
    const address = Deno.UnsafePointer.value(callback);
    unanswered.get(address)!();
    unanswered.delete(address);
    wayland.wl_proxy_destroy(callback);
  },
);
/** A `wl_callback_listener`, which libwayland goes on pointing at. */
const listener = new BigUint64Array(new ArrayBuffer(8)).fill(
  Deno.UnsafePointer.value(onDone.pointer),
);

/** Asks for frame callbacks on one window. Its `poll()` receives the answers. */
export class WaylandFrames {
  /** Whether the compositor has yet to answer the last request. */
  pending = false;

  constructor(private readonly handle: NativeWindowHandle) {}

  /** Asks to hear when the next frame has been shown. The request travels with that frame. */
  request(): void {
    const callback = this.#send(SURFACE.frame, wayland.wl_callback_interface);
    if (callback === null) return;
    this.pending = true;
    unanswered.set(Deno.UnsafePointer.value(callback), () => this.pending = false);
    wayland.wl_proxy_add_listener(callback, Deno.UnsafePointer.of(listener), null);
  }

  /** Sends a request on its way without a frame. */
  commit(): void {
    this.#send(SURFACE.commit, null);
    wayland.wl_display_flush(this.handle.displayHandle);
  }

  #send(request: number, creates: Deno.PointerValue): Deno.PointerValue {
    const { windowHandle } = this.handle;
    const newId = new BigUint64Array(1);
    return wayland.wl_proxy_marshal_array_constructor(windowHandle, request, newId, creates);
  }
}

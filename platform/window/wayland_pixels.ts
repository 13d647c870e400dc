/** Hands a Wayland compositor a window's picture in shared memory. */

import { PlatformError } from "../error.ts";
import { openLibrary } from "../ffi/library.ts";
import { cString } from "../ffi/struct.ts";
import type { Pixels } from "./pixels.ts";
import type { NativeWindowHandle } from "./types.ts";

/** Request numbers, from the protocol's `wayland.xml`. */
const DISPLAY = { getRegistry: 1 } as const;
const REGISTRY = { bind: 0 } as const;
const SHM = { createPool: 0 } as const;
const POOL = { createBuffer: 0, destroy: 1 } as const;
const BUFFER = { destroy: 0 } as const;
const SURFACE = { attach: 1, damage: 2, commit: 6 } as const;

const XRGB8888 = 1;
const WHOLE_EDGE = 0x7fff_ffff;
const MFD_CLOEXEC = 1;
/** Holds the place of the object that a request creates. */
const NEW_ID = 0;

const wayland = openLibrary("libwayland-client.so.0", {
  wl_buffer_interface: { type: "pointer" },
  wl_registry_interface: { type: "pointer" },
  wl_shm_interface: { type: "pointer" },
  wl_shm_pool_interface: { type: "pointer" },
  wl_display_roundtrip: { parameters: ["pointer"], result: "i32" },
  wl_proxy_add_listener: { parameters: ["pointer", "buffer", "pointer"], result: "i32" },
  wl_proxy_destroy: { parameters: ["pointer"], result: "void" },
  wl_proxy_marshal_array_constructor: {
    parameters: ["pointer", "u32", "buffer", "pointer"],
    result: "pointer",
  },
  // These are the C library's, which a look-up reaches through libwayland.
  close: { parameters: ["i32"], result: "i32" },
  memfd_create: { parameters: ["buffer", "u32"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
});

/** The compositor's `wl_shm`. A process has one connection, and so needs only one. */
let shm: Deno.PointerValue = null;

/** The `wl_buffer` that each window shows. A compositor may read it until it is replaced. */
const pictures = new WeakMap<NativeWindowHandle, Deno.PointerValue>();

/** Shows the pixels, and returns once the compositor has them. */
export function showOnWayland(window: NativeWindowHandle, pixels: Pixels): void {
  const { windowHandle: surface, displayHandle: display } = window;
  shm ??= bindSharedMemory(display);
  // The compositor has gone, which the window's next `poll()` reports.
  if (shm === null) return;
  const buffer = createBuffer(pixels);
  send(surface, SURFACE.attach, [Deno.UnsafePointer.value(buffer), 0, 0]);
  send(surface, SURFACE.damage, [0, 0, WHOLE_EDGE, WHOLE_EDGE]);
  send(surface, SURFACE.commit, []);
  releasePicture(window);
  pictures.set(window, buffer);
  wayland.wl_display_roundtrip(display);
}

/** Frees the memory of what a window shows. */
export function releasePicture(window: NativeWindowHandle): void {
  const buffer = pictures.get(window);
  if (buffer) destroy(buffer, BUFFER.destroy);
  pictures.delete(window);
}

/** Each frame gets new memory, so none is written while the compositor may be reading it. */
function createBuffer({ bytes, width, height, bytesPerRow }: Pixels): Deno.PointerValue {
  const file = wayland.memfd_create(cString("gantry-frame"), MFD_CLOEXEC);
  try {
    if (Number(wayland.write(file, bytes, BigInt(bytes.length))) !== bytes.length) {
      throw new PlatformError(
        "window-failed",
        "Cannot copy a frame to the window: the system has no shared memory for it.",
      );
    }
    const size = bytes.length;
    const pool = send(shm, SHM.createPool, [NEW_ID, file, size], wayland.wl_shm_pool_interface);
    const layout = [NEW_ID, 0, width, height, bytesPerRow, XRGB8888];
    const buffer = send(pool, POOL.createBuffer, layout, wayland.wl_buffer_interface);
    destroy(pool, POOL.destroy);
    return buffer;
  } finally {
    wayland.close(file);
  }
}

function bindSharedMemory(display: Deno.PointerValue): Deno.PointerValue {
  const registry = send(display, DISPLAY.getRegistry, [NEW_ID], wayland.wl_registry_interface);
  let bound: Deno.PointerValue = null;
  const onGlobal = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "u32", "pointer", "u32"], result: "void" },
    (_data, _registry, name, kind) => {
      if (Deno.UnsafePointerView.getCString(kind!) !== "wl_shm") return;
      const version = 1;
      const values = [name, Deno.UnsafePointer.value(kind), version, NEW_ID];
      bound = send(registry, REGISTRY.bind, values, wayland.wl_shm_interface);
    },
  );
  const onRemoval = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "u32"], result: "void" },
    () => {},
  );
  // Made from an ArrayBuffer, so that it does not move while libwayland points at it.
  const listener = new BigUint64Array(new ArrayBuffer(16));
  listener.set([onGlobal, onRemoval].map(({ pointer }) => Deno.UnsafePointer.value(pointer)));
  wayland.wl_proxy_add_listener(registry, listener, null);
  wayland.wl_display_roundtrip(display);
  wayland.wl_proxy_destroy(registry);
  onGlobal.close();
  onRemoval.close();
  return bound;
}

function send(
  object: Deno.PointerValue,
  request: number,
  values: readonly (number | bigint)[],
  creates: Deno.PointerValue = null,
): Deno.PointerValue {
  const packed = BigUint64Array.from(values, BigInt);
  return wayland.wl_proxy_marshal_array_constructor(object, request, packed, creates);
}

function destroy(object: Deno.PointerValue, request: number): void {
  send(object, request, []);
  wayland.wl_proxy_destroy(object);
}

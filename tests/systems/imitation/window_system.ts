/** X11 windows under the name of the imitated system. */

import { NATIVE } from "./process.ts";

const SDL_WINDOW_METAL = 0x2000_0000;

NATIVE.SDL_VideoInit = (start) => () => start(new TextEncoder().encode("x11\0"));
NATIVE.SDL_CreateWindow = (create) => (...args) =>
  create(...args.with(5, args[5] & ~SDL_WINDOW_METAL));

let display: Deno.PointerValue = null;

// Windows and macOS both put the window first. Its display goes where Windows has the HINSTANCE.
NATIVE.SDL_GetWindowWMInfo = (ask) => (window, bytes: Uint8Array) => {
  const result = ask(window, bytes);
  const handles = new BigUint64Array(bytes.buffer, 8, 3);
  display = Deno.UnsafePointer.create(handles[0]);
  handles.set([handles[1], 0n, handles[0]]);
  return result;
};
NATIVE.SDL_Metal_CreateView = () => () => display;
NATIVE.SDL_Metal_DestroyView = () => () => {};

/** Told of each rebuilding of a swapchain. */
export const onRebuild: ((surface: { width: number; height: number }) => void)[] = [];

const Surface = Deno.UnsafeWindowSurface;
const configure = GPUCanvasContext.prototype.configure;
GPUCanvasContext.prototype.configure = function (configuration) {
  for (const listener of onRebuild) listener(this.canvas);
  return configure.call(this, configuration);
};
for (const edge of ["width", "height"]) {
  const { get, set } = Object.getOwnPropertyDescriptor(Surface.prototype, edge)!;
  Object.defineProperty(Surface.prototype, edge, {
    get,
    set(pixels: number) {
      set!.call(this, pixels);
      if (!this.getContext("webgpu").getConfiguration()) return;
      for (const listener of onRebuild) listener(this);
    },
  });
}

/** The handle of each surface's window. */
export const WINDOW_OF = new WeakMap<object, bigint>();

Object.defineProperty(Deno, "UnsafeWindowSurface", {
  value: new Proxy(Surface, {
    construct(_, [options]) {
      const surface = new Surface({ ...options, system: "x11" });
      WINDOW_OF.set(surface, Deno.UnsafePointer.value(options.windowHandle));
      return surface;
    },
  }),
});

import { openLibrary } from "../../platform/ffi/library.ts";
import { SDL_SysWMinfo } from "../../platform/window/sdl_abi.ts";
import { sdlWindowOf } from "../../platform/window/window.ts";

/** Where `SDL_SysWMinfo` has the window's `xdg_toplevel`, and that interface's request. */
const TOPLEVEL = 5;
const SET_MINIMIZED = 13;

/**
 * Minimises a Wayland window as a title bar's button does, without SDL's knowledge. Not every SDL
 * draws that button. And after `SDL_MinimizeWindow`, SDL 3 waits to be told of a restore, which
 * Weston never does.
 */
export function minimizeOnWayland(window: object): void {
  const { sdl, pointer } = sdlWindowOf(window)!;
  const query = SDL_SysWMinfo.create({ version: { major: 2, minor: 0, patch: 18 } });
  sdl.SDL_GetWindowWMInfo(pointer(), query.bytes);
  const wayland = openLibrary("libwayland-client.so.0", {
    wl_proxy_marshal_array: { parameters: ["pointer", "u32", "pointer"], result: "void" },
    wl_display_flush: { parameters: ["pointer"], result: "i32" },
  });
  wayland.wl_proxy_marshal_array(query.info[TOPLEVEL], SET_MINIMIZED, null);
  wayland.wl_display_flush(query.info[0]);
}

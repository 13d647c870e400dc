/**
 * Native windows and their input, through SDL2. Importing this module loads no library.
 *
 * @module
 */

export type * from "./events.ts";
export type * from "./types.ts";
export { hasDisplay } from "./display.ts";
export { openWindow } from "./window.ts";

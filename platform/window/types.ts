import type { WindowEvent } from "./events.ts";

/** How to open a window. */
export interface WindowOptions {
  /** The text of the title bar. */
  readonly title: string;
  /** The drawable width in physical pixels, from 1 to 16384. */
  readonly width: number;
  /** The drawable height in physical pixels, from 1 to 16384. */
  readonly height: number;
  /** Stay off the screen until `show()`. Default false. */
  readonly hidden?: boolean;
  /** Let the user resize the window. Default true. */
  readonly resizable?: boolean;
}

/** A drawable area in physical pixels. */
export interface WindowSize {
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
}

/** A window as the system knows it, in the form that `Deno.UnsafeWindowSurface` takes. */
export interface NativeWindowHandle {
  /** The window system. */
  readonly system: "x11" | "wayland" | "win32" | "cocoa";
  /** The X11 `Window`, `wl_surface *`, `HWND` or `NSWindow *`. */
  readonly windowHandle: Deno.PointerValue;
  /** The X11 `Display *`, `wl_display *`, `HINSTANCE` or `NSView *`. */
  readonly displayHandle: Deno.PointerValue;
}

/**
 * A native window. Its properties follow the user's actions at each `poll()`.
 *
 * If the X server or compositor goes away, the process prints why and exits with status 1, after
 * its `unload` listeners have run.
 */
export interface Window extends Disposable {
  /** The drawable area in physical pixels; 0x0 while minimised. */
  readonly size: WindowSize;
  /** Physical pixels per logical pixel: how much to enlarge text and controls. */
  readonly scale: number;
  /** Whether the window is minimised. Wayland does not tell, so there it stays false. */
  readonly minimized: boolean;
  /** The handles to make a surface from. They are valid until `close()`. */
  readonly nativeHandle: NativeWindowHandle;
  /** This window's events since the last call, oldest first. It never waits. */
  poll(): readonly WindowEvent[];
  /** Changes the text of the title bar, which keeps its first 1,000 characters. */
  setTitle(title: string): void;
  /** Asks for a drawable area in physical pixels. A `resize` event says what was granted. */
  setSize(width: number, height: number): void;
  /** Puts a hidden window on the screen. */
  show(): void;
  /** Covers the display without changing its mode, or returns to a window. */
  setFullscreen(fullscreen: boolean): void;
  /** Destroys the window; stop presenting to it first. A second call does nothing. */
  close(): void;
}

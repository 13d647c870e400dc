/** The stable reasons for which the operating system's side of Gantry fails. */
export type PlatformErrorCode =
  /** Deno was started without a permission that the action needs. */
  | "permission-denied"
  /** The SDL2 library is not installed, or is too old. */
  | "sdl-missing"
  /** There is no display to open a window on. */
  | "no-display"
  /** The window system refused to create or change a window. */
  | "window-failed"
  /** A window was used after `close()`. */
  | "window-closed"
  /** An argument is outside its documented range. */
  | "invalid-argument"
  /** No graphics driver is installed. */
  | "no-driver"
  /** The settings file could not be read or written. */
  | "settings";

/** An expected failure. Its message gives the cause and the next step, and is fit to print alone. */
export class PlatformError extends Error {
  /** Always `"PlatformError"`. */
  override readonly name: string = "PlatformError";
  /** What went wrong. Programs match on this, not on the message. */
  readonly code: PlatformErrorCode;

  /** Creates an error with a stable code and a message for people. */
  constructor(code: PlatformErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

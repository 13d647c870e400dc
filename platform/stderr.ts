import { printable } from "../select/text.ts";

/** Writes to stderr, where text from a file or a driver cannot steer the terminal. Never throws. */
export function logToStderr(text: string): void {
  try {
    console.error("%s", text.split("\n").map(printable).join("\n"));
  } catch {
    // A log on a full disk must not end the program, and there is nowhere to say that it failed.
  }
}

/** How a test that needs Linux is left out on Windows and macOS, where the gate then lists it. */

/** Starts the name of the ignored step that stands for a test that was left out. */
export const LEFT_OUT = "left out: ";

/** Ends a test that this system cannot run. Never thrown on Linux. */
export class LeftOut extends Error {}

/** Leaves the running test out, unless this is Linux. */
export function needLinux(what: string): void {
  if (Deno.build.os !== "linux") throw new LeftOut(`needs ${what}`);
}

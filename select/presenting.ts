/** How frames reach a window, and which rejections presenting by copy would avoid. */

import { SelectionError } from "./error.ts";
import { quote } from "./text.ts";
import type { AdapterReport, Rejection, SelectionConfig } from "./types.ts";

/** How the message of a driver's crash or hang ends if it was busy with a window at the time. */
export const WINDOW_STEPS = {
  query: "when asked about the window",
  surface: "while making a window surface",
  frame: "while presenting a frame",
} as const;

/** Whether a config presents by copy. Throws if its `present` is not a valid value. */
export function presentsByCopy({ present = "direct" }: SelectionConfig): boolean {
  if (present === "direct" || present === "copy") return present === "copy";
  throw new SelectionError(
    "bad-config",
    `Cannot use ${quote(present)} for present: give "direct" or "copy".`,
  );
}

/** Whether the adapter itself has to present. */
export function mustPresent(config: SelectionConfig): boolean {
  return !presentsByCopy(config) && !config.headless;
}

/** Whether a rejection came only from asking a driver about a window. */
export function concernsWindow({ code, message }: Rejection): boolean {
  return code === "cannot-present" ||
    Object.values(WINDOW_STEPS).some((step) => message.endsWith(step));
}

/** Whether an adapter is hardware that was rejected for nothing but presenting. */
export function needsCopy({ class: kind, rejections }: AdapterReport): boolean {
  return kind !== "cpu" && rejections.length > 0 && rejections.every(concernsWindow);
}

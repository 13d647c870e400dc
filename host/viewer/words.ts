/** The wording that messages, the title and the sheet share. */

import { type AnimationClip, printable } from "../common_api.ts";

/** With commas between thousands. `toLocaleString` would load the locale's data at start-up. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function warningLines(warnings: readonly string[]): string[] {
  return warnings.map((warning) => `Warning: ${printable(warning)}`);
}

/** A clip without a name is known by its index. */
export function clipName({ name }: AnimationClip, index: number): string {
  return printable(name) || String(index);
}

/** A path without its folders. */
export function fileName(path: string): string {
  return path.replace(/.*[\\/]/s, "");
}

import type { WindowKeyEvent } from "./events.ts";

const OTHER_SCRIPT = /^[^\p{ASCII}\p{Script=Latin}]/u;

/**
 * A key as a shortcut names it, in lower case. A layout such as the Russian or the Greek has no
 * Latin letters, so there a key counts as the letter that has its place on a US keyboard.
 */
export function shortcutOf({ key, code }: Pick<WindowKeyEvent, "key" | "code">): string {
  const letter = OTHER_SCRIPT.test(key) ? /^Key([A-Z])$/.exec(code)?.[1] : undefined;
  return (letter ?? key).toLowerCase();
}

/** Whether a value can be an object of options, rather than an array or a number given in its place. */
export function isOptions(value: unknown): boolean {
  return typeof value === "object" && value !== null && !("length" in value);
}

/** Programs may make things in every frame, so each warning is given once. */
const warned = new Set<string>();
const MAX_WARNINGS = 20;

/**
 * Warns of options that are ignored, such as another engine's names. It stands in for
 * `requireKnown` in calls that have always accepted them, where an error would break programs.
 *
 * @param harmless Members that come along when an existing thing is given as the options.
 */
export function warnOfUnknown(
  what: string,
  options: object,
  known: readonly string[],
  harmless?: readonly string[],
): void {
  for (const name in options) {
    if (known.includes(name) || harmless?.includes(name)) continue;
    const found = `${JSON.stringify(name)} is no option of ${what}`;
    if (warned.has(found) || warned.size === MAX_WARNINGS) continue;
    warned.add(found);
    console.warn(`${found}, and is ignored: it takes ${known.join(", ")}`);
  }
}

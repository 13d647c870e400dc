/** Whether a value can be an object of options, rather than an array or a number given in its place. */
export function isOptions(value: unknown): boolean {
  return typeof value === "object" && value !== null && !("length" in value);
}

/** The stable codes of {@link SceneError}. */
export type SceneErrorCode =
  | "invalid-value"
  | "invalid-mesh"
  | "invalid-texture"
  | "invalid-material"
  | "invalid-model"
  | "unsupported-model"
  | "too-large"
  | "removed";

/** A refused change to a scene, or a mesh, texture, material or model that cannot be used. */
export class SceneError extends Error {
  /** Always `"SceneError"`. */
  override readonly name = "SceneError";
  /** What went wrong, for programs. */
  readonly code: SceneErrorCode;

  /** Makes an error whose `code` is stable and whose message is for people. */
  constructor(code: SceneErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A size for a message, such as "1.5 GiB". */
export function formatBytes(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
  const step = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${units[step]}`;
}

/** Refuses anything but `length` finite numbers. `what` completes "Cannot set ...". */
export function requireNumbers(what: string, values: ArrayLike<number>, length: number): void {
  let valid = values?.length === length;
  for (let i = 0; valid && i < length; i++) valid = Number.isFinite(values[i]);
  if (valid) return;
  const found = typeof values === "object" && values ? `[${Array.from(values)}]` : values;
  const wanted = length === 1 ? "a finite number" : `${length} finite numbers`;
  throw new SceneError("invalid-value", `Cannot set ${what} to ${found}: give ${wanted}`);
}

/** Refuses anything but `length` numbers that stay finite as 32-bit floats. */
export function requireFloats(what: string, values: ArrayLike<number>, length: number): void {
  requireNumbers(what, values, length);
  for (let i = 0; i < length; i++) {
    if (Number.isFinite(Math.fround(values[i]))) continue;
    const found = length === 1 ? values[0] : `[${Array.from(values)}]`;
    throw new SceneError(
      "invalid-value",
      `Cannot set ${what} to ${found}: a GPU holds numbers only up to 3.4e38`,
    );
  }
}

/** If a sum of squares is below this, none of its numbers is NaN or too large for a 32-bit float. */
const SAFE_SQUARES = 1e76;

/** Whether numbers whose squares add up to `sum` surely pass {@link requireFloats}. */
export function areSafeSquares(sum: number): boolean {
  return sum < SAFE_SQUARES;
}

/** {@link requireFloats} for a setter's three arguments, which allocates nothing if they pass. */
export function requireVector(what: string, x: number, y: number, z: number): void {
  const small = typeof (x + y + z) === "number" && x * x + y * y + z * z < SAFE_SQUARES;
  if (!small) requireFloats(what, [x, y, z], 3);
}

/** Refuses anything but a number from `min` up to what a 32-bit float holds. */
export function requireAtLeast(what: string, value: number, min: number): void {
  requireRange(what, value, min, Number.MAX_VALUE);
  requireFloats(what, [value], 1);
}

/** Refuses a value outside `min` to `max`, NaN included. */
export function requireRange(what: string, value: number, min: number, max: number): void {
  if (typeof value === "number" && value >= min && value <= max) return;
  const wanted = max >= Number.MAX_VALUE ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new SceneError("invalid-value", `Cannot set ${what} to ${value}: give a number ${wanted}`);
}

/** Refuses a value that is not one of `choices`. */
export function requireChoice(what: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  throw new SceneError(
    "invalid-value",
    `Cannot set ${what} to "${value}": give one of ${choices.join(", ")}`,
  );
}

/** Refuses options that would otherwise be ignored, such as another engine's names. */
export function requireKnown(what: string, options: object, known: readonly string[]): void {
  for (const name in options) {
    if (known.includes(name)) continue;
    throw new SceneError(
      "invalid-value",
      `"${name}" is no option of ${what}: it takes ${known.join(", ")}`,
    );
  }
}

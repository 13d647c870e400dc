/** Permissions, and environment variables: the only way to steer the Vulkan loader and wgpu. */

import {
  assign,
  currentEnvironment,
  type Environment,
  lock,
  recordOriginals,
  unlock,
} from "./environment_lock.ts";

export { currentEnvironment, type Environment };

/** For headless work. A driver that sees a display connects to it, and may complain or hang. */
export const NO_DISPLAY: Environment = { DISPLAY: null, WAYLAND_DISPLAY: null };

/** Whether a permission is granted in full. Asking never prompts. */
export function granted(name: "env" | "ffi" | "read" | "write"): boolean {
  return Deno.permissions.querySync({ name }).state === "granted";
}

/** Whether this process may start another Deno, by a general permission or one for just that. */
export function mayRunDeno(): boolean {
  return Deno.permissions.querySync({ name: "run", command: Deno.execPath() }).state === "granted";
}

/** A variable's value; undefined if it is unset, empty, or may not be read. */
export function variable(name: string): string | undefined {
  if (!granted("env")) {
    const { state } = Deno.permissions.querySync({ name: "env", variable: name });
    return state === "granted" && Deno.env.get(name) || undefined;
  }
  const all = currentEnvironment();
  // Windows ignores the letter case of names.
  const spelling = Deno.build.os === "windows"
    ? Object.keys(all).findLast((each) => each.toUpperCase() === name.toUpperCase())
    : name;
  return all[spelling ?? name] || undefined;
}

/** This thread's overrides, oldest first. Two openings at once may end theirs in any order. */
const overrides = new Set<Environment>();
/** What the overridden variables held before. */
let originals: Environment = {};

/**
 * Sets variables, if that is permitted, and on disposal puts back what was there. Meanwhile other
 * workers wait to do the same, so hold it only over work that does not wait for the event loop.
 */
export function overrideEnvironment(environment: Environment): Disposable {
  if (!granted("env")) return { [Symbol.dispose](): void {} };
  if (overrides.size === 0) lock();
  const names = Object.keys(environment);
  const found = Object.fromEntries(names.map((name) => [name, Deno.env.get(name) ?? null]));
  originals = { ...found, ...originals };
  recordOriginals(originals);
  const override = { ...environment };
  overrides.add(override);
  assign(override);
  return { [Symbol.dispose]: () => withdraw(override) };
}

function withdraw(override: Environment): void {
  if (!overrides.delete(override)) return;
  const remaining: Environment = Object.assign({}, originals, ...overrides);
  assign(Object.fromEntries(Object.keys(override).map((name) => [name, remaining[name]])));
  if (overrides.size > 0) return;
  originals = {};
  unlock();
}

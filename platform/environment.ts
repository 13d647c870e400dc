/** Permissions, and environment variables: the only way to steer the Vulkan loader and wgpu. */

/** Values for variables; null unsets one. */
export type Environment = Readonly<Record<string, string | null>>;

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
  const { state } = Deno.permissions.querySync({ name: "env", variable: name });
  return state === "granted" && Deno.env.get(name) || undefined;
}

/** Sets variables, if that is permitted, and on disposal puts back what was there. */
export function overrideEnvironment(environment: Environment): Disposable {
  const entries = granted("env") ? Object.entries(environment) : [];
  const before = entries.map(([name]) => [name, Deno.env.get(name) ?? null] as const);
  const assign = ([name, value]: readonly [string, string | null]): void =>
    value === null ? Deno.env.delete(name) : Deno.env.set(name, value);
  entries.forEach(assign);
  return { [Symbol.dispose]: () => before.forEach(assign) };
}

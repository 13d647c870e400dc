/** Starts the child, in whatever form the program was shipped. */

import { type Environment, granted, overrideEnvironment } from "../../environment.ts";
import { CHILD_FLAG, CHILD_URL } from "./entry.ts";

/** A running child. */
export interface Process {
  readonly stdout: AsyncIterable<Uint8Array>;
  readonly stderr: AsyncIterable<Uint8Array>;
  /** How it ended: a signal's name, or its exit status. */
  readonly ended: Promise<string>;
  write(text: string): void;
  kill(): void;
}

/** Ctrl-C goes to the whole process group, and a child that it ended would look like a crash. */
const detached = Deno.build.os !== "windows";

/** Starts a child. Throws if that is not possible. */
export async function spawnChild(environment: Environment): Promise<Process> {
  if (!Deno.build.standalone) return runSelf(denoArguments(), environment);
  if (CHILD_URL.startsWith("file:")) return await forkBinary(environment);
  // `fork` cannot name a module that came from a URL. The program is then its own child, as a bundle is.
  return runSelf([], environment);
}

function denoArguments(): string[] {
  // The child gets no access that its parent was denied. It needs `run` only to end itself.
  const permissions = [...(["env", "ffi", "read"] as const).filter(granted), "run"];
  return [
    ...["run", "--quiet", "--no-prompt", "--no-config", "--no-lock", "--unstable-webgpu"],
    ...permissions.map((name) => `--allow-${name}`),
    CHILD_URL,
  ];
}

/** Starts this process's executable again: Deno, or a compiled binary. */
function runSelf(args: readonly string[], environment: Environment): Process {
  using _inherited = overrideEnvironment(environment);
  const child = new Deno.Command(Deno.execPath(), {
    args: [...args, CHILD_FLAG],
    env: { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" },
    detached,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const input = child.stdin.getWriter();
  return {
    stdout: child.stdout,
    stderr: child.stderr,
    ended: child.status.then(async ({ signal, code }) => {
      await input.close().catch(() => {});
      return signal ?? `exit status ${code}`;
    }),
    // A write fails only if the child has died, which `ended` reports.
    write: (text) => void input.write(new TextEncoder().encode(text)).catch(() => {}),
    kill: () => child.kill("SIGKILL"),
  };
}

/** A compiled binary runs its own main module, unless `fork` names another embedded one. */
async function forkBinary(environment: Environment): Promise<Process> {
  const [{ fork }, { fileURLToPath }] = await Promise.all([
    import("node:child_process"),
    import("node:url"),
  ]);
  using _inherited = overrideEnvironment(environment);
  const child = fork(fileURLToPath(CHILD_URL), [CHILD_FLAG], {
    silent: true,
    execArgv: [],
    detached,
  });
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout || !stderr) throw new Error("the child has no pipes");
  stdin.on("error", () => {});
  return {
    stdout,
    stderr,
    ended: new Promise((resolve) => {
      child.on("exit", (code, signal) => resolve(signal ?? `exit status ${code}`));
      child.on("error", (error) => resolve(error.message));
    }),
    write: (text) => void stdin.write(text),
    kill: () => void child.kill("SIGKILL"),
  };
}

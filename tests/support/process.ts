/** Child processes for tests: isolated from the user's settings, watched, and never left behind. */

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { needLinux } from "./left_out.ts";
import { PERMISSIONS } from "./needs.ts";

/** The root of this checkout. */
export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));

/** Generous, because only a failing test waits this long. */
const TIMEOUT_MS = 60_000;
/** What a child needs to find programs and libraries, and to fetch a package not yet cached. */
const INHERITED = [
  ...[
    "PATH",
    "HOME",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "NPM_CONFIG_REGISTRY",
    "HTTPS_PROXY",
    "NO_PROXY",
  ],
  ...["GANTRY_SDL2", "HOMEBREW_PREFIX"],
  ...["DENO_CERT", "DENO_TLS_CA_STORE", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"],
  // Windows programs cannot start without these.
  ...["SystemRoot", "TEMP", "TMP", "USERPROFILE"],
];

export interface SpawnOptions {
  readonly args?: readonly string[];
  /** Added to a clean environment, which names no display. `undefined` removes a variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Default: the child's own temporary folder, which is removed with it. */
  readonly cwd?: string;
  /** The child is killed after this long, and waiting for it fails. */
  readonly timeoutMs?: number;
}

export interface DenoOptions extends SpawnOptions {
  /** Names for `--allow-NAME`. Default: `PERMISSIONS`. */
  readonly permissions?: readonly string[];
  /** More flags for `deno run`. */
  readonly denoFlags?: readonly string[];
}

export interface Result {
  /** The exit status; 128 plus the signal's number if one ended the process. */
  readonly status: number;
  readonly signal: Deno.Signal | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Calls `probe` until it gives something other than `undefined` or `false`. */
export async function waitFor<T>(
  what: string,
  probe: () => T | undefined | false | Promise<T | undefined | false>,
  timeoutMs = TIMEOUT_MS / 2,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  while (true) {
    const found = await probe();
    if (found !== undefined && found !== false) return found;
    if (performance.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** A folder that is removed on disposal. */
export function temporaryFolder(): { readonly path: string } & Disposable {
  const path = Deno.makeTempDirSync({ prefix: "gantry-test-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** Deno's module cache, which would otherwise move with XDG_CACHE_HOME and start empty. */
function denoCache(): string {
  const home = Deno.env.get("HOME") ?? "";
  const caches = Deno.build.os === "windows"
    ? Deno.env.get("LOCALAPPDATA") ?? ""
    : join(home, Deno.build.os === "darwin" ? "Library/Caches" : ".cache");
  return Deno.env.get("DENO_DIR") ?? join(Deno.env.get("XDG_CACHE_HOME") ?? caches, "deno");
}

/** Windows' own names for a child's folders, and the SDL2 that `npm test` left in the real one. */
function windowsFolders(config: string, cache: string): Record<string, string> {
  if (Deno.build.os !== "windows") return {};
  const PATH = `${Deno.env.get("LOCALAPPDATA")}\\gantry;${Deno.env.get("PATH")}`;
  return { APPDATA: config, LOCALAPPDATA: cache, PATH };
}

/** A running program. Disposal kills it if need be and removes its folder. */
export class Child implements AsyncDisposable {
  /** All output so far. */
  stdout = "";
  stderr = "";
  readonly #folder: ReturnType<typeof temporaryFolder>;
  readonly #name: string;
  readonly #process: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly #finished: Promise<Deno.CommandStatus>;
  readonly #consumed = { stdout: 0, stderr: 0 };
  #ended = false;
  #timedOut = false;

  constructor(command: string, { args = [], env, cwd, timeoutMs = TIMEOUT_MS }: SpawnOptions = {}) {
    // Tests ask for tools by name only where `npm test` installs them.
    if (/^[\w-]+$/.test(command)) needLinux(command);
    this.#folder = temporaryFolder();
    const variables = Object.entries({
      ...Object.fromEntries(INHERITED.map((name) => [name, Deno.env.get(name)])),
      DENO_DIR: denoCache(),
      DENO_NO_UPDATE_CHECK: "1",
      NO_COLOR: "1",
      LANG: "C.UTF-8",
      XDG_CONFIG_HOME: join(this.folder, "config"),
      XDG_CACHE_HOME: join(this.folder, "cache"),
      XDG_RUNTIME_DIR: this.folder,
      // Otherwise lavapipe would compile the same shaders again in every child.
      MESA_SHADER_CACHE_DIR: join(denoCache(), "gantry-test-shaders"),
      ...windowsFolders(env?.XDG_CONFIG_HOME ?? this.folder, env?.XDG_CACHE_HOME ?? this.folder),
      ...env,
    }).filter((entry): entry is [string, string] => entry[1] !== undefined);
    this.#name = [command, ...args].join(" ");
    try {
      this.#process = new Deno.Command(command, {
        args: [...args],
        cwd: cwd ?? this.folder,
        clearEnv: true,
        env: Object.fromEntries(variables),
        stdin: "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
    } catch (cause) {
      this.#folder[Symbol.dispose]();
      throw new Error(`Cannot start ${command}; \`npm test\` installs what tests need`, { cause });
    }
    this.#stdin = this.#process.stdin.getWriter();
    this.#finished = this.#supervise(timeoutMs);
  }

  get pid(): number {
    return this.#process.pid;
  }

  /** The child's temporary folder: its default working folder, and the parent of its XDG ones. */
  get folder(): string {
    return this.#folder.path;
  }

  /** Waits for a matching line. Each call resumes after that stream's previous match. */
  waitForLine(pattern: string | RegExp | ((line: string) => boolean)): Promise<string> {
    const matches = typeof pattern === "function"
      ? pattern
      : (line: string) => typeof pattern === "string" ? line.includes(pattern) : pattern.test(line);
    return waitFor(`a line matching ${pattern}`, () => {
      for (const stream of ["stdout", "stderr"] as const) {
        const lines = this[stream].split("\n").slice(0, -1);
        const index = lines.findIndex((line, i) => i >= this.#consumed[stream] && matches(line));
        if (index < 0) continue;
        this.#consumed[stream] = index + 1;
        return lines[index];
      }
      if (this.#ended) throw new Error(`It ended with no line matching ${pattern}`);
    }).catch((error: Error) => Promise.reject(this.#failure(error.message)));
  }

  /** Writes a line to the child's standard input. */
  async send(line: string): Promise<void> {
    await this.#stdin.write(new TextEncoder().encode(`${line}\n`));
  }

  kill(signal: Deno.Signal = "SIGTERM"): void {
    if (Deno.build.os === "windows" && signal !== "SIGKILL") needLinux(signal);
    try {
      this.#process.kill(signal);
    } catch {
      // It has already ended.
    }
  }

  /** Waits for the child to end. */
  async result(): Promise<Result> {
    const { code, signal } = await this.#finished;
    if (this.#timedOut) throw this.#failure("It ran out of time");
    return { status: code, signal, stdout: this.stdout, stderr: this.stderr };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.kill("SIGKILL");
    await this.#finished;
    this.#folder[Symbol.dispose]();
  }

  async #supervise(timeoutMs: number): Promise<Deno.CommandStatus> {
    const deadline = setTimeout(() => {
      this.#timedOut = true;
      this.kill("SIGKILL");
    }, timeoutMs);
    const abandon = new AbortController();
    const output = Promise.allSettled(
      (["stdout", "stderr"] as const).map((stream) =>
        this.#process[stream].pipeThrough(new TextDecoderStream()).pipeTo(
          new WritableStream({ write: (text) => void (this[stream] += text) }),
          { signal: abandon.signal },
        )
      ),
    );
    const status = await this.#process.status;
    clearTimeout(deadline);
    // A surviving grandchild can hold the pipes open for ever.
    const grace = setTimeout(() => abandon.abort(), 5000);
    await output;
    clearTimeout(grace);
    await this.#stdin.close().catch(() => {});
    this.#ended = true;
    return status;
  }

  #failure(what: string): Error {
    return new Error(
      `${this.#name}\n${what}\n--- stdout\n${this.stdout}--- stderr\n${this.stderr}`,
    );
  }
}

/** Starts any program. */
export function spawn(command: string, options?: SpawnOptions): Child {
  return new Child(command, options);
}

/** Runs any program to its end. */
export async function run(command: string, options?: SpawnOptions): Promise<Result> {
  await using child = spawn(command, options);
  return await child.result();
}

/** Runs a tool that must succeed, and gives its standard output. */
export async function runTool(command: string, options?: SpawnOptions): Promise<string> {
  const { status, stdout, stderr } = await run(command, options);
  if (status === 0) return stdout;
  throw new Error(`${command} ${options?.args?.join(" ") ?? ""} gave status ${status}\n${stderr}`);
}

/** Starts a Deno program, given by URL or by its path from the root of the checkout. */
export function spawnDeno(program: string | URL, options: DenoOptions = {}): Child {
  const { denoFlags = [], args = [] } = options;
  const permissions: readonly string[] = options.permissions ?? PERMISSIONS;
  return spawn(Deno.execPath(), {
    ...options,
    args: [
      "run",
      "--quiet",
      "--no-prompt",
      // As the task starts Gantry, which is quicker. A late import needs permission to read.
      ...permissions.includes("read") ? ["--unstable-lazy-dynamic-imports"] : [],
      `--config=${join(ROOT, "deno.json")}`,
      `--lock=${join(ROOT, "deno.lock")}`,
      ...permissions.map((name) => `--allow-${name}`),
      ...denoFlags,
      program instanceof URL ? program.href : resolve(ROOT, program),
      ...args,
    ],
  });
}

/** Runs a Deno program to its end. */
export async function runDeno(program: string | URL, options?: DenoOptions): Promise<Result> {
  await using child = spawnDeno(program, options);
  return await child.result();
}

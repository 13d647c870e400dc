/** A Windows to test on: this one, or the one that the task's arguments start under Wine. */

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { PERMISSION_FLAGS, typedIn } from "../../tools/deno.ts";
import { assert } from "../support/assert.ts";
import { type Display, startDisplay } from "../support/display.ts";
import { type Image, readPng } from "../support/image.ts";
import { type Result, ROOT, run, temporaryFolder } from "../support/process.ts";
import type { Job } from "./operator.ts";

export const IS_WINE: boolean = Deno.build.os !== "windows";

const TIMEOUT_MS = 180_000;
/** Wine shows Linux's files as drive Z. */
export const windowsPath = (path: string): string =>
  IS_WINE ? `Z:${path.replaceAll("/", "\\")}` : path;

/** What to do with a program, and the drivers that Wine finds behind its Vulkan and DXGI. */
type Options = Partial<Omit<Job, "args">> & { readonly drivers?: { VK_DRIVER_FILES?: string } };
type RunOptions = Options & { readonly denoFlags?: readonly string[] };

function denoCommand(): string[] {
  if (!IS_WINE) return [Deno.execPath()];
  if (Deno.args.length === 0) {
    throw new Error("Name a command that runs Windows' Deno: deno task test:windows wine deno.exe");
  }
  return Deno.args.map((word) =>
    existsSync(resolve(typedIn(), word)) ? resolve(typedIn(), word) : word
  );
}

let display: Promise<Display> | undefined;

/** Wine's processes share one desktop, so all tests share its X server. */
function wineDisplay(): Promise<Display> {
  return display ??= startDisplay({ width: 1280, height: 800, windowManager: true });
}

export async function closeWineDisplay(): Promise<void> {
  await (await display)?.[Symbol.asyncDispose]();
}

/** A user's folder, with settings and caches of its own. */
export class Desktop implements Disposable {
  readonly #folder = temporaryFolder();

  path(name: string): string {
    return join(this.#folder.path, name);
  }

  /** Runs Windows' Deno in the folder. */
  async deno(args: readonly string[], options: Options = {}): Promise<Result> {
    const { actions = [], moveSdlTo, drivers } = options;
    const home = windowsPath(this.#folder.path);
    const env = { APPDATA: `${home}\\Roaming`, LOCALAPPDATA: `${home}\\Local`, ...options.env };
    const job: Job = { args, env, actions, moveSdlTo };
    Deno.writeTextFileSync(this.path("job.json"), JSON.stringify(job));
    const [command, ...before] = denoCommand();
    const operator = windowsPath(join(ROOT, "tests/windows/operator.ts"));
    const operated = await run(command, {
      args: [...before, "run", "--quiet", "--no-config", "-A", operator, "job.json", "result.json"],
      cwd: this.#folder.path,
      env: {
        ...Deno.env.toObject(),
        ...IS_WINE && { WAYLAND_DISPLAY: undefined, ...(await wineDisplay()).env },
        VK_DRIVER_FILES: drivers?.VK_DRIVER_FILES ?? Deno.env.get("VK_DRIVER_FILES"),
        INIT_CWD: undefined,
        GANTRY_GPU: undefined,
      },
      timeoutMs: TIMEOUT_MS,
    });
    assert.equal(operated.status, 0, operated.stderr);
    const result = JSON.parse(Deno.readTextFileSync(this.path("result.json")));
    assert.equal(result.actionsDone, actions.length, `It ended early:\n${result.stderr}`);
    return result;
  }

  /** Runs a program of the checkout. */
  run(program: string, args: readonly string[], options?: RunOptions): Promise<Result> {
    const inRoot = (name: string) => windowsPath(join(ROOT, name));
    const flags = ["--quiet", `--config=${inRoot("deno.json")}`, `--lock=${inRoot("deno.lock")}`];
    const deno = ["run", ...flags, ...PERMISSION_FLAGS, ...options?.denoFlags ?? []];
    return this.deno([...deno, inRoot(program), ...args], options);
  }

  gantry(args: readonly string[], options?: RunOptions): Promise<Result> {
    return this.run("main.ts", args, options);
  }

  /** Runs it with `--json` and `--screenshot`, and requires success. */
  async drawn(args: readonly string[], options?: RunOptions) {
    const flags = ["--size", "320x240", "--json", "--screenshot", "out.png"];
    const { status, stdout, stderr } = await this.gantry([...flags, ...args], options);
    assert.equal(status, 0, stderr);
    const image: Image = await readPng(this.path("out.png"));
    return { report: JSON.parse(stdout), stderr, image };
  }

  [Symbol.dispose](): void {
    this.#folder[Symbol.dispose]();
  }
}

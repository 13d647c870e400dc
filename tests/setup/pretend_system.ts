/** The real set-up scripts and npm, in a checkout whose tasks only report, on a pretend system. */

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ROOT, run, runTool, temporaryFolder } from "../support/process.ts";

const REPORT = `console.log(JSON.stringify({ args: Deno.args, typedIn: Deno.env.get("INIT_CWD") }));
Deno.exit(7);`;

interface System {
  /** What Node tells the scripts. Default: x64 Linux. */
  readonly platform?: "win32" | "darwin";
  readonly arch?: string;
  /** Shell scripts by name. PATH has little else, so no real package manager is in reach. */
  readonly commands?: Readonly<Record<string, string>>;
  readonly env?: Readonly<Record<string, string>>;
  /** Changes the scripts' text. */
  readonly edit?: (script: string) => string;
}

export async function pretendSystem(system: System) {
  const { platform = "linux", arch = "x64", commands = {}, edit = (script) => script } = system;
  const found = await runTool("sh", { args: ["-c", "command -v npm; command -v sh"] });
  const [npm, sh] = found.trim().split("\n");
  const node = (await runTool("node", { args: ["-p", "process.execPath"] })).trim();

  const folder = temporaryFolder();
  const home = await Deno.realPath(folder.path);
  const [checkout, bin] = [join(home, "my checkout"), join(home, "bin")];
  const write = (path: string, text: string) => {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text, { mode: 0o755 });
  };
  for (const name of readdirSync(join(ROOT, "tools")).filter((name) => name.endsWith(".mjs"))) {
    write(join(checkout, "tools", name), edit(Deno.readTextFileSync(join(ROOT, "tools", name))));
  }
  // The library's dependencies are left out, since Deno would download them before each task.
  write(join(checkout, "package.json"), JSON.stringify({ ...manifest, dependencies: {} }));
  const task = "deno run --allow-env report.ts";
  write(join(checkout, "deno.json"), JSON.stringify({ tasks: { run: task, test: task } }));
  write(join(checkout, "report.ts"), REPORT);
  for (const [name, body] of Object.entries(commands)) {
    write(join(bin, name), `#!/bin/sh\n${body}\n`);
  }
  write(
    join(home, "pretend.cjs"),
    `if (process.argv[1].endsWith("setup.mjs")) Object.defineProperties(process, ${
      JSON.stringify({ platform: { value: platform }, arch: { value: arch } })
    });`,
  );
  Deno.mkdirSync(bin, { recursive: true });
  for (const [name, target] of Object.entries({ node, npm, sh, deno: Deno.execPath() })) {
    await Deno.symlink(target, join(bin, name));
  }

  const cwd = join(checkout, "tools");
  const env = {
    PATH: bin,
    HOME: home,
    LOCALAPPDATA: join(home, "Local"),
    HOMEBREW_PREFIX: home,
    NODE_OPTIONS: `--require=${join(home, "pretend.cjs")}`,
    npm_config_update_notifier: "false",
    ...system.env,
  };
  return {
    ...folder,
    home,
    cwd,
    write: (path: string, text: string) => write(join(home, path), text),
    npm: (...args: string[]) => run(join(bin, "npm"), { args: ["--silent", ...args], cwd, env }),
  };
}

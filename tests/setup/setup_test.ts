import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runTool, temporaryFolder } from "../support/process.ts";

const REPORT = `console.log(JSON.stringify({ args: Deno.args, typedIn: Deno.env.get("INIT_CWD") }));
Deno.exit(7);`;

/**
 * The real set-up scripts and npm in a checkout whose tasks only report, on a pretend Debian that
 * lacks `missing`. Its PATH has nothing else, so the machine's own package manager is out of reach.
 */
async function pretendMachine(missing: string[], { installStatus = 0 } = {}) {
  const folder = temporaryFolder();
  const root = await Deno.realPath(folder.path);
  const [checkout, bin] = [join(root, "my checkout"), join(root, "bin")];
  const write = async (path: string, text: string) => {
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeTextFile(path, text, { mode: 0o755 });
  };
  for (const file of ["tools/setup.mjs", "tools/launch.mjs", "tools/system_packages.mjs"]) {
    await write(join(checkout, file), await Deno.readTextFile(join(ROOT, file)));
  }
  // The library's dependencies are left out, since Deno would download them before each task.
  await write(join(checkout, "package.json"), JSON.stringify({ ...manifest, dependencies: {} }));
  const task = "deno run --allow-env report.ts";
  await write(join(checkout, "deno.json"), JSON.stringify({ tasks: { run: task, test: task } }));
  await write(join(checkout, "report.ts"), REPORT);

  const mocks = {
    "dpkg-query": `case " ${missing.join(" ")} " in *" $3 "*) exit 1;; esac; echo installed`,
    "apt-get": `echo "apt-get ran: $*"; exit ${installStatus}`,
    "sudo": 'exec "$@"',
  };
  for (const [name, body] of Object.entries(mocks)) {
    await write(join(bin, name), `#!/bin/sh\n${body}\n`);
  }
  const found = await runTool("sh", { args: ["-c", "command -v npm; command -v sh"] });
  const [npm, sh] = found.trim().split("\n");
  const node = (await runTool("node", { args: ["-p", "process.execPath"] })).trim();
  for (const [name, target] of Object.entries({ node, npm, sh, deno: Deno.execPath() })) {
    await Deno.symlink(target, join(bin, name));
  }

  const cwd = join(checkout, "tools");
  const env = { PATH: bin, HOME: root, npm_config_update_notifier: "false" };
  return {
    ...folder,
    cwd,
    npm: (...args: string[]) => run(join(bin, "npm"), { args: ["--silent", ...args], cwd, env }),
  };
}

systemTest("npm start passes on its arguments, folder and status, and adds no output", async () => {
  using machine = await pretendMachine(["xvfb"]);
  const args = ["my $model's.glb", "--gpu", "name:RTX *", "--help"];
  const { status, stdout, stderr } = await machine.npm("start", "--", ...args);
  assert.deepEqual([status, JSON.parse(stdout), stderr], [7, { args, typedIn: machine.cwd }, ""]);
});

systemTest("npm test installs only what is missing, and says so first", async () => {
  using machine = await pretendMachine(["libsdl2-2.0-0", "xvfb"]);
  const { status, stdout, stderr } = await machine.npm("test");
  assert.match(stderr, /^Installing .*: libsdl2-2.0-0 xvfb\n/);
  assert.match(
    stderr,
    /apt-get ran: update\n[^]*apt-get ran: install (--\S+ )+libsdl2-2.0-0 xvfb\n/,
  );
  assert.deepEqual([status, JSON.parse(stdout).args], [7, []]);
});

systemTest(
  "a failed install gives the command, and stops the tests but not the program",
  async () => {
    using machine = await pretendMachine(["libvulkan1"], { installStatus: 100 });
    const [start, test] = [await machine.npm("start"), await machine.npm("test")];
    for (const { stderr } of [start, test]) assert.match(stderr, /Cannot install .* libvulkan1\n/);
    assert.deepEqual([start.status, test.status, test.stdout], [7, 1, ""]);
  },
);

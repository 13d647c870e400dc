import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { assert } from "../support/assert.ts";
import { needLinux } from "../support/left_out.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runTool, spawn, temporaryFolder } from "../support/process.ts";
import { BUILD_TIMEOUT_MS, copyCheckout, tryApplication, tryCommand } from "./trial.ts";
import { followTutorial } from "./tutorial.ts";

const ENTRY_POINTS = Object.keys(config.exports).map((path) => config.name + path.slice(1));

/** A copy of the checkout and an empty project, where a `deno` found on PATH only fails. */
function workplace() {
  const folder = temporaryFolder();
  const [checkout, project, bin] = ["my checkout", "my project", "bin"].map((name) => {
    Deno.mkdirSync(join(folder.path, name));
    return join(folder.path, name);
  });
  copyCheckout(checkout);
  Deno.writeTextFileSync(join(project, "package.json"), '{ "type": "module" }');
  Deno.writeTextFileSync(join(bin, "deno"), "#!/bin/sh\nexit 99\n", { mode: 0o755 });
  const env = { PATH: bin + delimiter + Deno.env.get("PATH") };
  const install = (...args: string[]) =>
    runTool("npm", {
      args: ["install", "--prefer-offline", "--no-audit", ...args],
      cwd: project,
      env,
      timeoutMs: BUILD_TIMEOUT_MS,
    });
  // An empty cache shows that everything comes from node_modules.
  const bare = { ...env, DENO_DIR: join(folder.path, "deno") };
  const gantry = { command: join(project, "node_modules/.bin/gantry"), env: bare };
  return { ...folder, checkout, project, install, gantry };
}

/** Runs the Deno that came with the package on a program in the user's project. */
function denoIn(project: string, args: string[], source: string) {
  Deno.writeTextFileSync(join(project, "program.ts"), source);
  const deno = join(project, "node_modules/.bin/deno");
  return run(deno, { args: [...args, "--quiet", "program.ts"], cwd: project });
}

async function tryLibrary(project: string): Promise<void> {
  const everything = ENTRY_POINTS.map((name, i) => `import * as entry${i} from "${name}";\n`)
    .join("") + `console.log(JSON.stringify([${ENTRY_POINTS.map((_, i) => `entry${i}`)}]
      .flatMap((entry, _, all) => Object.entries(entry).map(([name, value]) =>
        [name, all.every((other) => !(name in other) || Reflect.get(other, name) === value)]))));`;
  const { stdout, stderr } = await denoIn(project, ["run"], everything);
  assert.ok(stdout, stderr);
  const exported: [name: string, isShared: boolean][] = JSON.parse(stdout);
  const inSource = await Promise.all(
    Object.values(config.exports).map((path) => import(pathToFileURL(join(ROOT, path)).href)),
  );
  assert.deepEqual(exported.map(([name]) => name), inSource.flatMap(Object.keys));
  const differing = new Set(exported.filter(([, isShared]) => !isShared).map(([name]) => name));
  assert.deepEqual([...differing], ["openApp"], "only the browser's openApp is another value");

  // `=all` checks the declarations too, so a broken import inside them cannot pass as `any`.
  const misuse = `${everything}
    const app = await entry0.openApp({ headless: true });
    app.scene.add(entry0.boxMesh(), "gold");
    (await entry1.openDevice()).device.launch();`;
  const checked = await denoIn(project, ["check", "--all"], misuse);
  assert.deepEqual(checked.stderr.match(/TS\d+/g), ["TS2345", "TS2339"], checked.stderr);
}

/** The files of the installed package, by their paths within it. */
function installedFiles(project: string): Map<string, string> {
  const folder = join(project, "node_modules", config.name);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(files.map((path) => [relative(folder, path), Deno.readTextFileSync(path)]));
}

/** The packages that a project has, with their versions. */
function installedPackages(project: string): string[] {
  const lock = JSON.parse(Deno.readTextFileSync(join(project, "package-lock.json")));
  return Object.keys(lock.packages).filter((path) => path && existsSync(join(project, path)))
    .map((path) => `${path}@${lock.packages[path].version}`);
}

/** Installs from a git URL, which must give just what the tarball gave `tried`. */
async function tryGitUrl(tried: string): Promise<void> {
  using place = workplace();
  const { checkout, project, gantry } = place;
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]]) {
    await runTool("git", { args: [...identity, ...args], cwd: checkout });
  }
  await place.install(`git+${pathToFileURL(checkout)}`);
  await Deno.remove(checkout, { recursive: true });
  assert.ok(!existsSync(join(project, "node_modules/three")), "three is no dependency");
  assert.deepEqual(installedPackages(project), installedPackages(tried));
  const files = installedFiles(project);
  const expected = installedFiles(tried);
  assert.ok(expected.has("dist/npm/mod.js"), "the list is real");
  assert.deepEqual(new Set(files.keys()), new Set(expected.keys()));
  assert.deepEqual([...files.keys()].filter((path) => files.get(path) !== expected.get(path)), []);
  const args = ["--self-test", "--headless", "--size", "64x64"];
  await runTool(gantry.command, { args, env: gantry.env });
}

systemTest("npm installs a command and a typed library from a tarball", async (t) => {
  using place = workplace();
  const { checkout, project, gantry } = place;
  const args = ["pack", "--silent", "--pack-destination", place.path];
  const options = { args, cwd: checkout, timeoutMs: BUILD_TIMEOUT_MS };
  const tarball = join(place.path, (await runTool("npm", options)).trim());
  await place.install("--ignore-scripts", tarball);
  await Deno.remove(checkout, { recursive: true });

  await t.step("the command works", () => tryCommand(gantry));
  await t.step(
    "every entry point imports, with types and shared classes",
    () => tryLibrary(project),
  );
  await t.step("an application built on it works", async () => {
    await Deno.copyFile(join(ROOT, "tests/packaging/fixtures/app.ts"), join(project, "app.ts"));
    const args = ["run", ...PERMISSION_FLAGS, "--node-modules-dir=manual", join(project, "app.ts")];
    await tryApplication({ command: Deno.execPath(), args, env: gantry.env });
  });

  await t.step("the user's own settings in the working folder are left alone", async () => {
    using folder = temporaryFolder();
    const files = { "deno.json": "{ broken", "package.json": "{ broken", "deno.lock": "{ broken" };
    for (const [name, text] of Object.entries(files)) {
      await Deno.writeTextFile(join(folder.path, name), text);
    }
    const args = ["--size", "32x32", "--headless", "--json", "--screenshot", "out.png"];
    const env = { ...gantry.env, INIT_CWD: project };
    const { status, stderr } = await run(gantry.command, { args, env, cwd: folder.path });
    assert.equal(status, 0, stderr);
    assert.deepEqual(readdirSync(folder.path).sort(), [...Object.keys(files), "out.png"].sort());
  });

  await t.step("exit status and signals pass through", async () => {
    assert.equal((await run(gantry.command, { ...gantry, args: ["--no-such-flag"] })).status, 2);
    assert.equal((await run(gantry.command, { ...gantry, args: ["missing.glb"] })).status, 1);
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      await using child = spawn(gantry.command, { ...gantry, args: ["--graphics=none", "--json"] });
      await child.waitForLine(/./);
      child.kill(signal);
      // Only a program that got the signal, and had time to finish, prints its report.
      assert.equal(JSON.parse((await child.result()).stdout).selection, null);
    }
  });

  await t.step("a git URL builds and installs the same", () => tryGitUrl(project));

  needLinux("X11, to use the tutorial's app");
  await t.step("the tutorial leads to a shipped app", () => followTutorial(tarball));
});

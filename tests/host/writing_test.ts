/** Files and streams that cannot take what is written to them. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../platform/replace_file.ts";
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { assert } from "../support/assert.ts";
import { readPng } from "../support/image.ts";
import { needLinux } from "../support/left_out.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, temporaryFolder } from "../support/process.ts";
import { assertFails, gantry } from "./harness.ts";

const SHOT = ["--headless", "--size", "320x180", "--screenshot"];
/** A write fails past this many blocks of 512 bytes, as on a disk that fills up. */
const limitFiles = (blocks: number) => `trap "" XFSZ; ulimit -f ${blocks}; exec "$@"`;

/** Runs the command as "$@" of a shell script, with `home` for its files. */
function gantryIn(script: string, home: string, args: string[]) {
  const deno = [Deno.execPath(), "run", "--quiet", ...PERMISSION_FLAGS, join(ROOT, "main.ts")];
  const env = { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, MESA_SHADER_CACHE_DISABLE: "true" };
  return run("sh", { args: ["-c", script, "sh", ...deno, ...args], cwd: home, env });
}

function contentsOf(folder: string): Record<string, Uint8Array | undefined> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(paths.map((name) => {
    const path = join(folder, name);
    return [name, Deno.statSync(path).isFile ? Deno.readFileSync(path) : undefined];
  }));
}

systemTest("a write that fails keeps the old file and leaves no other", async () => {
  needLinux("a limit on the size of files");
  using home = temporaryFolder();
  const settings = JSON.stringify({ version: 1, gpu: "auto", note: "x".repeat(2000) });
  Deno.mkdirSync(join(home.path, "gantry"));
  Deno.writeTextFileSync(join(home.path, "gantry/settings.json"), settings);
  for (const name of ["old.png", "linked.png"]) Deno.writeTextFileSync(join(home.path, name), name);
  Deno.linkSync(join(home.path, "linked.png"), join(home.path, "twin.png"));
  // This fills Deno's own caches, which the limit would cut short.
  await gantry([...SHOT, "warm.png"]);

  const before = contentsOf(home.path);
  for (const name of ["old.png", "linked.png", "new.png"]) {
    const args = [...SHOT, name, "--gpu", "high", "--save-gpu"];
    const result = await gantryIn(limitFiles(1), home.path, args);
    assertFails(result, 1, /Cannot write the settings file[^]*Cannot write the screenshot/);
    assert.deepEqual(contentsOf(home.path), before, name);
  }
});

systemTest("a replaced file keeps its mode and its links", () => {
  needLinux("links and modes");
  using folder = temporaryFolder();
  const [file, link] = ["file", "link"].map((name) => join(folder.path, name));
  replaceFile(file, "first");
  Deno.symlinkSync(file, link);
  Deno.chmodSync(file, 0o660);
  replaceFile(link, "second");
  assert.equal(Deno.readTextFileSync(file), "second");
  assert.equal(Deno.statSync(file).mode! & 0o777, 0o660);
  assert.ok(Deno.lstatSync(link).isSymlink);
  assert.deepEqual(readdirSync(folder.path).sort(), ["file", "link"]);
});

systemTest("full or closed output stops no work", async () => {
  const redirections = { "2>/dev/full": 0, "2>&- >&-": 0, ">/dev/full": 1 };
  for (const [redirection, status] of Object.entries(redirections)) {
    using home = temporaryFolder();
    const script = `exec "$@" ${redirection}`;
    const listed = await gantryIn(script, home.path, ["--list-gpus", "--gpu=high", "--save-gpu"]);
    assert.ok(existsSync(join(home.path, "gantry/settings.json")), redirection);
    // A damaged file gives a warning, by another path than the other messages.
    Deno.writeTextFileSync(join(home.path, "gantry/settings.json"), "{");
    const drawn = await gantryIn(script, home.path, [...SHOT, "out.png", "--json"]);
    assert.deepEqual([listed.status, drawn.status], [status, status], redirection);
    assert.equal((await readPng(join(home.path, "out.png"))).width, 320);
  }
});

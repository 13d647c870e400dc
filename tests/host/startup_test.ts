/** What a quick start leaves out. `deno task bench:startup` has the times. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { dracoBoxGlb } from "../support/gltf.ts";
import { readPng } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, runTool, temporaryFolder } from "../support/process.ts";
import { Puppet } from "../window/puppet.ts";
import { centreIs, gantry, SMALL } from "./harness.ts";

const ONE_FRAME = [...SMALL, "--frames", "1"];

type Module = {
  specifier: string;
  dependencies?: { code?: { specifier: string }; isDynamic?: true }[];
};

/** The modules that load with the roots, by the output of `deno info`. */
function staticGraph(modules: Module[], roots: string[]) {
  const loaded = new Set(roots);
  for (const url of loaded) {
    const module = modules.find(({ specifier }) => specifier === url);
    for (const { code, isDynamic } of module?.dependencies ?? []) {
      if (code && !isDynamic) loaded.add(code.specifier);
    }
  }
  return loaded;
}

systemTest("a later run sets no timer until its second frame", async () => {
  await using display = await startDisplay();
  using cache = temporaryFolder();
  const env = { ...display.env, XDG_CACHE_HOME: cache.path };
  const denoFlags = [`--preload=${join(ROOT, "tests/host/fixtures/count_timers.ts")}`];
  const timers = async (frames: number) =>
    (await gantry([...SMALL, "--frames", `${frames}`], { env, denoFlags })).stdout;
  await gantry(ONE_FRAME, { env });
  assert.equal(await timers(1), "timers: 0\n");
  assert.match(await timers(2), /^timers: [1-9]/);
});

/** The modules that load with the command, and with these files that it imports later. */
async function loadedWith(later: string[]) {
  const args = ["info", "--json", "--no-npm", "--no-lock", "main.ts"];
  const { modules, roots } = JSON.parse(await runTool(Deno.execPath(), { args, cwd: ROOT }));
  const urls = later.map((path) => new URL(path, roots[0]).href);
  return [...staticGraph(modules, [...roots, ...urls])];
}

/** All that loads before the first frame of the triangles. */
async function loadedAtStart() {
  const loaded = await loadedWith([
    ...["host/app/application.ts", "host/cli/viewing.ts"],
    ...["host/scenes/triangles.ts", "rhi/webgpu/mod.ts"],
  ]);
  assert.ok(loaded.length > 100, "the graph is real");
  return loaded;
}

systemTest("the command starts without a package, and with one module of Node's", async () => {
  assert.deepEqual((await loadedAtStart()).filter((url) => !url.startsWith("file:")), [
    "node:util",
  ]);
});

systemTest("the command starts with only the passes that the plainest frame has", async () => {
  const optional =
    /\/renderer\/((environment|passes|shadows)\/.*|.*\/(lit|shadows|wireframe)\.wgsl)$/;
  assert.deepEqual((await loadedAtStart()).flatMap((url) => optional.exec(url)?.[1] ?? []).sort(), [
    ...["backdrop", "blended", "opaque", "publish", "write_records"].map((name) =>
      `passes/${name}.ts`
    ),
    "shadows/choose_lights.ts",
  ]);
});

systemTest("the command asks for its GPU before it loads the scene and the renderer", async () => {
  const loaded = await loadedWith([]);
  assert.ok(loaded.some((url) => url.endsWith("/platform/gpu/picker.ts")), "the graph is real");
  assert.deepEqual(
    loaded.filter((url) => /\/(scene\/(scene|camera)\.ts|renderer\/)/.test(url)),
    [],
  );
});

systemTest("the command launches no message bus; a program that takes text may", async () => {
  await using display = await startDisplay();
  using folder = temporaryFolder();
  const launched = join(folder.path, "launched");
  const script = `#!/bin/sh\n: > "${launched}"\nexit 1\n`;
  Deno.writeTextFileSync(join(folder.path, "dbus-launch"), script, { mode: 0o755 });
  const env = { ...display.env, PATH: folder.path };
  assert.equal((await gantry(ONE_FRAME, { env })).status, 0);
  assert.ok(!existsSync(launched));

  // The bus's library prefers the system's own launcher to one on PATH.
  if (existsSync("/usr/bin/dbus-launch")) return;
  await using puppet = new Puppet(env, "plain");
  await puppet.next("open");
  assert.ok(existsSync(launched));
});

systemTest("on Wayland the command keeps the keyboard's table readable", async () => {
  await using display = await startDisplay({ width: 640, height: 480, wayland: true });
  // The keyboard is announced at a moment of the compositor's choosing.
  for (let run = 0; run < 3; run++) {
    const { status, stderr } = await gantry(ONE_FRAME, { env: display.env });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /xkbcommon/);
  }
});

systemTest("deno task run finds the decoder and the panel that it loads late", async () => {
  using folder = temporaryFolder();
  const [model, picture] = ["box.glb", "box.png"].map((name) => join(folder.path, name));
  Deno.writeFileSync(model, await dracoBoxGlb([0, 1, 0, 1]));
  const flags = ["--headless", "--panel", "--screenshot", picture];
  const env = { XDG_CACHE_HOME: folder.path };
  await runTool(Deno.execPath(), { args: ["task", "run", model, ...flags], cwd: ROOT, env });
  assert.ok(centreIs(await readPng(picture), 1));
});

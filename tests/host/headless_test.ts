import { existsSync } from "node:fs";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { boxFile, boxGlb, GltfBuilder } from "../support/gltf.ts";
import { assertImagesMatch, compareImages, pixelAt, readPng } from "../support/image.ts";
import { needLinux } from "../support/left_out.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, run, runDeno, temporaryFolder, waitFor } from "../support/process.ts";
import { DISCRETE, pretendMachine, SOFTWARE } from "../support/stand_in/mod.ts";
import {
  assertFails,
  centreIs,
  coverage,
  drawn,
  gantry,
  showsTriangles,
  SMALL,
  startGantry,
} from "./harness.ts";

systemTest("--help and --version are data, and a wrong call has status 2", async () => {
  assert.equal(
    (await gantry(["--version"], { permissions: [] })).stdout,
    `gantry ${config.version}\n`,
  );
  const { stdout } = await gantry(["--help"], { permissions: [] });
  const manual = await Deno.readTextFile(join(ROOT, "docs/command-line.md"));
  for (const [flag] of stdout.matchAll(/--[a-z-]+/g)) assert.ok(manual.includes(flag), flag);
  assertFails(await gantry(["--size", "big"]), 2, /--size/);
  assertFails(await gantry(["--gpu", "fastest"]), 2, /fastest/);
});

systemTest("the triangles are drawn off screen, and the log names the fallback", async () => {
  using machine = await pretendMachine(SOFTWARE);
  const { report, stderr, image } = await drawn(["--headless", ...SMALL], { env: machine.env });
  assert.deepEqual([image.width, image.height], [320, 180]);
  assert.ok(showsTriangles(image));
  assert.match(stderr, /Software Rasteriser.*\nReason: SOFTWARE FALLBACK.*\nThe CPU is rendering/);
  const { selection, firstFrameMs, cpuFrameMs, ...counts } = report;
  assert.deepEqual(counts, { frames: 1, recoveries: 0, drawCalls: 2, warnings: [] });
  assert.equal(selection.software, true);
  assert.ok(firstFrameMs > cpuFrameMs && cpuFrameMs > 0);
});

systemTest("--ground adds a shadow over any background, and leaves the model alone", async () => {
  using folder = temporaryFolder();
  const model = join(folder.path, "box.glb");
  await Deno.writeFile(model, boxGlb());
  const flags = [model, "--headless", "--size", "128x72", "--background", "transparent"];
  const [{ image: without }, { image }] = [await drawn(flags), await drawn([...flags, "--ground"])];
  let shadowed = 0;
  for (let at = 0; at < image.data.length; at += 4) {
    const [before, after] = [without, image].map(({ data }) => [...data.subarray(at, at + 4)]);
    if (before[3] === 255) assert.deepEqual(after, before);
    if (before[3] === 0) assert.ok(after[0] === 0 && after[3] <= 128, `${after}`);
    if (before[3] === 0 && after[3] >= 127) shadowed++;
  }
  assert.ok(shadowed > 50, `${shadowed} pixels are in full shadow`);
});

systemTest("with no display a run says so, and writes its frame where it was typed", async () => {
  needLinux("a session without a display");
  using typedIn = temporaryFolder();
  await Deno.writeFile(join(typedIn.path, "my box.GLB"), boxGlb());
  const env = { INIT_CWD: typedIn.path };
  const { status, stderr } = await gantry(["my box.GLB", ...SMALL], { cwd: ROOT, env });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /no display/);
  assert.ok(centreIs(await readPng(join(typedIn.path, "gantry-frame.png")), 0));
  assertFails(await gantry(["--self-test"]), 1, /no display.*--headless/s);
});

systemTest("no usable adapter is a short message with every cause", async () => {
  using machine = await pretendMachine({ ...DISCRETE, failAt: "device" }, SOFTWARE);
  const refused = await gantry(["--headless", "--no-software"], { env: machine.env });
  assertFails(refused, 1, /RTX 4090.*did not open a device.*Software Rasteriser.*software/s);
  using bare = await pretendMachine();
  assertFails(await gantry(["--headless"], { env: bare.env }), 1, /software.*needs.*driver/is);
});

systemTest("a stored choice is used until it is forgotten", async () => {
  using machine = await pretendMachine(DISCRETE, SOFTWARE);
  const { env } = machine;
  const run = ["--headless", "--size", "8x8"];
  assert.match(
    (await gantry([...run, "--gpu", "name:soft", "--save-gpu"], { env })).stderr,
    /Stored/,
  );
  assert.match((await gantry(run, { env })).stderr, /^GPU: Software Rasteriser/);
  assert.match((await gantry(["--forget-gpu"], { env })).stderr, /^Forgot[^\n]*\n$/);
  const list = await gantry(["--list-gpus", "--json"], { env });
  assert.match(JSON.parse(list.stdout).reason, /RTX 4090/);
});

systemTest("--graphics none and null load no window system and no driver", async () => {
  needLinux("the dynamic linker's log");
  const native = /libSDL|libvulkan|libEGL|libGL|_dri\.so/;
  const libraries = async (...args: string[]): Promise<string> => {
    // The dynamic linker names each library that the process ever loads.
    const env = {
      LD_DEBUG: "files",
      DISPLAY: ":987",
      GANTRY_GPU: args[1] === "gpu" ? "" : "wrong",
    };
    const { status, stdout, stderr } = await gantry([...args, "--json", "--size", "8x8"], { env });
    assert.equal(status, 0);
    const { selection, frames, drawCalls } = JSON.parse(stdout);
    const expected = [args[1] !== "gpu", 3, args[1] === "none" ? 0 : 2];
    assert.deepEqual([selection === null, frames, drawCalls], expected);
    return stderr;
  };
  assert.match(await libraries("--graphics", "gpu", "--frames", "3"), native);
  assert.doesNotMatch(await libraries("--graphics", "none", "--frames", "3"), native);
  assert.doesNotMatch(await libraries("--graphics", "null", "--frames", "3"), native);
});

systemTest("the self-test passes headless and on the null backend", async () => {
  for (const mode of [["--headless"], ["--graphics", "null", "--scene", "cubes"]]) {
    const { status, stderr } = await gantry(["--self-test", ...SMALL, ...mode]);
    assert.equal(status, 0, stderr);
    assert.match(stderr, /Self-test passed/);
  }
});

systemTest("the same number of frames gives the same picture of moving cubes", async () => {
  const cubes = ["--headless", "--scene", "cubes", "--count", "27", "--moving", ...SMALL];
  const after = (frames: number) => drawn([...cubes, "--frames", `${frames}`]);
  const [first, second, other] = [await after(20), await after(20), await after(1)];
  assert.equal(first.report.frames, 20);
  assertImagesMatch(first.image, second.image);
  assert.ok(compareImages(first.image, other.image).differingPixels > 100);
});

systemTest("four views each frame the model from a direction of their own", async () => {
  using folder = temporaryFolder();
  await Deno.writeFile(join(folder.path, "box.glb"), boxGlb());
  const { image } = await drawn(["box.glb", "--headless", "--views", "4", ...SMALL], {
    cwd: folder.path,
  });
  const areas = [[0, 0], [0.5, 0], [0, 0.5], [0.5, 0.5]].map(([x, y]) => {
    const { top, bottom, pixels } = coverage(image, x, y, x + 0.5, y + 0.5);
    assert.ok(top > y * 180 && bottom < y * 180 + 89, "the model is inside its view");
    assert.ok(bottom - top > 45, "and fills most of it");
    return pixels;
  });
  assert.equal(new Set(areas).size, 4);
});

systemTest(
  "a model under its own daylight is not burnt out, and its text is harmless",
  async () => {
    needLinux("control characters in a file's name");
    using folder = temporaryFolder();
    const file = boxFile([0.2, 0.2, 0.2, 1]);
    const name = "KHR_lights_punctual";
    file.json.extensions = file.extension(name, {
      lights: [{ type: "directional", intensity: 1e5 }],
    });
    file.root({ extensions: { [name]: { light: 0 } } });
    file.extension("X_\x1b[2J\nodd");
    await Deno.writeFile(join(folder.path, "sun\x1b[31m.glb"), file.glb());
    const { image, stderr } = await drawn(["sun\x1b[31m.glb", "--headless", ...SMALL], {
      cwd: folder.path,
    });
    // Albedo 0.2 under π lux gives 0.2, or level 124; the studio adds at most as much again and a half.
    const [level] = pixelAt(image, 150, 100);
    assert.ok(level > 110 && level < 190, `level ${level}`);
    assert.match(stderr, /^Warning: .*odd/m);
    assert.doesNotMatch(stderr.replaceAll("\n", ""), /\p{Cc}/u);
  },
);

systemTest("an empty model and the widest image are drawn", async () => {
  using folder = temporaryFolder();
  await Deno.writeFile(join(folder.path, "empty.glb"), new GltfBuilder().glb());
  const args = ["empty.glb", "--headless", "--size", "16384x1", "--views", "4"];
  const { image } = await drawn(args, { cwd: folder.path });
  assert.deepEqual([image.width, coverage(image).pixels], [16384, 0]);
});

systemTest("a bad model or screenshot path fails, and no file is harmed", async () => {
  using folder = temporaryFolder();
  const cwd = folder.path;
  const attempt = (...args: string[]) => gantry(["--headless", ...args], { cwd });
  await Deno.writeTextFile(join(cwd, "notes.glb"), "not a model");
  assertFails(await attempt("notes.glb", "--screenshot", "new.png"), 1, /notes\.glb/);
  assertFails(
    await attempt("missing.glb", "--screenshot", "notes.glb"),
    1,
    /missing\.glb.*no such/,
  );
  assertFails(await attempt("notes.glb", "--screenshot", "./notes.glb"), 1, /it is the model/);
  assertFails(
    await attempt("--screenshot", "no/such.png"),
    1,
    /^Cannot write.*folder does not exist/,
  );
  assertFails(await attempt("--screenshot", "."), 1, /^Cannot write.*is a folder/);
  assert.equal(existsSync(join(cwd, "new.png")), false);
  assert.equal(await Deno.readTextFile(join(cwd, "notes.glb")), "not a model");
});

systemTest(
  "Ctrl-C exits cleanly while a driver hangs, and mid-run keeps the last frame",
  async () => {
    using machine = await pretendMachine({ ...DISCRETE, hangAt: "instance" });
    const env = { ...machine.env, GANTRY_DRIVER_TIMEOUT_MS: "50000" };
    await using starting = startGantry(["--headless"], { env });
    const { pid } = await waitFor("the hang", () => machine.log({ event: "hang" })[0]);
    starting.kill("SIGINT");
    const early = await starting.result();
    assert.deepEqual([early.status, early.stderr], [0, ""]);
    const hasEnded = async () => /^$|\) Z /.test(await stateOf(pid));
    await waitFor("the survey's child to end", hasEnded, 5000).catch((error) => {
      Deno.kill(pid, "SIGKILL");
      throw error;
    });

    await machine.install(DISCRETE);
    const args = [
      "--headless",
      "--frames",
      "1000000000",
      "--json",
      "--screenshot",
      "a.png",
      ...SMALL,
    ];
    await using running = startGantry(args, { env });
    await waitFor("frames", () => machine.log({ role: "app", event: "submit" }).length > 10);
    running.kill("SIGINT");
    const { status, stdout } = await running.result();
    assert.ok(status === 0 && JSON.parse(stdout).frames > 1);
    assert.ok(showsTriangles(await readPng(join(running.folder, "a.png"))));
  },
);

/** Reading `/proc` takes every permission, so `cat` does it. */
async function stateOf(pid: number): Promise<string> {
  return (await run("cat", { args: [`/proc/${pid}/stat`] })).stdout;
}

systemTest("timers and sockets are served while frames are drawn without vsync", async () => {
  const { status, stdout, stderr } = await runDeno("tests/host/fixtures/responsive.ts", {
    denoFlags: ["--allow-net=127.0.0.1"],
  });
  assert.equal(status, 0, stderr);
  const { frames, echo } = JSON.parse(stdout);
  // Each of the two reads may wait for one frame, and so may starting the clock.
  assert.ok(frames > 0 && echo <= 3, stdout);
});

systemTest("a window without a display is refused as that, also after a headless GPU", async () => {
  const { stdout, stderr } = await runDeno("tests/host/fixtures/no_display.ts");
  assert.equal(stdout, "no-display\n", stderr);
});

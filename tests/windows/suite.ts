/**
 * `deno task test:windows [COMMAND...]`: the Windows build, run as its users run it. On Linux,
 * COMMAND starts Windows' Deno under Wine, and the tests with stand-in GPUs run too.
 */

import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { SelectionReport } from "../../select/mod.ts";
import { PERMISSION_FLAGS } from "../../tools/deno.ts";
import { pairFile } from "../animation/files.ts";
import { assertFails, centreIs, coverage, showsTriangles } from "../host/harness.ts";
import { assert } from "../support/assert.ts";
import { boxGlb, dracoBoxGlb, ktx2QuadGlb } from "../support/gltf.ts";
import {
  assertPixel,
  compareImages,
  type Image,
  isNear,
  pixelAt,
  readPng,
} from "../support/image.ts";
import { ROOT, runTool } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, RADEON } from "../support/stand_in/mod.ts";
import { closeWineDisplay, Desktop, IS_WINE, windowsPath } from "./desktop.ts";
import type { Action } from "./operator.ts";

type Body = (desktop: Desktop) => Promise<void>;

function test(name: string, body: Body, ignore = false): void {
  Deno.test({ name, ignore }, async () => {
    using desktop = new Desktop();
    await body(desktop);
  });
}
const standInTest = (name: string, body: Body) => test(`${name} (Wine only)`, body, !IS_WINE);
Deno.test.afterAll(closeWineDisplay);

const ESCAPE = ["key", "Escape"] as const;
/** The viewer takes keys once its model has loaded. */
const LOADED = ["await-title", "H lists the keys"] as const;
const differing = (a: Image, b: Image) => compareImages(a, b, 1).differingPixels;
const chosenIn = ({ adapters, selected }: SelectionReport) => adapters[selected!];

test("the task passes the self-test in a window", async (desktop) => {
  const task = ["task", `--config=${windowsPath(join(ROOT, "deno.json"))}`, "run"];
  const { status, stderr } = await desktop.deno([...task, "--self-test", "--size", "320x240"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Self-test passed: 2 views/);
});

for (const present of ["direct", "copy"]) {
  test(`the picture follows resizes and a minimise, presented ${present}`, async (desktop) => {
    const resizes = [400, 360, 500, 440, 480].map((width) => ["resize", width, 300] as const);
    const actions = [...resizes, ["minimise"], ["restore"], ["close"]] as const;
    const { image, report } = await desktop.drawn(["--present", present], { actions });
    assert.deepEqual([image.width, image.height, report.recoveries], [480, 300, 0]);
    assert.ok(showsTriangles(image));
  });
}

test("a drag orbits, F frames again, and F1 shows the panel", async (desktop) => {
  Deno.writeFileSync(desktop.path("box.glb"), boxGlb());
  const after = async (...actions: Action[]) =>
    (await desktop.drawn(["box.glb"], { actions: [LOADED, ...actions, ESCAPE] })).image;
  const still = await after();
  assert.ok(differing(still, await after(["drag", 40])) > 1000);
  assert.equal(differing(still, await after(["drag", 40], ["key", "F"])), 0);
  assert.ok(coverage(await after(["key", "F1"])).pixels > coverage(still).pixels + 1000);
});

test("the viewer shows a KTX2 texture, and at a key its normals", async (desktop) => {
  Deno.writeFileSync(desktop.path("quad.glb"), await ktx2QuadGlb([20, 200, 60, 255]));
  const after = async (...actions: Action[]) =>
    (await desktop.drawn(["quad.glb"], { actions: [LOADED, ...actions, ESCAPE] })).image;
  assertPixel(await after(), 160, 120, [20, 200, 60], 8); // Basis Universal is lossy.
  assertPixel(await after(["key", "N"]), 160, 120, [128, 128, 255], 1);
});

test("an application has shadows, a posed skin, text and input", async (desktop) => {
  Deno.writeFileSync(desktop.path("pair.glb"), pairFile().glb());
  const actions = [["type", "Hé"], ["wheel", 2], ["close"]] as const;
  const { status, stdout, stderr } = await desktop.run("tests/windows/application.ts", [], {
    actions,
  });
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), { typed: "Hé", wheel: 2, clipboard: "größer\nzwei" });

  const image = await readPng(desktop.path("out.png"));
  const at = (x: number, y: number) => pixelAt(image, 160 + 80 * x, 120 - 80 * y);
  assert.ok(at(0, -1)[0] < 5 && at(1, -1)[0] > 150, "the wall is dark only in the shadow");
  assert.deepEqual(at(1, 1), [0, 255, 0, 255], "the right square has risen by 1 m");
  assert.ok(at(1, 0)[0] > 150, "and has left its place");
  const row = Array.from({ length: 50 }, (_, x) => pixelAt(image, x, 28));
  assert.ok(row.some((pixel) => isNear(pixel, [255, 0, 0], 1)), "the typed text is drawn");
});

test("a compressed model opens from a Windows path", async (desktop) => {
  Deno.mkdirSync(desktop.path("my models"));
  const model = desktop.path("my models/würfel #1.glb");
  Deno.writeFileSync(model, await dracoBoxGlb([0, 1, 0, 1]));
  for (const path of [windowsPath(model), "my models\\würfel #1.glb"]) {
    assert.ok(centreIs((await desktop.drawn([path, "--frames", "2"])).image, 1), path);
  }
  assert.deepEqual(readdirSync(desktop.path(".")).filter((name) => name.endsWith(".tmp")), []);
});

test("Ctrl-C ends a run with its screenshot and report", async (desktop) => {
  const { image, report } = await desktop.drawn([], { actions: [["ctrl-c"]] });
  assert.ok(report.frames > 0 && showsTriangles(image));
});

test("the list's choice is stored, used and forgotten", async (desktop) => {
  const list = async (...flags: string[]): Promise<SelectionReport> => {
    const { status, stdout, stderr } = await desktop.gantry(["--list-gpus", "--json", ...flags]);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  };
  assert.notEqual((await list("--gpu", "low", "--save-gpu")).selected, null);
  assert.deepEqual(readdirSync(desktop.path("Roaming/gantry")), ["settings.json"]);
  assert.equal((await list()).mode, "low-power");
  assert.equal((await list("--forget-gpu")).mode, "auto");
});

test("a destroyed device is replaced", async (desktop) => {
  const denoFlags = [`--preload=${windowsPath(join(ROOT, "tests/windows/lose_device.ts"))}`];
  const { image, report } = await desktop.drawn(["--frames", "12"], { denoFlags });
  assert.deepEqual([report.frames, report.recoveries, showsTriangles(image)], [12, 1, true]);
});

test("a bundle finds SDL2.dll beside it, and says where to put one", async (desktop) => {
  const bundle = desktop.path("my bundle");
  const args = ["task", "bundle", "--output", bundle];
  await runTool(Deno.execPath(), { args, cwd: ROOT, timeoutMs: 300_000 });
  Deno.writeFileSync(desktop.path("box.glb"), await dracoBoxGlb([0, 1, 0, 1]));
  const command = [
    ...["run", "--no-config", "--no-npm", "--no-remote", "--unstable-webgpu", ...PERMISSION_FLAGS],
    ...["my bundle\\main.js", "box.glb", "--frames=2", "--size=320x240", "--screenshot=out.png"],
  ];
  assertFails(await desktop.deno(command, { moveSdlTo: "" }), 1, /SDL2\.dll .* beside the program/);
  const { status, stderr } = await desktop.deno(command, { moveSdlTo: windowsPath(bundle) });
  assert.equal(status, 0, stderr);
  assert.ok(centreIs(await readPng(desktop.path("out.png")), 1));
});

standInTest("the list has every card under Vulkan, and DXGI's card under DX12", async (desktop) => {
  using machine = await pretendMachine(INTEGRATED, DISCRETE, RADEON);
  const { stdout } = await desktop.gantry(["--list-gpus", "--json"], { drivers: machine.env });
  const { adapters }: SelectionReport = JSON.parse(stdout);
  const under = (api: string) => adapters.filter((entry) => entry.api === api);
  const vendors = under("vulkan").map(({ vendorId }) => vendorId);
  assert.deepEqual(vendors.sort((a, b) => a - b), [0x1002, 0x10de, 0x8086]);
  // Wine's DXGI knows only one card. Only DXGI tells a driver's version in four parts.
  const [card] = under("dx12");
  assert.deepEqual([card.vendorId, card.class], [DISCRETE.vendorId, "discrete"]);
  assert.match(card.driver!, /^\d+(\.\d+){3}$/);
  assert.ok(card.memoryBytes! > 0);
});

standInTest("a hybrid laptop draws on the GPU that the mode asks for", async (desktop) => {
  using machine = await pretendMachine(INTEGRATED, DISCRETE);
  for (const [mode, gpu] of [["high-performance", DISCRETE], ["low-power", INTEGRATED]] as const) {
    machine.clearLog();
    const { report } = await desktop.drawn(["--gpu", mode, "--frames=3"], { drivers: machine.env });
    assert.equal(chosenIn(report.selection).name, gpu.name);
    assert.deepEqual(machine.drew("present"), [gpu.id]);
  }
});

standInTest("a lost device is replaced, on another GPU if its own has gone", async (desktop) => {
  for (const [loseForGood, last] of [[false, DISCRETE], [true, INTEGRATED]] as const) {
    const failing = { ...DISCRETE, loseAtSubmits: [6], loseForGood };
    using machine = await pretendMachine(INTEGRATED, failing);
    // In a small window, the notice of the move would cover the triangles.
    const flags = ["--frames=12", "--size=800x600"];
    const { report, image } = await desktop.drawn(flags, { drivers: machine.env });
    assert.deepEqual([report.frames, report.recoveries, showsTriangles(image)], [12, 1, true]);
    assert.equal(machine.drew("present").at(-1), last.id);
  }
});

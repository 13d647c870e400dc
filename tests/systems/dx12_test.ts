/** Windows with DX12, imitated on lavapipe. */

import type { SelectionReport } from "../../select/mod.ts";
import { assertFails, drawn, gantry, Puppet, showsTriangles, SMALL } from "../host/harness.ts";
import { verdicts } from "../selection/harness.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno, spawnDeno } from "../support/process.ts";
import { DISCRETE, pretendMachine, SOFTWARE } from "../support/stand_in/mod.ts";
import { CanvasProgram } from "./canvas_program.ts";
import { type Card, Imitation } from "./imitation/mod.ts";

const GIB = 2 ** 30;
const card = (name: string, kind: Card["class"], vendorId: number, deviceId: number): Card => (
  { name, class: kind, vendorId, deviceId }
);
const GEFORCE = {
  ...card(DISCRETE.name, "discrete", DISCRETE.vendorId, DISCRETE.deviceId),
  memoryBytes: 24 * GIB,
  frequency: 1e9,
};
const RADEON = { ...card("Radeon™ RX 6800", "discrete", 0x1002, 0x73bf), memoryBytes: 16 * GIB };
const IRIS = { ...card("Iris Xe", "integrated", 0x8086, 0x46a8), frequency: 12_500_000 };
const WARP = card("Microsoft Basic Render Driver", "cpu", 0x1414, 0x8c);
const REFUSING = { ...GEFORCE, refusesShaders: true };

const pc = (...cards: Card[]) => new Imitation({ os: "windows", cards });
const chosen = ({ adapters, selected }: SelectionReport) => adapters[selected!];

async function list(system: Imitation, env = {}): Promise<SelectionReport> {
  const { stdout, stderr } = await gantry(
    ["--list-gpus", "--json", "--headless"],
    system.options(env),
  );
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

systemTest("every DX12 card is listed with its class, its memory and its verdict", async () => {
  const old = { ...card("GeForce 210", "discrete", 0x10de, 0xa65), noD3d12: true };
  using system = pc(IRIS, old, GEFORCE, RADEON, GEFORCE, WARP);
  const report = await list(system);
  assert.deepEqual(report.adapters.map((each) => [each.name, each.class, each.memoryBytes]), [
    [IRIS.name, "integrated", null],
    [old.name, "unknown", null],
    [GEFORCE.name, "discrete", 24 * GIB],
    [RADEON.name, "discrete", 16 * GIB],
    [GEFORCE.name, "discrete", 24 * GIB],
    [WARP.name, "cpu", null],
  ]);
  assert.deepEqual(verdicts(report), ["", "hidden", "", "unreachable", "unreachable", ""]);
  assert.deepEqual([report.selected, chosen(report).driver], [2, "32.0.15.6094"]);
  assert.deepEqual(report.notices, []);
});

systemTest("a survey on Windows with one core leaves Deno a thread to write with", async () => {
  using system = new Imitation({ os: "windows", cards: [IRIS, GEFORCE], cores: 1 });
  assert.deepEqual(verdicts(await list(system)), ["", ""]);
  assert.ok(system.count("child start") > 1);
  assert.equal(system.count("app out-of-threads"), 0);
});

systemTest("a DX12 card that Vulkan knows for software is no hardware", async () => {
  const software = { ...SOFTWARE, deviceId: 0 };
  using machine = await pretendMachine(software);
  const posing = card(software.name, "integrated", software.vendorId, 0);
  using system = new Imitation({ os: "windows", cards: [posing], vulkan: true });
  const report = await list(system, { VK_DRIVER_FILES: machine.env.VK_DRIVER_FILES });
  assert.deepEqual(report.adapters.map((each) => each.class), ["cpu", "cpu"]);
});

systemTest("a laptop without Vulkan keeps its survey until its cards change", async () => {
  using system = pc(WARP, IRIS);
  const run = async () => {
    system.clearLog();
    return chosen((await drawn(["--headless", ...SMALL], system.options())).report.selection);
  };
  assert.equal((await run()).fingerprint, "8086:46a8:dx12");
  await run();
  assert.deepEqual([system.count("child start"), system.count("app request")], [0, 1]);
  system.change({ os: "windows", cards: [WARP, IRIS, RADEON] });
  assert.equal((await run()).name, RADEON.name);
});

systemTest("slow DX12 requests are not taken for a hang", async () => {
  using system = new Imitation({ os: "windows", cards: [GEFORCE], requestMs: 1100 });
  const env = { GANTRY_DRIVER_TIMEOUT_MS: "1000", DENO_WEBGPU_BACKEND: "dx12" };
  assert.deepEqual(verdicts(await list(system, env)), [""]);
});

systemTest("a DX12 card's clock ticks at its own rate, or gives no times", async () => {
  using system = pc(IRIS, RADEON);
  for (const [gpu, tick] of [["low-power", 80], ["high-performance", null]] as const) {
    const options = { ...system.options(), args: [gpu] };
    const { stdout, stderr } = await runDeno("tests/systems/programs/clock.ts", options);
    assert.equal(stdout.trim(), String(tick), stderr);
  }
});

systemTest("an app on DX12 is resized many times on one device", async () => {
  await using display = await startDisplay();
  using system = pc(GEFORCE);
  const { env, denoFlags } = system.options(display.env);
  await using puppet = new Puppet({ window: true }, env, denoFlags);
  await puppet.ask("storm", 8);
  assert.equal((await puppet.ask("status")).recoveries, 0);
  await puppet.finish();
  assert.equal(system.count("app failed-rebuild"), 0);
  assert.ok(system.count("app rebuild") >= 8);
});

systemTest("a DX12 card is opened again after a loss, though its window had frames", async () => {
  await using display = await startDisplay();
  using machine = await pretendMachine(DISCRETE);
  using system = pc(GEFORCE, WARP);
  const drivers = { VK_DRIVER_FILES: machine.env.VK_DRIVER_FILES };
  const { env, denoFlags } = system.options({ ...display.env, ...drivers });
  await using puppet = new Puppet({ window: true }, env, denoFlags);
  // A readback gives the device a second swapchain, for the safe wait.
  await puppet.picture();
  machine.lose(DISCRETE);
  assert.equal((await puppet.settled(1)).adapter, GEFORCE.name);
  machine.faultSurface(DISCRETE, "acquire", "device-lost");
  assert.equal((await puppet.settled(2)).adapter, GEFORCE.name);
  await puppet.finish();
});

systemTest("a safe wait on DX12 leaves no frame to block the next", async () => {
  await using display = await startDisplay();
  using system = pc(GEFORCE);
  await using program = spawnDeno("tests/systems/programs/waits.ts", system.options(display.env));
  assert.equal(await program.waitForLine(/^idle/), "idle true,true,true");
  assert.equal(system.count("app failed-rebuild"), 0);
});

systemTest("a canvas on DX12 is resized while its program holds the last view", async () => {
  await using display = await startDisplay();
  using system = pc(GEFORCE);
  await using program = new CanvasProgram(display, system);
  for (const [width, height, green] of [[100, 80, 1], [40, 90, 0], [120, 120, 1]]) {
    const size = await program.draw([0, green, 1, 1], { frames: 2, size: [width, height] });
    assert.deepEqual([size.width, size.height], [width, height]);
    await program.shows([0, 255 * green, 255]);
  }
  assert.equal(system.count("app failed-rebuild"), 0);
});

systemTest(
  "a card whose compiler refuses a built-in shader is reached through Vulkan",
  async () => {
    // With equal limits on both, the ranking starts with DX12.
    using machine = await pretendMachine({ ...DISCRETE, storageBuffers: 8, textureEdge: 8192 });
    using system = new Imitation({ os: "windows", cards: [REFUSING], vulkan: true });
    const options = system.options({ VK_DRIVER_FILES: machine.env.VK_DRIVER_FILES });

    const { report, image, stderr } = await drawn(["--headless", ...SMALL], options);
    assert.ok(showsTriangles(image));
    assert.equal(chosen(report.selection).fingerprint, "10de:2684:vulkan");
    assert.deepEqual(verdicts(report.selection), ["", "device-failed"]);
    assert.match(
      stderr,
      /compiler refused the built-in .*X3511: unable to unroll loop\).* on vulkan/,
    );

    const specific = await gantry(["--headless", "--gpu", "10de:2684:dx12", ...SMALL], options);
    assertFails(specific, 1, /compiler refused.*X3511.*no other is substituted/s);
  },
);

systemTest("a window moves on from a refusing compiler, but not for a user's shader", async () => {
  await using display = await startDisplay();
  using system = pc(IRIS, REFUSING);
  const { report } = await drawn(["--frames", "2", ...SMALL], system.options(display.env));
  assert.deepEqual([chosen(report.selection).name, report.frames], [IRIS.name, 2]);
  assert.equal(system.count("app frozen"), 0, "the second card has a new window");

  const own = await runDeno("tests/systems/programs/own_shader.ts", system.options(display.env));
  assert.equal(own.stdout, "shader-invalid 1\nbackend-error 1\n", own.stderr);
});

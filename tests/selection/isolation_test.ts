/** No driver can crash or hang the program, and the survey adapts to what it is allowed to do. */

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { PERMISSIONS, systemTest } from "../support/needs.ts";
import { ROOT, run, runTool, waitFor } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, RADEON, SOFTWARE } from "../support/stand_in/mod.ts";
import { attempt, expectDrawnBy, finish, isRunning, list, start, verdicts } from "./harness.ts";

const without = (name: string) => ({ permissions: PERMISSIONS.filter((each) => each !== name) });

systemTest(
  "a crash at any step is laid at its own driver, which the program never loads",
  async () => {
    await using display = await startDisplay();
    const steps = ["load", "enumerate", "surface", "device", "present"] as const;
    const crashers = steps.map((crashAt, n) => ({
      ...DISCRETE,
      id: crashAt,
      deviceId: n,
      crashAt,
    }));
    using machine = await pretendMachine(...crashers, INTEGRATED, SOFTWARE);
    const report = await expectDrawnBy(INTEGRATED, machine, [], { display });
    assert.deepEqual(verdicts(report), [...steps.map(() => "driver-crashed"), "", ""]);
    assert.match(report.adapters[0].name, /driver0\.json/);
    const loaded = () => machine.log({ role: "app", event: "load" }).map(({ gpu }) => gpu).sort();
    assert.deepEqual(loaded(), [INTEGRATED.id, SOFTWARE.id]);
    await expectDrawnBy(INTEGRATED, machine, [], { display });
    assert.deepEqual([loaded(), machine.log({ role: "survey" })], [
      [INTEGRATED.id, SOFTWARE.id],
      [],
    ]);
  },
);

systemTest(
  "a bystander that crashes only under wgpu does not take the winner with it",
  async () => {
    using machine = await pretendMachine(
      DISCRETE,
      { ...INTEGRATED, crashAt: "features" },
      SOFTWARE,
    );
    assert.deepEqual(verdicts(await expectDrawnBy(DISCRETE, machine)), ["", "driver-crashed", ""]);
  },
);

systemTest("a hung driver is given up after five seconds, once, and leaves no child", async () => {
  using machine = await pretendMachine({ ...DISCRETE, hangAt: "instance" }, INTEGRATED);
  const options = { env: { GANTRY_DRIVER_TIMEOUT_MS: undefined } };
  const report = await expectDrawnBy(INTEGRATED, machine, [], options);
  assert.deepEqual(verdicts(report), ["driver-hung", ""]);
  assert.match(report.adapters[0].rejections[0].message, /\b5 s\b/);
  for (const { pid } of machine.log({ role: "survey" })) assert.equal(await isRunning(pid), false);

  await expectDrawnBy(INTEGRATED, machine, [], options);
  assert.deepEqual(machine.log({ event: "hang" }), []);
});

systemTest("a driver that crashes as the process exits does not spoil its status", async () => {
  using machine = await pretendMachine({ ...DISCRETE, crashAt: "exit" });
  await expectDrawnBy(DISCRETE, machine);
  const program = "tests/selection/fixtures/ending.ts";
  for (const [how, status] of Object.entries({ return: 3, exit: 3, throw: 1, reject: 1 })) {
    const result = await finish(machine, [how], { program });
    assert.deepEqual(
      [result.status, result.stdout],
      [status, status === 3 ? "unloaded\n" : ""],
      how,
    );
  }
});

systemTest("a headless run shows no driver the display", async () => {
  using machine = await pretendMachine(DISCRETE);
  await using display = await startDisplay();
  for (const run of ["first", "later"]) {
    await expectDrawnBy(DISCRETE, machine, [], { env: display.env });
    assert.deepEqual(machine.log({ event: "display" }), [], run);
  }
  await expectDrawnBy(DISCRETE, machine, [], { display });
  assert.notDeepEqual(machine.log({ event: "display" }), []);
});

systemTest("a child stuck in a driver ends when its parent is killed", async () => {
  // Without FFI, as on other systems, a thread of the child watches instead of the kernel.
  for (
    const [hangAt, options] of [["load", {}], ["device", {}], ["device", without("ffi")]] as const
  ) {
    using machine = await pretendMachine({ ...DISCRETE, hangAt });
    await using parent = start(machine, ["--list-gpus"], options);
    const { pid } = await waitFor("the hang", () => machine.log({ event: "hang" })[0]);
    assert.ok(await isRunning(pid));
    parent.kill("SIGKILL");
    await waitFor("the child to end", async () => !await isRunning(pid));
  }
});

systemTest(
  "without FFI, WebGPU alone finds the classes and a crash is still contained",
  async () => {
    using machine = await pretendMachine(INTEGRATED, DISCRETE, { ...RADEON, crashAt: "instance" });
    const report = await expectDrawnBy(INTEGRATED, machine, ["--gpu", "low"], without("ffi"));
    const classes = Object.fromEntries(report.adapters.map((each) => [each.name, each.class]));
    assert.deepEqual([classes[DISCRETE.name], classes[INTEGRATED.name]], [
      "discrete",
      "integrated",
    ]);
    assert.deepEqual(verdicts(report), ["", "", "driver-crashed"]);
    assert.match(report.notices.join(), /--allow-ffi/);
  },
);

systemTest(
  "without child processes, the survey runs in process and says what it risks",
  async () => {
    using machine = await pretendMachine(INTEGRATED, { ...DISCRETE, failAt: "device" }, SOFTWARE);
    const report = await expectDrawnBy(INTEGRATED, machine, [], without("run"));
    assert.deepEqual(verdicts(report).sort(), ["", "", "device-failed"]);
    assert.match(report.notices.join(), /--allow-run/);
    assert.deepEqual(machine.log({ role: "survey" }), []);

    const bare = await expectDrawnBy(INTEGRATED, machine, ["--gpu", "low"], { permissions: [] });
    assert.equal(bare.adapters[0].api, "webgpu");
  },
);

systemTest("OpenGL is surveyed, and what the user's variables hide is mentioned", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  const env = { DENO_WEBGPU_BACKEND: undefined, MESA_VK_DEVICE_SELECT: "8086:46a8!" };
  const report = await list(machine, [], { env });
  assert.deepEqual(report.adapters.map(({ api }) => api), ["vulkan", "vulkan", "opengl"]);
  assert.deepEqual([report.selected, verdicts(report)[0]], [1, "hidden"]);
  assert.match(report.notices.join("\n"), /VK_DRIVER_FILES .*lvp_icd/);
  assert.match(report.notices.join("\n"), /MESA_VK_DEVICE_SELECT/);
});

systemTest("a user's bundled program surveys in a child, and its own code runs once", async () => {
  using machine = await pretendMachine({ ...DISCRETE, crashAt: "enumerate" }, INTEGRATED);
  const bundle = join(machine.folder, "bundle.js");
  const source = "tests/selection/fixtures/own_program.ts";
  await runTool(Deno.execPath(), { args: ["bundle", "--minify", "-o", bundle, source], cwd: ROOT });
  const { status, stdout, stderr } = await run(Deno.execPath(), {
    args: ["run", ...PERMISSIONS.map((name) => `--allow-${name}`), bundle],
    env: { ...machine.env, STARTS_FILE: join(machine.folder, "starts") },
  });
  assert.equal(status, 0, stderr);
  assert.deepEqual(verdicts(JSON.parse(stdout)), ["driver-crashed", ""]);
  assert.equal(Deno.readTextFileSync(join(machine.folder, "starts")), "started\n");
});

systemTest(
  "without a Vulkan loader, OpenGL draws and the report says what is missing",
  async () => {
    using machine = await pretendMachine(DISCRETE);
    Deno.writeTextFileSync(join(machine.folder, "libvulkan.so.1"), "not a library");
    const env = { DENO_WEBGPU_BACKEND: undefined, LD_LIBRARY_PATH: machine.folder };
    const { status, stdout, stderr } = await attempt(machine, [], { env });
    assert.equal(status, 0, stderr);
    const { adapters, selected, notices } = JSON.parse(stdout).selection;
    assert.equal(adapters[selected].api, "opengl");
    assert.match(notices.join(), /no Vulkan loader/);
  },
);

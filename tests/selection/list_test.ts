/** `--list-gpus`, saved reports and the stored preference. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { formatGpuTable } from "../../host/cli/gpu_table.ts";
import { selectAdapter } from "../../select/mod.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine, RADEON } from "../support/stand_in/mod.ts";
import { attempt, expectDrawnBy, finish, list, verdicts } from "./harness.ts";

const HYBRID = ["--from", join(ROOT, "tests/select/machines/intel-amd-hybrid-laptop.json")];

Deno.test("the table gives each adapter's facts, and for each rejection what to try", () => {
  const report = selectAdapter([
    { ...RADEON, api: "vulkan", driver: "radv 24.1", memoryBytes: 2 ** 34, canPresent: false },
    {
      ...INTEGRATED,
      api: "vulkan",
      name: "Iris\x1b[2J\x9b\n\u202e",
      limits: { maxTextureDimension2D: 16384 },
    },
  ]);
  const table = formatGpuTable(report, false);
  assert.match(table, /0 +Radeon RX 6800 XT +discrete +vulkan +1002:73bf:vulkan +rejected/);
  assert.match(table, /radv 24\.1\n.*16 GiB[^]*cause +cannot-present: .*\n +try +use --headless/);
  assert.match(table, /\* 1 +Iris.* selected\n[^]*textures to 16384/);
  assert.doesNotMatch(table.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  assert.ok(formatGpuTable(report, true).includes("\x1b[32mselected"));
});

systemTest(
  "the list tries every adapter, and its JSON gives the same choice elsewhere",
  async () => {
    await using display = await startDisplay();
    using machine = await pretendMachine(
      { ...DISCRETE, crashAt: "surface" },
      RADEON,
      { ...INTEGRATED, failAt: "device", name: "Iris\x1b]0;title\x07" },
    );
    const report = await list(machine, [], { display });
    assert.deepEqual([report.selected, verdicts(report)], [1, [
      "driver-crashed",
      "",
      "device-failed",
    ]]);
    assert.deepEqual(machine.log({ role: "app" }), []);

    const file = join(machine.folder, "report.json");
    Deno.writeTextFileSync(
      file,
      `\uFEFF${JSON.stringify(report, null, 1).replaceAll("\n", "\r\n")}`,
    );
    machine.clearLog();
    assert.deepEqual(await list(machine, ["--from", file]), { ...report, notices: [] });
    const { stdout } = await finish(machine, ["--list-gpus", "--from", file], {
      env: { NO_COLOR: undefined },
    });
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Cc}/u);
    assert.deepEqual(machine.log(), []);
  },
);

systemTest("a report that cannot be read is refused with its name and the cause", async () => {
  using machine = await pretendMachine();
  const file = join(machine.folder, "report.json");
  const cases: [Uint8Array | undefined, RegExp][] = [
    [undefined, /no such file/],
    [new TextEncoder().encode('{"adapters":[{"name":1}]}'), /adapters\[0\]\.name is 1/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /not UTF-8/],
    [new Uint8Array(1_000_001).fill(32), /larger than 1 MB/],
  ];
  for (const [bytes, cause] of cases) {
    if (bytes) Deno.writeFileSync(file, bytes);
    const { status, stdout, stderr } = await finish(machine, ["--list-gpus", "--from", file]);
    assert.deepEqual([status, stdout, stderr.includes(file)], [1, "", true]);
    assert.match(stderr, cause);
  }
});

systemTest("the flag beats GANTRY_GPU, which beats the stored choice", async () => {
  using machine = await pretendMachine();
  const choice = async (args: string[], GANTRY_GPU?: string) =>
    (await list(machine, [...HYBRID, ...args], { env: { GANTRY_GPU } })).selected;
  assert.equal(await choice(["--gpu", "low", "--save-gpu"]), 1);
  assert.equal(await choice([], ""), 1);
  assert.equal(await choice([], "name:llvm"), 2);
  assert.equal(await choice(["--gpu", "auto"], "name:llvm"), 0);
  assert.equal(await choice(["--forget-gpu"]), 0);

  const wrong = await finish(machine, ["--list-gpus"], { env: { GANTRY_GPU: "best" } });
  assert.equal(wrong.status, 2);
  assert.match(wrong.stderr, /GANTRY_GPU/);
});

systemTest("an index is stored as a fingerprint, whose absence names --forget-gpu", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  await expectDrawnBy(INTEGRATED, machine, ["--gpu", "1", "--save-gpu"]);
  const folder = join(machine.folder, "config/gantry");
  assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name), ["settings.json"]);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(join(folder, "settings.json"))), {
    version: 1,
    gpu: "8086:46a8:vulkan",
  });

  await machine.install(DISCRETE);
  const { status, stderr } = await attempt(machine);
  assert.equal(status, 1);
  assert.match(stderr, /--forget-gpu/);
});

systemTest("a damaged or unwritable settings file is named, and left alone", async () => {
  using machine = await pretendMachine();
  const file = join(machine.folder, "config/gantry/settings.json");
  const save = ["--list-gpus", ...HYBRID, "--gpu", "low", "--save-gpu"];
  const expectWarning = async (args: string[]) => {
    const { status, stderr } = await finish(machine, args);
    assert.deepEqual([status, stderr.includes(file)], [0, true], stderr);
  };
  Deno.writeTextFileSync(join(machine.folder, "config"), "a file, not a folder");
  await expectWarning(save);
  assert.ok(!existsSync(file));

  Deno.removeSync(join(machine.folder, "config"));
  Deno.mkdirSync(join(file, ".."), { recursive: true });
  for (const text of ['{"version": 1, "gpu": "low', '{"version": 2, "gpu": "low"}']) {
    Deno.writeTextFileSync(file, text);
    await expectWarning(["--list-gpus", ...HYBRID, "--forget-gpu"]);
    await expectWarning(save);
    assert.equal(Deno.readTextFileSync(file), text);
  }
});

systemTest("storing a choice keeps the file's link and mode, and respects read-only", async () => {
  using machine = await pretendMachine();
  const link = join(machine.folder, "config/gantry/settings.json");
  const file = join(machine.folder, "dotfile.json");
  const save = async (gpu: string) =>
    (await finish(machine, ["--list-gpus", ...HYBRID, "--gpu", gpu, "--save-gpu"])).stderr;
  const stored = () => JSON.parse(Deno.readTextFileSync(file)).gpu;
  Deno.mkdirSync(join(link, ".."), { recursive: true });
  Deno.symlinkSync(file, link);
  assert.match(await save("low"), /settings\.json: it is a link to a file that does not exist/);

  Deno.writeTextFileSync(file, '{"version": 1}', { mode: 0o600 });
  await save("low");
  assert.deepEqual([stored(), Deno.statSync(file).mode! & 0o777], ["low-power", 0o600]);

  Deno.chmodSync(file, 0o400);
  assert.match(await save("high-performance"), /settings\.json: it is read-only/);
  assert.deepEqual([stored(), Deno.readLinkSync(link)], ["low-power", file]);
});

/** The best adapter that works must draw, on every kind of machine. */

import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { systemTest } from "../support/needs.ts";
import {
  DISCRETE,
  type Gpu,
  INTEGRATED,
  pretendMachine,
  RADEON,
  SOFTWARE,
  VIRTUAL,
} from "../support/stand_in/mod.ts";
import { attempt, expectDrawnBy, list, verdicts } from "./harness.ts";

/** As on a machine with only a vendor's driver installed. */
const NO_MESA_LAYER = { env: { XDG_DATA_DIRS: "/nonexistent" } };
const FIRST: Gpu = { ...RADEON, id: "first", bus: 3 };
const SECOND: Gpu = { ...RADEON, id: "second", bus: 4 };

systemTest("a hybrid laptop follows the mode, in both orders of enumeration", async () => {
  await using display = await startDisplay();
  for (const order of [[INTEGRATED, DISCRETE], [DISCRETE, INTEGRATED]]) {
    using machine = await pretendMachine(...order, SOFTWARE);
    const fast = await expectDrawnBy(DISCRETE, machine, [], { display });
    assert.deepEqual([fast.mode, fast.fellBack, fast.software], ["auto", false, false]);
    await expectDrawnBy(INTEGRATED, machine, ["--gpu", "LOW"], { display });
  }
});

systemTest("of two discrete cards the larger limit wins, and the other can be named", async () => {
  using machine = await pretendMachine({ ...RADEON, textureEdge: 8192 }, DISCRETE);
  assert.match((await expectDrawnBy(DISCRETE, machine)).reason, /larger texture limit/);
  await expectDrawnBy(RADEON, machine, ["--gpu", "1002:73BF:vk"]);
});

systemTest("each GPU on one driver can be pinned, whatever its class", async () => {
  using machine = await pretendMachine([RADEON, DISCRETE, VIRTUAL, SOFTWARE]);
  await expectDrawnBy(DISCRETE, machine, ["--gpu", "name:rtx"], NO_MESA_LAYER);
  await expectDrawnBy(VIRTUAL, machine, ["--gpu", "1af4:1050:vulkan"], NO_MESA_LAYER);
  const named = await expectDrawnBy(SOFTWARE, machine, ["--gpu", "name:software", "--no-software"]);
  assert.deepEqual([named.software, named.fellBack], [true, false]);
});

systemTest("twins on one driver are told apart by bus id", async () => {
  using machine = await pretendMachine([SECOND, FIRST]);
  const report = await expectDrawnBy(FIRST, machine);
  assert.deepEqual(report.adapters.map(({ busId }) => busId), ["0000:03:00.0", "0000:04:00.0"]);
  assert.match(report.reason, /--gpu 1\b/);
  await expectDrawnBy(SECOND, machine, ["--gpu", "1"]);
});

systemTest("without Mesa's layer the second twin is unreachable, and never replaced", async () => {
  using machine = await pretendMachine([FIRST, SECOND]);
  assert.deepEqual(verdicts(await list(machine, [], NO_MESA_LAYER)), ["", "unreachable"]);
  const { status, stderr } = await attempt(machine, ["--gpu", "1"], NO_MESA_LAYER);
  assert.equal(status, 1);
  assert.match(stderr, /unreachable/);
  assert.deepEqual(machine.drew(), []);
});

systemTest("twins on two drivers need no bus id, and the other drivers stay loaded", async () => {
  const [first, second] = [FIRST, SECOND].map((twin) => ({ ...twin, bus: undefined }));
  using machine = await pretendMachine(first, second, INTEGRATED);
  await expectDrawnBy(first, machine, ["--gpu", "0"]);
  assert.equal(machine.log({ role: "app", gpu: INTEGRATED.id, event: "load" }).length, 1);
  await expectDrawnBy(second, machine, ["--gpu", "1"]);
});

systemTest("a virtual GPU beats software, and the report says that it fell back", async () => {
  using machine = await pretendMachine(SOFTWARE, VIRTUAL);
  const report = await expectDrawnBy(VIRTUAL, machine);
  assert.deepEqual([report.fellBack, report.software], [true, false]);
});

systemTest("a GPU that cannot present is passed over only when there is a window", async () => {
  await using display = await startDisplay();
  using machine = await pretendMachine({ ...DISCRETE, failAt: "surface" }, INTEGRATED);
  const report = await expectDrawnBy(INTEGRATED, machine, [], { display });
  assert.deepEqual(verdicts(report), ["cannot-present", ""]);
  assert.deepEqual(report.adapters.map(({ canPresent }) => canPresent), [false, true]);
  await expectDrawnBy(DISCRETE, machine);
});

systemTest("GPUs that only claim to work are found out before the first frame", async () => {
  await using display = await startDisplay();
  const liars = (["device", "swapchain", "submit", "present"] as const).map((failAt, position) => (
    { ...DISCRETE, id: failAt, deviceId: position + 1, failAt }
  ));
  const swallower: Gpu = { ...DISCRETE, id: "swallower", deviceId: 5, failAt: "display" };
  using machine = await pretendMachine(liars, swallower, INTEGRATED);
  const report = await expectDrawnBy(INTEGRATED, machine, [], { display });
  const adapters = report.adapters.toSorted((a, b) => a.deviceId - b.deviceId);
  assert.deepEqual(
    verdicts({ ...report, adapters }),
    ["device-failed", "cannot-present", "device-failed", "cannot-present", "cannot-present", ""],
  );
  assert.deepEqual(machine.log({ role: "app", event: "device" }).map(({ gpu }) => gpu), [
    INTEGRATED.id,
  ]);
});

systemTest("with several faults at once, each has its cause and software draws", async () => {
  await using display = await startDisplay();
  using machine = await pretendMachine(
    { ...DISCRETE, crashAt: "surface" },
    { ...RADEON, textureEdge: 4096, failAt: "surface" },
    { ...INTEGRATED, nonconformant: true },
    [{ ...VIRTUAL, failAt: "device" }, { ...VIRTUAL, id: "plain", deviceId: 1, noCompute: true }],
    SOFTWARE,
  );
  const causes = ["driver-crashed", "cannot-present,limits", "hidden", "features", "device-failed"];
  const report = await expectDrawnBy(SOFTWARE, machine, [], { display });
  assert.deepEqual(verdicts(report).toSorted(), [...causes, ""].sort());
  assert.match(report.reason, /^SOFTWARE FALLBACK/);

  const refused = await attempt(machine, ["--no-software"], { display });
  assert.equal(refused.status, 1);
  for (const code of [...causes.flatMap((each) => each.split(",")), "software-disabled"]) {
    assert.ok(refused.stderr.includes(`${code}:`), `${code} is missing from ${refused.stderr}`);
  }
  assert.deepEqual(machine.drew(), []);
});

systemTest("a specific request fails rather than move, and lists what exists", async () => {
  using machine = await pretendMachine({ ...DISCRETE, failAt: "device" }, INTEGRATED);
  for (const gpu of ["10de:2684:vulkan", "10de:9999:vulkan"]) {
    const { status, stderr } = await attempt(machine, ["--gpu", gpu]);
    assert.equal(status, 1);
    assert.match(stderr, /8086:46a8:vulkan/);
    assert.deepEqual(machine.drew(), []);
  }
  assert.equal((await attempt(machine, ["--gpu", "fastest"])).status, 2);
});

systemTest("with no driver at all, the message says to install one", async () => {
  using machine = await pretendMachine();
  const { status, stderr } = await attempt(machine);
  assert.equal(status, 1);
  assert.match(stderr, /Even software rendering needs an installed driver/);
  assert.match(stderr, /To get a graphics driver: /);
  assert.doesNotMatch(stderr, /\bat .*\.ts/);
});

systemTest("a GPU presents on Wayland, beside a driver that crashes as it loads", async () => {
  await using display = await startDisplay({ wayland: true, width: 320, height: 240 });
  using machine = await pretendMachine({ ...DISCRETE, crashAt: "load" }, INTEGRATED);
  await expectDrawnBy(INTEGRATED, machine, [], { display });
});

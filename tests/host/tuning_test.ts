import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { runDeno } from "../support/process.ts";
import { DISCRETE, pretendMachine, SOFTWARE } from "../support/stand_in/mod.ts";

systemTest("an app takes its filtering and its clock from the adapter in use", async () => {
  using machine = await pretendMachine({ ...DISCRETE, timestampPeriod: 4 }, SOFTWARE);
  const options = { args: ["cpu", "discrete", "cpu"], env: machine.env };
  const { status, stdout, stderr } = await runDeno("tests/host/fixtures/tuning.ts", options);
  assert.equal(status, 0, stderr);
  const [before, discrete, after] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([before.anisotropy, discrete.anisotropy, after.anisotropy], [1, 16, 1]);
  // Both adapters count the ticks of lavapipe's one clock.
  assert.ok(before.clock < discrete.clock / 4 && discrete.clock / 4 < after.clock, stdout);
});

import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { run } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine } from "../support/stand_in/mod.ts";
import { finish } from "./harness.ts";

const MODULE = new URL("../../platform/environment.ts", import.meta.url).href;

systemTest("workers that open GPUs at once leave the environment as it was", async () => {
  using machine = await pretendMachine(DISCRETE, INTEGRATED);
  const program = "tests/selection/fixtures/workers.ts";
  // Nothing here opens a window, so the display need only be named.
  const { stdout, stderr } = await finish(machine, [], { program, env: { DISPLAY: "unused" } });
  assert.ok(stdout, stderr);
  assert.deepEqual(JSON.parse(stdout), { faults: [], changed: [] });
});

systemTest("overrides may end in any order", async () => {
  const program = `
    import { overrideEnvironment } from ${JSON.stringify(MODULE)};
    const show = () => console.log(Deno.env.get("SET"), Deno.env.get("UNSET"));
    const first = overrideEnvironment({ SET: null, UNSET: "first" });
    const second = overrideEnvironment({ UNSET: "second" });
    first[Symbol.dispose]();
    show();
    second[Symbol.dispose]();
    show();`;
  const { stdout } = await run(Deno.execPath(), { args: ["eval", program], env: { SET: "own" } });
  assert.equal(stdout, "own second\nown undefined\n");
});

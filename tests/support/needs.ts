/**
 * Tests that need more than a bare `deno test` gives. They are skipped with the reason in their
 * name, except under `deno task test`, which passes `--no-skips` and so turns a skip into a failure.
 */

import { LEFT_OUT, LeftOut } from "./left_out.ts";

type Body = (context: Deno.TestContext) => void | Promise<void>;

/** What `deno task run` grants. */
export const PERMISSIONS = ["ffi", "env", "read", "write", "run", "sys"] as const;

/** Registers a test that cannot run when `obstacle` names a reason. */
function testUnless(obstacle: string | undefined, name: string, body: Body): void {
  if (obstacle === undefined) Deno.test(name, body);
  else if (Deno.args.includes("--no-skips")) {
    Deno.test(name, () => {
      throw new Error(`This test may not be skipped, but it ${obstacle}`);
    });
  } else Deno.test({ name: `${name} (skipped: ${obstacle})`, ignore: true, fn: body });
}

/** Why a test cannot use files, child processes, SDL or a GPU here, if it cannot. */
const systemObstacle: string | undefined =
  PERMISSIONS.every((name) => Deno.permissions.querySync({ name }).state === "granted")
    ? undefined
    : "needs permissions; run `deno task test`";

/** Registers a test that uses files, child processes, SDL or a GPU. */
export function systemTest(name: string, body: Body): void {
  testUnless(systemObstacle, name, async (context) => {
    try {
      await body(context);
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      await context.step({ name: `${LEFT_OUT}${name} (${error.message})`, ignore: true, fn() {} });
    }
  });
}

import { isDeepStrictEqual } from "node:util";
import { assert } from "../support/assert.ts";
import { type Child, waitFor } from "../support/process.ts";

/** Gives the value of an expression in the program under test. */
export type Ask = (expression: string) => Promise<unknown>;

/** For a child that answers each line of its standard input. */
export function asker(child: Child): Ask {
  return async (expression) => {
    await child.send(expression.replaceAll("\n", " "));
    return JSON.parse((await child.waitForLine(/^answer /)).slice("answer ".length));
  };
}

/** Waits until an expression has a value. */
export async function expect(ask: Ask, expression: string, value: unknown): Promise<void> {
  let found: unknown;
  await waitFor(expression, async () => isDeepStrictEqual(found = await ask(expression), value))
    .catch((error) => {
      assert.deepEqual(found, value, `${expression}: ${error.message}`);
    });
}

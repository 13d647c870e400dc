/** The test's end of fixtures/puppet.ts. */

import type { WindowEvent } from "../../platform/window/mod.ts";
import { type Child, type DenoOptions, spawnDeno } from "../support/process.ts";

export const PUPPET = new URL("fixtures/puppet.ts", import.meta.url);
/** What the puppet presents: (1, 0.4, 0) in an 8-bit format that is not sRGB. */
export const ORANGE = [255, 102, 0];
export const NO_MODIFIERS = { shift: false, control: false, alt: false, meta: false };

type Report =
  & (WindowEvent | { type: "open"; system: string } | { type: "called"; error?: string })
  & {
    title: string;
    state: { width: number; height: number; scale: number; minimized: boolean };
  };

export class Puppet implements AsyncDisposable {
  readonly child: Child;

  constructor(env: DenoOptions["env"], ...args: string[]) {
    this.child = spawnDeno(PUPPET, { env, args });
  }

  /** Everything reported so far. */
  get reports(): Report[] {
    return (this.child.stdout.match(/^\{.*\n/gm) ?? []).map((line) => JSON.parse(line));
  }

  /** Waits for the next report of this type that has the given values. */
  async next<Type extends Report["type"]>(type: Type, values: object = {}) {
    const wanted = Object.entries({ type, ...values });
    const line = await this.child.waitForLine((line) =>
      line.startsWith("{") && wanted.every(([name, value]) => JSON.parse(line)[name] === value)
    );
    return JSON.parse(line) as Report & { type: Type };
  }

  /** Calls a method of the window with this title, and gives the code of its error if it throws. */
  async call(title: string, method: string, ...args: unknown[]): Promise<string | undefined> {
    await this.child.send(JSON.stringify([title, method, ...args]));
    return (await this.next("called")).error;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.child[Symbol.asyncDispose]();
  }
}

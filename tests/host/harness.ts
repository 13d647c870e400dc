/** Runs the command line and small programs as users do, and knows what their pictures should be. */

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { type Image, isNear, pixelAt, readPng } from "../support/image.ts";
import {
  type Child,
  type DenoOptions,
  type Result,
  runDeno,
  spawnDeno,
  waitFor,
} from "../support/process.ts";

export const BACKGROUND = [0x0d, 0x17, 0x24];
const GOLD = [0xd9, 0xa6, 0x21];
export const SMALL = ["--size", "320x180"];

export function gantry(args: readonly string[], options: DenoOptions = {}): Promise<Result> {
  return runDeno("main.ts", { ...options, args });
}

export function startGantry(args: readonly string[], options: DenoOptions = {}): Child {
  return spawnDeno("main.ts", { ...options, args });
}

/** Runs with `--json` and `--screenshot`, and requires success. */
export async function drawn(args: readonly string[], options: DenoOptions = {}) {
  await using child = startGantry([...args, "--json", "--screenshot", "out.png"], options);
  const { status, stdout, stderr } = await child.result();
  assert.equal(status, 0, stderr);
  const image = await readPng(join(options.cwd ?? child.folder, "out.png"));
  return { report: JSON.parse(stdout), stderr, image };
}

/** An expected failure: the status, the cause, no data and no stack trace. */
export function assertFails(result: Result, status: number, cause: RegExp): void {
  assert.equal(result.status, status, result.stderr);
  assert.match(result.stderr, cause);
  assert.doesNotMatch(result.stderr, /^\s+at |panicked|Uncaught/m);
  assert.equal(result.stdout, "");
}

function encodeSrgb(linear: number): number {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}

/** Whether an image shows the `triangles` scene, by projecting its corners with a 60 degree view. */
export function showsTriangles(image: Image): boolean {
  const focal = image.height / 2 / Math.tan(Math.PI / 6);
  const at = (x: number, y: number, distance: number) =>
    pixelAt(image, image.width / 2 + x / distance * focal, image.height / 2 - y / distance * focal);
  const third = encodeSrgb(1 / 3);
  const [strong, weak] = [encodeSrgb(0.6), encodeSrgb(0.2)];
  // A pixel of a small picture spans up to four levels of the gradient.
  return isNear(pixelAt(image, 1, 1), BACKGROUND, 1) &&
    isNear(at(0, -0.4 / 3, 2), [third, third, third], 5) &&
    isNear(at(-0.24, -0.28, 2), [strong, weak, weak], 5) &&
    isNear(at(0, 0.16, 2), [weak, weak, strong], 5) &&
    isNear(at(0, -1.7, 5), GOLD, 1);
}

/** The box around all that is not background, and how many pixels that is. */
export function coverage(image: Image, left = 0, top = 0, right = 1, bottom = 1) {
  const box = { left: Infinity, top: Infinity, right: 0, bottom: 0, pixels: 0 };
  for (let y = Math.ceil(top * image.height); y < bottom * image.height; y++) {
    for (let x = Math.ceil(left * image.width); x < right * image.width; x++) {
      if (isNear(pixelAt(image, x, y), BACKGROUND, 2)) continue;
      box.pixels++;
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
      [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
    }
  }
  return box;
}

/** Whether the middle of the picture is clearly of one channel: 0 red, 1 green, 2 blue. */
export function centreIs(image: Image, channel: number): boolean {
  const pixel = pixelAt(image, image.width / 2, image.height / 2);
  return [0, 1, 2].every((other) => other === channel || pixel[channel] > pixel[other] + 50);
}

/** A running `fixtures/puppet.ts`. */
export class Puppet implements AsyncDisposable {
  readonly child: Child;

  constructor(options: object, env: DenoOptions["env"], denoFlags?: readonly string[]) {
    const args = [JSON.stringify(options)];
    this.child = spawnDeno("tests/host/fixtures/puppet.ts", { args, env, denoFlags });
  }

  /** Calls one of its commands, and gives the answer. */
  async ask(command: string, ...args: unknown[]) {
    await this.child.send(JSON.stringify([command, ...args]));
    return JSON.parse((await this.child.waitForLine(/^answer /)).slice("answer ".length));
  }

  /** Waits until it has recovered so many times and drawn since, and gives its status. */
  async settled(recoveries: number) {
    await waitFor("a recovery", async () => (await this.ask("status")).recoveries >= recoveries);
    await this.ask("frames", 2);
    const status = await this.ask("status");
    assert.equal(status.recoveries, recoveries);
    return status;
  }

  async picture(): Promise<Image> {
    await this.ask("screenshot", "picture.png");
    return await readPng(join(this.child.folder, "picture.png"));
  }

  /** Stops it, and requires a clean end with nothing leaked. */
  async finish(): Promise<void> {
    await this.ask("stop");
    const { status, stdout, stderr } = await this.child.result();
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^leaks \[\]$/m);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.child[Symbol.asyncDispose]();
  }
}

/** What Gantry must be able to do in whichever form it is shipped, tried from an empty folder. */

import { cpSync } from "node:fs";
import { join, relative } from "node:path";
import type { SelectionReport } from "../../select/mod.ts";
import { assert } from "../support/assert.ts";
import { dracoBoxGlb, ktx2QuadGlb, meshoptBoxFile } from "../support/gltf.ts";
import { assertPixel, type Image, pixelAt, readPng } from "../support/image.ts";
import { ROOT, run, type SpawnOptions, temporaryFolder } from "../support/process.ts";
import { DISCRETE, INTEGRATED, pretendMachine } from "../support/stand_in/mod.ts";

/** Building and installing can be slow on a busy machine with cold caches. */
export const BUILD_TIMEOUT_MS = 300_000;

/** Copies the checkout as it is now, committed or not, without what has been built in it. */
export function copyCheckout(to: string): void {
  const isSource = (path: string) => !/^(\.(?!gitignore$)|(dist|node_modules)$)/.test(path);
  cpSync(ROOT, to, { recursive: true, filter: (path) => isSource(relative(ROOT, path)) });
}

/** A shipped program: its command, the arguments before its own, and its variables. */
type Program = { readonly command: string } & SpawnOptions;

const RED = [0.8, 0.02, 0.02, 1];
const GREEN = [20, 200, 60, 255];

/** Encoded once, because the encoder prints its progress. */
let greenQuad: Promise<Uint8Array> | undefined;

/** An empty folder and, on Linux, a machine whose better GPU's driver kills whoever asks it. */
async function startTrial({ command, args = [], env }: Program) {
  const stack = new DisposableStack();
  const folder = stack.use(temporaryFolder()).path;
  const machine = Deno.build.os === "linux"
    ? stack.use(await pretendMachine({ ...DISCRETE, crashAt: "enumerate" }, INTEGRATED))
    : undefined;
  const variables = { ...machine?.env, GANTRY_DRIVER_TIMEOUT_MS: "30000" };
  return {
    [Symbol.dispose]: () => stack.dispose(),
    write: (name: string, bytes: Uint8Array) => Deno.writeFile(join(folder, name), bytes),
    picture: () => readPng(join(folder, "picture.png")),
    async run(...own: string[]) {
      const options = { args: [...args, ...own], cwd: folder, env: { ...variables, ...env } };
      const result = await run(command, options);
      assert.equal(result.status, 0, `${own.join(" ")}\n${result.stderr}`);
      return result;
    },
    assertSurveyedInChild(stdout: string) {
      const { adapters, selected }: SelectionReport = JSON.parse(stdout).selection;
      assert.notEqual(selected, null);
      if (!machine) return;
      assert.equal(adapters[selected!].name, INTEGRATED.name);
      assert.deepEqual([...new Set(machine.log({ event: "crash" }).map(({ role }) => role))], [
        "survey",
      ]);
    },
  };
}

function assertRedAt(image: Image, x: number, y: number): void {
  const [red, green, blue] = pixelAt(image, x, y);
  assert.ok(red > green + 50 && red > blue + 50, `${x},${y} is ${[red, green, blue]}, not red`);
}

/** Tries a `gantry` command: the survey's child, the shaders, the font and every decoder. */
export async function tryCommand(program: Program): Promise<void> {
  using trial = await startTrial(program);
  const selfTest = await trial.run("--self-test", "--headless", "--size", "64x64", "--json");
  trial.assertSurveyedInChild(selfTest.stdout);

  const draw = async (model: Uint8Array, ...flags: string[]) => {
    await trial.write("my model.glb", model);
    await trial.run("my model.glb", "--headless", "--screenshot", "picture.png", ...flags);
    return await trial.picture();
  };
  const box = await draw(await dracoBoxGlb(RED), "--size", "1000x400", "--panel");
  assertRedAt(box, 500, 200);
  // Nothing but the panel's text is near white in the left third.
  let ink = 0;
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width / 3; x++) ink += Number(Math.min(...pixelAt(box, x, y)) > 180);
  }
  assert.ok(ink > 200, `the panel has ${ink} pixels of text`);

  const quad = await draw(await (greenQuad ??= ktx2QuadGlb(GREEN)), "--size", "64x64");
  assertPixel(quad, 32, 32, GREEN, 8); // Basis Universal is lossy.

  await trial.write("packed.glb", (await meshoptBoxFile()).glb());
  await trial.run("packed.glb", "--graphics", "none", "--frames", "1");
}

/** Tries fixtures/app.ts, which stands for a user's own application. */
export async function tryApplication(program: Program): Promise<void> {
  using trial = await startTrial(program);
  await trial.write("box.glb", await dracoBoxGlb(RED));
  const { stdout, stderr } = await trial.run("box.glb", "picture.png");
  trial.assertSurveyedInChild(stdout);
  assert.ok(JSON.parse(stdout).secondFrameBytes > 2000, `no levels of detail came\n${stderr}`);
  assertRedAt(await trial.picture(), 32, 32);
}

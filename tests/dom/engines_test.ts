/** Three engines, each with its own loader and camera controls, and nothing of Gantry but one call. */

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import { assertPixel, type Image, isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, spawnDeno, temporaryFolder } from "../support/process.ts";

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const WHITE = [255, 255, 255];
const PICTURE = png(2, [[...RED, ...GREEN], [...BLUE, ...WHITE]], { colorType: 2 });

/** A square of two metres. From two metres, a 90 degree lens shows it in the middle half. */
function model(): Uint8Array {
  const file = new GltfBuilder();
  const material = file.unlit({ baseColorTexture: { index: file.texture(PICTURE) } });
  file.json.materials[material].doubleSided = true;
  const quad = file.quad({ material });
  Object.assign(file.json.accessors[quad.attributes.POSITION], {
    min: [-1, -1, 0],
    max: [1, 1, 0],
  });
  file.show(quad);
  return file.glb();
}

function showsQuarters(image: Image, ...colors: number[][]): boolean {
  return [[65, 65], [135, 65], [65, 135], [135, 135]]
    .every(([x, y], at) => isNear(pixelAt(image, x, y), colors[at], 2));
}

systemTest("engines run as they do on a page", async ({ step }) => {
  await using display = await startDisplay({ width: 640, height: 480, windowManager: true });
  // Relative URLs start at the main module, so the programs go beside their files.
  using folder = temporaryFolder();
  Deno.writeFileSync(join(folder.path, "model.glb"), model());
  Deno.writeFileSync(join(folder.path, "picture.png"), PICTURE);
  const env = { ...display.env, XDG_CACHE_HOME: join(folder.path, "cache") };

  for (const engine of ["three", "babylon", "playcanvas"]) {
    await step(engine, async () => {
      const program = join(folder.path, `${engine}.js`);
      const source = new URL(`fixtures/${engine}.js`, import.meta.url);
      Deno.writeTextFileSync(program, `import ${JSON.stringify(source)}; console.log("started");`);
      await using child = spawnDeno(program, { env, cwd: ROOT, timeoutMs: 240_000 });
      const explain = (cause: unknown): never => {
        throw new Error(child.stdout + child.stderr, { cause });
      };
      // The first run fetches the engine.
      await child.waitForLine("started").catch(() => child.waitForLine("started"));
      const window = await display.waitForWindow("^engine$");
      const see = (...colors: number[][]) =>
        display.waitForScreenshot((image) => showsQuarters(image, ...colors), window).catch(
          explain,
        );

      const front = await see(RED, GREEN, BLUE, WHITE);
      if (engine === "three") {
        // The sun's strength undoes its slant, so the wall has its texture's colours.
        const lit = await display.waitForScreenshot(
          (i) => isNear(pixelAt(i, 20, 80), RED, 2),
          window,
        );
        assertPixel(lit, 20, 120, BLUE, 2);
        assertPixel(lit, 175, 20, GREEN, 2);
        assertPixel(lit, 175, 85, [0, 0, 0], 2);
      } else assertPixel(front, 20, 80, [0, 0, 0]);

      // Half a turn shows the square from behind.
      const moveTo = (x: number) => ["mousemove", "--window", window, x, 100];
      await display.xdotool(...moveTo(50), "mousedown", 1, ...moveTo(150), "mouseup", 1);
      await see(GREEN, RED, WHITE, BLUE);

      await display.clickClose(window);
      const { status, stdout, stderr } = await child.result();
      assert.doesNotMatch(stdout, /error|warn/i);
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    });
  }
});

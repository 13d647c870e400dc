import { Renderer } from "../../renderer/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import { openTestDevice } from "../support/gpu.ts";
import {
  assertImagesMatch,
  compareImages,
  decodePng,
  type Image,
  isNear,
  pixelAt,
} from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { waitFor } from "../support/process.ts";
import { openSite, type Page, picture } from "./browser.ts";
import type { Stage } from "./page/main.ts";
import { makeScene, type SceneName } from "./page/scenes.ts";

/** These exist in the page, where the functions given to `evaluate` run. */
declare const stage: Stage;
declare const scrollY: number;

const SIZE = { width: 256, height: 160 };

function texturedGlb(): Uint8Array {
  const file = new GltfBuilder();
  const rows = [[250, 60, 40, 255, 240, 240, 240, 255], [30, 180, 90, 255, 60, 80, 220, 255]];
  // Bilinear: with linear mipmaps it would be anisotropic, which each driver does in its own way.
  const index = file.texture(png(2, rows), { magFilter: 9729, minFilter: 9985 });
  const pbrMetallicRoughness = {
    baseColorTexture: { index },
    metallicFactor: 0,
    roughnessFactor: 0.5,
  };
  file.show(file.quad({ material: file.add("materials", { pbrMetallicRoughness }) }));
  return file.glb();
}

async function nativePicture(name: SceneName): Promise<Image> {
  const { scene, camera, samples } = await makeScene(name, texturedGlb());
  await using device = await openTestDevice();
  using renderer = new Renderer(device);
  const usage = ["attachment", "copy-src"] as const;
  const target = device.createTexture({ ...SIZE, format: "rgba8unorm-srgb", usage });
  renderer.render(scene.snapshot(), { target, views: [{ camera }], samples });
  return { ...SIZE, data: await device.readTexture(target) };
}

systemTest("an app on a canvas", async ({ step }) => {
  await using site = await openSite("tests/web/page");
  const pageStep = (
    name: string,
    scene: SceneName,
    body: (page: Page) => Promise<void>,
    scale = 1,
  ) =>
    step(name, () =>
      site.visit(async (page) => {
        await page.evaluate(
          ([scene, glb]) => stage.open(scene, glb),
          [scene, [...texturedGlb()]] as [SceneName, number[]],
        );
        await page.evaluate(() => stage.draw());
        await body(page);
        assert.deepEqual(await page.evaluate(() => stage.app.close()), [], "nothing leaked");
      }, scale));

  for (const name of ["triangles", "cubes", "model", "effects", "layers"] as const) {
    await pageStep(`draws the native picture of the ${name}`, name, async (page) => {
      const web = await picture(page);
      const native = await nativePicture(name);
      const count = SIZE.width * SIZE.height;
      const drawn = Array.from(
        { length: count },
        (_, at) => pixelAt(web, at % SIZE.width, at / SIZE.width),
      )
        .filter((pixel) => !isNear(pixel, [0x0d, 0x17, 0x24], 1));
      assert.ok(drawn.length > count / 8, "the scene is in view");
      // Rasterisers round colours a little differently, and snap vertices to grids of their own.
      assert.ok(compareImages(web, native, 1).differingPixels < count / 200);
      if (name !== "cubes") return;
      const { dispatches } = await page.evaluate(() => stage.app.gpu.device.stats());
      assert.ok(dispatches > 0, "they were culled on the GPU");
    });
  }

  await pageStep("shows the page through a transparent background", "triangles", async (page) => {
    await page.evaluate(() => void (stage.canvas.style.background = "rgb(200, 0, 100)"));
    for (const alpha of [0, 0.5, 1]) {
      await page.evaluate((alpha) => {
        Object.assign(stage.app.scene, {
          background: [0.216, 0.216, 0.216],
          backgroundAlpha: alpha,
        });
        return stage.draw();
      }, alpha);
      // That grey is 128 in sRGB.
      const expected = [200, 0, 100].map((level) => level + (128 - level) * alpha);
      const corner = pixelAt(await picture(page), 0, 0);
      assert.ok(isNear(corner, expected, 2), `${corner} at an alpha of ${alpha}`);
    }
  });

  await step("keeps the colour of a texel with a low alpha", () =>
    site.visit(async (page) => {
      const texels = [[200, 100, 50, 0, 13, 77, 251, 1], [91, 92, 93, 7, 1, 2, 3, 255]];
      const decoded = await page.evaluate((file) => stage.decode(file), [...png(2, texels)]);
      assert.deepEqual(decoded, texels.flat());
    }));

  await pageStep(
    "follows its size in physical pixels, also to nothing",
    "triangles",
    async (page) => {
      const pixels = () => page.evaluate(() => [stage.canvas.width, stage.canvas.height]);
      await page.evaluate(() => stage.draw(4));
      assert.deepEqual(
        await pixels(),
        [512, 320],
        "a canvas that CSS does not size stays its size",
      );

      const run = page.evaluate(() => stage.app.run());
      const restyle = async (style: Record<string, string>, width: number, height: number) => {
        await page.evaluate((style) => void Object.assign(stage.canvas.style, style), style);
        await page.waitForFunction(
          (expected) => JSON.stringify(stage.events.at(-1)) === expected,
          JSON.stringify({ type: "resize", width, height, scale: 2 }),
        );
      };
      await restyle({ display: "none" }, 0, 0);
      await restyle({ display: "block", width: "100.5px", height: "50px" }, 201, 100);
      await page.evaluate(() => stage.app.stop());
      await run;
      assert.deepEqual(await pixels(), [201, 100]);
    },
    2,
  );

  await pageStep("reports input as a window does, and orbits", "triangles", async (page) => {
    const position = () => page.evaluate(() => stage.app.camera.position);
    const [x] = await position();
    await page.mouse.move(200, 50);
    await page.mouse.down();
    // Half the height is a quarter turn, and the drag ends outside the canvas.
    await page.mouse.move(280, 50, { steps: 4 });
    await page.mouse.up();
    assert.deepEqual((await position()).map((value) => Math.round(value) || 0), [x - 2, 0, -2]);
    await page.keyboard.press("Shift+KeyW");
    await page.mouse.move(20, 30);
    await page.mouse.wheel(0, 200);
    await page.waitForFunction(() => stage.events.at(-1)?.type === "wheel");
    assert.equal(await page.evaluate(() => scrollY), 0);

    const modifiers = { shift: false, control: false, alt: false, meta: false };
    const [down, up, , key, wheel] = await page.evaluate(() => stage.events);
    const left = { button: "left", clicks: 1, modifiers, y: 100 };
    assert.deepEqual(down, { type: "mousedown", x: 400, buttons: 1, ...left });
    assert.deepEqual(up, { type: "mouseup", x: 560, buttons: 0, ...left });
    const shifted = { ...modifiers, shift: true };
    assert.deepEqual(key, {
      type: "keydown",
      code: "KeyW",
      key: "W",
      repeat: false,
      modifiers: shifted,
    });
    assert.ok(wheel.type === "wheel" && wheel.deltaY > 0 && wheel.x === 40 && wheel.y === 60);
  }, 2);

  await pageStep("ends a drag whose release may not arrive", "triangles", async (page) => {
    const interruptions = [
      "stage.canvas.blur()",
      "document.dispatchEvent(new Event('visibilitychange'))",
      "stage.canvas.dispatchEvent(new MouseEvent('mousemove', { buttons: 0 }))",
    ];
    for (const interruption of interruptions) {
      await page.mouse.move(100, 50);
      await page.mouse.down();
      await page.evaluate(interruption);
      const last = await page.evaluate(() => stage.events.at(-1));
      assert.ok(last?.type === "mouseup" && last.buttons === 0, interruption);
      const before = await page.evaluate(() => stage.app.camera.position);
      await page.mouse.move(140, 50);
      assert.deepEqual(await page.evaluate(() => stage.app.camera.position), before);
      await page.mouse.up();
    }
  });

  await pageStep("shows the panel on F1, also in a screenshot", "triangles", async (page) => {
    const before = await picture(page);
    await page.mouse.click(250, 5);
    await page.keyboard.press("F1");
    const shown = await waitFor("the panel", async () => {
      await page.evaluate(() => stage.draw());
      const image = await picture(page);
      return compareImages(image, before, 1).differingPixels > 10_000 && image;
    });
    const file = await page.evaluate(async () => [...await stage.app.screenshot()]);
    const saved = await decodePng(Uint8Array.from(file));
    assert.ok(isNear(pixelAt(saved, 128, 80), pixelAt(shown, 128, 80), 1));
    assert.ok(compareImages(saved, before, 1).differingPixels > 10_000);
  });

  await pageStep("keeps a shadow in its place on a vast floor", "floor", async (page) => {
    const { differingPixels } = compareImages(
      await picture(page),
      await nativePicture("floor"),
      64,
    );
    assert.ok(differingPixels < 10, `${differingPixels}`);
  });

  await pageStep("draws the native shadows, also after a loss", "shadows", async (page) => {
    const before = await picture(page);
    // A map's texels are snapped as pixels are, which shows along the soft edges.
    const { differingPixels } = compareImages(before, await nativePicture("shadows"), 4);
    assert.ok(differingPixels < SIZE.width * SIZE.height / 200, `${differingPixels}`);
    await page.evaluate(async () => {
      const { app, devices } = stage;
      const victim = devices.at(-1)!;
      victim.destroy();
      await app.run(() => devices.at(-1) !== victim && app.stop());
      await stage.draw();
    });
    assertImagesMatch(await picture(page), before);
  });

  await pageStep("comes back from two losses, and stops at the third", "cubes", async (page) => {
    const before = await picture(page);
    const loseWhileDrawing = () =>
      page.evaluate(async () => {
        const { app, devices } = stage;
        const victim = devices.at(-1)!;
        victim.destroy();
        await app.run(() => devices.at(-1) !== victim && app.stop());
        await stage.draw();
        return app.gpu.recoveries;
      });
    for (const recoveries of [1, 2]) {
      assert.equal(await loseWhileDrawing(), recoveries);
      assertImagesMatch(await picture(page), before);
    }
    assert.match((await page.evaluate(() => stage.log)).at(-1)!, /lost; recovered on/);
    await assert.rejects(loseWhileDrawing, /lost three times within a minute/);
  });

  await step("moves to another GPU and draws the same", () =>
    site.visit(async (page) => {
      await page.evaluate(async () => {
        stage.pretendLaptop();
        await stage.open("triangles");
        await stage.draw();
      });
      // The bottom of the canvas will announce the switch.
      const top = ({ width, data }: Image) => ({
        width,
        height: 90,
        data: data.slice(0, width * 360),
      });
      const before = await picture(page);
      const after = await page.evaluate(async () => {
        const { app, devices, log } = stage;
        await app.gpu.switchTo(1);
        await stage.draw();
        return [
          app.gpu.recoveries,
          (await devices[0].lost).reason,
          log.find((line) => /^Switched/.test(line)),
        ];
      });
      assert.deepEqual(after, [0, "destroyed", "Switched to intel."]);
      assertImagesMatch(top(await picture(page)), top(before));
    }));

  // Last, because the tab keeps the new scale.
  await pageStep("follows a change of the display's scale", "triangles", async (page) => {
    const session = await page.context().newCDPSession(page);
    const metrics = { width: 480, height: 320, deviceScaleFactor: 1.5, mobile: false };
    await session.send("Emulation.setDeviceMetricsOverride", metrics);
    await page.waitForFunction("devicePixelRatio === 1.5");
    await page.evaluate(() => stage.draw());
    assert.deepEqual(
      await page.evaluate(() => [stage.events.at(-1), stage.canvas.width]),
      [{ type: "resize", width: 384, height: 240, scale: 1.5 }, 384],
    );
  });
});

import { join } from "node:path";
import { assert } from "../support/assert.ts";
import { boxGlb, dracoBoxGlb, GltfBuilder, ktx2QuadGlb, png } from "../support/gltf.ts";
import { type Image, isNear, pixelAt, type Rgba } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder, waitFor } from "../support/process.ts";
import { addressOf, launch, onPage, type Page, picture, startServer } from "./browser.ts";
import { ageBrowser } from "./older_browser.ts";

/** These exist in the page, where the functions given to `evaluate` run. */
declare const DataTransfer: new () => { items: { add(file: File): void } };
declare const DragEvent: new (type: string, init: object) => Event;

function drop(page: Page, name: string, bytes: Uint8Array) {
  return page.evaluate(({ name, bytes }) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  }, { name, bytes: [...bytes] });
}

function texturedQuad(color: number[]): Uint8Array {
  const file = new GltfBuilder();
  const index = file.texture(png(1, [[...color, 255]]));
  file.show(file.quad({ material: file.unlit({ baseColorTexture: { index } }) }));
  return file.glb();
}

/** Writes a square as a `.gltf` with a buffer and an image beside it, and gives the three paths. */
function writeGltf(folder: string, color: number[]): string[] {
  const glb = texturedQuad(color);
  const jsonEnd = 20 + new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  const json = JSON.parse(new TextDecoder().decode(glb.subarray(20, jsonEnd)));
  json.buffers[0].uri = "quad.bin";
  json.images = [{ uri: "skin.png" }];
  const paths = ["quad.gltf", "quad.bin", "skin.png"].map((name) => join(folder, name));
  Deno.writeTextFileSync(paths[0], JSON.stringify(json));
  Deno.writeFileSync(paths[1], glb.subarray(jsonEnd + 8));
  Deno.writeFileSync(paths[2], png(1, [[...color, 255]]));
  return paths;
}

type Span = { left: number; width: number };

/** Where the blue square crosses the middle row. */
function blueSpan(image: Image): Span {
  const row = Array.from(
    { length: image.width },
    (_, x) => isNear(pixelAt(image, x, image.height / 2), [30, 60, 220], 2),
  );
  return { left: row.indexOf(true), width: row.filter(Boolean).length };
}

async function waitForMiddle(page: Page, what: string, isRight: (pixel: Rgba) => boolean) {
  await waitFor(what, async () => {
    const image = await picture(page);
    return isRight(pixelAt(image, image.width / 2, image.height / 2));
  }).catch(async (cause) => {
    throw new Error(`The page says: ${await page.innerText("#status")}`, { cause });
  });
}

const failure = (page: Page) => page.locator("#status.error").innerText();

systemTest("the example that `deno task web` serves", async ({ step }) => {
  await using server = startServer("--port", "0");
  await using browser = await launch();
  const address = await addressOf(server);

  await step(
    "is served on loopback, with nothing else, and says when its port is taken",
    async () => {
      const { hostname, port } = new URL(address);
      assert.equal(hostname, "127.0.0.1");
      for (const path of ["main.ts", "deno.json", "..%2F..%2Fdeno.json"]) {
        const response = await fetch(address + path);
        assert.deepEqual([response.status, await response.text()], [404, "Not found\n"]);
      }
      await using second = startServer("--port", port);
      const { status, stderr } = await second.result();
      assert.match(stderr, /^Cannot serve the page: the port is taken; choose another with --port/);
      assert.equal(status, 1);
    },
  );

  await step("shows the reason, and opens dropped models", () =>
    onPage(browser, async (page) => {
      // Every frame costs a software adapter dearly, so there are few pixels.
      await page.setViewportSize({ width: 96, height: 160 });
      await ageBrowser(page);
      await page.goto(`${address}?gpu=LOW`);
      await page.getByText("Open a model of your own").waitFor({ state: "attached" });
      assert.match((await page.textContent("#reason"))!, /^SOFTWARE FALLBACK: .*swiftshader/i);

      await drop(page, "draco.glb", await dracoBoxGlb());
      await waitForMiddle(page, "the red box", ([red, green]) => red > 100 && red > 2 * green);
      await drop(page, "ktx2.glb", await ktx2QuadGlb([20, 200, 60, 255]));
      await waitForMiddle(page, "the green square", (pixel) => isNear(pixel, [20, 200, 60], 4));
      const name = "<img src=x onerror=alert(1)>.glb";
      const isBlue = (pixel: Rgba) => isNear(pixel, [30, 60, 220], 1);
      await drop(page, name, texturedQuad([30, 60, 220]));
      await waitForMiddle(page, "the blue square", isBlue);
      assert.equal(await page.innerText("#status"), `Opened ${name}`);

      await drop(page, name, boxGlb().subarray(0, 50));
      assert.match(await failure(page), /<img .*truncated/);
      assert.equal(await page.locator("img").count(), 0);
      await waitForMiddle(page, "the blue square to stay", isBlue);
    }));

  await step(
    "opens a .gltf with its files, twice, in a browser without the newest calls",
    () =>
      onPage(browser, async (page) => {
        using folder = temporaryFolder();
        const paths = writeGltf(folder.path, [30, 60, 220]);
        await page.setViewportSize({ width: 96, height: 240 });
        await ageBrowser(page);
        await page.goto(address);
        await page.getByText("Open a model of your own").waitFor();
        await page.setInputFiles("#file", paths[0]);
        assert.match(await failure(page), /quad\.bin.*not among the files that were given/);
        await page.setInputFiles("#file", paths);
        await waitForMiddle(page, "the blue square", (pixel) => isNear(pixel, [30, 60, 220], 1));
        assert.equal(await page.inputValue("#file"), "", "the same files would be a change");
        writeGltf(folder.path, [220, 60, 30]);
        await page.setInputFiles("#folder", folder.path);
        const isRed = (pixel: Rgba) => isNear(pixel, [220, 60, 30], 1);
        await waitForMiddle(page, "the red square", isRed);
        assert.match(await page.title(), /^quad\.gltf - Gantry/);

        await page.selectOption("#mode", "low-power");
        await page.locator("#status", { hasText: "SOFTWARE FALLBACK" }).waitFor();
        await waitForMiddle(page, "the square to outlast the mode", isRed);
        assert.match(page.url(), /\?gpu=low-power$/);
        assert.match(await page.innerText("#instructions"), /Drag to orbit/);

        writeGltf(folder.path, [30, 220, 60]);
        const session = await page.context().newCDPSession(page);
        const data = { items: [], files: [folder.path], dragOperationsMask: 1 };
        for (const type of ["dragEnter", "dragOver", "drop"] as const) {
          await session.send("Input.dispatchDragEvent", { type, x: 40, y: 40, data });
        }
        await waitForMiddle(page, "a dropped folder", (pixel) => isNear(pixel, [30, 220, 60], 1));
      }),
  );

  await step(
    "answers fingers and keys on a phone, and keeps the model in view",
    () =>
      onPage(browser, async (page) => {
        const session = await page.context().newCDPSession(page);
        await session.send("Emulation.setTouchEmulationEnabled", {
          enabled: true,
          maxTouchPoints: 5,
        });
        await page.setViewportSize({ width: 375, height: 667 });
        await ageBrowser(page);
        await page.goto(address);
        await page.getByText("One finger orbits").waitFor();
        await page.getByText("Open a model of your own").waitFor();
        await drop(page, "square.glb", texturedQuad([30, 60, 220]));
        const touch = async (...paths: number[][][]) => {
          for (const [type, end] of [["touchStart", 0], ["touchMove", 1]] as const) {
            const touchPoints = paths.map(({ [end]: [x, y] }, id) => ({ id, x, y }));
            await session.send("Input.dispatchTouchEvent", { type, touchPoints });
          }
          await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        };
        const tap = (x: number, y: number) => touch([[x, y], [x, y]]);
        const seeSquare = (what: string, isRight: (span: Span) => boolean) =>
          waitFor(what, async () => {
            const span = blueSpan(await picture(page));
            return span.width > 0 && isRight(span) && span;
          });
        const framed = await seeSquare("the square", ({ width }) => width > 300);
        await touch([[60, 250], [150, 250]], [[300, 250], [210, 250]]);
        const far = await seeSquare("a pinch", ({ width }) => width < framed.width / 3);
        await touch([[250, 250], [130, 250]]);
        await seeSquare("an orbit", ({ width }) => width < 0.8 * far.width);
        // A page that has been zoomed from the bar could not be zoomed back from the picture.
        await touch([[150, 620], [60, 620]], [[220, 620], [330, 620]]);
        await page.evaluate("new Promise(requestAnimationFrame)");
        assert.deepEqual(await page.evaluate("[scrollY, visualViewport.scale]"), [0, 1]);
        assert.equal(page.url(), address);

        await page.keyboard.press("f");
        await seeSquare("the framed square", ({ width }) => width > 300);
        await tap(187, 250);
        await page.locator("#status", { hasText: /^Part .*2 triangles/ }).waitFor();
        await page.setViewportSize({ width: 220, height: 667 });
        await seeSquare("the whole square", ({ left, width }) => left > 5 && left + width < 215);

        const seeCard = (what: string, x: number, y: (height: number) => number) =>
          waitFor(what, async () => {
            const image = await picture(page);
            return isNear(pixelAt(image, x, y(image.height)), [0x13, 0x1f, 0x30], 1);
          });
        await tap(110, 22);
        await seeCard("the sheet", 3, (height) => height - 3);
        await page.focus("#choose-file");
        await page.keyboard.press("F1");
        await seeCard("the GPU panel", 20, () => 60);
      }),
  );

  await step("says why it cannot draw", () =>
    onPage(browser, async (page) => {
      await page.goto(`${address}?gpu=name:<b>Voodoo`);
      assert.match(await failure(page), /\(name:<b>Voodoo\) matches no adapter/);
      await page.goto(`${address}?gpu=fastest`);
      assert.doesNotMatch(await failure(page), /--/);
      await page.addInitScript("delete Navigator.prototype.gpu");
      await page.goto(address);
      assert.match(await failure(page), /^Cannot draw: this browser has no WebGPU\. Use a current/);
    }));
});

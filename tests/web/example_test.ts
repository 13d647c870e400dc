import { assert } from "../support/assert.ts";
import { boxGlb, dracoBoxGlb, GltfBuilder, ktx2QuadGlb, png } from "../support/gltf.ts";
import { isNear, pixelAt, type Rgba } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { waitFor } from "../support/process.ts";
import { addressOf, launch, onPage, type Page, picture, startServer } from "./browser.ts";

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
  const file = new GltfBuilder(), index = file.texture(png(1, [[...color, 255]]));
  file.show(file.quad({ material: file.unlit({ baseColorTexture: { index } }) }));
  return file.glb();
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
      await page.setViewportSize({ width: 96, height: 64 });
      await page.goto(`${address}?gpu=LOW`);
      await page.addStyleTag({ content: "aside { opacity: 0 }" });
      await page.getByText("Drop a .glb").waitFor({ state: "attached" });
      assert.match(await page.innerText("#reason"), /^SOFTWARE FALLBACK: .*swiftshader/i);

      await drop(page, "draco.glb", await dracoBoxGlb());
      await waitForMiddle(page, "the red box", ([red, green]) => red > 100 && red > 2 * green);
      await drop(page, "ktx2.glb", await ktx2QuadGlb([20, 200, 60, 255]));
      await waitForMiddle(page, "the green square", (pixel) => isNear(pixel, [20, 200, 60], 4));
      const name = "<img src=x onerror=alert(1)>.glb",
        isBlue = (pixel: Rgba) => isNear(pixel, [30, 60, 220], 1);
      await drop(page, name, texturedQuad([30, 60, 220]));
      await waitForMiddle(page, "the blue square", isBlue);
      assert.equal(await page.innerText("#status"), `Opened ${name}`);

      await drop(page, name, boxGlb().subarray(0, 50));
      assert.match(await failure(page), /<img .*truncated/);
      assert.equal(await page.locator("img").count(), 0);
      await waitForMiddle(page, "the blue square to stay", isBlue);
    }));

  await step("says why it cannot draw", () =>
    onPage(browser, async (page) => {
      await page.goto(`${address}?gpu=name:<b>Voodoo`);
      assert.match(await failure(page), /\(name:<b>Voodoo\) matches no adapter/);
      await page.addInitScript("delete Navigator.prototype.gpu");
      await page.goto(address);
      assert.match(await failure(page), /^Cannot draw: this browser has no WebGPU\. Use a current/);
    }));
});

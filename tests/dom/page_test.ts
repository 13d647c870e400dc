import { join } from "node:path";
import { openDevice } from "../../host/device.ts";
import { asker, expect } from "../input/asker.ts";
import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { png } from "../support/gltf.ts";
import { isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno, temporaryFolder } from "../support/process.ts";

const FILES = {
  "alpha.png": png(2, [[9, 9, 9, 9, 40, 20, 10, 128], [9, 9, 9, 9, 255, 0, 51, 255]]),
  "grey.png": png(1, [[10], [200]], { colorType: 0 }),
  "deep grey.png": png(1, [[10, 10, 99, 99], [200, 200, 255, 255]], { colorType: 4, depth: 16 }),
  "red and blue.png": png(2, [[255, 0, 0, 0, 0, 255]], { colorType: 2 }),
  "data.json": new TextEncoder().encode('{ "answer": 42 }'),
};

systemTest("dom needs a window", async () => {
  await assert.rejects(openDevice({ dom: true }), { code: "invalid-argument" });
});

systemTest("a window as a page", async ({ step }) => {
  await using display = await startDisplay({ width: 640, height: 480, windowManager: true });
  using folder = temporaryFolder();
  for (const [name, bytes] of Object.entries(FILES)) {
    Deno.writeFileSync(join(folder.path, name), bytes);
  }
  const program = join(folder.path, "main.js");
  Deno.writeTextFileSync(program, `import "${new URL("fixtures/page.js", import.meta.url)}";`);
  await using child = spawnDeno(program, { env: display.env, timeoutMs: 240_000 });
  const ask = asker(child);
  const sees = (expression: string, value: unknown) => expect(ask, expression, value);
  const is = async (expression: string, value: unknown) =>
    assert.deepEqual(await ask(expression), value);
  await is("[changedWithoutDom, changedGlobals().includes('fetch')]", [[], true]);
  const window = await display.waitForWindow("^page$");
  await display.xdotool("windowactivate", "--sync", window, "mousemove", "--window", window, 5, 5);
  const moveTo = (x: number, y: number) => ["mousemove", "--window", window, x, y];
  const hears = async (...events: string[]) => {
    await sees("heard", events);
    await ask("heard.length = 0");
  };

  await step("callbacks run in order, once, and no faster than the display", async () => {
    await ask(`[
      requestAnimationFrame(() => [heard.push("first"), requestAnimationFrame(() => heard.push("next"))]),
      cancelAnimationFrame(requestAnimationFrame(() => heard.push("cancelled"))),
      new Promise(requestAnimationFrame).then().then(() => heard.push("awaited")),
      requestAnimationFrame(() => heard.push("last")),
    ]`);
    await hears("first", "awaited", "last", "next");
    const spanMs = await ask(`(async () => {
      const times = [];
      while (times.length < 11) times.push(await new Promise(requestAnimationFrame));
      return times[10] - times[0];
    })()`);
    assert.ok(Number(spanMs) > 9 * 1000 / 65, `ten frames took ${spanMs} ms`);
  });

  await step("a canvas keeps its size, and is stretched over the window", async () => {
    await ask(`(canvas.width = 2, canvas.height = 1, device.queue.copyExternalImageToTexture(
      { source: await image("red and blue.png") }, { texture: context.getCurrentTexture() }, [2, 1]))`);
    const shows = (width: number) =>
      display.waitForScreenshot(
        (image) =>
          image.width === width && isNear(pixelAt(image, 5, 70), [255, 0, 0]) &&
          isNear(pixelAt(image, width - 5, 5), [0, 0, 255]),
        window,
      );
    await shows(120);
    await ask(`(onresize = () => heard.push(innerWidth + " " + canvas.width),
      new ResizeObserver(([{ contentRect }]) => heard.push("" + contentRect.width)).observe(canvas))`);
    await hears("120");
    await display.xdotool("windowsize", window, 200, 100);
    await hears("200 2", "200");
    await shows(200);
  });

  await step("images are copied with their alpha, flip, origin and format", async () => {
    const alpha = "source: await image('alpha.png'), origin: [1, 0]";
    const straight = [40, 20, 10, 128, 255, 0, 51, 255];
    await is(`column({ ${alpha} }, "rgba8unorm-srgb")`, straight);
    await is(`column({ ${alpha}, flipY: true }, "bgra8unorm")`, [51, 0, 255, 255, 10, 20, 40, 128]);
    await is(`column({ ${alpha} }, "rgba8unorm", { premultipliedAlpha: true })`, [
      20,
      10,
      5,
      128,
      255,
      0,
      51,
      255,
    ]);
    await is(`(await column({ ${alpha} }, "rgba16float")).slice(4)`, [1, 0, Math.f16round(0.2), 1]);
    const bitmap = (name: string) =>
      `source: await createImageBitmap(await (await fetch("${name}")).blob(), { premultiplyAlpha: "none" })`;
    await is(`column({ ${bitmap("alpha.png")}, origin: { x: 1 } })`, straight);
    await is(`column({ ${bitmap("grey.png")} })`, [10, 10, 10, 255, 200, 200, 200, 255]);
    await is(`column({ ${bitmap("deep grey.png")} })`, [10, 10, 10, 99, 200, 200, 200, 255]);
    await is(`column({ source: new ImageData(Uint8ClampedArray.of(${straight}), 1) })`, straight);
    assert.match(
      String(await ask(`column({ ${bitmap("red and blue.png")} })`)),
      /^OperationError: .* 2x1/,
    );
    assert.match(String(await ask("column({ source: canvas })")), /^TypeError: Cannot copy/);
  });

  await step("requests start at the main module, and a failure names its file", async () => {
    const load = (url: string) =>
      `new Promise((resolve) => {
        const request = new XMLHttpRequest();
        request.open("GET", "${url}");
        request.responseType = "json";
        request.onload = request.onerror = ({ type }) => resolve([type, request.status, request.response]);
        request.send();
      })`;
    await is(load("./data.json?v=2"), ["load", 200, { answer: 42 }]);
    await is(load("absent.json"), ["error", 0, null]);
    await child.waitForLine(/Cannot read .*absent\.json/);
    assert.match(String(await ask("image('data.json')")), /^EncodingError: .*data\.json/);
    const tooMuch = "adapter.requestDevice({ requiredLimits: { maxBindGroups: 999 } })";
    assert.match(String(await ask(tooMuch)), /^OperationError: .*maxBindGroups/);
    assert.match(
      String(await ask("openDevice({ window: true, dom: true })")),
      /a document already/,
    );
  });

  await step("events have a page's members, and bubble to the window", async () => {
    await ask(`[
      listen(document, "pointerdown pointerup mousedown", "button", "buttons", "clientX", "offsetY"),
      listen(window, "contextmenu click", "pointerType"),
      addEventListener("click", ({ target }) => target === canvas || heard.push("another target")),
      listen(canvas, "wheel", "deltaY", "deltaMode"),
      listen(window, "keydown", "code", "key", "keyCode", "shiftKey"),
    ]`);
    await display.xdotool(
      ...moveTo(30, 20),
      "mousedown",
      1,
      "mousedown",
      3,
      "mouseup",
      3,
      "mouseup",
      1,
    );
    await hears(
      ...["pointerdown,0,1,30,20", "mousedown,0,1,30,20", "mousedown,2,3,30,20"],
      ...["contextmenu,mouse", "pointerup,0,0,30,20", "click,mouse"],
    );
    await display.xdotool("click", 5, "key", "Left", "W");
    await hears(
      ...["wheel,100,0", "keydown,ArrowLeft,ArrowLeft,37,false"],
      ...["keydown,ShiftLeft,Shift,16,true", "keydown,KeyW,W,87,true"],
    );
  });

  await step("the pointer locks, and Escape frees it", async () => {
    await ask("canvas.requestPointerLock()");
    await sees("document.pointerLockElement === canvas", true);
    await ask("listen(document, 'mousemove pointerlockchange', 'movementX')");
    await display.xdotool("mousemove_relative", 900, 0, "key", "Escape");
    await sees("heard.slice(0, 2)", ["mousemove,900", "pointerlockchange,"]);
    await is("document.pointerLockElement", null);
  });

  await step("another device can be opened beside the page's", async () => {
    await is("(await openDevice()).device === device", false);
  });

  await step("a library may destroy the device while it draws", async () => {
    await ask(`new Promise(requestAnimationFrame).then(() => {
      context.getCurrentTexture();
      device.destroy();
    })`);
    await sees("navigator.gpu.requestAdapter()", null);
  });

  await step("closing ends the frames, and the next page starts afresh", async () => {
    await display.clickClose(window);
    await ask("gpu.closed");
    await ask("(heard.length = 0, requestAnimationFrame(() => heard.push('late')))");
    await ask("new Promise((resolve) => setTimeout(resolve, 50))");
    assert.equal(await display.findWindow("^page$"), undefined);
    await is("(gpu[Symbol.dispose](), [heard, navigator.gpu instanceof GPU])", [[], true]);
    await ask("void await openDevice({ window: { width: 90, height: 60 }, dom: true })");
    await ask("new Promise(requestAnimationFrame)");
    await is("(dispatchEvent(new KeyboardEvent('keydown')), [heard, innerWidth])", [[], 90]);
  });
});

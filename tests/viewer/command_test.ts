// The command without a window: formats, numbered frames, --strict and --output.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pictureNames } from "../../host/cli/model_files.ts";
import { encodePng } from "../../host/png.ts";
import { parseTexture } from "../../scene/mod.ts";
import { assertFails, BACKGROUND, centreIs, coverage, gantry } from "../host/harness.ts";
import { assert } from "../support/assert.ts";
import { boxFile, boxGlb, GltfBuilder, png } from "../support/gltf.ts";
import { assertImagesMatch, assertPixel, pixelAt, readPng } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder } from "../support/process.ts";

systemTest("the command without a window", async ({ step }) => {
  using folder = temporaryFolder();
  const at = (name: string) => join(folder.path, name);
  const run = (...args: string[]) => gantry(["--size", "64x64", ...args], { cwd: folder.path });
  const odd = boxFile([0, 1, 0, 1]);
  odd.extension("X_odd");
  Deno.mkdirSync(at("models/deep"), { recursive: true });
  Deno.writeFileSync(at("models/red.glb"), boxGlb([1, 0, 0, 1]));
  Deno.writeFileSync(at("models/deep/odd.GLB"), odd.glb());
  Deno.writeTextFileSync(at("models/bad.glb"), "not a model");

  await step("a screenshot is what its extension says, or is refused", async () => {
    const shot = ["models/red.glb", "--headless", "--screenshot"];
    assert.equal((await run(...shot, "red.JPG")).status, 0);
    const bytes = Deno.readFileSync(at("red.JPG"));
    assert.deepEqual([...bytes.subarray(0, 2)], [0xff, 0xd8]);
    const { width, height, pixels: data } = await parseTexture(bytes, { name: "red.JPG" });
    assertPixel({ width, height, data }, 0, 0, BACKGROUND, 4);
    assert.ok(centreIs({ width, height, data }, 0));
    assertFails(await run(...shot, "red.webp"), 2, /red\.webp: end its name with \.png/);
    assertFails(await run(...shot, ".webp"), 2, /end its name with \.png/);
    assertFails(await run(...shot, "a.jpg", "--background=transparent"), 2, /no transparency/);
    assert.ok(!existsSync(at("red.webp")) && !existsSync(at("a.jpg")));
  });

  await step("a numbered pattern gets every frame of a turntable", async () => {
    Deno.mkdirSync(at("turn"));
    const flags = [
      "--turntable",
      "--orbit",
      "0,0",
      "--frames",
      "8",
      "--screenshot",
      "turn/%02d.png",
    ];
    const { status, stderr } = await run("models/red.glb", "--headless", ...flags);
    assert.equal(status, 0, stderr);
    const names = readdirSync(at("turn")).sort();
    assert.deepEqual(names, [..."01234567"].map((digit) => `0${digit}.png`));
    const widths = await Promise.all(names.map(async (name) => {
      const { left, right, top, bottom } = coverage(await readPng(at(`turn/${name}`)));
      assert.ok(Math.min(left, top) > 0 && Math.max(right, bottom) < 63, name);
      return right - left;
    }));
    // A cube shows a face and a corner in turn.
    widths.forEach((width, index) => assert.ok(Math.abs(width - widths[index % 2]) <= 1));
    assert.ok(widths[1] > 1.15 * widths[0], `${widths}`);
  });

  await step("a turntable about another target clips nothing either", async () => {
    const flags = ["--turntable", "--target", "1,0.5,0", "--frames", "8"];
    const pattern = ["--screenshot", "aimed-%d.png"];
    const { status, stderr } = await run("models/red.glb", "--headless", ...flags, ...pattern);
    assert.equal(status, 0, stderr);
    for (let frame = 0; frame < 8; frame++) {
      const { left, right, top, bottom, pixels } = coverage(
        await readPng(at(`aimed-${frame}.png`)),
      );
      assert.ok(pixels > 100, `frame ${frame} shows the model`);
      assert.ok(Math.min(left, top) > 0 && Math.max(right, bottom) < 63, `frame ${frame}`);
    }
  });

  await step("a small screenshot with the panel has the model beside it", async () => {
    const flags = ["--headless", "--panel", "--size", "640x480", "--screenshot", "panel.png"];
    const { status, stderr } = await gantry(["models/red.glb", ...flags], { cwd: folder.path });
    assert.equal(status, 0, stderr);
    const picture = await readPng(at("panel.png"));
    const isModel = (x: number): boolean => {
      const [red, green] = pixelAt(picture, x, 240);
      return red > 2 * green && red > 60;
    };
    const columns = [...Array(640).keys()].filter(isModel);
    // The panel ends near the middle, so a model in the whole frame would end at about 500.
    assert.ok(columns[0] > 300 && columns.at(-1)! > 560, `${columns[0]} to ${columns.at(-1)}`);
  });

  await step("warnings are in the report, and fail a strict run", async () => {
    const server = ["models/deep/odd.GLB", "--graphics", "null", "--json"];
    assert.match(JSON.parse((await run(...server)).stdout).warnings.join(), /X_odd/);
    const { status, stdout, stderr } = await run(...server, "--strict");
    assert.match(stderr, /1 warning\.\nWarning: .*X_odd/);
    const { frames, warnings } = JSON.parse(stdout);
    assert.deepEqual([status, frames, warnings.length], [1, 0, 1]);
  });

  await step("so are the renderer's, in one run or among thumbnails", async () => {
    const wide = new GltfBuilder();
    const index = wide.texture(encodePng({ width: 20_000, height: 1 }, new Uint8Array(80_000)));
    wide.show(wide.quad({ material: wide.unlit({ baseColorTexture: { index } }) }));
    Deno.writeFileSync(at("wide.glb"), wide.glb());
    const { stdout, stderr } = await run("wide.glb", "--graphics", "null", "--json");
    assert.match(JSON.parse(stdout).warnings.join(), /^Texture .* scaled down/);
    assert.equal(stderr.match(/scaled down/g)!.length, 1);
    const strict = await run("wide.glb", "models/red.glb", "--strict", "--output", "strict");
    assertFails(strict, 1, /wide\.glb failed\. .*1 warning\.\nWarning: Texture .*\n\[2\/2\]/);
    assert.deepEqual(readdirSync(at("strict")), ["red.png"]);
  });

  await step("a folder gives the pictures of separate runs, past a bad file", async () => {
    const { status, stdout, stderr } = await run(
      "models",
      "models/red.glb",
      "--output=a/b",
      "--json",
    );
    assert.equal(status, 1, stderr);
    assert.match(stderr, /^\[1\/3\] .*bad\.glb failed\. Cannot load[^]*^\[3\/3\] .*red\.png$/m);
    assert.equal(stderr.match(/^GPU: /gm)!.length, 1);
    const { frames, warnings, models } = JSON.parse(stdout);
    assert.deepEqual([frames, warnings.length, models[0].picture, models[2].error], [
      2,
      1,
      null,
      null,
    ]);
    assert.deepEqual(readdirSync(at("a/b")).sort(), ["odd.png", "red.png"]);
    assert.ok(centreIs(await readPng(at("a/b/odd.png")), 1));
    await run("models/red.glb", "--headless", "--screenshot", "red.png");
    assertImagesMatch(await readPng(at("a/b/red.png")), await readPng(at("red.png")));
  });

  await step("a picture never replaces a model's texture", async () => {
    const texture = png(1, [[1, 2, 3, 255]]);
    const duck = { asset: { version: "2.0" }, images: [{ uri: "duck.png" }] };
    Deno.writeFileSync(at("duck.png"), texture);
    Deno.writeTextFileSync(at("duck.gltf"), JSON.stringify(duck));
    assertFails(await run("duck.gltf", "--output", "."), 1, /texture of duck\.gltf/);
    Deno.writeFileSync(at("models/duck.glb"), boxGlb());
    Deno.writeTextFileSync(at("pond.gltf"), JSON.stringify(duck));
    assertFails(await run("models/duck.glb", "pond.gltf", "--output", "."), 1, /of pond\.gltf/);
    assert.deepEqual(Deno.readFileSync(at("duck.png")), texture);
    assertFails(await run("duck.gltf", "--output", "duck.png"), 1, /it is a file/);
  });
});

Deno.test("models of one name get pictures of different names", () => {
  const models = ["a/scene.gltf", "b/Scene.gltf", "a/fox.glb", "a/fox.gltf", "a/fox-2.glb"];
  const names = ["a-scene", "b-Scene", "fox", "fox-2", "fox-2-2"];
  assert.deepEqual(pictureNames(models), names.map((name) => `${name}.png`));
});

import { createNullDevice } from "../../rhi/null/mod.ts";
import { parseTexture, planeMesh, Texture, unlitMaterial } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { ktx2 } from "../support/gltf.ts";
import { assertPixel } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { darkScene, flatCamera, level, pixelTest, recordingStage } from "./stage.ts";

function pixelsOf(width: number, height: number, texel: (x: number, y: number) => number[]) {
  const pixels = new Uint8Array(width * height * 4);
  for (let i = 0; i < width * height; i++) pixels.set(texel(i % width, i / width | 0), i * 4);
  return pixels;
}

function sceneOf(textures: Texture[]) {
  const scene = darkScene();
  const mesh = planeMesh(2, 2);
  for (const baseColorTexture of textures) scene.add(mesh, unlitMaterial({ baseColorTexture }));
  return scene;
}

function blank(edge: number) {
  return new Texture({ width: edge, height: edge, pixels: new Uint8Array(edge * edge * 4) });
}

Deno.test("many new textures take few writes, submissions and passes", async () => {
  const costOf = async (textures: Texture[]) => {
    await using stage = recordingStage();
    const { uploads, commands } = stage.frame(sceneOf(textures));
    const passes = commands.filter(({ op }) => op === "renderPass").length;
    return { uploads, passes, submits: stage.device.stats().submits };
  };
  const one = await costOf([blank(64)]);
  assert.deepEqual([one.passes, one.submits], [1 + 6, 2]);
  // With its padding a 64x64 image takes 32 KiB, so 250 fill the 4 MiB buffer twice.
  const small = await costOf(Array.from({ length: 250 }, () => blank(64)));
  assert.deepEqual([small.passes, small.submits], [1, 3]);
  assert.ok(small.uploads < 20, `${small.uploads} writes`);
  const large = await costOf(Array.from({ length: 10 }, () => blank(256)));
  assert.deepEqual([large.passes, large.submits], [1 + 10 * 8, 2]);
});

pixelTest("textures that go up together each keep their own texels and mipmaps", async (stage) => {
  const sizes = [[64, 64], [10, 6], [1, 32], [128, 128], [256, 128], [512, 256]];
  const scene = darkScene();
  const redOf = (index: number) => 40 + index * 8;
  const objects = Array.from({ length: 25 }, (_, index) => {
    const [width, height] = sizes[index % sizes.length];
    const pixels = pixelsOf(width, height, (x, y) => [redOf(index), (x + y) % 2 * 255, 0, 255]);
    const texture = new Texture({ width, height, pixels });
    const material = unlitMaterial({ baseColorTexture: { texture, scale: [20, 20] } });
    const position = [index % 5 - 2, 2 - Math.floor(index / 5), 0] as const;
    return scene.add(planeMesh(1, 1), material, { position });
  });
  const image = await stage.draw(scene, flatCamera(5));
  objects.forEach((_, index) => {
    const [x, y] = [index % 5 * 13 + 6, Math.floor(index / 5) * 13 + 6];
    assertPixel(image, x, y, [redOf(index), level(0.5), 0], 4);
  });
});

const QUARTERS = [[200, 40, 40], [40, 200, 40], [40, 40, 200], [200, 200, 40]];
const quartered = (edge: number, alpha = 255) =>
  pixelsOf(edge, edge, (x, y) => [...QUARTERS[(2 * x / edge | 0) + 2 * (2 * y / edge | 0)], alpha]);

systemTest("a KTX2 texture takes the best format of each device that it meets", async () => {
  const uastc = await parseTexture(await ktx2(16, quartered(16)));
  const etc1s = await parseTexture(await ktx2(16, quartered(16), false), { colorSpace: "linear" });
  const clear = await parseTexture(await ktx2(16, quartered(16, 100), false));
  const ragged = await parseTexture(await ktx2(6, quartered(6)));
  const formatsOn = async (...families: ("bc" | "etc2" | "astc")[]) => {
    const features = families.map((family) => `texture-compression-${family}` as const);
    await using stage = recordingStage({ features });
    const formats: string[] = [];
    const createTexture = stage.device.createTexture.bind(stage.device);
    stage.device.createTexture = (descriptor) => {
      if (descriptor.label === "texture") formats.push(descriptor.format);
      return createTexture(descriptor);
    };
    stage.frame(sceneOf([uastc, etc1s, clear, ragged]));
    assert.equal(formats.pop(), "rgba8unorm-srgb", "6x6 is not whole blocks");
    return formats.join(" ");
  };
  const bc = "bc7-rgba-unorm-srgb bc7-rgba-unorm bc7-rgba-unorm-srgb";
  assert.equal(await formatsOn("bc", "etc2", "astc"), bc);
  assert.equal(
    await formatsOn("etc2", "astc"),
    "astc-4x4-unorm-srgb etc2-rgb8unorm etc2-rgba8unorm-srgb",
  );
  assert.equal(await formatsOn(), "rgba8unorm-srgb rgba8unorm rgba8unorm-srgb");
  assert.equal(await formatsOn("bc"), bc, "having been decoded does not count against it");
});

pixelTest("a KTX2 texture is drawn from its blocks until it is edited", async (stage) => {
  const texture = await parseTexture(await ktx2(64, quartered(64)));
  const scene = sceneOf([texture]);
  await stage.draw(sceneOf([]), flatCamera());
  const before = stage.device.stats().bytesWritten;
  const image = await stage.draw(scene, flatCamera());
  assert.ok(stage.device.stats().bytesWritten - before < 2 * 64 * 64, "a byte a texel, and mips");
  QUARTERS.forEach((color, i) => assertPixel(image, i % 2 * 32 + 16, (i >> 1) * 32 + 16, color, 4));

  const pixels = pixelsOf(32, 32, () => [255, 255, 255, 255]);
  texture.update({ pixels }, { x: 0, y: 0, width: 32, height: 32 });
  const edited = await stage.draw(scene, flatCamera());
  assertPixel(edited, 16, 16, [255, 255, 255], 0);
  assertPixel(edited, 48, 48, QUARTERS[3], 4);
});

pixelTest("compressed textures go up together too", async (stage) => {
  const file = await ktx2(40, quartered(40));
  const textures = await Promise.all(Array.from({ length: 20 }, () => parseTexture(file)));
  const image = await stage.draw(sceneOf(textures), flatCamera());
  QUARTERS.forEach((color, i) => assertPixel(image, i % 2 * 32 + 16, (i >> 1) * 32 + 16, color, 4));
});

Deno.test("a copy from a buffer takes rows at a pitch, which must suit a GPU", async () => {
  await using device = createNullDevice();
  const from = device.createBuffer({ size: 260, usage: ["copy-src", "copy-dst"] });
  const usage = ["copy-src", "copy-dst"] as const;
  const to = device.createTexture({ width: 1, height: 2, format: "rgba8unorm", usage });
  device.writeBuffer(from, 0, new Uint8Array(260).fill(1, 0, 4).fill(2, 256));
  const copy = (bytesPerRow: number) =>
    device.submit((encoder) => encoder.copyBufferToTexture({ from, to, bytesPerRow }));
  copy(256);
  assert.deepEqual([...await device.readTexture(to)], [1, 1, 1, 1, 2, 2, 2, 2]);
  assert.throws(() => copy(8), /multiple of 256/);
  assert.throws(() => copy(512), { code: "out-of-range" });
  device.release(from);
  device.release(to);
});

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadTexture } from "../../host/load_texture.ts";
import { type LoadTextureOptions, parseTexture, type Texture } from "../../scene/mod.ts";
import { imageOf } from "../../scene/texture.ts";
import { ENCODED } from "../gltf/encoded_images.ts";
import { assertClose, materialOf, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, ktx2, png } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder } from "../support/process.ts";

const UPPER = [200, 100, 50];
const LOWER = [20, 120, 220];
const TWO_PIXELS = png(2, [[1, 2, 3, 4, 5, 6, 7, 8]]);

const colorAt = ({ pixels, width }: Texture, x: number, y: number) =>
  pixels.subarray((y * width + x) * 4, (y * width + x) * 4 + 3);

Deno.test("parseTexture gives a file's pixels, with the sampling that was asked for", async () => {
  const options = { name: "bumps", colorSpace: "linear", wrapU: "clamp" } as const;
  const { name, width, height, pixels, colorSpace, sampling } = await parseTexture(
    TWO_PIXELS,
    options,
  );
  assert.deepEqual([name, width, height, colorSpace, sampling.wrapU], [
    "bumps",
    2,
    1,
    "linear",
    "clamp",
  ]);
  assert.deepEqual([...pixels], [1, 2, 3, 4, 5, 6, 7, 8]);
});

Deno.test("parseTexture reads JPEG and WebP, top row first", async () => {
  for (const file of ["progressive.jpg", "lossy.webp", "lossless.webp"] as const) {
    const texture = await parseTexture(ENCODED[file]);
    // The lossy encodings move a level by a few steps.
    assertClose(colorAt(texture, 8, 1), UPPER, 6);
    assertClose(colorAt(texture, 8, 14), LOWER, 6);
  }
});

Deno.test("a photograph that was taken upside down is turned upright", async () => {
  // An Exif segment with one tag: orientation (0x0112) is 3, half a turn.
  const exif = Uint8Array.fromHex(
    "ffe10022457869660000" + "4d4d002a000000080001" + "011200030000000100030000" + "00000000",
  );
  const plain = ENCODED["baseline.jpg"];
  const texture = await parseTexture(Uint8Array.of(0xff, 0xd8, ...exif, ...plain.subarray(2)));
  assertClose(colorAt(texture, 8, 1), LOWER, 6);
});

Deno.test("an image that cannot be used is refused with its name and the cause", async () => {
  const text = (value: string) => new TextEncoder().encode(value);
  const refusals: [Uint8Array, RegExp, string?][] = [
    [text(""), /it is empty/],
    [text("GIF89a"), /not PNG, JPEG, WebP or KTX2/],
    [text("version https://git-lfs.github.com/spec/v1"), /git lfs pull/],
    [text("PK\x03\x04"), /a ZIP archive; unpack it and use the image inside$/],
    [text("Kaydara FBX Binary"), /an FBX model; give a PNG, JPEG, WebP or KTX2 file$/],
    [text("glTF\x02"), /a glTF model; give a PNG/],
    [TWO_PIXELS.subarray(0, 20), /PNG header is truncated/],
    [TWO_PIXELS.subarray(0, 45), /PNG data is damaged/],
    [png(20_000, [], { height: 20_000 }), /20000x20000, and the limit/, "too-large"],
  ];
  for (const [bytes, cause, code = "invalid-texture"] of refusals) {
    const message = new RegExp(String.raw`^Cannot load "a\\u001b.png": .*${cause.source}`);
    await assert.rejects(parseTexture(bytes, { name: "a\x1b.png" }), { code, message });
  }
  await assert.rejects(parseTexture(TWO_PIXELS, { flipY: true } as LoadTextureOptions), /"flipY"/);
  await assert.rejects(parseTexture(TWO_PIXELS.buffer as never), /as a Uint8Array/);
  const reason = new Error("stopped");
  await assert.rejects(parseTexture(TWO_PIXELS, { signal: AbortSignal.abort(reason) }), reason);
});

systemTest("loadTexture goes by a file's content, and says why it cannot read one", async () => {
  using folder = temporaryFolder();
  const path = join(folder.path, "50% räd.png");
  const pixels = Uint8Array.from({ length: 64 }, (_, at) => [...UPPER, 255][at % 4]);
  Deno.writeFileSync(path, await ktx2(4, pixels));
  for (const source of [path, pathToFileURL(path)]) {
    const texture = await loadTexture(source, { mipFilter: "none" });
    assert.deepEqual([texture.name, texture.sampling.mipFilter], ["50% räd.png", "none"]);
    assertClose(texture.pixels, pixels, 2);
  }
  const code = "invalid-texture";
  await assert.rejects(loadTexture(folder.path), { code, message: /it is a folder/ });
  await assert.rejects(loadTexture(join(folder.path, "gone.png")), {
    code,
    message: /gone.png": there is no such file; give the path of a PNG/,
  });
});

/** The base colour textures of two squares that sample one image in two ways. */
async function twoSamplers(image: Uint8Array) {
  const file = new GltfBuilder();
  const first = file.texture(image);
  const second = file.add("textures", {
    source: 0,
    sampler: file.add("samplers", { wrapS: 33071 }),
  });
  for (const index of [first, second]) {
    file.show(file.quad({ material: file.unlit({ baseColorTexture: { index } }) }));
  }
  const model = await parse(file);
  return [0, 1].map((part) => materialOf(model, part).textures[0]);
}

Deno.test("a model's textures share their image, but never another model's", async () => {
  const [first, second] = await twoSamplers(TWO_PIXELS);
  assert.notDeepEqual(first.sampling, second.sampling);
  assert.equal(imageOf(first), imageOf(second));

  const [magenta] = await twoSamplers(Uint8Array.of(0));
  magenta.update({ pixels: Uint8Array.of(0, 0, 0, 0) });
  const [another] = await twoSamplers(Uint8Array.of(0));
  assert.deepEqual([...another.pixels], [255, 0, 255, 255]);
});

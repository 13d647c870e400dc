import type { Texture } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, type Json, ktx2, png } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { ENCODED } from "./encoded_images.ts";
import { assertClose, materialOf, parse } from "./helpers.ts";

const ORANGE = [200, 100, 50, 255];
const BLUE = [20, 120, 220, 255];
const MAGENTA = [255, 0, 255, 255];

/** A square whose material `describe` gives. */
function withMaterial(describe: (file: GltfBuilder) => Json): GltfBuilder {
  const file = new GltfBuilder();
  file.show(file.quad({ material: file.add("materials", describe(file)) }));
  return file;
}

function withImage(image: Uint8Array): GltfBuilder {
  return withMaterial((file) => ({
    pbrMetallicRoughness: { baseColorTexture: { index: file.texture(image) } },
  }));
}

async function decoded(image: Uint8Array): Promise<Texture> {
  const model = await parse(withImage(image));
  assert.deepEqual(model.warnings, []);
  return materialOf(model).textures[0];
}

function firstAndLast({ pixels }: Texture): number[] {
  return [...pixels.subarray(0, 4), ...pixels.subarray(-4)];
}

Deno.test("no material and an empty one both have glTF's defaults", async () => {
  const file = withMaterial(() => ({}));
  file.show(file.quad());
  const model = await parse(file);
  for (const material of [materialOf(model, 0), materialOf(model, 1)]) {
    const values = ["baseColor", "metallic", "roughness"].flatMap((name) => material.get(name));
    assert.deepEqual([values, material.alphaMode], [[1, 1, 1, 1, 1, 1], "opaque"]);
  }
});

Deno.test("factors, alpha and emissive strength carry over", async () => {
  const material = materialOf(
    await parse(withMaterial((file) => ({
      alphaMode: "MASK",
      alphaCutoff: 0.25,
      doubleSided: true,
      emissiveFactor: [1, 0.5, 0],
      normalTexture: { index: file.texture(png(1, [ORANGE])), scale: 2 },
      occlusionTexture: { index: 0, strength: 0.5 },
      extensions: file.extension("KHR_materials_emissive_strength", { emissiveStrength: 4 }),
    }))),
  );
  assert.deepEqual([material.alphaMode, material.alphaCutoff, material.doubleSided], [
    "mask",
    0.25,
    true,
  ]);
  const values = ["emissive", "normalScale", "occlusionStrength"].map((name) => material.get(name));
  assert.deepEqual(values, [[4, 2, 0], [2], [0.5]]);
});

Deno.test("an image is decoded once, and makes a texture for each colour space", async () => {
  const { textures, program } = materialOf(
    await parse(withMaterial((file) => {
      const use = {
        index: file.texture(png(1, [ORANGE]), { wrapS: 33071, wrapT: 33648, minFilter: 9985 }),
      };
      return { emissiveTexture: use, normalTexture: use, occlusionTexture: use };
    })),
  );
  const [glow, bumps, shade] = ["emissive", "normal", "occlusion"]
    .map((name) => textures[program.textures.indexOf(`${name}Texture`)]);
  assert.equal(bumps, shade);
  assert.equal(glow.pixels, bumps.pixels);
  assert.deepEqual([glow.colorSpace, bumps.colorSpace], ["srgb", "linear"]);
  assert.deepEqual(Object.values(glow.sampling), [
    "clamp",
    "mirror",
    "linear",
    "linear",
    "nearest",
  ]);
});

Deno.test("every kind of PNG becomes RGBA, with no gamma or premultiplying", async () => {
  const palette = { PLTE: [1, 2, 3, 200, 100, 50], tRNS: [9] };
  const cases: [Parameters<typeof png>[2], number[], number[]][] = [
    [{ colorType: 0 }, [60, 180], [60, 60, 60, 255, 180, 180, 180, 255]],
    [{ colorType: 0, depth: 1 }, [0b01000000], [0, 0, 0, 255, 255, 255, 255, 255]],
    [{ colorType: 0, depth: 16 }, [60, 1, 180, 2], [60, 60, 60, 255, 180, 180, 180, 255]],
    [{ colorType: 4 }, [60, 1, 180, 2], [60, 60, 60, 1, 180, 180, 180, 2]],
    [{ colorType: 4, depth: 16 }, [60, 1, 7, 1, 180, 2, 8, 2], [60, 60, 60, 7, 180, 180, 180, 8]],
    [{ colorType: 2, chunks: { gAMA: [0, 1, 134, 160] } }, [1, 2, 3, 4, 5, 6], [
      1,
      2,
      3,
      255,
      4,
      5,
      6,
      255,
    ]],
    [{ colorType: 2, depth: 16 }, [1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0], [
      1,
      2,
      3,
      255,
      4,
      5,
      6,
      255,
    ]],
    [{ colorType: 3, depth: 4, chunks: palette }, [0x01], [1, 2, 3, 9, ...ORANGE]],
    [{}, [9, 8, 7, 0, 10, 20, 30, 128], [9, 8, 7, 0, 10, 20, 30, 128]],
    [{ depth: 16 }, [1, 2, 3, 4, 5, 6, 7, 8].flatMap((high) => [high, 0]), [
      1,
      2,
      3,
      4,
      5,
      6,
      7,
      8,
    ]],
  ];
  for (const [options, row, expected] of cases) {
    assert.deepEqual([...(await decoded(png(2, [row], options))).pixels], expected);
  }
});

for (const [name, bytes] of Object.entries(ENCODED)) {
  Deno.test(`${name} is decoded, though its MIME type says PNG`, async () => {
    const [upper, lower] = name.startsWith("grey")
      ? [[60, 60, 60], [180, 180, 180]]
      : [ORANGE, BLUE];
    const alpha = name.startsWith("alpha") ? 102 : 255;
    const texture = await decoded(bytes);
    assert.deepEqual([texture.width, texture.height], [16, 16]);
    // Lossy codecs at quality 95 move a flat colour by a few levels.
    assertClose(
      firstAndLast(texture),
      [...upper.slice(0, 3), alpha, ...lower.slice(0, 3), alpha],
      4,
    );
  });
}

systemTest("KTX2 is transcoded from UASTC and from ETC1S, and warns when cut short", async () => {
  const pixels = Uint8Array.from({ length: 8 * 8 * 4 }, (_, i) => (i < 128 ? ORANGE : BLUE)[i % 4]);
  for (const uastc of [true, false]) {
    const image = await ktx2(8, pixels, uastc);
    // ETC1S keeps five bits of each channel.
    assertClose(firstAndLast(await decoded(image)), [...ORANGE, ...BLUE], uastc ? 1 : 8);
    assert.match(
      (await parse(withImage(image.subarray(0, 100)))).warnings.join(),
      /KTX2 data is damaged/,
    );
  }
});

Deno.test("an extension's image is preferred to the fallback", async () => {
  const file = withImage(png(1, [BLUE]));
  const source = file.add("images", {
    uri: `data:image/webp;base64,${ENCODED["lossless.webp"].toBase64()}`,
  });
  file.json.textures[0].extensions = file.extension("EXT_texture_webp", { source });
  assert.equal(materialOf(await parse(file)).textures[0].width, 16);
});

Deno.test("a missing or broken colour texture warns with the cause and is magenta", async () => {
  const good = png(1, [ORANGE]);
  const lfs = new TextEncoder().encode("version https://git-lfs.github.com/spec/v1\n");
  const external = (uri: string) => {
    const file = withImage(good);
    file.json.images[0] = { uri };
    return file;
  };
  const sourceless = withImage(good);
  sourceless.json.textures[0] = {};
  const cases: [GltfBuilder, RegExp][] = [
    [external("wood%20grain.png"), /"wood grain.png".*no such file/],
    [external("http://127.0.0.1/a.png"), /nothing is fetched/],
    [external("data:image/png;base64,!!"), /base64 is damaged/],
    [sourceless, /names no PNG/],
    [withImage(good.subarray(0, 45)), /PNG data is damaged/],
    [withImage(good.subarray(0, 10)), /PNG header is truncated/],
    [withImage(Uint8Array.of(1, 2, 3)), /not PNG, JPEG, WebP or KTX2/],
    [withImage(lfs), /Git LFS pointer/],
    [withImage(png(60_000, [], { height: 60_000 })), /60000x60000, and the limit/],
  ];
  for (const [file, cause] of cases) {
    const model = await parse(file);
    const material = materialOf(model);
    assert.equal(model.warnings.length, 1);
    assert.match(model.warnings[0], /^test\.glb: image .* is shown as magenta: /);
    assert.match(model.warnings[0], cause);
    assert.deepEqual([[...material.textures[0].pixels], material.get("metallic")], [MAGENTA, [0]]);
  }
});

Deno.test("a broken normal map warns and is left out", async () => {
  const model = await parse(
    withMaterial((file) => ({ normalTexture: { index: file.texture(Uint8Array.of(1)) } })),
  );
  assert.deepEqual(materialOf(model).textures, []);
  assert.match(model.warnings.join(), /image 0 is left out/);
});

Deno.test("specular-glossiness becomes the metal or the paint that it describes", async () => {
  const convert = async (describe: (file: GltfBuilder) => Json) =>
    materialOf(
      await parse(withMaterial((file) => ({
        extensions: file.extension("KHR_materials_pbrSpecularGlossiness", describe(file), true),
      }))),
    );
  const values = async (given: Json) => {
    const material = await convert(() => given);
    return ["baseColor", "metallic", "roughness"].flatMap((name) => material.get(name));
  };
  const gold = {
    diffuseFactor: [0, 0, 0, 1],
    specularFactor: [1, 0.8, 0.3],
    glossinessFactor: 0.75,
  };
  assertClose(await values(gold), [1, 0.8, 0.3, 1, 1, 0.25], 1e-4);
  const paint = { diffuseFactor: [0.5, 0.2, 0, 1], specularFactor: [0.04, 0.04, 0.04] };
  assertClose(await values(paint), [0.5, 0.2, 0, 1, 0, 0], 1e-4);

  // sRGB 56 is a reflectance of 0.04.
  const { textures, program } = await convert((file) => ({
    diffuseTexture: { index: file.texture(png(2, [[...ORANGE, 0, 0, 0, 255]])) },
    specularGlossinessTexture: {
      index: file.texture(png(2, [[56, 56, 56, 55, 20, 120, 220, 255]])),
    },
  }));
  const pixels = (name: string) => textures[program.textures.indexOf(name)].pixels;
  assertClose(pixels("baseColorTexture"), [...ORANGE, ...BLUE], 1);
  assertClose(pixels("metallicRoughnessTexture").filter((_, i) => i % 4 % 3), [200, 0, 0, 255], 1);
});

import { type Material, Scene, SceneError } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, type Json, png } from "../support/gltf.ts";
import { assertClose, assertRefused, materialOf, parse } from "./helpers.ts";

/** A square whose material has the extensions that `describe` gives, by their short names. */
function withLayers(describe: (file: GltfBuilder) => Record<string, Json>): GltfBuilder {
  const file = new GltfBuilder();
  const given = Object.entries(describe(file))
    .map(([name, value]) => file.extension(`KHR_materials_${name}`, value, true));
  const extensions = Object.assign({}, ...given);
  file.show(file.quad({ material: file.add("materials", { name: "fancy", extensions }) }));
  return file;
}

const image = (file: GltfBuilder) => ({ index: file.texture(png(1, [[1, 2, 3, 4]])) });

Deno.test("each number of each layer becomes a parameter", async () => {
  const model = await parse(withLayers((file) => ({
    ior: { ior: 1.33 },
    specular: { specularFactor: 0.1, specularColorFactor: [2, 1, 0] },
    clearcoat: {
      clearcoatFactor: 0.2,
      clearcoatRoughnessFactor: 0.3,
      clearcoatNormalTexture: { ...image(file), scale: 3 },
    },
    sheen: { sheenColorFactor: [0, 0, 1], sheenRoughnessFactor: 0.4 },
    iridescence: {
      iridescenceFactor: 0.5,
      iridescenceIor: 1.7,
      iridescenceThicknessMinimum: 50,
      iridescenceThicknessMaximum: 900,
    },
    anisotropy: { anisotropyStrength: 0.6, anisotropyRotation: -2 },
    volume: { thicknessFactor: 4, attenuationColor: [1, 0, 0], attenuationDistance: 1e300 },
    transmission: { transmissionFactor: 0.9 },
    dispersion: { dispersion: 0.7 },
    diffuse_transmission: {
      diffuseTransmissionFactor: 0.8,
      diffuseTransmissionColorFactor: [0, 1, 0],
    },
  })));
  const expected = {
    ior: 1.33,
    specular: 0.1,
    specularColor: [2, 1, 0],
    clearcoat: 0.2,
    clearcoatRoughness: 0.3,
    clearcoatNormalScale: 3,
    sheenColor: [0, 0, 1],
    sheenRoughness: 0.4,
    iridescence: 0.5,
    iridescenceIor: 1.7,
    iridescenceThicknessMinimum: 50,
    iridescenceThickness: 900,
    anisotropy: 0.6,
    anisotropyRotation: -2,
    transmission: 0.9,
    thickness: 4,
    attenuationColor: [1, 0, 0],
    attenuationDistance: 1e30,
    dispersion: 0.7,
    diffuseTransmission: 0.8,
    diffuseTransmissionColor: [0, 1, 0],
  };
  for (const [name, value] of Object.entries(expected)) {
    assert.deepEqual(materialOf(model).get(name), [value].flat(), name);
  }
  assert.deepEqual(model.warnings, []);
});

Deno.test("a layer's textures keep their colour space and transform", async () => {
  const material = materialOf(
    await parse(withLayers((file) => ({
      sheen: {
        sheenColorFactor: [1, 1, 1],
        sheenColorTexture: {
          ...image(file),
          extensions: file.extension("KHR_texture_transform", { offset: [0.5, 0], scale: [2, 3] }),
        },
      },
      clearcoat: { clearcoatFactor: 1, clearcoatTexture: image(file) },
    }))),
  );
  const spaceOf = (slot: string) =>
    material.textures[material.program.textures.indexOf(slot)].colorSpace;
  assert.deepEqual(["sheenColorTexture", "clearcoatTexture"].map(spaceOf), ["srgb", "linear"]);
  assertClose(material.get("sheenColorTextureU"), [2, 0, 0.5]);
});

Deno.test("a layer that does nothing is left out, unless a clip may change it", async () => {
  const file = withLayers(() => ({ clearcoat: { clearcoatRoughnessFactor: 0.5 } }));
  assert.ok(!materialOf(await parse(file)).program.parameters.has("clearcoat"));

  const pointer = "/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor";
  const extensions = file.extension("KHR_animation_pointer", { pointer });
  file.add("animations", {
    samplers: [{ input: file.accessor([0, 1], 1), output: file.accessor([0, 1], 1) }],
    channels: [{ sampler: 0, target: { path: "pointer", extensions } }],
  });
  const scene = new Scene();
  const placed = scene.addModel(await parse(file));
  placed.play(0);
  scene.advance(0.25);
  assertClose(placed.objects[0].materials[0].get("clearcoat"), [0.25]);
});

Deno.test("a material with too many images loses the least important, and says so", async () => {
  const images = (file: GltfBuilder, ...names: string[]) =>
    Object.fromEntries(names.map((name) => [`${name}Texture`, image(file)]));
  const model = await parse(withLayers((file) => ({
    specular: images(file, "specular", "specularColor"),
    clearcoat: {
      clearcoatFactor: 1,
      ...images(file, "clearcoat", "clearcoatRoughness", "clearcoatNormal"),
    },
    sheen: { sheenColorFactor: [1, 1, 1], ...images(file, "sheenColor", "sheenRoughness") },
    iridescence: { iridescenceFactor: 1, ...images(file, "iridescence", "iridescenceThickness") },
    anisotropy: { anisotropyStrength: 1, ...images(file, "anisotropy") },
    volume: { thicknessFactor: 1, ...images(file, "thickness") },
    diffuse_transmission: {
      diffuseTransmissionFactor: 1,
      ...images(file, "diffuseTransmission", "diffuseTransmissionColor"),
    },
  })));
  assert.equal(materialOf(model).textures.length, 12);
  assert.match(
    model.warnings.join("\n"),
    /^test.glb: material "fancy" .* its sheenRoughnessTexture$/,
  );
});

Deno.test("a layer's wrong value is named", async () => {
  const faults: [Record<string, Json>, RegExp][] = [
    [{ ior: { ior: "glass" } }, /KHR_materials_ior\.ior is "glass"/],
    [{ sheen: { sheenColorFactor: [1] } }, /sheenColorFactor .* 3 finite numbers/],
    [{ volume: { thicknessTexture: { index: 7 } } }, /thicknessTexture\.index .* out of range/],
  ];
  for (const [layers, cause] of faults) await assertRefused(parse(withLayers(() => layers)), cause);
});

/** Two squares. The first is "plain", or "red" in two variants; no variant changes the second. */
function withVariants(names: (string | undefined)[], mapped = [0, 2]): GltfBuilder {
  const file = new GltfBuilder();
  const [plain, red] = ["plain", "red"].map((name) => file.add("materials", { name }));
  const variants = names.map((name) => ({ name }));
  file.json.extensions = file.extension("KHR_materials_variants", { variants }, true);
  const mappings = [{ material: red, variants: mapped }];
  file.show(file.quad({ material: plain, extensions: { KHR_materials_variants: { mappings } } }));
  file.show(file.quad({ material: plain }));
  return file;
}

Deno.test("each placement shows a variant of its own", async () => {
  const model = await parse(withVariants(["warm", "cold", "warm", undefined]));
  assert.deepEqual(model.variants, ["warm", "cold", "warm (2)", "variant 3"]);
  assert.deepEqual(model.warnings, []);
  const scene = new Scene();
  const [first, second] = [scene.addModel(model), scene.addModel(model)];
  const shown = () =>
    [...first.objects, ...second.objects].map(({ materials }) => (materials[0] as Material).name)
      .join();
  for (
    const [variant, name] of [["warm", "red"], ["cold", "plain"], ["warm (2)", "red"], [
      undefined,
      "plain",
    ]]
  ) {
    first.variant = variant;
    assert.deepEqual([first.variant, shown()], [variant, `${name},plain,plain,plain`]);
  }
  assert.throws(
    () => first.variant = "hot",
    (error) => error instanceof SceneError && /"hot".*"warm", "cold"/.test(error.message),
  );
  first.objects[0].remove();
  first.variant = "warm";
  assert.equal(first.variant, "warm");
});

Deno.test("a mapping to a variant that is not there is named", () =>
  assertRefused(parse(withVariants(["only"], [4])), /mappings\[0\]\.variants\[0\] is 4/));

/** Files as exporters really write them: each gives what its clean twin gives, and a warning. */

import { Buffer } from "node:buffer";
import { type Model, parseModel, parseTexture } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { BOX, boxFile, GltfBuilder, type Json, png } from "../support/gltf.ts";
import { ENCODED } from "./encoded_images.ts";
import { assertClose, assertRefused, materialOf, parse } from "./helpers.ts";

function outline(model: Model) {
  const { alphaMode, doubleSided, textures } = materialOf(model);
  const { mesh, matrix } = model.parts[0];
  const baseColor = [...materialOf(model).get("baseColor")];
  return { alphaMode, doubleSided, baseColor, textures, positions: mesh.positions, matrix };
}

const pbr = (json: Json) => json.materials[0].pbrMetallicRoughness;

const SLIPS: [name: string, slip: (json: Json) => void, warning: RegExp][] = [
  ["a null offset", (json) => json.bufferViews[0].byteOffset = null, /\[0\].byteOffset is null/],
  ["null lists", (json) => json.skins = json.nodes[0].children = null, /skins is null.*1 more/],
  ["a null attribute", (json) => json.meshes[0].primitives[0].attributes.NORMAL = null, /NORMAL/],
  ["an empty matrix", (json) => json.nodes[0].matrix = [], /matrix is empty/],
  ["extensions as a list", (json) => json.materials[0].extensions = [], /extensions is empty/],
  ["a skin of -1", (json) => json.nodes[0].skin = -1, /skin is -1/],
  ["an empty slot", (json) => pbr(json).baseColorTexture = {}, /names no texture/],
  ["a slot of -1", (json) => json.materials[0].normalTexture = { index: -1 }, /names no texture/],
  ["a null index", (json) => pbr(json).baseColorTexture = { index: null }, /names no texture/],
  ["a colour without alpha", (json) => pbr(json).baseColorFactor.pop(), /has no alpha/],
  ["small letters", (json) => json.materials[0].alphaMode = "opaque", /not in capitals/],
  ["spaces", (json) => json.materials[0].alphaMode = " OPAQUE ", /spaces around/],
  ["a boolean as text", (json) => json.materials[0].doubleSided = "false", /is text/],
];

Deno.test("JSON whose meaning is plain is read as it was meant", async ({ step }) => {
  const clean = outline(await parse(boxFile([0.8, 0.1, 0.1, 1])));
  for (const [name, slip, warning] of SLIPS) {
    await step(name, async () => {
      const file = boxFile([0.8, 0.1, 0.1, 1]);
      slip(file.json);
      const model = await parse(file);
      assert.deepEqual(outline(model), clean);
      assert.equal(model.warnings.length, 1);
      assert.match(model.warnings[0], warning);
    });
  }
  const file = boxFile();
  file.json.nodes[0].extras = { note: null };
  assert.deepEqual((await parse(file)).warnings, [], "extras may hold anything");
  file.json.materials[0].extensions = { KHR_materials_unlit: {} };
  const undeclared = await parse(file);
  assert.equal(materialOf(undeclared).program.model, "unlit");
  assert.match(undeclared.warnings[0], /extensionsUsed lacks "KHR_materials_unlit"/);
});

Deno.test("NaN in JSON is no fault where nothing reads it, and text keeps the word", async () => {
  const file = boxFile();
  file.json.nodes[0].name = 'say "NaN"';
  file.json.accessors[0].min = "BOUNDS";
  const text = new TextDecoder().decode(file.gltf()).replace('"BOUNDS"', "[NaN, -Infinity, 0]");
  const { parts, warnings } = await parse(new TextEncoder().encode(text));
  assert.equal(parts[0].name, 'say "NaN"');
  assert.match(warnings.join(), /NaN or Infinity/);
});

async function quadWith(semantic: string, values: Json, width: number, extension?: string) {
  const file = new GltfBuilder();
  if (extension) file.extension(extension);
  file.show(file.quad({ attributes: { [semantic]: file.accessor(values, width) } }));
  const { parts: [{ mesh }], warnings } = await parse(file);
  return { mesh, warnings: warnings.join() };
}

const fourOf = (...values: number[]) => [values, values, values, values].flat();

Deno.test("integers that can only be fractions are read as fractions", async () => {
  for (
    const values of [
      Uint8Array.from(fourOf(255, 51, 0, 255)),
      Uint16Array.from(fourOf(65535, 13107, 0, 65535)),
      fourOf(255, 51, 0, 255),
      fourOf(255, 51, 0, 1),
    ]
  ) {
    const { mesh, warnings } = await quadWith("COLOR_0", values, 4);
    assertClose(mesh.colors, fourOf(1, 0.2, 0, 1));
    assert.match(warnings, /COLOR_0/);
  }
  assertClose((await quadWith("COLOR_0", fourOf(2, 1, 0), 3)).mesh.colors, fourOf(2, 1, 0));
  const uvs = Uint16Array.from(fourOf(65535, 0));
  assertClose((await quadWith("TEXCOORD_0", uvs, 2)).mesh.uvs[0], fourOf(1, 0));
  assertClose((await quadWith("TEXCOORD_0", uvs, 2, "KHR_mesh_quantization")).mesh.uvs[0], uvs);
});

Deno.test("unusable normals take their faces', and the rest are kept", async () => {
  const normals = await quadWith("NORMAL", [0, 0, 0, NaN, 0, 0, 0.6, 0, 0.8, 0, 0, 0], 3);
  assertClose(normals.mesh.normals, [0, 0, 1, 0, 0, 1, 0.6, 0, 0.8, 0, 0, 1]);
  assert.match(normals.warnings, /NORMAL of mesh 0 .* at 3 vertices/);
  const unsigned = await quadWith("TANGENT", fourOf(1, 0, 0, 0), 4);
  assertClose(unsigned.mesh.tangents, fourOf(1, 0, 0, 1));
  const gaps = await quadWith("TANGENT", fourOf(1, 0, 0, 1).fill(0, 8), 4);
  assert.equal(gaps.mesh.tangents, undefined);
});

Deno.test("a mesh in map coordinates is drawn about its own centre, in the same place", async () => {
  const far = [500_000, 5_400_000, 300];
  const positions = BOX.positions.map((value, at) => 4 * value + far[at % 3]);
  const file = new GltfBuilder();
  const attributes = { POSITION: file.accessor(positions, 3) };
  const rotation = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  file.show({ attributes, indices: file.accessor(BOX.indices, 1) }, { rotation });
  const { parts: [{ mesh, matrix }], bounds } = await parse(file);
  assertClose(mesh.positions, BOX.positions.map((value) => 4 * value), 0);
  assertClose(Array.from(matrix).slice(12, 15), [far[0], far[2], -far[1]]);
  assertClose(bounds!.min, [far[0] - 2, far[2] - 2, -far[1] - 2]);
});

/** EXIF data that says "turn me upside down". */
const UPSIDE_DOWN = [...Buffer.from("4d4d002a00000008000101120003000000010003000000000000", "hex")];

function withExif(format: string): Uint8Array {
  const size = UPSIDE_DOWN.length;
  if (format === "PNG") {
    const rows = [[200, 100, 50, 255], [20, 120, 220, 255]];
    return png(1, rows, { chunks: { eXIf: UPSIDE_DOWN } });
  }
  if (format === "JPEG") {
    const head = [0xff, 0xd8, 0xff, 0xe1, 0, size + 8, ...Buffer.from("Exif\0\0"), ...UPSIDE_DOWN];
    return Uint8Array.from([...head, ...ENCODED["baseline.jpg"].subarray(2)]);
  }
  const chunk = (name: string, data: number[]) => [
    ...Buffer.from(name),
    ...new Uint8Array(Uint32Array.of(data.length).buffer),
    ...data,
  ];
  return Uint8Array.from(chunk("RIFF", [
    ...Buffer.from("WEBP"),
    ...chunk("VP8X", [0x08, 0, 0, 0, 15, 0, 0, 15, 0, 0]),
    ...ENCODED["lossless.webp"].subarray(12),
    ...chunk("EXIF", UPSIDE_DOWN),
  ]));
}

Deno.test("a model's image is not turned by its EXIF data, though a photo alone is", async () => {
  for (const format of ["JPEG", "PNG", "WebP"]) {
    const file = new GltfBuilder();
    const index = file.texture(withExif(format));
    file.show(file.quad({ material: file.unlit({ baseColorTexture: { index } }) }));
    const [texture] = materialOf(await parse(file)).textures;
    assertClose(texture.pixels.subarray(0, 3), [200, 100, 50], 3);
  }
  assertClose((await parseTexture(withExif("JPEG"))).pixels.subarray(0, 3), [20, 120, 220], 3);
});

Deno.test("a required extension that changes only the look is left out on request", async () => {
  const requiring = (...names: string[]) => {
    const file = boxFile();
    for (const name of names) file.extension(name, {}, true);
    return file.glb();
  };
  const options = { name: "test.glb", approximate: true };
  const looks = requiring("ACME_materials_velvet", "EXT_lights_image_based");
  await assertRefused(parse(looks), /approximate: true/, "unsupported-model");
  const { parts, warnings } = await parseModel(looks, options);
  assert.equal(parts.length, 1);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /requires ACME_materials_velvet, EXT_lights_image_based/);
  const shapes = parseModel(requiring("ACME_materials_velvet", "ACME_mesh_packing"), options);
  await assertRefused(shapes, /requires ACME_mesh_packing, which/, "unsupported-model");
});

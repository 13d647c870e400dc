import { parseModel } from "../../scene/gltf/mod.ts";
import { Scene, SceneError, type SceneErrorCode } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import {
  boxFile,
  boxGlb,
  dracoBoxGlb,
  encodeJson,
  type GltfBuilder,
  type Json,
  meshoptBoxFile,
  png,
} from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { assertRefused, parse } from "./helpers.ts";

const text = (content: string) => new TextEncoder().encode(content);

const WRONG_FILES: [string, Uint8Array, RegExp, SceneErrorCode?][] = [
  ["an empty file", text(""), /empty/],
  ["a picture", png(1, [[0, 0, 0, 0]]), /not a glTF file/],
  ["other JSON", text('{"name":"package"}'), /JSON but not glTF/],
  ["a Git LFS pointer", text("version https://git-lfs.github.com/spec/v1\n"), /git lfs pull/],
  ["a web page", text("\n<!DOCTYPE html>"), /web page/],
  ["an archive", text("PK\x03\x04"), /ZIP/],
  ["UTF-16", Uint8Array.of(0xff, 0xfe, 0x7b, 0, 0x7d, 0), /UTF-16/],
  [
    "glTF 1.0",
    encodeJson({ asset: { version: "1.0" }, nodes: {} }),
    /version "1.0"/,
    "unsupported-model",
  ],
  ["binary glTF 1.0", boxGlb().with(4, 1), /binary glTF 1/, "unsupported-model"],
  ["a missing buffer", boxFile().gltf("gone.bin"), /buffer 0 "gone.bin".*no such file/],
  ["a remote buffer", boxFile().gltf("https://127.0.0.1/a.bin"), /nothing is fetched/],
  ["a buffer on a share", boxFile().gltf("//127.0.0.1/a.bin"), /nothing is fetched/],
  ["a buffer with no URI", encodeJson(boxFile().json), /buffer 0 is missing/],
  ["a short buffer", boxFile().gltf("data:;base64,AAAA"), /truncated: it has 3 bytes/],
];

for (const [name, bytes, cause, code] of WRONG_FILES) {
  Deno.test(`refuses ${name}`, () => assertRefused(parse(bytes), cause, code));
}

const primitive = (json: Json) => json.meshes[0].primitives[0];

function showCopies(json: Json, length: number, vary: (index: number) => object) {
  json.nodes = Array.from({ length }, (_, index) => ({ mesh: 0, ...vary(index) }));
  json.scenes[0].nodes = [...json.nodes.keys()];
}

const FAULTS: [string, (json: Json, file: GltfBuilder) => unknown, RegExp, SceneErrorCode?][] = [
  [
    "a mesh that is not there",
    (json) => json.nodes[0].mesh = 5,
    /nodes\[0\].mesh is 5.*out of range/,
  ],
  ["a negative reference", (json) => primitive(json).material = -1, /material is -1/],
  [
    "a vertex index out of range",
    (json, file) => primitive(json).indices = file.accessor(Uint8Array.of(0, 1, 8), 1),
    /index 2 of mesh 0 is 8, out of range for its 8 vertices/,
  ],
  ["a node that is its own child", (json) => json.nodes[0].children = [0], /cycle/],
  [
    "a cycle outside the scene",
    (json) => json.nodes.push({ children: [2] }, { children: [1] }),
    /cycle/,
  ],
  [
    "a cycle below a root",
    (json) => json.nodes = [{ children: [1] }, { children: [2] }, { children: [1] }],
    /cycle/,
  ],
  [
    "a count that its view cannot hold",
    (json) => json.accessors[0].count = 2e9,
    /count of 2000000000/,
  ],
  [
    "a huge count with no data",
    (json) => json.accessors[0] = { componentType: 5126, type: "VEC3", count: 1e8 },
    /count of 100000000 and no data/,
  ],
  ["a view past its buffer", (json) => json.bufferViews[0].byteLength = 1e9, /buffer view 0 ends/],
  ["a huge buffer length", (json) => json.buffers[0].byteLength = 1e9, /truncated/],
  [
    "a count in words",
    (json) => json.accessors[0].count = "8",
    /count is "8", but must be a whole/,
  ],
  ["a short translation", (json) => json.nodes[0].translation = [1, 2], /3 finite numbers/],
  [
    "NaN positions",
    (json, file) =>
      primitive(json).attributes.POSITION = file.accessor(new Float32Array(24).with(10, NaN), 3),
    /position of vertex 3 of mesh 0 is NaN/,
  ],
  [
    "too few normals",
    (json, file) => primitive(json).attributes.NORMAL = file.accessor([0, 0, 1], 3),
    /8 vertices, but NORMAL for only 1/,
  ],
  [
    "a joint that its skin lacks",
    (json, file) => {
      json.nodes[0].skin = file.add("skins", { joints: [0] });
      primitive(json).attributes.JOINTS_0 = file.accessor(new Uint8Array(32).fill(3), 4);
      primitive(json).attributes.WEIGHTS_0 = file.accessor(new Float32Array(32).fill(0.25), 4);
    },
    /joint 3, out of range/,
  ],
  [
    "a required extension that is not supported",
    (_, file) => file.extension("ACME_velvet", {}, true),
    /requires ACME_velvet/,
    "unsupported-model",
  ],
  [
    "many accessors over the same megabyte",
    (json, file) => {
      const accessor = json.accessors[file.accessor(new Float32Array(2 ** 18), 1)];
      json.accessors.push(...Array(5000).fill(accessor));
    },
    /geometry data needs at least 4 GiB, and the limit is 4 GiB/,
    "too-large",
  ],
  [
    "nodes and primitives that multiply past the limit",
    (json) => {
      json.meshes[0].primitives = Array(1500).fill(primitive(json));
      showCopies(json, 1500, () => ({}));
    },
    /2250000 objects/,
    "too-large",
  ],
  [
    "poses that multiply past the limit, before it builds one",
    (json, file) => {
      const POSITION = file.accessor(new Float32Array(3 * 2 ** 16).fill(NaN), 3);
      json.meshes[0].primitives = [{ attributes: { POSITION }, targets: [{ POSITION }] }];
      showCopies(json, 3000, (index) => ({ weights: [index + 1] }));
    },
    /geometry data needs at least 4 GiB/,
    "too-large",
  ],
  [
    "instances that multiply past the limit",
    (json, file) => {
      const attributes = { TRANSLATION: file.accessor(new Float32Array(30_000), 3) };
      const extensions = file.extension("EXT_mesh_gpu_instancing", { attributes });
      json.nodes[0].extensions = extensions;
      json.meshes[0].primitives = Array(300).fill(primitive(json));
    },
    /3000000 objects/,
    "too-large",
  ],
];

for (const [name, damage, cause, code] of FAULTS) {
  Deno.test(`refuses ${name}`, async () => {
    const file = boxFile();
    damage(file.json, file);
    await assertRefused(parse(file), cause, code);
  });
}

Deno.test("refuses too many texels before it decodes an image", async () => {
  const file = boxFile();
  const vast = png(1, [[0, 0, 0, 0]]);
  for (const at of [16, 20]) new DataView(vast.buffer, vast.byteOffset).setUint32(at, 16384);
  for (let count = 0; count < 9; count++) {
    const material = file.unlit({ baseColorTexture: { index: file.texture(vast) } });
    file.show(file.quad({ material }));
  }
  // Progress through the textures counts the decoded ones.
  const fractions = new Set<number>();
  const load = parseModel(file.glb(), {
    name: "test.glb",
    onProgress: ({ stage, fraction }) => stage === "textures" && fractions.add(fraction),
  });
  await assertRefused(load, /texture data needs at least 8 GiB/, "too-large");
  assert.equal(fractions.size, 1);
});

Deno.test("a Git LFS pointer is named even where it is as long as its buffer", async () => {
  const pointer = text("version https://git-lfs.github.com/spec/v1\n".padEnd(4096));
  await assertRefused(parse(boxFile().gltf("a.bin"), { "a.bin": pointer }), /git lfs pull/);
});

Deno.test("a library of lights with no nodes loads as empty", async () => {
  const model = await parse(encodeJson({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_lights_punctual"],
    extensions: { KHR_lights_punctual: { lights: [{ type: "point" }] } },
  }));
  assert.deepEqual(model.warnings, ["test.glb: its scene has nothing to draw"]);
});

Deno.test("a runtime that hides a bitmap's texels is named as the cause", async () => {
  const original = createImageBitmap;
  globalThis.createImageBitmap = () => Promise.resolve({ width: 1, height: 1, close() {} });
  try {
    assert.match((await parse(richFile())).warnings[0], /magenta: .*this runtime/);
  } finally {
    globalThis.createImageBitmap = original;
  }
});

Deno.test("a file cut at any byte is called truncated", async () => {
  for (const whole of [boxGlb(), boxFile().gltf()]) {
    for (let end = 4; end < whole.length; end++) {
      await assertRefused(parse(whole.subarray(0, end)), /truncated/);
    }
  }
});

Deno.test("refuses meshopt data that is damaged or claims too much", async () => {
  const file = await meshoptBoxFile();
  const span = file.json.bufferViews[0].extensions.EXT_meshopt_compression;
  span.byteOffset++, span.byteLength--;
  await assertRefused(parse(file), /EXT_meshopt_compression data cannot be decoded/);
  span.count = 1e8;
  await assertRefused(parse(file), /count of 100000000/);
});

systemTest("refuses damaged Draco data", async () => {
  const bytes = await dracoBoxGlb();
  await assertRefused(
    parse(bytes.fill(255, -120)),
    /KHR_draco_mesh_compression data cannot be decoded/,
  );
});

Deno.test("optional extensions are named in one notice", async () => {
  const file = boxFile();
  for (const name of ["KHR_materials_unlit", "ACME_velvet", "ACME_glitter"]) {
    file.extension(name);
  }
  assert.deepEqual((await parse(file)).warnings, [
    "test.glb: shown without extensions ACME_velvet, ACME_glitter",
  ]);
});

Deno.test("names from a file cannot steer or flood a terminal", async () => {
  const file = boxFile();
  const name = "\x1b[2J\n\x9b\u202e" + "x".repeat(10_000);
  file.json.animations = [{ name }];
  const [warning] = (await parse(file)).warnings;
  file.extension(name, {}, true);
  const refusal = await parse(file).catch((error) => error.message);
  for (const message of [warning, refusal]) assert.match(message, /^[ -~]{50,400}$/);
});

/** Every object and key that holds a value, at any depth. */
function places(value: Json): [Json, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((
    key,
  ): [Json, string][] => [[value, key], ...places(value[key])]);
}

function richFile(): GltfBuilder {
  const file = boxFile();
  const baseColorTexture = { index: file.texture(png(1, [[1, 2, 3, 4]])), texCoord: 0 };
  const camera = file.add("cameras", { type: "perspective", perspective: { yfov: 1, znear: 1 } });
  const lights = [{ type: "point", intensity: 1 }];
  file.json.extensions = file.extension("KHR_lights_punctual", { lights });
  const child = file.add("nodes", { camera, extensions: { KHR_lights_punctual: { light: 0 } } });
  const square = file.quad({ material: file.unlit({ baseColorTexture }), mode: 4 });
  file.show(square, { children: [child], scale: [1, 1, 1] });
  return file;
}

Deno.test("any one wrong value gives a model that a scene takes, or says what is wrong", async () => {
  const vague = new Set<string>();
  for (let at = 0; at < places(richFile().json).length; at++) {
    for (const value of [undefined, null, -1, 1, 0.5, 1e308, "x", [], {}]) {
      const file = richFile();
      const [owner, key] = places(file.json)[at];
      owner[key] = value;
      const model = await parse(file).catch((error: unknown) => {
        assert.ok(error instanceof SceneError && error.message.includes("test.glb"), String(error));
        if (!(error.cause instanceof SceneError)) vague.add(`${key} = ${value}: ${error.message}`);
      });
      if (model) new Scene().addModel(model);
    }
  }
  assert.deepEqual([...vague], []);
});

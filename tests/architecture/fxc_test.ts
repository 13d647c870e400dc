/** Shaders keep clear of what DX12's compiler refuses. It cannot be run here, so their text is read. */

import { join } from "node:path";
import { Renderer } from "../../renderer/mod.ts";
import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import {
  boxMesh,
  Camera,
  Scene,
  shadowMaterial,
  standardMaterial,
  Texture,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { fxcTraps } from "../support/fxc.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT } from "../support/process.ts";

function* shaderFiles(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory && name !== "node_modules") yield* shaderFiles(join(folder, name));
    else if (name.endsWith(".wgsl")) yield join(folder, name);
  }
}

Deno.test("each form that FXC refuses is found, and its safe twin is not", () => {
  const tap = "fn tap() -> f32 { return textureSample(t, s, uv).r; }";
  const shared = "var<workgroup> rows: array<vec2u, 256>;";
  const loopTo = (end: string) =>
    `fn f() { for (var i = 0u; i < ${end}; i++) { storageBarrier(); } }`;
  const pairs = [
    [`${tap} fn f() { for (;;) { if c { tap(); } } }`, `${tap} fn f() { tap(); for (;;) {} }`],
    ["fn f() { var v = vec4f(); v[i] += 1.0; }", "fn f() { var v = vec4f(); v[2] = v[i]; }"],
    [`${tap} fn f() { if c { return; } tap(); }`, `${tap} fn f() { tap(); if c { return; } }`],
    ["fn f() { var v = g(); v[n[0]] = 1.0; }", "fn f() { var v = g(); buffer[v[i]].v[i] = 1.0; }"],
    ["fn f() { var s: S; s.list[i]++; }", "fn f() { var s: array<S, 4>; s[i].list[1]++; }"],
    ["fn f(p: ptr<function, vec2f>) { (*p)[i] = x; }", "fn f() { let p = &b[i]; (*p)[i] = x; }"],
    [`${shared} fn f() { rows[i][j] = 1u; }`, `${shared} fn f() { rows[i].x = 1u; }`],
    ["fn f() { if c { storageBarrier(); } }", "fn f() { if c {} storageBarrier(); }"],
    [loopTo("count"), loopTo("COUNT")],
    ["fn f() { var a: array<f32, 1000>; }", "fn f() { var a: array<f32, 16>; }"],
    ["fn f() { if c { return; } workgroupBarrier(); }", "fn f() { workgroupBarrier(); return; }"],
    ["fn f() -> f32 { if c { return 1.0; } discard; }", "fn f() -> f32 { return 1.0; }"],
    ["fn f() { loop { switch i { default {} } } }", "fn f() { switch i { default {} } }"],
  ];
  for (const [refused, safe] of pairs) {
    assert.equal(fxcTraps(refused).length, 1, refused);
    assert.deepEqual(fxcTraps(safe), []);
  }
});

systemTest("no shader file has a form that FXC refuses", () => {
  const files = ["renderer", "rhi", "host", "platform", "examples", "bench"]
    .flatMap((folder) => [...shaderFiles(join(ROOT, folder))]);
  assert.ok(files.length > 10);
  for (const file of files) assert.deepEqual(fxcTraps(Deno.readTextFileSync(file)), [], file);
});

/** The shaders of a scene with every kind of generated code. */
async function generatedShaders(): Promise<string[]> {
  await using device = createNullDevice();
  const shaders: string[] = [];
  const createShader = device.createShader.bind(device);
  device.createShader = (descriptor) => {
    shaders.push(descriptor.source.code);
    return createShader(descriptor);
  };
  const texture = new Texture({
    width: 2,
    height: 2,
    pixels: new Uint8Array(16),
    colorSpace: "linear",
  });
  const scene = new Scene();
  const textures = { baseColorTexture: texture, normalTexture: texture };
  scene.add(boxMesh(), standardMaterial({ ...textures, alphaMode: "mask" }), {
    position: [0, 0, -3],
  });
  const layers = { clearcoat: 1, sheenRoughness: 1, iridescence: 1, anisotropy: 1, ior: 2 };
  const glass = { transmission: 1, thickness: 1, dispersion: 1, diffuseTransmission: 1 };
  scene.add(boxMesh(), standardMaterial({ ...layers, ...glass }), { position: [0, 0, -3] });
  scene.add(boxMesh(), shadowMaterial(), { position: [0, 0, -3] });
  scene.addLight({ type: "directional", shadows: true });
  scene.addLight({ type: "point", range: 5 });
  using target = createNullSurface(device, { width: 8, height: 8 });
  const camera = new Camera();
  camera.ambientOcclusion = true;
  for (const options of [{}, { pooling: true, occlusion: true }]) {
    using renderer = new Renderer(device, options);
    renderer.render(scene.snapshot(), { target, views: [{ camera }] });
  }
  return shaders;
}

systemTest("nor has a shader that the renderer puts together, or could", async () => {
  const shaders = await generatedShaders();
  assert.ok(shaders.some((code) => /@fragment/.test(code) && /textureSample\w*\(/.test(code)));
  assert.deepEqual(shaders.flatMap(fxcTraps), []);
  // As one text, a hook reaches all that any of its forms does, whichever a scene would choose.
  const parts = [...shaderFiles(join(ROOT, "renderer"))].map((file) => Deno.readTextFileSync(file));
  assert.deepEqual(fxcTraps([...shaders, ...parts].join("\n")), []);
});

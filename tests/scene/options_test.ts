// Options that a call does not know, in the calls that warn of them and go on.
import {
  boxMesh,
  Camera,
  Material,
  Mesh,
  parseModel,
  RenderTexture,
  Scene,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";

const IMAGE = { width: 1, height: 1, pixels: new Uint8Array(4) };
const EMPTY_MODEL = new TextEncoder().encode('{ "asset": { "version": "2.0" } }');

async function warningsOf(act: () => unknown): Promise<string[]> {
  const { warn } = console;
  const warnings: string[] = [];
  console.warn = (message) => warnings.push(message);
  try {
    await act();
  } finally {
    console.warn = warn;
  }
  return warnings;
}

Deno.test("another engine's option is ignored with one warning, which lists the right ones", async () => {
  const scene = new Scene();
  const light = scene.addLight({ type: "point" });
  const { program } = unlitMaterial();
  const texture = new Texture(IMAGE);
  const lens = { type: "perspective", fovY: 1, near: 1 } as const;
  const cases: [wrong: string, right: string, act: (extra: object) => unknown][] = [
    ["castShadow", "shadows", (extra) => scene.addLight({ type: "spot", ...extra })],
    ["distance", "range", (extra) => light.set(extra)],
    ["fov", "projection", (extra) => new Camera(extra)],
    ["far", "near", (extra) => new Camera({ projection: { ...lens, ...extra } })],
    ["index", "indices", (extra) => new Mesh({ positions: new Float32Array(9), ...extra })],
    ["wrapS", "wrapU", (extra) => new Texture({ ...IMAGE, ...extra })],
    ["uniforms", "parameters", (extra) => new Material(program, extra)],
    ["repeat", "scale", (extra) => unlitMaterial({ baseColorTexture: { texture, ...extra } })],
    ["onLoad", "onProgress", (extra) => parseModel(EMPTY_MODEL, extra)],
  ];
  for (const [wrong, right, act] of cases) {
    const warnings = await warningsOf(async () => {
      await act({ [wrong]: true });
      await act({ [wrong]: true });
    });
    assert.equal(warnings.length, 1, wrong);
    assert.match(
      warnings[0],
      new RegExp(`^"${wrong}" is no option .* ignored: it takes .*${right}`),
    );
  }
});

Deno.test("copies and the built-in kinds give no warning", async () => {
  const warnings = await warningsOf(() => {
    const scene = new Scene();
    const camera = new Camera(new Camera());
    const screen = new RenderTexture({ width: 1, height: 1, camera, live: false });
    const material = standardMaterial({ roughness: 1, doubleSided: true, emissiveTexture: screen });
    assert.ok(material.doubleSided);
    const plain = unlitMaterial();
    new Material(plain.program, { ...plain, textures: {} });
    new Mesh({ ...boxMesh() });
    new Texture({ ...new Texture(IMAGE) });
    const ofModel = { type: "point", name: "lamp", node: 0 } as const;
    const light = scene.addLight(ofModel);
    light.set(light.state);
  });
  assert.deepEqual(warnings, []);
});

Deno.test("a camera can serve as a placement", () => {
  const camera = new Camera({ position: [1, 2, 3], ambientOcclusion: true });
  assert.deepEqual(new Scene().add(boxMesh(), unlitMaterial(), camera).position, [1, 2, 3]);
});

Deno.test("a render texture clamps unless it is given another wrapping", () => {
  const size = { width: 1, height: 1, camera: new Camera() };
  const { sampling } = new RenderTexture({ ...size, wrapU: undefined, wrapV: "mirror" });
  assert.deepEqual([sampling.wrapU, sampling.wrapV], ["clamp", "mirror"]);
});

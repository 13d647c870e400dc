/** Generated files, drawn and checked against colours that follow from glTF's own rules. */

import { Renderer } from "../../renderer/mod.ts";
import { Camera, Scene } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, type Json, png } from "../support/gltf.ts";
import { openTestDevice } from "../support/gpu.ts";
import { assertImagesMatch, assertPixel, type Image } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { parse } from "./helpers.ts";

const SIZE = 65;
const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
const QUARTER_TURN_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
/** Red and green above blue and white. */
const QUARTERS = png(2, [[...RED, ...GREEN], [...BLUE, ...WHITE]], { colorType: 2 });

/** Draws on black with no environment, by default looking down -Z at X and Y from -2 to 2. */
async function draw(file: GltfBuilder): Promise<Image> {
  const model = await parse(file);
  const scene = new Scene();
  scene.addModel(model);
  scene.environment = 0;
  scene.background = [0, 0, 0];
  const projection = { type: "orthographic", height: 4, near: -10, far: 10 } as const;
  const camera = model.cameras[0] ?? new Camera({ projection });
  camera.toneMapping = "none";
  await using device = await openTestDevice();
  const shape = { width: SIZE, height: SIZE };
  const target = device.createTexture({
    ...shape,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });
  using renderer = new Renderer(device, { onWarning: assert.fail });
  renderer.render(scene.snapshot(), { target, views: [{ camera }] });
  return { ...shape, data: await device.readTexture(target) };
}

/** Checks the pixel at (x, y), where the picture runs from -2 to 2. One level is for rounding. */
function assertAt(image: Image, x: number, y: number, color: number[], tolerance = 1): void {
  assertPixel(image, (x + 2) / 4 * SIZE, (2 - y) / 4 * SIZE, color, tolerance);
}

/** The colours of a square's quarters, in reading order. */
function assertQuarters(image: Image, ...colors: number[][]): void {
  colors.forEach((color, i) => assertAt(image, i % 2 - 0.5, i < 2 ? 0.5 : -0.5, color));
}

function encodeSrgb(linear: number): number {
  return Math.round(255 * (1.055 * linear ** (1 / 2.4) - 0.055));
}

function transformed(transform: Json): Promise<Image> {
  const file = new GltfBuilder();
  const extensions = file.extension("KHR_texture_transform", transform);
  const material = file.unlit({ baseColorTexture: { index: file.texture(QUARTERS), extensions } });
  const TEXCOORD_1 = file.accessor([1, 1, 1, 0, 0, 0, 0, 1], 2);
  file.show(file.quad({ material, attributes: { TEXCOORD_1 } }));
  return draw(file);
}

systemTest("textures are upright, and a transform scales, then turns, then shifts", async () => {
  assertQuarters(await transformed({}), RED, GREEN, BLUE, WHITE);
  // A quarter turn sends (u, v) to (v, -u), so this one reads at (v + 0.5, -u / 2).
  const all = { scale: [0.5, 1], rotation: Math.PI / 2, offset: [0.5, 0] };
  assertQuarters(await transformed(all), WHITE, WHITE, BLUE, BLUE);
  assertQuarters(await transformed({ texCoord: 1 }), WHITE, BLUE, GREEN, RED);
});

// Lavapipe gives helper pixels zeros from a storage buffer. UVs that depend on one get wild
// derivatives along every edge, and with anisotropic filtering a frame can take many minutes.
systemTest("a transform leaves the mip level alone along the edges of triangles", async () => {
  const [plain, shifted] = [undefined, { offset: [3, 3] }].map((transform) => {
    const file = new GltfBuilder();
    const extensions = transform && file.extension("KHR_texture_transform", transform);
    const index = file.texture(QUARTERS, { magFilter: 9728, minFilter: 9984 });
    file.show(file.quad({ material: file.unlit({ baseColorTexture: { index, extensions } }) }), {
      translation: [0.01, 0.01, 0],
    });
    return file;
  });
  assertImagesMatch(await draw(shifted), await draw(plain), 1);
});

systemTest("vertex colours are linear, and multiply the base colour", async () => {
  const file = new GltfBuilder();
  const colors = Uint8Array.from({ length: 16 }, (_, i) => [255, 51, 255, 255][i % 4]);
  const COLOR_0 = file.accessor(colors, 4, { normalized: true });
  const material = file.unlit({ baseColorFactor: [1, 1, 0.5, 1] });
  file.show(file.quad({ material, attributes: { COLOR_0 } }));
  assertAt(await draw(file), 0, 0, [255, encodeSrgb(0.2), encodeSrgb(0.5)]);
});

/** A textured square that follows one joint. */
function skinned(joint: Json): GltfBuilder {
  const file = new GltfBuilder();
  const attributes = {
    JOINTS_0: file.accessor(new Uint8Array(16), 4),
    WEIGHTS_0: file.accessor(Array.from({ length: 16 }, (_, i) => Number(i % 4 === 0)), 4),
  };
  const material = file.unlit({ baseColorTexture: { index: file.texture(QUARTERS) } });
  const skin = file.add("skins", { joints: [file.root(joint)] });
  file.show(file.quad({ material, attributes }), { skin, translation: [9, 9, 0] });
  return file;
}

systemTest("a skin turns with its joint, and still faces the front when mirrored", async () => {
  assertQuarters(await draw(skinned({ rotation: QUARTER_TURN_Z })), GREEN, WHITE, RED, BLUE);
  assertQuarters(await draw(skinned({ scale: [-1, 1, 1] })), GREEN, RED, WHITE, BLUE);
});

systemTest("a morph target moves the picture by its default weight", async () => {
  const file = new GltfBuilder();
  const POSITION = file.accessor([2, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0], 3);
  file.show(file.quad({ material: file.unlit(), targets: [{ POSITION }] }), { weights: [0.5] });
  const image = await draw(file);
  assertAt(image, -0.2, 0, BLACK);
  assertAt(image, 0.2, 0, WHITE);
});

systemTest("instances are placed inside their node, and replace it", async () => {
  const file = new GltfBuilder();
  const attributes = {
    TRANSLATION: file.accessor([1, 0, 0, -1, 1, 0], 3),
    SCALE: file.accessor([0.25, 0.25, 1, 0.25, 0.25, 1], 3),
  };
  const extensions = file.extension("EXT_mesh_gpu_instancing", { attributes });
  file.show(file.quad({ material: file.unlit() }), { extensions, rotation: QUARTER_TURN_Z });
  const image = await draw(file);
  for (const [x, y] of [[0, 1], [-1, -1]]) assertAt(image, x, y, WHITE);
  for (const [x, y] of [[0, 0], [1, 0], [0, 1.4]]) assertAt(image, x, y, BLACK);
});

systemTest("lights shine down their node's -Z, in lux and candela", async () => {
  const lit = (light: Json) => {
    const file = new GltfBuilder();
    const pbrMetallicRoughness = { baseColorFactor: [0.5, 0.5, 0.5, 1], metallicFactor: 0 };
    file.show(file.quad({ material: file.add("materials", { pbrMetallicRoughness }) }));
    file.json.extensions = file.extension("KHR_lights_punctual", { lights: [light] });
    file.root({ translation: [0, 0, 2], extensions: { KHR_lights_punctual: { light: 0 } } });
    return draw(file);
  };
  // Head on, a fully rough surface under π lux gives (1 - F) albedo + F / 4, where F is 0.04.
  const grey = Array(3).fill(encodeSrgb(0.96 * 0.5 + 0.01));
  assertAt(await lit({ type: "directional", intensity: Math.PI }), 0, 0, grey, 2);
  assertAt(await lit({ type: "point", intensity: 4 * Math.PI }), 0, 0, grey, 2);
  const spot = { innerConeAngle: 0.1, outerConeAngle: 0.2 };
  const cone = await lit({ type: "spot", intensity: 4 * Math.PI, spot });
  assertAt(cone, 0, 0, grey, 2);
  assertAt(cone, 0.6, 0, BLACK);
});

systemTest("a file's cameras see what their nodes and lenses say", async () => {
  const lenses = [
    { type: "perspective", perspective: { yfov: Math.PI / 2, znear: 0.1 } },
    { type: "orthographic", orthographic: { xmag: 2, ymag: 2, znear: 0, zfar: 5 } },
  ];
  for (const lens of lenses) {
    const file = skinned({});
    file.root({
      camera: file.add("cameras", lens),
      translation: [0, 0, 2],
      rotation: QUARTER_TURN_Z,
    });
    const image = await draw(file);
    assertQuarters(image, BLUE, RED, WHITE, GREEN);
    assertAt(image, 0.9, 0.9, RED);
    assertAt(image, 1.1, 0.9, BLACK);
  }
});

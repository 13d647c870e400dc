import {
  Camera,
  graph,
  Material,
  MaterialProgram,
  planeMesh,
  RenderTexture,
  type RenderTextureOptions,
  type Scene,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel } from "../support/image.ts";
import { addSquare, BLUE, countOf, GREEN, RED, testInEverySetting } from "./settings.ts";
import { BACKGROUND, darkScene, flatCamera, level, pixelTest, recordingStage } from "./stage.ts";

/** Lavapipe's anisotropic filter blurs even a texture that is shown texel for pixel. */
const CRISP = { magFilter: "nearest" } as const;

/** Adds a screen of a metre at `x`, which shows two metres around `seenX`, texel for pixel. */
function addScreen(
  scene: Scene,
  x: number,
  seenX: number,
  more: Partial<RenderTextureOptions> = {},
) {
  const camera = flatCamera();
  camera.setPosition(seenX, 0, 0);
  const texture = new RenderTexture({ width: 32, height: 32, camera, ...CRISP, ...more });
  const material = unlitMaterial({ baseColorTexture: texture });
  return { texture, object: scene.add(planeMesh(), material, { position: [x, 0, 0] }) };
}

testInEverySetting("a screen shows this frame, upright", async ({ scene, samples, draw }) => {
  const square = addSquare(scene, [1, 0, 0], 1, 9.5, 0.5);
  const { texture } = addScreen(scene, 0, 10, { samples, background: [0, 0.5, 0] });
  const image = await draw();
  assertPixel(image, 20, 20, RED);
  assertPixel(image, 40, 40, [0, level(0.5), 0], 1);
  assert.equal(countOf(image, RED), 16 * 16);
  square.setPosition(10.5, -0.5, 0);
  assertPixel(await draw(), 40, 40, RED);
  texture.live = false;
  square.remove();
  assertPixel(await draw(), 40, 40, RED);
});

testInEverySetting("a screen on a screen is not a frame late", async ({ scene, samples, draw }) => {
  const other = darkScene();
  other.background = [0, 0, 1];
  addSquare(other, [0, 1, 0], 1);
  addScreen(scene, 0, 10, { samples });
  addScreen(scene, 10, 0, { samples, scene: other, mipFilter: "none" });
  const image = await draw();
  assert.deepEqual([countOf(image, GREEN), countOf(image, BLUE)], [8 * 8, 16 * 16 - 8 * 8]);
});

testInEverySetting("a screen that sees itself shows its last frame", async ({ scene, draw }) => {
  addSquare(scene, [1, 0, 0], 0.5, -0.75, 0.75);
  addScreen(scene, 0, 0, { mipFilter: "none" });
  assert.equal(countOf(await draw(), RED), 16 * 16 + 8 * 8);
  assert.equal(countOf(await draw(), RED), 16 * 16 + 8 * 8 + 4 * 4);
});

testInEverySetting("a mirror shows what is before it, not behind", async (setting) => {
  const { scene, samples, draw } = setting;
  const projection = { type: "perspective", fovY: Math.PI / 2, near: 0.1 } as const;
  const camera = new Camera({ projection, position: [0, 0, 2] });
  const texture = new RenderTexture({
    ...CRISP,
    width: 64,
    height: 64,
    samples,
    camera: new Camera({ projection, position: [0, 0, -2], target: [0, 0, 0] }),
    clip: { point: [0, 0, 0], normal: [0, 0, 1] },
  });
  const flipped = graph.add(graph.multiply(graph.screenUv(), [-1, 1]), [1, 0]);
  const program = new MaterialProgram({ model: "unlit", baseColor: graph.sample("seen", flipped) });
  scene.add(planeMesh(3), new Material(program, { textures: { seen: texture } }));
  const twoSided = (baseColor: [number, number, number]) =>
    unlitMaterial({ baseColor, doubleSided: true });
  scene.add(planeMesh(2), twoSided([1, 0, 0]), { position: [2, 0, 6] });
  scene.add(planeMesh(1), twoSided([0, 0, 1]), { position: [0, 0, -1] });
  // The red square's image is 8 m away, where a metre is 4 pixels.
  const image = await draw({ views: [{ camera }] });
  assertPixel(image, 40, 32, RED);
  assert.deepEqual([countOf(image, RED), countOf(image, BLUE)], [8 * 8, 0]);
});

testInEverySetting("a view's background covers what is under it", async (setting) => {
  const { scene, camera, draw } = setting;
  addSquare(scene, [1, 0, 0], 1);
  const area = { x: 0.5, y: 0.5, width: 0.25, height: 0.25 };
  const far = flatCamera(4);
  const counts = async (
    ...views: { camera: Camera; area?: typeof area; background?: [number, number, number] }[]
  ) => {
    const image = await draw({ views });
    return [RED, GREEN, BLUE, BACKGROUND].map((color) => countOf(image, color));
  };
  const inset = { camera: far, area };
  assert.deepEqual(await counts({ camera }, inset), [1024, 0, 0, 3072]);
  assert.deepEqual(
    await counts({ camera, background: [0, 0, 1] }, { ...inset, background: [0, 1, 0] }),
    [1024 - 256 + 16, 256 - 16, 3072, 0],
  );
  assert.deepEqual(await counts({ ...inset, background: [0, 1, 0] }), [16, 240, 0, 4096 - 256]);
});

pixelTest("a screen seen from afar has mipmaps of this frame", async (stage) => {
  const scene = darkScene();
  addSquare(scene, [1, 1, 1], 2, 9);
  addScreen(scene, 0, 10, { background: [0, 0, 0] });
  // The whole screen is the middle pixel.
  assertPixel(await stage.draw(scene, flatCamera(65)), 32, 32, [level(0.5)], 2);
});

Deno.test("a render texture costs nothing while hidden, and goes with its last object", async () => {
  await using stage = recordingStage();
  const scene = darkScene();
  addSquare(scene, [1, 0, 0], 1);
  const passes = () => stage.frame(scene).commands.filter(({ op }) => op === "renderPass").length;
  assert.equal(passes(), 1);
  const { textureBytes } = stage.device.stats();
  const { object } = addScreen(scene, 0, 0, { mipFilter: "none" });
  assert.equal(passes(), 2);
  const { created, bytes } = stage.frame(scene);
  assert.deepEqual([created.filter((kind) => kind !== "textureView"), bytes], [[], 0]);
  object.visible = false;
  assert.equal(passes(), 1);
  object.remove();
  stage.frame(scene);
  assert.equal(stage.device.stats().textureBytes, textureBytes);
});

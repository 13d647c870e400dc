// The HDR target and bloom. The faintest bloom asks for the target, and changes no pixel.
import {
  axisAngle,
  Camera,
  planeMesh,
  RenderTexture,
  Scene,
  sphereMesh,
  standardMaterial,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, type Image, pixelAt } from "../support/image.ts";
import { greenSheet, postPass } from "./passes.ts";
import {
  BACKGROUND,
  crowd,
  darkScene,
  EDGE,
  flatCamera,
  level,
  linear,
  MIDDLE,
  pixelTest,
  recordingStage,
  type Stage,
} from "./stage.ts";
import { lamp } from "./surroundings.ts";

const FAINT = 1e-9;

function stillLife() {
  const scene = darkScene();
  scene.addLight({ type: "directional", direction: [-1, -1, -2], intensity: 8 });
  scene.add(sphereMesh(0.4), standardMaterial({ roughness: 0.3 }), { position: [-0.4, 0.4, 0] });
  const turned = { rotation: axisAngle([0, 0, 1], 0.3) };
  scene.add(planeMesh(0.6), lamp([900, 500, 10]), { position: [0.3, -0.3, -1], ...turned });
  scene.add(planeMesh(0.6), unlitMaterial({ baseColor: [1, 0, 0.01] }), {
    position: [0.5, 0.2, 1],
  });
  const veil = unlitMaterial({ baseColor: [0, 1, 1, 0.4], alphaMode: "blend" });
  scene.add(planeMesh(0.4), veil, { position: [0.7, 0.6, 2] });
  return scene;
}

async function asFastPath(stage: Stage) {
  const scene = stillLife();
  const inset = { x: 0.05, y: 0.55, width: 0.4, height: 0.4 };
  const camera = Object.assign(flatCamera(), { toneMapping: "aces", exposure: 0.7 });
  const other = Object.assign(flatCamera(), { toneMapping: "neutral" });
  const frames = [
    { samples: 1 as const },
    { samples: 4 as const },
    { samples: 4 as const, views: [{ camera }, { camera: other, area: inset }] },
    { views: [{ camera }, { camera: other, area: inset, background: [0, 0, 1] as const }] },
    { samples: 4 as const, passes: [greenSheet, postPass("color.bgr * (0.5 + depth)")] },
  ];
  for (const [index, frame] of frames.entries()) {
    // The GPU culls a crowded scene, and draws it from bundles.
    if (index === 2) crowd(scene);
    camera.bloom = other.bloom = 0;
    const direct = await stage.draw(scene, camera, frame);
    camera.bloom = other.bloom = FAINT;
    const image = await stage.draw(scene, camera, frame);
    // Half floats, and alpha in eight bits, may round the other way.
    assertImagesMatch(image, direct, 1);
    if (index > 1) continue;
    assertPixel(image, 0, 0, [...BACKGROUND, 255]);
    assertPixel(image, 48, 22, [1, 0, 0.01].map(level), 0.6);
  }
}

async function edges(stage: Stage) {
  const scene = darkScene();
  scene.backgroundAlpha = 0;
  // Its left edge halves the middle column.
  scene.add(planeMesh(1), lamp([1e4, 1e4, 1e4]), { position: [0.5, 0, 0] });
  for (const bloom of [0, FAINT / 1e3]) {
    const image = await stage.draw(scene, Object.assign(flatCamera(), { bloom }), { samples: 4 });
    assertPixel(image, MIDDLE - 1, MIDDLE, [0, 0, 0, 0]);
    assertPixel(image, MIDDLE, MIDDLE, [level(0.5), level(0.5), level(0.5), 127.5], 1);
    assertPixel(image, MIDDLE + 1, MIDDLE, [255, 255, 255, 255]);
  }
}

function totalOf({ data }: Image) {
  return data.reduce((total, byte, at) => total + (at % 4 === 0 ? linear(byte) : 0), 0);
}

async function glow(stage: Stage) {
  const scene = Object.assign(darkScene(), { background: [0, 0, 0] });
  const spot = scene.add(planeMesh(9 * 2 / EDGE), lamp([1, 1, 1]));
  const camera = Object.assign(flatCamera(), { bloom: 0.5 });
  const image = await stage.draw(scene, camera);
  assert.ok(
    Math.abs(totalOf(image) / 81 - 1) < 0.04,
    `81 pixels of light became ${totalOf(image)}`,
  );
  const across = [6, 9, 13, 18].map((offset) => pixelAt(image, MIDDLE + offset, MIDDLE)[0]);
  assert.ok(across.every((value, index) => value > (across[index + 1] ?? 0)), `${across}`);
  assertPixel(image, MIDDLE - 9, MIDDLE, pixelAt(image, MIDDLE + 9, MIDDLE), 2);
  assertPixel(image, MIDDLE, MIDDLE - 9, pixelAt(image, MIDDLE + 9, MIDDLE), 2);

  spot.remove();
  scene.add(planeMesh(3), lamp([0.3, 0.3, 0.3]));
  const even = await stage.draw(scene, camera);
  for (const at of [0, MIDDLE, EDGE - 1]) assertPixel(even, at, at, [level(0.3)], 1);
}

async function inRenderTexture(stage: Stage) {
  const inner = Object.assign(darkScene(), { background: [0, 0, 0] });
  inner.add(planeMesh(0.3), lamp([4, 4, 4]));
  const camera = Object.assign(flatCamera(), { bloom: 0.3 });
  const texture = new RenderTexture({
    width: EDGE,
    height: EDGE,
    camera,
    scene: inner,
    samples: 1,
    mipFilter: "nearest",
  });
  const scene = darkScene();
  scene.add(planeMesh(2), unlitMaterial({ baseColorTexture: texture }));
  assertImagesMatch(await stage.draw(scene, flatCamera()), await stage.draw(inner, camera), 1);
}

pixelTest("the HDR target", async (stage, test) => {
  await test.step("gives the fast path's picture, with views and passes", () => asFastPath(stage));
  await test.step("keeps a highlight's edge smooth, also in alpha", () => edges(stage));
  await test.step("bloom spreads light evenly, and makes none", () => glow(stage));
  await test.step("a render texture has its camera's bloom", () => inRenderTexture(stage));
});

Deno.test("effects cost nothing when off, and create nothing in a later frame", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  scene.add(planeMesh(), standardMaterial());
  stage.frame(scene);
  const plain = stage.frame(scene);
  const { textureBytes } = stage.device.stats();
  assert.equal(plain.draws, 1);

  const views = [{
    camera: new Camera({ position: [0, 0, 3], bloom: 0.1, ambientOcclusion: true }),
  }];
  stage.frame(scene, { views });
  const again = stage.frame(scene, { views });
  assert.deepEqual([again.created, again.uploads], [[], 0]);

  const after = stage.frame(scene);
  assert.equal(after.draws, 1);
  assert.ok(!after.created.some((kind) => /pipeline/i.test(kind)));
  assert.equal(stage.device.stats().textureBytes, textureBytes);
});

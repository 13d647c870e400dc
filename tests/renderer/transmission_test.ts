// What is seen through glass, against Fresnel's, Snell's and Beer's laws.
import { Renderer } from "../../renderer/mod.ts";
import {
  Environment,
  Mesh,
  planeMesh,
  RenderTexture,
  type Scene,
  standardMaterial,
  type StandardOptions,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, type Image, pixelAt } from "../support/image.ts";
import {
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

const PIXELS_PER_METRE = EDGE / 2;
const GLASS = { transmission: 1, roughness: 0 };

const levels = (...color: number[]) => color.map(level);
const glowing = (...emissive: Vec3) => standardMaterial({ baseColor: [0, 0, 0], emissive });

/** A wall that glows at 0.5 to the right of the middle, and is black to the left. */
function halfLitWall() {
  const scene = darkScene();
  scene.add(planeMesh(20), glowing(0, 0, 0), { position: [-10, 0, -5] });
  scene.add(planeMesh(20), glowing(0.5, 0.5, 0.5), { position: [10, 0, -5] });
  return scene;
}

async function through(
  stage: Stage,
  scene: Scene,
  options: StandardOptions,
  { mesh = planeMesh(4), scale = 1, exposure = 1 } = {},
) {
  const pane = scene.add(mesh, standardMaterial({ ...GLASS, ...options }), { scale });
  const camera = flatCamera();
  camera.exposure = exposure;
  const image = await stage.draw(scene, camera);
  pane.remove();
  return image;
}

/** How far right of the middle of the picture a channel turns from dark to lit, in metres. */
function edgeOf(image: Image, channel: number) {
  const row = Array.from({ length: EDGE }, (_, x) => linear(pixelAt(image, x, MIDDLE)[channel]));
  const lit = row.reduce((sum, value) => sum + value / row.at(-1)!, 0);
  return 1 - lit / PIXELS_PER_METRE;
}

async function tint(stage: Stage) {
  const wall = halfLitWall();
  const seen = async (options: StandardOptions, expected: number[], more = {}) =>
    assertPixel(await through(stage, wall, options, more), 50, MIDDLE, levels(...expected), 1);
  await seen({ baseColor: [1, 0.5, 0] }, [0.48, 0.24, 0]);
  await seen({}, [0.24, 0.24, 0.24], { exposure: 0.5 });
  await seen({ transmission: 0.5, metallic: 0.5 }, [0.12, 0.12, 0.12]);
  await seen({ ior: 3 }, [0.375, 0.375, 0.375]);
  const volume = {
    thickness: 0.5,
    attenuationDistance: 0.5,
    attenuationColor: [1, 0.5, 0.2],
  } as const;
  await seen(volume, [0.48, 0.24, 0.096]);
  await seen(volume, [0.48, 0.12, 0.0192], { scale: 2 });
}

async function refraction(stage: Stage) {
  const angle = 0.7;
  const { positions, indices } = planeMesh(4);
  const normal = [Math.sin(angle), 0, Math.cos(angle)];
  const mesh = new Mesh({
    positions,
    indices,
    normals: new Float32Array(Array(4).fill(normal).flat()),
  });
  // The ray turns towards the inward normal, so what is behind moves the other way.
  const shift = (ior: number) => 2 * Math.sin(angle - Math.asin(Math.sin(angle) / ior));
  const cases: [StandardOptions, number[]][] = [
    [{}, [0, 0, 0]],
    [{ thickness: 2 }, [1.5, 1.5, 1.5].map(shift)],
    [{ thickness: 2, ior: 1.6, dispersion: 20 }, [1.3, 1.6, 1.9].map(shift)],
  ];
  for (const [options, expected] of cases) {
    const image = await through(stage, halfLitWall(), options, { mesh });
    expected.forEach((metres, channel) => {
      const found = edgeOf(image, channel);
      assert.ok(Math.abs(found - metres) < 1 / PIXELS_PER_METRE, `${found} m, not ${metres}`);
    });
  }
}

async function blur(stage: Stage) {
  const spill = async (options: StandardOptions) =>
    pixelAt(await through(stage, halfLitWall(), options), MIDDLE - 4, MIDDLE)[0];
  const [smooth, rough, rougher] = [
    await spill({}),
    await spill({ roughness: 0.6 }),
    await spill({ roughness: 1 }),
  ];
  assert.ok(smooth === 0 && rough > 10 && rougher > rough, `${[smooth, rough, rougher]}`);
  assert.equal(await spill({ roughness: 1, ior: 1 }), 0, "what bends no light blurs none");
}

async function backgrounds(stage: Stage) {
  const scene = darkScene();
  scene.background = [0.5, 0.25, 0];
  assertPixel(await through(stage, scene, {}), MIDDLE, MIDDLE, levels(0.48, 0.24, 0), 1);

  // Green towards -Z, where the camera looks, and red behind the camera.
  const [ahead, back] = [[0, 0.5, 0, 1], [1, 0, 0, 1]];
  const pixels = new Float32Array([...Array(8).fill(ahead), ...Array(8).fill(back)].flat());
  scene.environmentMap = new Environment({ width: 16, height: 1, pixels });
  scene.environment = 1;
  scene.backgroundAlpha = 0;
  const image = await through(stage, scene, {}, { mesh: planeMesh(1) });
  assertPixel(image, MIDDLE, MIDDLE, [...levels(0.04, 0.48, 0), 255], 2);
  assert.equal(pixelAt(image, 2, 2)[3], 0);
}

async function blended(stage: Stage) {
  const scene = halfLitWall();
  const haze = unlitMaterial({ baseColor: [0, 0, 1, 0.5], alphaMode: "blend" });
  const object = scene.add(planeMesh(4), haze, { position: [0, 0, -1] });
  const tinted = { baseColor: [1, 1, 0.5] } as const;
  assertPixel(await through(stage, scene, tinted), 50, MIDDLE, levels(0.24, 0.24, 0.36), 2);
  object.setPosition(0, 0, 1);
  assertPixel(await through(stage, scene, tinted), 50, MIDDLE, levels(0.24, 0.24, 0.62), 2);
}

async function shadow(stage: Stage) {
  const scene = darkScene();
  scene.add(planeMesh(20), standardMaterial({ specular: 0 }), { position: [0, 0, -1] });
  const direction = [-3, 0, -4] as const;
  scene.addLight({ type: "directional", direction, intensity: Math.PI / 2, shadows: true });
  const material = standardMaterial(GLASS);
  scene.add(planeMesh(0.5), material);
  const beside = Math.round(MIDDLE - 0.75 * PIXELS_PER_METRE);
  assertPixel(await stage.draw(scene, flatCamera()), beside, MIDDLE, levels(0.4, 0.4, 0.4), 1);
  material.set("transmission", 0.2);
  assertPixel(await stage.draw(scene, flatCamera()), beside, MIDDLE, [0, 0, 0], 1);
}

/** Pooled, double-sided, multisampled and far out, in the second of two views and in a texture. */
async function elsewhere({ device, target }: Stage) {
  const far = 1e9;
  const scene = darkScene();
  scene.add(planeMesh(20), glowing(0.5, 0.5, 0.5), { position: [far, 10, -5] });
  const glass = standardMaterial({ ...GLASS, baseColor: [1, 0.5, 0], doubleSided: true });
  scene.add(planeMesh(4), glass, { position: [far, 0, 0], rotation: [0, 1, 0, 0] });
  const [atGlass, atScreen] = [flatCamera(), flatCamera()];
  atGlass.position = [far, 0, 0];
  const baseColorTexture = new RenderTexture({ width: 16, height: 16, camera: atGlass });
  scene.add(planeMesh(2), unlitMaterial({ baseColorTexture }));
  const views = [atScreen, atGlass].map((camera, index) => (
    { camera, area: { x: index / 2, y: 0, width: 0.5, height: 1 } }
  ));
  scene.background = [0, 0, 0];
  using renderer = new Renderer(device, { pooling: true });
  renderer.render(scene.snapshot(), { target, views, samples: 4 });
  const image = { width: EDGE, height: EDGE, data: await device.readTexture(target) };
  for (const x of [16, 48]) {
    assertPixel(image, x, 16, levels(0.48, 0.24, 0), 1);
    assertPixel(image, x, 48, [0, 0, 0], 1);
  }
}

async function holes(stage: Stage) {
  const wall = halfLitWall();
  const faint = { baseColor: [1, 0, 0, 0.25], doubleSided: true } as const;
  const masked = await through(stage, wall, { ...faint, alphaMode: "mask" });
  assertPixel(masked, 50, MIDDLE, levels(0.5, 0.5, 0.5), 1);
  const thinned = await through(stage, wall, { ...faint, alphaMode: "blend" });
  assertPixel(thinned, 50, MIDDLE, levels(0.495, 0.375, 0.375), 1);
}

pixelTest("transmission", async (stage, test) => {
  await test.step("passes what it does not reflect or absorb", () => tint(stage));
  await test.step("a volume bends each colour by its index", () => refraction(stage));
  await test.step("roughness blurs what is behind", () => blur(stage));
  await test.step("shows the background, or the environment behind none", () => backgrounds(stage));
  await test.step("shows blended objects on both of its sides", () => blended(stage));
  await test.step("alpha says where there is glass at all", () => holes(stage));
  await test.step("is the same however a view is drawn", () => elsewhere(stage));
  await test.step("clear glass casts no shadow", () => shadow(stage));
});

Deno.test("the picture is copied once for all glass in view, and not at all for none", async () => {
  await using stage = recordingStage();
  const scene = halfLitWall();
  const draws = () =>
    stage.frame(scene).commands.filter(({ op }) => /^(draw|dispatch)/.test(op)).length;
  const plain = draws();
  const material = standardMaterial(GLASS);
  const mesh = planeMesh();
  const far = { position: [0, 0, 50] } as const;
  const panes = [scene.add(mesh, material, far), scene.add(mesh, material, far)];
  const hidden = draws();
  panes[0].setPosition(0, 0, 0);
  const one = draws();
  panes[1].setPosition(0, 0, 1);
  // A draw of the glass, a dispatch for the copy, and one for each of 640 pixels' nine smaller levels.
  assert.deepEqual([one, draws()], [hidden + 11, hidden + 11]);
  material.set("transmission", 0.5);
  assert.deepEqual(stage.frame(scene).created, []);
  for (const pane of panes) pane.remove();
  assert.equal(draws(), plain);
});

// Environment images as light and as the sky, against integrals and closed forms.
import {
  axisAngle,
  Camera,
  type Color,
  planeMesh,
  Scene,
  sphereMesh,
  standardMaterial,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, pixelAt } from "../support/image.ts";
import { dot, meanOf, scaled, unit } from "./optics.ts";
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
import { directionOf, environmentOf, lambert, lamp } from "./surroundings.ts";

const SIZE = { width: EDGE, height: EDGE };
const WAYS: Vec3[] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [-2, -1, -3]];

/** Its colour tells the direction. Being linear, its irradiance has two thirds of the slope. */
const compassColor = (way: Vec3, slope = 1): Color =>
  unit(way).map((part) => 0.5 + 0.4 * slope * part) as unknown as Color;
const compass = environmentOf(256, compassColor);

/** Two pixels in a black sky, far beyond a half float. The brighter is a sun; the other is blurred. */
const LAMP = pointOfLight(301, 83, 1e6);
const SUN = pointOfLight(420, 100, 2e6);
const redLampAndGreenSun = environmentOf(512, (way) => [LAMP.along(way), SUN.along(way), 0]);

function pointOfLight(column: number, row: number, radiance: number) {
  const direction = directionOf(column, row, 512);
  const lux = radiance * (2 * Math.PI / 512) ** 2 * Math.sqrt(1 - direction[1] ** 2);
  return { direction, lux, along: (way: Vec3) => dot(way, direction) > 1 - 1e-9 ? radiance : 0 };
}

function sceneIn(environmentMap = compass) {
  return Object.assign(new Scene(), { environmentMap, sky: true });
}

function looking(way: Vec3, fovY = 1) {
  const projection = { type: "perspective", fovY, near: 0.1 } as const;
  return new Camera({ target: way, projection, toneMapping: "none" });
}

async function sky(stage: Stage) {
  const scene = sceneIn();
  for (const way of WAYS) {
    const camera = looking(way);
    const image = await stage.draw(scene, camera);
    for (const [x, y] of [[MIDDLE, MIDDLE], [0, 0], [EDGE - 1, 20]]) {
      const { direction } = camera.ray(x + 0.5, y + 0.5, SIZE);
      assertPixel(image, x, y, [...compassColor(direction).map(level), 255], 2);
    }
  }
}

async function turnedAndScaled(stage: Stage) {
  const scene = sceneIn();
  // What was at +X is now at -Z.
  scene.environmentRotation = axisAngle([0, 1, 0], Math.PI / 2);
  scene.environment = 0.5;
  const shown = (color: Color) => scaled(color, 0.5).map(level);
  const camera = looking([0, 0, -1]);
  assertPixel(await stage.draw(scene, camera), MIDDLE, MIDDLE, shown(compassColor([1, 0, 0])), 1.5);

  const mirror = standardMaterial({ baseColor: [1, 1, 1], metallic: 1, roughness: 0 });
  for (const [material, slope] of [[mirror, 1], [lambert(1), 2 / 3]] as const) {
    const plane = scene.add(planeMesh(), material, { position: [0, 0, -2] });
    const expected = shown(compassColor([-1, 0, 0], slope));
    assertPixel(await stage.draw(scene, camera), MIDDLE, MIDDLE, expected, 1.5);
    plane.remove();
  }
}

async function lampOnMatte(stage: Stage) {
  const scene = sceneIn(redLampAndGreenSun);
  scene.environment = Math.PI / LAMP.lux;
  scene.add(sphereMesh(1, 96), lambert(1));
  const image = await stage.draw(scene, flatCamera(2));
  for (let pixel = 0; pixel < EDGE * EDGE; pixel++) {
    const [column, row] = [pixel % EDGE, Math.floor(pixel / EDGE)];
    const [x, y] = [(column - MIDDLE) * 2 / EDGE, (MIDDLE - row) * 2 / EDGE];
    if (x * x + y * y > 0.9) continue;
    const cosine = dot([x, y, Math.sqrt(1 - x * x - y * y)], LAMP.direction);
    const error = linear(pixelAt(image, column, row)[0]) - Math.max(0, cosine);
    // The worst is at the terminator, where a texel spans six degrees.
    assert.ok(Math.abs(error) < 0.03, `${error} at ${column},${row}`);
  }
}

/** GGX with Smith's masking, times the cosine, for an eye on the normal. Up to a factor. */
function headOnLobe(alpha: number, cosine: number) {
  if (cosine <= 0) return 0;
  const spread = (1 + cosine) / 2 * (alpha ** 2 - 1) + 1;
  return cosine / spread ** 2 / (cosine + Math.sqrt(cosine ** 2 * (1 - alpha ** 2) + alpha ** 2));
}

async function lampBlurred(stage: Stage) {
  const scene = sceneIn(redLampAndGreenSun);
  for (const roughness of [0.2, 0.33, 0.5, 0.8]) {
    const alpha = roughness ** 2;
    const volume = 4 * Math.PI * meanOf((way) => headOnLobe(alpha, way[1]));
    scene.skyBlur = roughness;
    scene.environment = 0.8 * volume / headOnLobe(alpha, 1) / LAMP.lux;
    const camera = looking(LAMP.direction, Math.min(8 * alpha, 2));
    const image = await stage.draw(scene, camera);
    for (let pixel = 0; pixel < EDGE * EDGE; pixel++) {
      const [x, y] = [pixel % EDGE, Math.floor(pixel / EDGE)];
      const cosine = dot(camera.ray(x + 0.5, y + 0.5, SIZE).direction, LAMP.direction);
      const expected = 0.8 * headOnLobe(alpha, cosine) / headOnLobe(alpha, 1);
      const found = linear(pixelAt(image, x, y)[0]);
      // Every pixel, so that one firefly fails. Texels blunt the peak, and two tiles are mixed.
      const isClose = Math.abs(found - expected) < 0.2 * expected + 0.01;
      assert.ok(isClose, `roughness ${roughness} at ${x},${y}: ${found}, not ${expected}`);
    }
  }
}

async function sunAsLight(stage: Stage) {
  const rotation = axisAngle([0, 1, 0], Math.PI);
  const scene = Object.assign(sceneIn(redLampAndGreenSun), { sky: false });
  const lit = darkScene();
  const [x, y, z] = SUN.direction;
  scene.environment = 2 / SUN.lux;
  for (const [roughness, isTurned] of [[0.25, false], [0.6, false], [0.6, true]] as const) {
    if (isTurned) scene.environmentRotation = rotation;
    const direction: Vec3 = isTurned ? [x, -y, z] : [-x, -y, -z];
    const green = standardMaterial({ baseColor: [0, 1, 0], metallic: 1, roughness });
    const added = [
      lit.addLight({ type: "directional", direction, intensity: 2 }),
      ...[scene, lit].map((it) => it.add(sphereMesh(1), green)),
    ];
    const [found, expected] = [
      await stage.draw(scene, flatCamera()),
      await stage.draw(lit, flatCamera()),
    ];
    for (let at = 1; at < found.data.length; at += 4) {
      const error = Math.abs(linear(found.data[at]) - linear(expected.data[at]));
      assert.ok(error < 0.015, `roughness ${roughness}, pixel ${at >> 2}: ${error}`);
    }
    added.forEach((it) => it.remove());
  }
}

async function sunInBlurredSky(stage: Stage) {
  const scene = Object.assign(sceneIn(redLampAndGreenSun), { skyBlur: 0.3 });
  // GGX peaks at 1 / (pi alpha²), and mirroring spreads that over four times the solid angle.
  scene.environment = 0.5 * 4 * Math.PI * 0.3 ** 4 / SUN.lux;
  const [, green] = pixelAt(await stage.draw(scene, looking(SUN.direction)), MIDDLE, MIDDLE);
  assert.ok(Math.abs(green - level(0.5)) < 1.5, `${green}`);
}

async function skyAmongViews(stage: Stage) {
  const camera = looking([0, 0, -1]);
  const other = looking([1, 0, 0]);
  const image = await stage.draw(sceneIn(), camera, {
    views: [
      { camera, area: { x: 0, y: 0, width: 0.2, height: 1 } },
      { camera: other, area: { x: 0.2, y: 0, width: 0.6, height: 1 } },
      { camera, area: { x: 0.4, y: 0.4, width: 0.2, height: 0.2 } },
      { camera, area: { x: 0.8, y: 0, width: 0.2, height: 1 }, background: [0, 1, 0] },
    ],
  });
  assertPixel(image, 6, MIDDLE, compassColor([0, 0, -1]).map(level), 1.5);
  assertPixel(image, MIDDLE, MIDDLE, compassColor([1, 0, 0]).map(level), 1.5);
  assertPixel(image, 60, MIDDLE, [0, 255, 0]);
}

function aces(color: Color) {
  const times = (rows: Vec3[], vector: Vec3) =>
    rows.map((row) => dot(row, vector)) as unknown as Vec3;
  const light = times(
    [[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]],
    scaled(color, 1 / 0.6),
  ).map((v) => (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081));
  return times(
    [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]],
    light as unknown as Vec3,
  );
}

async function acesCurve(stage: Stage) {
  const camera = Object.assign(flatCamera(), { toneMapping: "aces", exposure: 2 });
  const scene = sceneIn();
  scene.add(planeMesh(0.3), unlitMaterial({ baseColor: [1, 0.2, 0] }), { position: [0.8, 0, 0] });
  for (const color of [[0.09, 0.09, 0.09], [1, 0.1, 0.02], [0.1, 3, 9]] as const) {
    const plane = scene.add(planeMesh(), lamp(color));
    const image = await stage.draw(scene, camera);
    assertPixel(image, MIDDLE, MIDDLE, aces(scaled(color, 2)).map(level), 1);
    assertPixel(image, 58, MIDDLE, [1, 0.2, 0].map(level), 0.6);
    plane.remove();
  }
}

pixelTest("environment images", async (stage, test) => {
  await test.step("the sky shows each direction's own colour", () => sky(stage));
  await test.step("a turn and a strength apply to sky, mirror and matte", () =>
    turnedAndScaled(stage));
  await test.step("each view has its sky, except an inset", () => skyAmongViews(stage));
  await test.step("ACES follows Hill's fit, and leaves unlit colours", () => acesCurve(stage));
  await test.step("a lamp lights a matte ball by the cosine law", () => lampOnMatte(stage));
  await test.step("a lamp is blurred to the GGX lobe, without fireflies", () => lampBlurred(stage));
  await test.step("a sun shines as a directional light does", () => sunAsLight(stage));
  await test.step("a blurred sky keeps its sun", () => sunInBlurredSky(stage));
});

Deno.test("an environment is filtered once, and freed when another takes its place", async () => {
  await using stage = recordingStage();
  const scene = sceneIn();
  scene.add(planeMesh(), lambert(1));
  stage.frame(scene);
  const { textureBytes } = stage.device.stats();
  scene.environmentRotation = axisAngle([0, 1, 0], 1);
  const turned = stage.frame(scene);
  assert.deepEqual([turned.created, turned.uploads], [[], 1]);
  scene.environmentMap = environmentOf(256, () => [1, 1, 1]);
  assert.ok(!stage.frame(scene).created.some((kind) => /pipeline|shader/i.test(kind)));
  assert.equal(stage.device.stats().textureBytes, textureBytes);

  scene.sky = false;
  stage.frame(scene);
  assert.equal(
    stage.device.stats().textureBytes,
    textureBytes - 256 * 128 * 8,
    "only the sky needs the image",
  );
  scene.sky = true;
  assert.equal(stage.frame(scene).draws, 2);
});

import {
  axisAngle,
  boxMesh,
  Camera,
  GpuBuffer,
  Mesh,
  planeMesh,
  Scene,
  standardMaterial,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel } from "../support/image.ts";
import { drift } from "./passes.ts";
import {
  addSquare,
  BLUE,
  countOf,
  GREEN,
  LEFT,
  RED,
  RIGHT,
  testInEverySetting,
} from "./settings.ts";
import { BACKGROUND, darkScene, flatCamera, level, pixelTest, recordingStage } from "./stage.ts";

const UNTURNED = [0, 0, 0, 1];
const bufferOf = (...values: number[][]) =>
  new GpuBuffer({ data: new Float32Array(values.flat()) });

testInEverySetting("instances are placed, coloured and hidden by depth", async (setting) => {
  const { scene, camera, draw } = setting;
  const own = [9, 9, 9, 9];
  const buffer = bufferOf(
    ...[[-0.5, 0, -1, 0.5], UNTURNED, [1, 0, 0, 1], own],
    ...[[0.5, 0, 1, 0.25], UNTURNED, [0, 1, 0, 1], own],
  );
  const object = scene.addInstances(planeMesh(), unlitMaterial(), { buffer, stride: 64 });
  addSquare(scene, [0, 0, 1], 2, 0, -1);
  let image = await draw();
  assert.deepEqual([countOf(image, RED), countOf(image, GREEN)], [16 * 8, 8 * 8]);
  assertPixel(image, 8, 24, RED);

  // Each half of the frame sees from -0.5 to 0.5.
  image = await draw({ views: [{ camera, area: LEFT }, { camera, area: RIGHT }] });
  assert.deepEqual([countOf(image, RED), countOf(image, GREEN)], [2 * 8 * 8, 2 * 4 * 8]);

  object.count = 1;
  object.setPosition(1e9, 0.5, 0);
  camera.setPosition(1e9, 0, 0);
  image = await draw();
  assert.deepEqual([RED, GREEN, BLUE].map((color) => countOf(image, color)), [16 * 16, 0, 0]);
  assertPixel(image, 8, 8, RED);
  object.count = 0;
  assert.equal(countOf(await draw(), BACKGROUND), 64 * 64);
});

testInEverySetting("a compute pass moves instances within the frame", async (setting) => {
  const { scene, stage, camera, samples, draw } = setting;
  const buffer = bufferOf([-0.75, 0, 0, 0.25], UNTURNED, [1, 0, 0, 1]);
  const passes = [drift(buffer)];
  scene.addInstances(planeMesh(), unlitMaterial(), { buffer });
  assertPixel(await draw({ passes }), 8, 32, RED);
  scene.time += 0.5;
  assertPixel(await draw({ passes }), 24, 32, RED);

  // What the shader wrote outlives another size, and an update to other bytes.
  const usage = ["attachment"] as const;
  const target = stage.device.createTexture({
    width: 9,
    height: 5,
    format: "rgba8unorm-srgb",
    usage,
  });
  stage.renderer.render(scene.snapshot(), { target, views: [{ camera }], samples, passes });
  stage.device.release(target);
  buffer.update(Float32Array.of(0, 1, 0), 32);
  scene.time += 1;
  const image = await draw({ passes });
  assertPixel(image, 56, 32, GREEN);
  assert.equal(countOf(image, GREEN), 8 * 8);
});

pixelTest("an instance is lit as an object in its place is", async (stage) => {
  const rotation = axisAngle([1, 2, 3], 1);
  const mesh = boxMesh();
  const camera = new Camera({ position: [0, 0, 2.5] });
  const images = [];
  for (const isInstance of [true, false]) {
    const scene = new Scene();
    scene.addLight({ type: "point", position: [1, 2, 3], intensity: 20, range: 9 });
    const parent = scene.addGroup({ scale: [-1, 2, 1], rotation: axisAngle([0, 1, 0], 0.3) });
    if (isInstance) {
      const buffer = bufferOf([0.3, 0, 0, 0.8], [...rotation], [1, 0.5, 0.25, 1]);
      scene.addInstances(mesh, standardMaterial(), { buffer, parent });
    } else {
      const material = standardMaterial({ baseColor: [1, 0.5, 0.25] });
      scene.add(mesh, material, {
        parent,
        position: [0.3, 0, 0],
        rotation,
        scale: [0.8, 0.8, 0.8],
      });
    }
    images.push(await stage.draw(scene, camera));
  }
  assert.ok(countOf(images[0], BACKGROUND) < 0.9 * 65 * 65);
  assertImagesMatch(images[0], images[1], 1);
});

pixelTest("a scale of 0 hides an instance of points or lines too", async (stage) => {
  const positions = Float32Array.of(0, 0, 0, 0.5, 0, 0);
  for (const [topology, size] of [["points", 1], ["points", 5], ["lines", 5]] as const) {
    const scene = darkScene();
    const buffer = bufferOf([0, 0, 0, 1], UNTURNED, [1, 0, 0, 1]);
    const material = unlitMaterial({ pointSize: size, lineWidth: size });
    scene.addInstances(new Mesh({ positions, topology }), material, { buffer });
    assertPixel(await stage.draw(scene, flatCamera()), 32, 32, RED);
    buffer.update(Float32Array.of(0), 12);
    assert.equal(countOf(await stage.draw(scene, flatCamera()), RED), 0, `${topology} of ${size}`);
  }
});

pixelTest("two sets of one mesh each blend at their own place", async (stage) => {
  const scene = darkScene();
  const mesh = planeMesh();
  const material = unlitMaterial({ alphaMode: "blend" });
  scene.background = [0, 0, 0];
  for (const [z, color] of [[1, [1, 0, 0, 0.5]], [-1, [0, 0, 1, 1]]] as const) {
    const buffer = bufferOf([0, 0, 0, 1], UNTURNED, [...color]);
    scene.addInstances(mesh, material, { buffer, position: [0, 0, z] });
  }
  assertPixel(await stage.draw(scene, flatCamera()), 32, 32, [level(0.5), 0, level(0.5)], 1);
});

Deno.test("200,000 instances are one draw and no upload, and bounds cull them", async () => {
  await using stage = recordingStage();
  const scene = darkScene();
  const buffer = new GpuBuffer({ size: 200_000 * 48 });
  const bounds = { min: [-1, -1, -1], max: [1, 1, 1] } as const;
  const object = scene.addInstances(boxMesh(), standardMaterial(), { buffer, bounds });
  assert.ok(stage.frame(scene).bytes < 4096);
  const still = stage.frame(scene);
  assert.deepEqual([still.draws, still.bytes], [1, 0]);
  buffer.update(new Float32Array(12), 4800);
  assert.equal(stage.frame(scene).bytes, 48);
  object.setPosition(0, 0, 99);
  assert.equal(stage.frame(scene).draws, 0);
  const { bufferBytes } = stage.device.stats();
  object.remove();
  stage.frame(scene);
  assert.ok(stage.device.stats().bufferBytes <= bufferBytes - buffer.size);
});

Deno.test("a simulation keeps its buffer through a frame without views", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const passes = [drift(new GpuBuffer({ size: 48 }))];
  stage.frame(scene, { passes });
  stage.frame(scene, { passes, views: [] });
  assert.ok(!stage.frame(scene, { passes }).created.includes("buffer"));
});

Deno.test("instances that do not fit their buffer are refused, and add nothing", () => {
  const scene = new Scene();
  const buffer = new GpuBuffer({ size: 96 });
  for (const wrong of [{ count: 3 }, { count: 0.5 }, { stride: 52 }, { stride: 112 }]) {
    const add = () => scene.addInstances(boxMesh(), unlitMaterial(), { buffer, ...wrong });
    assert.throws(add, { code: "invalid-value" });
  }
  assert.throws(() => buffer.update(new Float32Array(2), 92), { code: "invalid-value" });
  assert.equal(scene.objectCount, 0);
});

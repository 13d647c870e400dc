// What a camera shows in place of light, for each way that a mesh can reach the screen.

import { Renderer } from "../../renderer/mod.ts";
import {
  axisAngle,
  Camera,
  DEBUG_VIEWS,
  type DebugView,
  GpuBuffer,
  type Material,
  Mesh,
  planeMesh,
  Scene,
  standardMaterial,
  unlitMaterial,
} from "../../scene/mod.ts";
import { pairFile } from "../animation/files.ts";
import { parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, type Image, pixelAt } from "../support/image.ts";
import { BACKGROUND, darkScene, flatCamera, level, pixelTest, recordingStage } from "./stage.ts";

const FINISH = { baseColor: [0.8, 0.2, 0.05], metallic: 0.25, roughness: 0.6 } as const;
const FACE = [0.03, 0.045, 0.075].map(level);
const VALUES: [DebugView, number[]][] = [
  ["base-color", FINISH.baseColor.map(level)],
  ["normals", [127.5, 127.5, 255]],
  ["roughness", [153, 153, 153]],
  ["metalness", [64, 64, 64]],
];

const isEdge = (image: Image, x: number, y: number) => pixelAt(image, x, y)[0] > 150;

/** A square of `cells` by `cells`, whose triangles share their vertices. */
function grid(cells: number): Mesh {
  const side = cells + 1;
  const positions = Array.from(
    { length: side * side },
    (_, at) => [at % side / cells * 2 - 1, Math.floor(at / side) / cells * 2 - 1, 0],
  );
  const indices = positions.flatMap(([x, y], at) =>
    x < 1 && y < 1 ? [at, at + 1, at + side + 1, at, at + side + 1, at + side] : []
  );
  return new Mesh({
    positions: Float32Array.from(positions.flat()),
    indices: Uint16Array.from(indices),
  });
}

pixelTest("debug views", async (stage, { step }) => {
  const camera = flatCamera();
  camera.exposure = 3;
  const show = (scene: Scene, view: DebugView | undefined) => {
    camera.debugView = view;
    return stage.draw(scene, camera);
  };

  await step("show a surface's values, whatever the light and the exposure", async () => {
    const buffer = new GpuBuffer({ data: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1) });
    const ways: ((scene: Scene, material: Material) => unknown)[] = [
      (scene, material) => scene.add(planeMesh(), material),
      (scene, material) => scene.addInstances(planeMesh(), material, { buffer }),
      // Glass brings the HDR target, which must not tone map them.
      (scene) => scene.add(planeMesh(), standardMaterial({ ...FINISH, transmission: 1 })),
    ];
    for (const add of ways) {
      const scene = darkScene();
      add(scene, standardMaterial(FINISH));
      for (const [view, expected] of VALUES) {
        assertPixel(await show(scene, view), 36, 36, expected, 1);
      }
    }
  });

  await step("give an unlit mesh its normals, in the world's space", async () => {
    const scene = darkScene();
    scene.add(planeMesh(), unlitMaterial(), { rotation: axisAngle([0, 1, 0], Math.PI / 6) });
    const expected = [0.5, 0, Math.sqrt(0.75)].map((part) => 127.5 * (part + 1));
    assertPixel(await show(scene, "normals"), 32, 32, expected, 1);
  });

  await step("a wireframe has every edge and nothing else, pooled or not", async () => {
    const scene = darkScene();
    // Half a pixel to the side, the edges of the 8-pixel cells run through pixels' centres.
    const blended = standardMaterial({ baseColor: [1, 0, 0, 0.1], alphaMode: "blend" });
    scene.add(grid(8), blended, { position: [1 / 64, -1 / 64, 0] });
    const image = await show(scene, "wireframe");
    for (let y = 1; y < 64; y++) {
      for (let x = 1; x < 64; x++) {
        const [across, down] = [x % 8, y % 8];
        const toEdge = Math.min(across, 8 - across, down, 8 - down, Math.abs(across + down - 8));
        if (toEdge === 0) assert.ok(isEdge(image, x, y), `no edge at ${x}, ${y}`);
        if (toEdge >= 2) assert.ok(!isEdge(image, x, y), `an edge at ${x}, ${y}`);
      }
    }
    using pooling = new Renderer(stage.device, { pooling: true, levelsOfDetail: true });
    const { target } = stage;
    const draw = () =>
      pooling.render(scene.snapshot(), { target, views: [{ camera }], samples: 1 });
    draw();
    assertImagesMatch({ ...image, data: await stage.device.readTexture(target) }, image, 2);
  });

  await step("a wireframe follows a pose", async () => {
    const scene = darkScene();
    scene.addModel(await parse(pairFile())).play("Lift", { time: 0.5 });
    const wide = flatCamera(8);
    const lit = await stage.draw(scene, wide);
    wide.debugView = "wireframe";
    const wires = await stage.draw(scene, wide);
    const covered = ({ data }: Image) =>
      data.filter((_, at) => at % 4 === 1).map((green) => +(green !== BACKGROUND[1]));
    assert.deepEqual(covered(wires), covered(lit));
    assert.ok(wires.data.some((value, at) => at % 4 === 0 && value > 150));
  });

  await step("the floor stays unseen, and the ordinary picture comes back", async () => {
    const scene = new Scene();
    scene.add(planeMesh(), standardMaterial(FINISH));
    scene.addGround().setRotation(...axisAngle([1, 0, 0], 0.01));
    const before = await show(scene, undefined);
    const wires = await show(scene, "wireframe");
    assertPixel(wires, 40, 34, FACE, 1);
    assertPixel(wires, 2, 56, BACKGROUND);
    assertImagesMatch(await show(scene, undefined), before);
  });
}, 64);

Deno.test("a debug view compiles nothing until it is chosen, and only once", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  scene.add(planeMesh(), standardMaterial());
  stage.frame(scene);
  for (const compiles of [true, false]) {
    for (const view of DEBUG_VIEWS) {
      stage.camera.debugView = view;
      assert.equal(stage.frame(scene).created.includes("renderPipeline"), compiles, view);
    }
  }
  assert.throws(() => new Camera({ debugView: "wire" as DebugView }), /one of wireframe, normals/);
});

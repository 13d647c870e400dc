/** Ordinary edits to a running app cost what they change. */

import { Renderer } from "../../renderer/mod.ts";
import {
  boxMesh,
  GpuBuffer,
  Mesh,
  planeMesh,
  RenderTexture,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel } from "../support/image.ts";
import { DrawCounter } from "./draw_counter.ts";
import { drift, greenSheet, postPass } from "./passes.ts";
import { addSquare, RED } from "./settings.ts";
import { crowd, darkScene, flatCamera, pixelTest, recordingStage, Stage } from "./stage.ts";

const white = (edge = 1) =>
  new Texture({ width: edge, height: edge, pixels: new Uint8Array(4 * edge * edge).fill(255) });

/** Four lit pipelines, under a sun. */
function litScene(isLarge = true) {
  const scene = darkScene();
  if (isLarge) crowd(scene);
  for (
    const options of [{}, { doubleSided: true }, { alphaMode: "blend" }, {
      baseColorTexture: white(),
    }] as const
  ) {
    scene.add(planeMesh(), standardMaterial(options));
  }
  scene.addLight({ type: "directional", direction: [0, 0, -1] });
  return scene;
}

/** What the device creates during `action`, by kind. */
function createdBy({ device }: Pick<Stage, "device">, action: () => unknown) {
  const before: Record<string, number> = { ...device.stats().created };
  action();
  const counts = Object.entries(device.stats().created).map((
    [kind, n],
  ) => [kind, n - before[kind]]);
  return Object.fromEntries(counts.filter(([kind, count]) => count && kind !== "textureView"));
}

Deno.test("a growing overlay replaces its own buffer, and nothing else", async () => {
  await using stage = recordingStage();
  const scene = litScene();
  const atlas = white();
  const quad = { x: 0, y: 0, width: 1, height: 1, color: [1, 1, 1, 1] } as const;
  const draw = (count: number) =>
    stage.frame(scene, { overlay: { atlas, quads: Array(count).fill(quad) } });
  draw(1);
  for (const count of [1000, 10_000]) {
    assert.deepEqual(createdBy(stage, () => draw(count)), { buffer: 1 });
  }
});

pixelTest("an overlay takes a texture with the default mipmaps", async (stage) => {
  const quads = [{ x: 0, y: 0, width: 4, height: 4, color: [1, 0, 0, 1], source: [2, 2] }] as const;
  const overlay = { atlas: white(8), quads };
  assertPixel(await stage.draw(darkScene(), flatCamera(), { overlay }), 3, 3, RED);
});

Deno.test("changing one of 1,000 lights uploads that one", async () => {
  await using stage = recordingStage();
  const scene = litScene();
  const lights = Array.from(
    { length: 1000 },
    (_, x) => scene.addLight({ type: "point", position: [x / 500 - 1, 0, 0], range: 1 }),
  );
  stage.frame(scene);
  for (const change of [{ intensity: 5 }, { position: [0, 1, 0] }] as const) {
    lights[500].set(change);
    const { uploads, bytes } = stage.frame(scene);
    assert.deepEqual({ uploads, bytes }, { uploads: 1, bytes: 64 });
  }
  lights[3].remove();
  assert.ok(stage.frame(scene).bytes < 1024, "one fills the gap, and the view's count changes");
});

Deno.test("a second renderer of a scene uploads only what changed", async () => {
  await using first = recordingStage();
  await using second = recordingStage();
  const scene = litScene();
  const objects = crowd(scene);
  assert.equal(second.frame(scene).bytes, first.frame(scene).bytes);
  // They take turns, so each misses the snapshot that the other drew.
  for (let turn = 0; turn < 6; turn++) {
    objects[turn].setPosition(0, turn, 0);
    const { bytes } = [second, first][turn % 2].frame(scene);
    assert.ok(bytes > 0 && bytes < 100, `${bytes} bytes for two moves`);
  }
});

for (const isLarge of [false, true]) {
  const size = isLarge ? "large" : "small";

  Deno.test(`more lights in a ${size} world compile no material`, async () => {
    await using stage = recordingStage();
    const scene = litScene(isLarge);
    stage.frame(scene);
    for (const type of ["directional", "point", "spot"] as const) {
      scene.addLight({ type });
      assert.deepEqual(createdBy(stage, () => stage.frame(scene)), {});
    }
    scene.addLight({ type: "point", range: 2 });
    const { renderPipeline, computePipeline } = createdBy(stage, () => stage.frame(scene));
    assert.deepEqual([renderPipeline, computePipeline], [undefined, 1], "only the clustering");
  });

  Deno.test(`bloom may come to a ${size} world, or leave it, one pipeline a frame`, async () => {
    for (const [before, after] of [[0, 0.1], [0.1, 0]]) {
      await using stage = recordingStage();
      const scene = litScene(isLarge);
      stage.camera.bloom = before;
      stage.frame(scene);
      stage.camera.bloom = after;
      const compiled = () =>
        createdBy(stage, () => stage.frame(scene, { mayLag: true })).renderPipeline ?? 0;
      // The crowd has a material of its own.
      for (let left = isLarge ? 5 : 4; left > 0; left--) assert.equal(compiled(), 1);
      assert.equal(compiled(), 0);
      const { created } = stage.frame(scene, { mayLag: true });
      assert.equal(created.includes("texture"), after > 0, "the HDR target comes only now");
      assert.deepEqual(stage.frame(scene).created, [], "nothing was left to do");
    }
  });

  pixelTest(`an environment may come to a ${size} world one pipeline a frame`, async (stage) => {
    const scene = litScene(isLarge);
    const camera = flatCamera();
    const { device } = stage;
    const dark = await stage.draw(scene, camera);
    scene.environment = 1;
    for (let frame = 0; frame < 4; frame++) {
      const before = device.stats().created.renderPipeline;
      assertImagesMatch(await stage.draw(scene, camera, { mayLag: true }), dark);
      // The first also makes the studio's maps.
      if (frame > 0) assert.equal(device.stats().created.renderPipeline - before, 1);
    }
    const lit = await stage.draw(scene, camera, { mayLag: true });
    assert.notDeepEqual(lit.data, dark.data);
    using renderer = new Renderer(device);
    renderer.render(scene.snapshot(), { target: stage.target, views: [{ camera }], samples: 1 });
    assert.deepEqual(await device.readTexture(stage.target), lit.data, "without lag it is at once");
  });
}

pixelTest("a world that grows by one object a frame draws each once", async ({ device }) => {
  const counter = new DrawCounter(device);
  const stage = new Stage(counter.device, 4);
  const scene = darkScene();
  const mesh = planeMesh();
  const material = unlitMaterial();
  for (let count = 1; count < 70; count++) {
    scene.add(mesh, material);
    if (count < 63) continue;
    await stage.draw(scene, flatCamera());
    assert.equal((await counter.take()).instances, count);
  }
  stage.renderer.close();
  device.release(stage.target);
});

for (const isLarge of [false, true]) {
  Deno.test(`users' features survive a failure at any allocation, ${isLarge ? "large" : "small"}`, async () => {
    const scene = litScene(isLarge);
    const other = darkScene();
    const camera = flatCamera();
    addSquare(other, [1, 0, 0], 1);
    const screen = new RenderTexture({ width: 8, height: 8, camera, scene: other });
    const buffer = new GpuBuffer({ size: 48 });
    const line = new Mesh({ topology: "lines", positions: new Float32Array(6) });
    scene.addInstances(boxMesh(), unlitMaterial({ baseColorTexture: screen }), { buffer });
    scene.add(line, unlitMaterial({ lineWidth: 3 }));
    const options = {
      passes: [drift(buffer), greenSheet, postPass("color"), postPass("color")],
      views: [{ camera }, { camera, background: [0, 0, 0] as const }],
    };
    const outcomes = new Set<string>();
    for (let after = 0, failed = true; failed; after++) {
      await using stage = recordingStage();
      stage.device.failNext("out-of-memory", { after });
      try {
        stage.frame(scene, options);
        failed = false;
        assert.ok(after > 20);
      } catch (error) {
        assert.equal((error as { code: string }).code, "out-of-memory", String(error));
      }
      const { draws } = stage.frame(scene, options);
      const { buffer, texture } = stage.device.stats().live;
      outcomes.add(JSON.stringify({ draws, buffer, texture }));
    }
    assert.equal(outcomes.size, 1, [...outcomes].join());
  });
}

// Pooling, levels of detail and occlusion culling beside the renderer's other work, and its faults.
import { RhiError } from "../../rhi/mod.ts";
import {
  boxMesh,
  Camera,
  Mesh,
  planeMesh,
  RenderTexture,
  type SceneObject,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { overriding } from "./draw_counter.ts";
import { differing, drawer } from "./drawer.ts";
import { ballData, seeded } from "./random_scenes.ts";
import { addFloor, LYING, MATTE, overhead, SUN } from "./shadow_scenes.ts";
import { sharingPipelines } from "./shared_pipelines.ts";
import { darkScene, flatCamera, pixelTest } from "./stage.ts";

const EDGE = 64;

pixelTest("a view with ambient occlusion skips what is hidden, and no more", async (stage) => {
  using shared = sharingPipelines(stage.device);
  const place = { device: shared.device, target: stage.target };
  using plain = drawer(place, {}, { counts: false });
  using occluding = drawer(place, { occlusion: true });
  const scene = darkScene();
  scene.environment = 1;
  // A metre is a pixel. The slit shows one column of the picture, and none of the half-size depth.
  const half = planeMesh(64, 80);
  const walls = [-31.8, 32.8].map((x) => scene.add(half, MATTE, { position: [x, 0, 0] }));
  const box = boxMesh(4);
  for (let i = 0; i < 100; i++) {
    const x = i === 0 ? 0.5 : i < 5 ? 5 * i - 30 : 24;
    scene.add(box, MATTE, { position: [x, i / 4, i > 0 && i < 5 ? 2 : -9] });
  }
  const camera = flatCamera(EDGE);
  camera.ambientOcclusion = true;
  const compare = async () => {
    const expected = await plain.draw(scene, camera);
    const actual = await occluding.draw(scene, camera);
    assert.equal(differing(actual.pixels, expected.pixels), 0);
    return actual.triangles;
  };
  await compare();
  await compare();
  assert.equal(await compare(), (4 + 4 * 12) + (4 + 5 * 12), "the depth's, and the picture's");
  walls[1].visible = false;
  assert.equal(await compare(), 2 * (2 + 100 * 12));
}, EDGE);

pixelTest("a sun's map skips the casters that others hide, and no more", async (stage) => {
  using shared = sharingPipelines(stage.device);
  const place = { device: shared.device, target: stage.target };
  using plain = drawer(place, { shadowMapSize: 256 }, { counts: false });
  using occluding = drawer(place, { occlusion: true, shadowMapSize: 256 });
  const scene = darkScene();
  scene.addLight({ ...SUN, direction: [0, -1, 0] });
  addFloor(scene).castsShadow = false;
  // The camera is under the roof and the boxes, and sees only the floor.
  const roof = scene.add(planeMesh(20), MATTE, { rotation: LYING, position: [0, 20, 0] });
  const box = boxMesh();
  const boxes = Array.from(
    { length: 100 },
    (_, i) => scene.add(box, MATTE, { position: [i % 10 - 5, 15, Math.floor(i / 10) - 5] }),
  );
  const camera = overhead(40, 5);
  let nudges = 0;
  const compare = async () => {
    // A map is drawn only when a caster has changed.
    boxes[1].setPosition(-4, 15 + ++nudges / 100, -5);
    const expected = await plain.draw(scene, camera);
    const actual = await occluding.draw(scene, camera);
    assert.equal(differing(actual.pixels, expected.pixels), 0);
    return actual.triangles;
  };
  await compare();
  await compare();
  assert.equal(await compare(), 2 + 2, "the roof in the map, and the floor in the picture");
  boxes[0].setPosition(15, 15, 0);
  assert.equal(await compare(), 2 + 12 + 2, "a box that comes out casts at once");
  roof.visible = false;
  assert.equal(await compare(), 100 * 12 + 2);
}, EDGE);

pixelTest("shadows of a frame in full detail, and wireframes, use no levels", async (stage) => {
  using coarse = drawer(stage, { levelsOfDetail: true, shadowMapSize: 256 });
  const scene = darkScene();
  scene.addLight(SUN);
  const ball = scene.add(new Mesh(ballData(64)), unlitMaterial());
  const camera = flatCamera(20);
  await coarse.draw(scene, camera);
  await coarse.renderer.settled();
  ball.setPosition(0.01, 0, 0);
  assert.ok((await coarse.draw(scene, camera)).triangles < 2 * 8192);
  const { triangles } = await coarse.draw(scene, camera, { fullDetail: true });
  assert.ok(triangles > 8192 && triangles % 8192 === 0, `${triangles} triangles`);
  assert.equal((await coarse.draw(scene, camera, { fullDetail: true })).triangles, 8192);

  const screen = darkScene();
  const texture = new RenderTexture({ width: 16, height: 16, samples: 1, camera, scene });
  screen.add(planeMesh(), unlitMaterial({ baseColorTexture: texture }));
  camera.debugView = "wireframe";
  await coarse.draw(screen, flatCamera());
  assert.equal((await coarse.draw(screen, flatCamera())).triangles, 8192 + 2);
}, EDGE);

pixelTest("a scene grows through every threshold while each allocation fails", async (stage) => {
  using shared = sharingPipelines(stage.device);
  // The first and second buffer of each kind in a frame are refused, and the frame is tried again.
  const refused = new Set<string>();
  let made: unknown[] = [];
  const failing = overriding(shared.device, {
    createBuffer(descriptor) {
      made.push(descriptor.label);
      const key = `${descriptor.label} ${made.filter((it) => it === descriptor.label).length > 1}`;
      if (refused.has(key)) return shared.device.createBuffer(descriptor);
      refused.add(key);
      throw new RhiError("out-of-memory", key);
    },
  });
  const { target } = stage;
  using plain = drawer({ device: shared.device, target }, {}, { counts: false });
  const automatic = { pooling: undefined, occlusion: undefined, levelsOfDetail: undefined };
  using tried = drawer({ device: failing, target }, automatic, { counts: false });
  const scene = darkScene();
  const camera = new Camera({ position: [0, 0, 12] });
  const labels = new Set<unknown>();
  const compare = async (when: string) => {
    refused.clear();
    for (;;) {
      made = [];
      try {
        const { pixels } = await tried.draw(scene, camera, { fullDetail: true });
        assert.equal(differing(pixels, (await plain.draw(scene, camera)).pixels, 1), 0, when);
        return await tried.renderer.settled();
      } catch (error) {
        if (!(error instanceof RhiError && error.code === "out-of-memory")) throw error;
        labels.add(made.at(-1));
      }
    }
  };
  const random = seeded(3);
  const spread = () => 10 * random() - 5;
  const add = (count: number, mesh: () => Mesh, alpha = 1, z = 0): SceneObject[] =>
    Array.from({ length: count }, () => {
      const baseColor = [random(), random(), random(), alpha] as const;
      const material = unlitMaterial({ baseColor, alphaMode: alpha < 1 ? "blend" : "opaque" });
      const position = [spread(), spread(), z + spread()] as const;
      return scene.add(mesh(), material, { position, scale: [0.4, 0.4, 0.4] });
    });
  const small = () => new Mesh(ballData(4, 0.2, random()));
  const dense = new Mesh(ballData(64));
  const wide = { positions: new Float32Array(90_000), indices: Uint32Array.of(0, 1, 2) };
  const few = [small(), small()];
  let visitors: SceneObject[] = [];
  const steps = {
    "a small world": () => add(20, small),
    "culled on the GPU": () => add(100, small),
    "pooled": () => add(200, small),
    "blended and pooled": () => add(300, () => few[Math.floor(2 * random())], 0.3),
    // Behind the camera, where they count and cost nothing.
    "levels asked for": () => [add(2, () => dense), add(260, () => dense, 1, 50)],
    "levels arrived": () => {},
    "occluded": () => add(260, () => dense, 1, 50),
    "a mesh outgrew its room": () => few[0].update(ballData(9)),
    "a larger pool": () => {
      visitors = add(20, () => new Mesh(wide));
      add(1, () => new Mesh(wide));
    },
    "laid out afresh": () => visitors.forEach((it) => it.remove()),
  };
  for (const [when, step] of Object.entries(steps)) {
    step();
    await compare(when);
  }
  for (const label of ["pooled meshes", "sorted entries", "depth pyramid"]) {
    assert.ok(labels.has(label), `no buffer for ${label} was refused`);
  }
}, EDGE);

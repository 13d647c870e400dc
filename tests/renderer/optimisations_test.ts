// Pooling and occlusion culling must change no pixel, and levels of detail only what they may.
import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  planeMesh,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { differing, drawer } from "./drawer.ts";
import { ballData, RandomScene, seeded } from "./random_scenes.ts";
import { sharingPipelines } from "./shared_pipelines.ts";
import { BACKGROUND, darkScene, flatCamera, pixelTest } from "./stage.ts";

const EDGE = 100;

pixelTest("pooling and occlusion change no pixel, through edits and cuts", async (stage) => {
  using shared = sharingPipelines(stage.device);
  const place = { device: shared.device, target: stage.target };
  // Counting reads back every draw, and these two have hundreds.
  using plain = drawer(place, {}, { counts: false });
  using occluding = drawer(place, { occlusion: true }, { counts: false });
  using pooling = drawer(place, { pooling: true });
  using both = drawer(place, { pooling: true, occlusion: true });
  const inset = { x: 0.13, y: 0.3, width: 0.6, height: 0.55 };
  let saved = 0;
  for (let seed = 1; seed <= 4; seed++) {
    const world = new RandomScene(seeded(seed), seed === 1 ? 70 : 300, seed % 2 ? 0 : 1e9);
    const { scene, camera } = world;
    const views = [{ camera, area: seed === 3 ? inset : undefined }];
    const options = { views, samples: seed === 4 ? 4 : 1 } as const;
    for (let frame = 0; frame < 7; frame++) {
      const [expected, hidden, pooled, all] = await Promise.all(
        [plain, occluding, pooling, both].map((it) => it.draw(scene, camera, options)),
      );
      const where = `seed ${seed}, frame ${frame}`;
      assert.equal(differing(hidden.pixels, expected.pixels), 0, `occlusion, ${where}`);
      assert.equal(differing(all.pixels, pooled.pixels), 0, `pooled occlusion, ${where}`);
      // A triangle that is turned over begins at another corner, which can round a colour the other way.
      assert.equal(differing(pooled.pixels, expected.pixels, 1), 0, `pooling, ${where}`);
      saved += pooled.triangles - all.triangles;
      for (let edit = 0; edit < 10; edit++) world.edit();
      if (frame % 3 === 2) world.cut();
    }
  }
  assert.ok(saved > 0, "something was hidden, or the comparison shows nothing");
}, EDGE);

pixelTest(
  "what a wall hides is not drawn, and is back in the frame that shows it",
  async (stage) => {
    for (const pooling of [false, true]) {
      using frames = drawer(stage, { occlusion: true, pooling });
      const scene = darkScene();
      const wall = scene.add(planeMesh(4, 4), unlitMaterial());
      const [box, material] = [boxMesh(0.1), unlitMaterial({ baseColor: [1, 0, 0] })];
      for (let i = 0; i < 100; i++) scene.add(box, material, { position: [i / 100 - 0.5, 0, -1] });
      const camera = new Camera({ position: [0, 0, 2] });
      const drawn = async (options = {}) => (await frames.draw(scene, camera, options)).triangles;
      assert.equal(await drawn(), 1202, "nothing is known in the first frame");
      await drawn();
      assert.equal(await drawn(), 2, "a wall that faces the camera does not hide itself");
      assert.equal(await drawn({ culling: false }), 1202);
      wall.visible = false;
      assert.equal(await drawn(), 1200);
    }
  },
  EDGE,
);

pixelTest("a wall in one view hides nothing in the others", async (stage) => {
  using frames = drawer(stage, { occlusion: true });
  const scene = darkScene();
  scene.add(planeMesh(9, 9), unlitMaterial());
  scene.add(boxMesh(), unlitMaterial(), { position: [0, 0, -9] });
  const views = [[0, 0], [0.5, 0], [0, 0.5]].map(([x, y], nth) => ({
    camera: new Camera({ position: [0, 0, nth === 0 ? 2 : -1] }),
    area: { x, y, width: 0.5, height: 0.5 },
  }));
  const drawn = async () => (await frames.draw(scene, views[0].camera, { views })).triangles;
  await drawn();
  await drawn();
  assert.equal(await drawn(), 2 + 2 * (1 + 12), "the wall, and twice a backdrop and the box");
}, EDGE);

pixelTest("what shows in only one sample of a pixel is drawn", async (stage) => {
  using frames = drawer(stage, { occlusion: true });
  const scene = darkScene();
  // A metre is a pixel, and the four samples of a pixel are in different quarters of its width.
  const wall = planeMesh(EDGE, 2 * EDGE);
  const black = unlitMaterial({ baseColor: [0, 0, 0] });
  const [left, right] = [0, 1].map(() => scene.add(wall, black));
  scene.add(boxMesh(4), unlitMaterial(), { position: [0, 0, -9] });
  for (const slit of [0, 0.25, 0.5, 0.75]) {
    left.setPosition(slit - EDGE / 2, 0, 0);
    right.setPosition(slit + 0.25 + EDGE / 2, 0, 0);
    for (let frame = 0; frame < 3; frame++) {
      const { triangles } = await frames.draw(scene, flatCamera(EDGE), { samples: 4 });
      assert.equal(triangles, 4 + 12, `through a slit at ${slit}, in frame ${frame}`);
    }
  }
}, EDGE);

pixelTest(
  "triangles and meshes that the pool has no room for are drawn all the same",
  async (stage) => {
    // Indices for 10,922 triangles, and a pool of about 30 of these meshes.
    const limits = { maxStorageBufferBindingSize: 2 ** 17 };
    using plain = drawer(stage, {});
    using pooling = drawer(stage, { pooling: true }, { limits });
    const scene = darkScene();
    scene.addLight({ type: "directional", direction: [0, 0, -1] });
    const meshes = Array.from({ length: 40 }, (_, i) => new Mesh(ballData(9, 0.3, i)));
    const materials = [standardMaterial(), standardMaterial({ doubleSided: true })];
    for (let i = 0; i < 225; i++) {
      const position = [2 * (i % 15) - 14, 2 * Math.floor(i / 15) - 14, 0] as const;
      scene.add(meshes[i % 40], materials[i % 2], { position });
    }
    const expected = await plain.draw(scene, flatCamera(30));
    const pooled = await pooling.draw(scene, flatCamera(30));
    assert.equal(pooled.triangles, 225 * 162);
    assert.equal(differing(pooled.pixels, expected.pixels), 0);
  },
  EDGE,
);

pixelTest("a mesh of more than 65,536 vertices is drawn from the pool", async (stage) => {
  using pooling = drawer(stage, { pooling: true });
  // With 2 ** 20 vertices or more, indices can tell only 256 pieces apart.
  for (const vertexCount of [70_000, 2 ** 20 + 3]) {
    const positions = new Float32Array(3 * vertexCount);
    positions.set([0, 0, 0, 2, 0, 0, 0, 2, 0], 3 * (vertexCount - 3));
    const indices = Uint32Array.of(vertexCount - 3, vertexCount - 2, vertexCount - 1);
    const [mesh, material] = [new Mesh({ positions, indices }), unlitMaterial()];
    const small = new Mesh({ positions: positions.slice(-9) });
    const [scene, twin] = [darkScene(), darkScene()];
    for (let i = 0; i < 400; i++) {
      const position = [2.5 * (i % 20) - 25, 2.5 * Math.floor(i / 20) - 25, 0] as const;
      scene.add(mesh, material, { position });
      twin.add(small, material, { position });
    }
    const expected = await stage.draw(twin, flatCamera(50.1));
    assert.equal(differing((await pooling.draw(scene, flatCamera(50.1))).pixels, expected.data), 0);
  }
}, EDGE);

/**
 * The pixels whose colour is nowhere within a pixel of them in `other`. On the outline only being
 * covered counts, since a step of any size there can bring a sliver of the far side into view.
 */
function strayPixels(pixels: Uint8Array, other: Uint8Array) {
  const [own, theirs] = [pixels, other].map((bytes) => new Uint32Array(bytes.slice().buffer));
  const background = new Uint32Array(Uint8Array.of(...BACKGROUND, 255).buffer)[0];
  const inner = (at: number) => at >= 1 && at < EDGE - 1;
  return [...own.keys()].filter((at) => {
    if (!inner(at % EDGE) || !inner(Math.floor(at / EDGE))) return false;
    const around = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => theirs[at + y * EDGE + x]));
    const isOnOutline = new Set(around.map((color) => color === background)).size === 2;
    return !isOnOutline && !around.includes(own[at]);
  });
}

pixelTest("levels of detail move no outline or seam by more than a pixel", async (stage) => {
  using plain = drawer(stage, {});
  using coarse = drawer(stage, { levelsOfDetail: true });
  const mesh = new Mesh(ballData(64, 0.15));
  // Its two halves meet at the seam, so a seam that was torn or bridged would show.
  const pixels = Uint8Array.from(
    { length: 4 * 64 },
    (_, at) => (at < 128) === (at % 4 === 0) || at % 4 === 3 ? 255 : 0,
  );
  const halves = new Texture({
    width: 64,
    height: 1,
    pixels,
    magFilter: "nearest",
    minFilter: "nearest",
    mipFilter: "none",
  });
  const scene = darkScene();
  const ball = scene.add(mesh, unlitMaterial({ baseColorTexture: halves }));
  const camera = new Camera();
  assert.equal((await coarse.draw(scene, flatCamera(50))).triangles, 8192, "no frame waits");
  await coarse.renderer.settled();

  const random = seeded(5);
  const counts: number[] = [];
  for (const distance of [1.5, 3, 4.5, 6, 9, 12, 24, 48]) {
    for (const size of [0.01, 1, 30]) {
      ball.setScale(size, size * (0.5 + random() / 2), -size);
      ball.setRotation(...axisAngle([random(), 1, random()], 6 * random()));
      camera.projection = size === 1
        ? { type: "orthographic", height: distance, near: -9, far: 99 }
        : { type: "perspective", fovY: 1, near: size / 100 };
      camera.position = [0.2 * size * distance, 0, size * distance];
      const expected = await plain.draw(scene, camera);
      const actual = await coarse.draw(scene, camera);
      assert.deepEqual(strayPixels(actual.pixels, expected.pixels), [], `${distance} x ${size} m`);
      assert.deepEqual(strayPixels(expected.pixels, actual.pixels), [], `${distance} x ${size} m`);
      if (size === 30) counts.push(actual.triangles);
    }
  }
  assert.deepEqual(counts, counts.toSorted((a, b) => b - a));
  assert.equal(counts[0], 8192, "a mesh that reaches the camera has all its triangles");
  assert.ok(counts.at(-1)! <= 8192 / 16, `a ball 4 pixels wide has ${counts.at(-1)} triangles`);

  mesh.update({ positions: mesh.positions });
  await coarse.draw(scene, camera);
  await coarse.renderer.settled();
  assert.equal((await coarse.draw(scene, camera)).triangles, 8192, "an edit ends its levels");
}, EDGE);

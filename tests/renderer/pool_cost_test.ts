// What real scenes cost the CPU and the bus, counted on the null backend.
import { boxMesh, GpuBuffer, Mesh, Scene, standardMaterial } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { ballData, seeded } from "./random_scenes.ts";
import { recordingStage } from "./stage.ts";

const BALL = ballData(4);
const BALL_BYTES = 25 * 32 + 96 * 2;

function assembly(count: number) {
  const scene = new Scene();
  const materials = [0.2, 0.5, 0.8].map((roughness) => standardMaterial({ roughness }));
  const add = (data = BALL) => scene.add(new Mesh(data), materials[count++ % 3]);
  return { scene, add, parts: Array.from({ length: count }, () => add()) };
}

Deno.test("thousands of different meshes take a few draws, buffers and writes", async () => {
  await using stage = recordingStage();
  const { scene } = assembly(5000);
  const first = stage.frame(scene);
  assert.equal(first.draws, 2, "one with indices, and one for what they have no room for");
  assert.ok(first.uploads < 30, `${first.uploads} writes`);
  assert.ok(stage.device.stats().created.buffer < 30);
  const still = stage.frame(scene);
  assert.deepEqual([still.created, still.bytes], [[], 0]);
});

Deno.test("a pooled part that moves, hides, changes or is replaced costs only itself", async () => {
  await using stage = recordingStage();
  const { scene, parts, add } = assembly(5000);
  stage.frame(scene);
  const edits = [
    () => parts[10].setPosition(1, 2, 3),
    () => parts[20].visible = false,
    () => parts[30].mesh.update({ positions: Float32Array.of(0, 1, 0) }, { firstVertex: 2 }),
    () => (parts[40].remove(), add()),
  ];
  for (const edit of edits) {
    edit();
    const { created, bytes } = stage.frame(scene);
    assert.deepEqual(created, [], `${edit}`);
    assert.ok(bytes > 0 && bytes < BALL_BYTES + 512, `${edit} wrote ${bytes} bytes`);
  }
});

Deno.test("the pool stays in proportion to what it holds, however meshes come and go", async () => {
  await using stage = recordingStage();
  const { scene, parts, add } = assembly(600);
  const random = seeded(1);
  const sizes = [3, 5, 8, 12].map((segments) => ballData(segments));
  const held = () => (stage.frame(scene), stage.device.stats().bufferBytes);
  const churn = (rounds: number) => {
    for (let round = 0; round < rounds; round++) {
      for (let i = 0; i < 100; i++) {
        const index = Math.floor(random() * parts.length);
        parts[index].remove();
        parts[index] = add(sizes[Math.floor(random() * sizes.length)]);
      }
      stage.frame(scene);
    }
    return held();
  };
  const settled = churn(20);
  assert.ok(churn(60) <= 1.5 * settled);

  // Large meshes leave gaps, with a small one after each that keeps them apart.
  const large = { ...BALL, normals: undefined, uvs: [], positions: new Float32Array(30_000) };
  const visitors = Array.from({ length: 300 }, () => [add(large as never), add(sizes[3])][0]);
  assert.ok(held() > settled + 30e6);
  for (const visitor of visitors) visitor.remove();
  assert.ok(held() < 3 * settled, "the gaps were closed");
});

Deno.test("blended objects of many meshes are sorted into one draw", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const random = seeded(2);
  const meshes = Array.from({ length: 16 }, () => new Mesh(BALL));
  const glass = standardMaterial({
    alphaMode: "blend",
    baseColor: [1, 1, 1, 0.5],
    doubleSided: true,
  });
  for (let i = 0; i < 2000; i++) {
    scene.add(meshes[i % 16], glass, {
      position: [0, 0, -50 * random()],
      scale: [i % 3 - 0.5, 1, 1],
    });
  }
  assert.equal(stage.frame(scene).draws, 2);
  assert.equal(stage.frame(scene).bytes, 0, "nothing is sorted again until something moves");
});

Deno.test("pooling and occlusion stand aside where they would not pay", async () => {
  const passesFor = async (count: number, mesh: Mesh) => {
    await using stage = recordingStage();
    const scene = new Scene();
    const material = standardMaterial();
    for (let i = 0; i < count; i++) scene.add(mesh, material);
    stage.frame(scene);
    const before = stage.device.stats().dispatches;
    stage.frame(scene);
    return stage.device.stats().dispatches - before;
  };
  const culling = await passesFor(100, boxMesh());
  assert.equal(await passesFor(5000, new Mesh(ballData(8))), culling, "640,000 triangles");
  assert.equal(await passesFor(65_000, boxMesh()), culling, "65,000 boxes");
  assert.equal(await passesFor(66_000, boxMesh()), 2 * culling + 2, "66,000 boxes");
  assert.equal(await passesFor(40_000, new Mesh(ballData(8))), 2 * culling + 2, "5 million");
});

Deno.test("triangles that cannot be skipped do not turn occlusion culling on", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const mesh = new Mesh(ballData(100));
  const material = standardMaterial();
  const buffer = new GpuBuffer({ size: 256 });
  for (let i = 0; i < 250; i++) scene.addInstances(mesh, material, { buffer, count: 1 });
  stage.frame(scene);
  const before = stage.device.stats().dispatches;
  stage.frame(scene);
  assert.equal(stage.device.stats().dispatches, before, "5 million, in GPU instances");
});

Deno.test("a view's buffers do not grow with the triangles that it could draw", async () => {
  const mesh = new Mesh({ positions: BALL.positions, indices: new Uint16Array(3_000_000) });
  const material = standardMaterial();
  const bytesFor = async (objects: number) => {
    await using stage = recordingStage(undefined, { pooling: true, levelsOfDetail: false });
    const scene = new Scene();
    for (let i = 0; i < objects; i++) scene.add(mesh, material);
    stage.frame(scene);
    return stage.device.stats().bufferBytes;
  };
  // A word for every 256 of ten billion triangles would be more than the device can bind.
  const growth = await bytesFor(10_000) - await bytesFor(1000);
  assert.ok(growth < 9000 * 512, `${growth} bytes for 9,000 more objects`);
});

// What frames cost, counted on the null backend.
import {
  boxMesh,
  Camera,
  graph,
  Material,
  MaterialProgram,
  Scene,
  standardMaterial,
  Texture,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { recordingStage } from "./stage.ts";

const VIEW_BYTES = 352;

function grid(count: number) {
  const scene = new Scene(), meshes = Array.from({ length: 16 }, () => boxMesh());
  const materials = meshes.map((_, index) => standardMaterial({ roughness: index / 16 }));
  const add = (i: number) =>
    scene.add(meshes[i % 16], materials[(i >> 4) % 16], { position: [i % 100, i / 100, 0] });
  const objects = Array.from({ length: count }, (_, i) => add(i));
  scene.addLight({ type: "directional" });
  return { scene, objects, meshes, materials, add };
}

const image = (edge: number) =>
  new Texture({ name: "map", width: edge, height: 4, pixels: new Uint8Array(edge * 16) });

Deno.test("draw calls follow the meshes, not the objects or the materials", async () => {
  for (const count of [300, 3000, 30_000]) {
    await using stage = recordingStage();
    assert.equal(stage.frame(grid(count).scene).draws, 16);
  }
});

Deno.test("a still frame uploads nothing, and a moving camera only the view", async () => {
  await using stage = recordingStage();
  const { scene, objects } = grid(5000);
  stage.frame(scene);
  objects[7].setPosition(...objects[7].position);
  const still = stage.frame(scene);
  assert.deepEqual([still.bytes, still.created], [0, []]);
  stage.camera.position = [1e9, 5, 5];
  const orbiting = stage.frame(scene);
  assert.deepEqual([orbiting.uploads, orbiting.bytes, orbiting.created], [1, VIEW_BYTES, []]);
});

Deno.test("moving k objects is one upload in proportion to k", async () => {
  await using stage = recordingStage();
  const { scene, objects } = grid(20_000);
  stage.frame(scene);
  for (const k of [10, 100, 1000, 5000]) {
    for (let i = 0; i < k; i++) objects[i * 4].setPosition(k, i, 1);
    const { uploads, bytes, created } = stage.frame(scene);
    // A slot and three f64s for each, after a header.
    assert.deepEqual([uploads, bytes, created], [1, 36 + 28 * k, []]);
  }
  objects[3].setPosition(1, 2, 3);
  assert.equal(stage.frame(scene).bytes, 64);
  for (const object of objects) object.setPosition(0, 0, -1);
  assert.equal(stage.frame(scene).bytes, 36 + 24 * objects.length);
});

Deno.test("adding and removing objects records no bundle and costs only their records", async () => {
  await using stage = recordingStage();
  const { scene, objects, add } = grid(20_000);
  stage.frame(scene);
  for (let round = 0; round < 5; round++) {
    for (let i = round; i < 1000; i += 5) {
      objects[i].remove();
      objects[i] = add(i ^ 16);
      objects[i].setScale(2);
    }
    const { uploads, bytes, created } = stage.frame(scene);
    assert.deepEqual([uploads, bytes, created], [1, 36 + 200 * (28 + 44 + 16), []]);
  }
});

Deno.test("an object that replaces one like it costs only its position", async () => {
  await using stage = recordingStage();
  const { scene, objects, add } = grid(20_000);
  stage.frame(scene);
  for (let i = 0; i < 100; i++) {
    objects[i].remove();
    add(i);
  }
  assert.equal(stage.frame(scene).bytes, 36 + 100 * 28);
});

Deno.test("a scene too large for the device is refused by name, and a smaller one still draws", async () => {
  await using stage = recordingStage({ limits: { maxStorageBufferBindingSize: 2 ** 20 } });
  assert.throws(() => stage.frame(grid(16_000).scene), { code: "too-large" });
  assert.equal(stage.frame(grid(1000).scene).draws, 16);
});

Deno.test("a parameter change writes one record and compiles nothing", async () => {
  await using stage = recordingStage();
  const { scene, materials } = grid(1000);
  stage.frame(scene);
  materials[3].set("baseColor", [1, 0, 0]);
  materials[3].set("metallic", 1);
  const { uploads, bytes, created } = stage.frame(scene);
  assert.deepEqual([uploads, bytes, created], [1, 48, []]);
});

Deno.test("a new mesh among thousands records one bundle, and a shrunken scene culls little", async () => {
  await using stage = recordingStage();
  const { scene, objects, materials } = grid(50_000);
  for (let i = 0; i < 2000; i++) scene.add(boxMesh(), materials[0]);
  stage.frame(scene);
  const before = stage.device.stats().created.bundle;
  const extra = scene.add(boxMesh(), materials[0]);
  assert.equal(stage.frame(scene).draws, 2017);
  extra.remove();
  assert.equal(stage.frame(scene).draws, 2016);
  assert.equal(stage.device.stats().created.bundle - before, 2);

  for (const object of objects.slice(16)) object.remove();
  const widths = stage.frame(scene).commands.flatMap((it) => it.op === "dispatch" ? [it.x] : []);
  assert.equal(widths.at(-1), Math.ceil(2016 / 256));
});

Deno.test("blended objects are not uploaded again for a change to an opaque one", async () => {
  await using stage = recordingStage();
  const { scene, objects, meshes } = grid(1000), glass = standardMaterial({ alphaMode: "blend" });
  for (let i = 0; i < 500; i++) scene.add(meshes[0], glass);
  stage.frame(scene);
  objects[0].setPosition(1, 2, 3);
  assert.equal(stage.frame(scene).bytes, 64);
});

Deno.test("pipelines of programs long gone are released, and like targets share their depth", async () => {
  await using stage = recordingStage();
  const scene = new Scene(), object = scene.add(boxMesh(), standardMaterial());
  for (let i = 0; i < 600; i++) {
    object.setMaterial(new Material(new MaterialProgram({ model: "unlit", baseColor: [i, 0, 0] })));
    stage.frame(scene);
  }
  const { renderPipeline, shader, texture } = stage.device.stats().live;
  assert.ok(renderPipeline <= 256 && shader === renderPipeline);

  const shape = { width: 9, height: 9, format: "rgba8unorm", usage: ["attachment"] } as const;
  const targets = [0, 1, 2].map(() => stage.device.createTexture(shape));
  for (const target of targets) stage.frame(scene, { target });
  assert.equal(stage.device.stats().live.texture, texture + targets.length + 2);
  for (const target of targets) stage.device.release(target);
  stage.frame(scene);
  assert.equal(stage.device.stats().live.texture, texture);
});

Deno.test("equal graphs share a pipeline", async () => {
  await using stage = recordingStage();
  const scene = new Scene(), mesh = boxMesh();
  for (const name of ["a", "b"]) {
    const baseColor = graph.parameter(name, [1, 1, 1]);
    scene.add(mesh, new Material(new MaterialProgram({ name, model: "unlit", baseColor })));
  }
  stage.frame(scene);
  assert.equal(stage.device.stats().created.renderPipeline, 1);
});

Deno.test("hiding keeps GPU memory; evicting and removing free it", async () => {
  await using stage = recordingStage();
  const { scene } = grid(1000), mesh = boxMesh(), texture = image(4);
  const memory = () =>
    (({ bufferBytes, textureBytes }) => [bufferBytes, textureBytes])(
      stage.device.stats(),
    );
  stage.frame(scene);
  const without = memory();
  const object = scene.add(mesh, standardMaterial({ baseColorTexture: texture }));
  stage.frame(scene);
  // 24 vertices of 8 floats and 36 short indices; mips of 16, 4 and 1 texels.
  const loaded = [without[0] + 24 * 32 + 72, without[1] + 21 * 4];
  assert.deepEqual(memory(), loaded);

  for (const visible of [false, true]) {
    object.visible = visible;
    const { created, draws } = stage.frame(scene);
    assert.deepEqual([created, draws], [["bundle"], visible ? 17 : 16]);
  }
  stage.renderer.evict(mesh);
  stage.renderer.evict(texture);
  assert.deepEqual(memory(), without);
  for (const visible of [false, true]) {
    object.visible = visible;
    stage.frame(scene);
    assert.deepEqual(memory(), visible ? loaded : without);
  }
  object.remove();
  stage.frame(scene);
  assert.deepEqual(memory(), without);
});

Deno.test("a texture above the device's limit is scaled down with a warning", async () => {
  await using stage = recordingStage({ limits: { maxTextureDimension2D: 2048 } });
  const scene = new Scene();
  scene.add(boxMesh(), standardMaterial({ baseColorTexture: image(5000) }));
  const write = stage.frame(scene).commands.find((command) => command.op === "writeTexture")!;
  assert.deepEqual([write.region.width, write.region.height], [1667, 4]);
  assert.match(stage.warnings.join(), /"map" is 5000x4.*2048.*1667x4/);
});

Deno.test("a frame acquires, clears and presents once, whatever its views", async () => {
  await using stage = recordingStage();
  const views = [0, 1, 2, 3].map((i) => (
    { camera: new Camera(), area: { x: i / 4, y: 0, width: 0.25, height: 1 } }
  ));
  const { commands } = stage.frame(grid(100).scene, { views });
  const all = (op: string) => commands.filter((command) => command.op === op);
  assert.deepEqual(["acquire", "present"].map((op) => all(op).length), [1, 1]);
  const passes = commands.filter((command) => command.op === "renderPass");
  assert.deepEqual(passes.map(({ colors }) => Boolean(colors![0].clear)), [
    true,
    false,
    false,
    false,
  ]);
  assert.deepEqual(passes.map(({ depth }) => depth?.clear), [0, 0, 0, 0]);
  const lefts = commands.flatMap((command) => command.op === "setViewport" ? [command.x] : []);
  assert.deepEqual(lefts, [0, 160, 320, 480]);

  stage.surface.resize(1, 1);
  assert.ok(stage.frame(grid(100).scene, { views }).drawn);
  const area = { x: 0, y: 0, width: 640, height: 360 };
  assert.throws(() => stage.frame(new Scene(), { views: [{ ...views[0], area }] }), /fractions/);
});

Deno.test("a zero size skips the frame and allocates nothing", async () => {
  await using stage = recordingStage();
  const { scene } = grid(100);
  stage.surface.resize(0, 0);
  const { drawn, commands, created } = stage.frame(scene);
  assert.deepEqual([drawn, commands, created], [false, [], []]);
  stage.surface.resize(64, 64);
  assert.equal(stage.frame(scene).draws, 16);
  stage.surface.resize(32, 32);
  assert.deepEqual(stage.frame(scene).created.sort(), ["texture", "textureView"]);
});

Deno.test("a frame that fails at any allocation leaks nothing, and the next one is whole", async () => {
  for (let after = 0, failed = true; failed; after++) {
    await using stage = recordingStage();
    const { scene } = grid(2000);
    scene.add(boxMesh(), standardMaterial({ baseColorTexture: image(4), alphaMode: "blend" }));
    scene.addLight({ type: "point", range: 3 });
    stage.device.failNext("out-of-memory", { after });
    try {
      stage.frame(scene);
      failed = false;
      assert.ok(after > 40);
    } catch (error) {
      assert.equal((error as { code: string }).code, "out-of-memory");
      scene.snapshot();
      stage.frame(scene);
      assert.equal(stage.frame(scene).draws, 17);
    }
  }
});

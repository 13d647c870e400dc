// What frames cost, counted on the null backend. Costs are compared with each other, or with a
// ceiling that any layout of the data should meet.
import {
  boxMesh,
  Camera,
  graph,
  Material,
  MaterialProgram,
  Scene,
  sphereMesh,
  standardMaterial,
  Texture,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { recordingStage } from "./stage.ts";

/** A position must cost less than a matrix of f32s, which is what most renderers send. */
const MATRIX_BYTES = 64;
/** What a frame may spend on top of the things that changed. */
const FEW_BYTES = 256;
const FEW_UPLOADS = 4;

function grid(count: number) {
  const scene = new Scene();
  const meshes = Array.from({ length: 16 }, () => boxMesh());
  const materials = meshes.map((_, index) => standardMaterial({ roughness: index / 16 }));
  const add = (i: number) =>
    scene.add(meshes[i % 16], materials[(i >> 4) % 16], { position: [i % 100, i / 100, 0] });
  const objects = Array.from({ length: count }, (_, i) => add(i));
  scene.addLight({ type: "directional" });
  return { scene, objects, meshes, materials, add };
}

/** The cost of the frame after `edit`, in a grid of `count` objects that was drawn before. */
async function costOf(
  count: number,
  edit: (world: ReturnType<typeof grid>, camera: Camera) => void,
) {
  await using stage = recordingStage();
  const world = grid(count);
  stage.frame(world.scene);
  edit(world, stage.camera);
  const { uploads, bytes, created } = stage.frame(world.scene);
  assert.equal(stage.frame(world.scene).bytes, 0, "the change is sent once");
  return { uploads, bytes, created };
}

function assertAtMost(actual: number, most: number, what: string) {
  assert.ok(actual <= most, `${what}: ${actual} is more than ${most}`);
}

/** Asserts that an edit costs by the objects that it touches, and returns the bytes for each. */
async function proportionalCost(edit: (world: ReturnType<typeof grid>, index: number) => void) {
  const costFor = (count: number, touched: number) =>
    costOf(count, (world) => {
      for (let i = 0; i < touched; i++) edit(world, 4 * i);
    });
  const few = await costFor(20_000, 100);
  const many = await costFor(20_000, 2000);
  assert.deepEqual(await costFor(5000, 100), few, "the size of the scene does not matter");
  assert.ok(Math.abs(many.bytes / few.bytes / 20 - 1) < 0.15, `${few.bytes}, then ${many.bytes}`);
  for (const { uploads, created } of [few, many]) {
    assertAtMost(uploads, FEW_UPLOADS, "uploads");
    assert.deepEqual(created, []);
  }
  return many.bytes / 2000;
}

const move = ({ objects }: ReturnType<typeof grid>, index: number) =>
  objects[index].setPosition(index, 2, 3);

const image = (edge: number) =>
  new Texture({ name: "map", width: edge, height: 4, pixels: new Uint8Array(edge * 16) });

Deno.test("draw calls follow the meshes, not the objects or the materials", async () => {
  for (const count of [300, 3000, 30_000]) {
    await using stage = recordingStage();
    assert.equal(stage.frame(grid(count).scene).draws, 16);
  }
});

Deno.test("a still frame uploads nothing, and a moving camera only the view", async () => {
  const still = await costOf(5000, ({ objects: [, object] }) => {
    object.setPosition(...object.position);
    object.setRotation(...object.rotation);
    object.setScale(...object.scale);
    object.setMaterial(object.materials[0]);
    object.visible = true;
  });
  assert.deepEqual(still, { uploads: 0, bytes: 0, created: [] });

  const orbit = (count: number) => costOf(count, (_, camera) => camera.position = [1e9, 5, 5]);
  const orbiting = await orbit(5000);
  assert.deepEqual(await orbit(500), orbiting);
  assert.deepEqual(orbiting.created, []);
  assertAtMost(orbiting.uploads, FEW_UPLOADS, "uploads");
  assertAtMost(orbiting.bytes, 16 * MATRIX_BYTES, "a view's bytes");
});

Deno.test("moving objects costs in proportion to how many move", async () => {
  const each = await proportionalCost(move);
  assertAtMost(each, MATRIX_BYTES / 2, "bytes for a move");
  const one = await costOf(20_000, (world) => move(world, 3));
  assertAtMost(one.bytes, FEW_BYTES, "bytes for the only move");
  const all = await costOf(20_000, (world) => world.objects.forEach((_, i) => move(world, i)));
  assertAtMost(all.bytes, each * 20_000 + FEW_BYTES, "bytes when all move");
  assertAtMost(all.uploads, 20, "uploads when all move");
});

Deno.test("an object that moves many times between two frames is sent once", async () => {
  const moving = (times: number) =>
    costOf(5000, ({ objects }) => {
      for (let time = 0; time < times; time++) {
        for (const object of objects.slice(0, 100)) object.setPosition(time, 2, 3);
      }
    });
  assert.deepEqual(await moving(5), await moving(1));
});

Deno.test("turning objects costs in proportion to how many turn", async () => {
  const each = await proportionalCost(({ objects }, index) =>
    objects[index].setRotation(1, 2, 3, 4)
  );
  assertAtMost(each, MATRIX_BYTES, "bytes for a turn");
});

Deno.test("adding and removing objects creates nothing and costs only their records", async () => {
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
    assert.deepEqual(created, []);
    assertAtMost(uploads, 2 * FEW_UPLOADS, "uploads");
    assertAtMost(bytes, 200 * 2 * MATRIX_BYTES, "bytes for 200 new objects");
  }
});

Deno.test("an object that replaces one like it costs no more than a move", async () => {
  const each = await proportionalCost(({ objects, add }, index) => {
    objects[index].remove();
    add(index);
  });
  assertAtMost(each, await proportionalCost(move), "bytes for a replacement");
});

Deno.test("a scene too large for the device is refused by name, and a smaller one still draws", async () => {
  await using stage = recordingStage({ limits: { maxStorageBufferBindingSize: 2 ** 20 } });
  assert.throws(() => {
    for (let count = 1000; count < 100_000; count += 1000) stage.frame(grid(count).scene);
  }, { code: "too-large" });
  assert.equal(stage.frame(grid(1000).scene).draws, 16);
});

Deno.test("a parameter change writes one record and compiles nothing", async () => {
  const { uploads, bytes, created } = await costOf(1000, ({ materials }) => {
    materials[3].set("baseColor", [1, 0, 0]);
    materials[3].set("metallic", 1);
  });
  assert.deepEqual([uploads, created], [1, []]);
  const all = await costOf(1000, ({ materials }) => {
    for (const material of materials) material.set("metallic", 1);
  });
  assertAtMost(bytes, Math.min(FEW_BYTES, all.bytes / 8), "bytes for one material of 16");
});

Deno.test("a new mesh among thousands records few draws again", async () => {
  await using stage = recordingStage(undefined, { pooling: false });
  const { scene, materials } = grid(1000);
  for (let i = 0; i < 2000; i++) scene.add(boxMesh(), materials[0]);
  const known = new Set<number>();
  const frame = () => {
    const { commands, draws } = stage.frame(scene);
    let replayed = 0;
    for (const command of commands) {
      if (command.op !== "drawBundle") continue;
      if (known.has(command.bundle)) {
        replayed += command.commands.filter(({ op }) => op.startsWith("draw")).length;
      }
      known.add(command.bundle);
    }
    return { draws, recorded: draws - replayed };
  };
  frame();
  const extra = scene.add(boxMesh(), materials[0]);
  const added = frame();
  extra.remove();
  const removed = frame();
  assert.deepEqual([added.draws, removed.draws], [2017, 2016]);
  for (const { recorded } of [added, removed]) assertAtMost(recorded, 2016 / 4, "draws recorded");
});

Deno.test("a scene that has shrunk gives the GPU as little to do as one that was always small", async () => {
  const workgroupsAfterShrinking = async (count: number) => {
    await using stage = recordingStage();
    const { scene, objects } = grid(count);
    stage.frame(scene);
    for (const object of objects.slice(2000)) object.remove();
    stage.frame(scene);
    stage.camera.position = [1, 2, 3];
    const dispatches = stage.frame(scene).commands.filter((command) => command.op === "dispatch");
    return dispatches.reduce((total, { x, y, z }) => total + x * y * z, 0);
  };
  const small = await workgroupsAfterShrinking(2000);
  assertAtMost(await workgroupsAfterShrinking(50_000), 1.5 * small, "workgroups");
});

Deno.test("blended objects are not uploaded again for a change to an opaque one", async () => {
  await using stage = recordingStage();
  const { scene, objects, meshes } = grid(1000);
  const glass = standardMaterial({ alphaMode: "blend" });
  for (let i = 0; i < 500; i++) scene.add(meshes[0], glass);
  stage.frame(scene);
  objects[0].setPosition(1, 2, 3);
  assertAtMost(stage.frame(scene).bytes, FEW_BYTES, "bytes");
});

Deno.test("pipelines of programs long gone are released", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const object = scene.add(boxMesh(), standardMaterial());
  for (let i = 0; i < 600; i++) {
    object.setMaterial(new Material(new MaterialProgram({ model: "unlit", baseColor: [i, 0, 0] })));
    stage.frame(scene);
  }
  const { renderPipeline, shader } = stage.device.stats().live;
  assertAtMost(Math.max(renderPipeline, shader), 300, "pipelines or shaders of 600 programs");
});

Deno.test("like targets share their depth, which goes when they do", async () => {
  await using stage = recordingStage();
  const { scene } = grid(10);
  const liveTextures = () => stage.device.stats().live.texture;
  stage.frame(scene);
  const before = liveTextures();
  const shape = { width: 9, height: 9, format: "rgba8unorm", usage: ["attachment"] } as const;
  const targets = [0, 1, 2].map(() => stage.device.createTexture(shape));
  stage.frame(scene, { target: targets[0] });
  const withOne = liveTextures();
  for (const target of targets) stage.frame(scene, { target });
  assert.equal(liveTextures(), withOne);
  for (const target of targets) stage.device.release(target);
  stage.frame(scene);
  assert.equal(liveTextures(), before);
});

Deno.test("equal graphs share a pipeline", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const mesh = boxMesh();
  const compiles = ["a", "b"].map((name) => {
    const baseColor = graph.parameter(name, [1, 1, 1]);
    scene.add(mesh, new Material(new MaterialProgram({ name, model: "unlit", baseColor })));
    return stage.frame(scene).created.includes("renderPipeline");
  });
  assert.deepEqual(compiles, [true, false]);
});

Deno.test("hiding keeps GPU memory; evicting and removing free it", async () => {
  await using stage = recordingStage();
  const { scene } = grid(1000);
  const mesh = sphereMesh(1, 256);
  const texture = image(4);
  const meshBytes = [mesh.positions, mesh.normals!, mesh.uvs[0], mesh.indices]
    .reduce((total, { byteLength }) => total + byteLength, 0);
  stage.frame(scene);
  const without = stage.device.stats();
  const assertResident = (resident: boolean) => {
    const { bufferBytes, textureBytes } = stage.device.stats();
    // Mips of 16, 4 and 1 texels.
    assert.equal(textureBytes - without.textureBytes, resident ? 21 * 4 : 0);
    const copies = (bufferBytes - without.bufferBytes) / meshBytes;
    assert.ok(resident ? copies > 0.5 && copies < 1.5 : copies < 0.05, `${copies} of the mesh`);
  };
  const object = scene.add(mesh, standardMaterial({ baseColorTexture: texture }));
  stage.frame(scene);
  assertResident(true);

  for (const visible of [false, true]) {
    object.visible = visible;
    const { created, draws } = stage.frame(scene);
    assert.deepEqual(created.filter((kind) => kind !== "bundle"), []);
    assert.equal(draws, visible ? 17 : 16);
    assertResident(true);
  }
  stage.renderer.evict(mesh);
  stage.renderer.evict(texture);
  assertResident(false);
  for (const visible of [false, true]) {
    object.visible = visible;
    stage.frame(scene);
    assertResident(visible);
  }
  object.remove();
  stage.frame(scene);
  assertResident(false);
});

Deno.test("a texture above the device's limit is scaled down with a warning", async () => {
  await using stage = recordingStage({ limits: { maxTextureDimension2D: 2048 } });
  const scene = new Scene();
  scene.environment = 0;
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
  assert.deepEqual(passes.filter(({ colors }) => colors[0]?.clear), [passes[0]]);
  assert.deepEqual(passes.flatMap(({ depth }) => depth?.clear ?? []), [0, 0, 0, 0]);
  const lefts = commands.flatMap((command) => command.op === "setViewport" ? [command.x] : []);
  assert.deepEqual([...new Set(lefts)], [0, 160, 320, 480]);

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
  const { live } = stage.device.stats();
  const resized = stage.frame(scene).created.filter((kind) => kind !== "bindGroup");
  assert.deepEqual(resized.sort(), ["texture", "textureView"]);
  assert.deepEqual(stage.device.stats().live, live);
});

Deno.test("a frame that fails at any allocation leaks nothing, and the next one is whole", async () => {
  for (let after = 0, failed = true; failed; after++) {
    await using stage = recordingStage();
    const { scene } = grid(2000);
    scene.add(boxMesh(), standardMaterial({ baseColorTexture: image(4), alphaMode: "blend" }));
    scene.addLight({ type: "point", range: 3 });
    const allocations = () => {
      const { buffer, texture } = stage.device.stats().created;
      return buffer + texture;
    };
    const before = allocations();
    stage.device.failNext("out-of-memory", { after });
    try {
      stage.frame(scene);
      failed = false;
    } catch (error) {
      assert.equal((error as { code: string }).code, "out-of-memory");
      scene.snapshot();
      stage.frame(scene);
      // Sixteen batches, and the solid and the clear part of the blended box.
      assert.equal(stage.frame(scene).draws, 18);
    }
    if (!failed) assert.equal(after, allocations() - before, "each allocation has failed once");
  }
});

Deno.test("a closed renderer refuses to draw, and so allocates nothing again", async () => {
  await using stage = recordingStage();
  const { scene } = grid(10);
  stage.frame(scene);
  stage.renderer.close();
  assert.throws(() => stage.frame(scene), /renderer that was closed/);
});

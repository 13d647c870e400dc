import { ChangeList } from "../../scene/change_list.ts";
import { GpuBuffer } from "../../scene/gpu_buffer.ts";
import { axisAngle, Camera, planeMesh, Scene } from "../../scene/mod.ts";
import { PAGE_SLOTS } from "../../scene/snapshot.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { assertNear, changesOf, material, mesh, read, slotOf } from "./reading.ts";

const NOTHING = { moved: [], reshaped: [], reassigned: [] };
const EVERYTHING = { moved: undefined, reshaped: undefined, reassigned: undefined };

function sceneOf(count: number) {
  const scene = new Scene();
  return { scene, objects: Array.from({ length: count }, () => scene.add(mesh, material)) };
}

Deno.test("each reader is told exactly what changed since its own revision", () => {
  const edit = fc.tuple(fc.constantFrom("moved", "reshaped", "reassigned"), fc.nat(11));
  const frames = fc.array(fc.array(edit, { maxLength: 4 }), { maxLength: 12 });
  fc.assert(fc.property(frames, (frames) => {
    const { scene, objects } = sceneOf(64);
    const readers = [{ revision: read(scene).revision, missed: [] as [string, number][] }];
    let value = 1;
    for (const edits of frames) {
      for (const [kind, slot] of edits) {
        if (kind === "moved") objects[slot].setPosition(++value, 0, 0);
        if (kind === "reshaped") objects[slot].setScale(++value);
        if (kind === "reassigned") objects[slot].visible = !objects[slot].visible;
        for (const { missed } of readers) missed.push([kind, slot]);
      }
      const contents = read(scene);
      readers.push({ revision: contents.revision, missed: [] });
      for (const { revision, missed } of readers) {
        for (const [kind, slots] of Object.entries(changesOf(contents, revision))) {
          const wanted = new Set(missed.filter(([of]) => of === kind).map(([, slot]) => slot));
          assert.deepEqual(slots, [...wanted].sort((a, b) => a - b));
        }
      }
      assert.deepEqual(changesOf(contents, 0), EVERYTHING);
    }
  }));
});

Deno.test("a frame in which all move is reported as all, to the readers that missed it", () => {
  const { scene, objects } = sceneOf(100);
  const before = read(scene).revision;
  for (const object of objects) object.setPosition(1, 2, 3);
  const during = read(scene);
  assert.deepEqual(changesOf(during, before), { ...NOTHING, moved: undefined });
  objects[7].setPosition(0, 0, 0);
  const after = read(scene);
  assert.equal(changesOf(after, before).moved, undefined);
  assert.deepEqual(changesOf(after, during.revision).moved, [7]);
});

Deno.test("after many frames in which all move, fewer are listed again", () => {
  const { scene, objects } = sceneOf(1024);
  let frame = 0;
  const move = (count: number) => {
    const before = read(scene).revision;
    frame++;
    for (const object of objects.slice(0, count)) object.setPosition(frame, 0, 0);
    return changesOf(read(scene), before).moved?.length;
  };
  for (const [count, mostFrames] of [[10, 1], [200, 16]]) {
    for (let i = 0; i < 20; i++) assert.equal(move(1024), undefined);
    for (let i = 1; i < mostFrames; i++) move(count);
    assert.deepEqual([move(count), move(count)], [count, count]);
  }
});

Deno.test("stamps outlast 32 bits of revisions", () => {
  const list = new ChangeList(1, 1);
  list.grow(8);
  list.mark(3);
  list.close(2 ** 32 + 1);
  list.mark(3);
  list.close(2 ** 32 + 2);
  assert.deepEqual([...list.since(2 ** 32 + 1, 8)!], [3]);
  assert.equal(list.since(1, 8), undefined);
});

Deno.test("setting what is already there changes nothing", () => {
  const scene = new Scene();
  const rotation = axisAngle([1, 2, 3], 0.7);
  const placement = { position: [0.1, 0.2, 0.3], rotation, scale: 0.3 } as const;
  const group = scene.addGroup(placement);
  const flat = scene.add(mesh, material, placement);
  const child = scene.add(mesh, material, { ...placement, parent: group });
  const light = scene.addLight({ type: "spot", parent: group, direction: [1, 2, 3] });
  const before = read(scene);
  for (const node of [group, flat, child]) {
    node.setPosition(0.1, 0.2, 0.3);
    node.setRotation(...rotation);
    node.setScale(0.3);
    node.visible = true;
  }
  child.parent = group;
  flat.setMaterial(material);
  light.set({ intensity: 1 });
  assert.equal(read(scene).revision, before.revision);
  assert.equal(read(scene).lights, before.lights);
});

Deno.test("pages stay where they are as a scene grows, and an empty scene has none", () => {
  const scene = new Scene();
  assert.equal(read(scene).pages.length, 0);
  const first = scene.add(mesh, material);
  const { positions } = read(scene).pages[0];
  for (let i = 1; i < PAGE_SLOTS; i++) scene.add(mesh, material);
  const last = scene.add(mesh, material);
  const before = read(scene).revision;
  first.setPosition(1, 2, 3);
  last.setRotation(...axisAngle([0, 0, 1], Math.PI / 2));
  last.setScale(2, 3, -4);
  const contents = read(scene);
  assert.deepEqual([...positions.subarray(0, 3)], [1, 2, 3]);
  assert.deepEqual(changesOf(contents, before), {
    moved: [0],
    reshaped: [PAGE_SLOTS],
    reassigned: [PAGE_SLOTS],
  });
  assertNear(slotOf(contents, PAGE_SLOTS).basis, [0, 2, 0, -3, 0, 0, 0, 0, -4], 1e-6);
  assert.ok(slotOf(contents, PAGE_SLOTS).mirrored);
});

Deno.test("an edit to a resource makes a new revision in which no slot changed", () => {
  const { scene } = sceneOf(1);
  const before = read(scene);
  new GpuBuffer({ size: 4 }).update(new Uint32Array(1));
  const after = read(scene);
  assert.notEqual(after.revision, before.revision);
  assert.equal(after.identity, before.identity);
  assert.deepEqual(changesOf(after, before.revision), NOTHING);
});

Deno.test("instances have an appearance of their own, with a count that is no change", () => {
  const scene = new Scene();
  const buffer = new GpuBuffer({ size: 64 * 10 + 4 });
  const bounds = { min: [-5, 0, 0], max: [5, 1, 1] } as const;
  const object = scene.addInstances(mesh, material, { buffer, stride: 64, bounds, scale: 2 });
  const other = scene.addInstances(mesh, material, { buffer, count: 3 });
  scene.add(mesh, material).visible = false;
  const before = read(scene);
  const sources = before.appearances.map((appearance) => appearance!.instances);
  assert.deepEqual(sources.map((source) => source?.count), [10, 3, undefined]);
  assert.deepEqual(scene.bounds(), { min: [-10, 0, 0], max: [10, 2, 2] });
  other.count = 13;
  other.setMaterial(material);
  assert.equal(read(scene).revision, before.revision);
  assert.equal(sources[1]!.count, 13);
  object.setMesh(planeMesh(), material);
  assert.equal(read(scene).appearances[0]!.instances, sources[0]);
  for (
    const wrong of [
      () => other.count = 14,
      () => other.count = 0.5,
      () => scene.addInstances(mesh, material, { buffer, stride: 56 }),
      () => scene.addInstances(mesh, material, { buffer, stride: 32 }),
      () => scene.addInstances(mesh, material, { buffer: new GpuBuffer({ size: 16 }) }),
      () => scene.addInstances(mesh, material, { buffer, position: [NaN, 0, 0] }),
      () =>
        scene.addInstances(mesh, material, { buffer, bounds: { min: [1, 1, 1], max: [0, 0, 0] } }),
    ]
  ) assert.throws(wrong, { code: "invalid-value" });
  assert.equal(scene.objectCount, 3);
  other.remove();
  assert.throws(() => other.count = 1, { code: "removed" });
});

Deno.test("a value that a 32-bit float cannot hold is refused, and changes nothing", () => {
  const scene = new Scene();
  const group = scene.addGroup();
  const light = scene.addLight({ type: "point" });
  const camera = new Camera();
  const identity = group.matrix;
  const nodes = [scene.add(mesh, material), scene.add(mesh, material, { parent: group })];
  scene.time = 2.5;
  const before = read(scene);
  const wrongs = [...nodes, group, light, camera].flatMap((node) => [
    () => node.setScale(1e39),
    () => node.setPosition(1e39, -1e39, 0),
    () => node.setMatrix(identity.with(5, 1e39)),
    () => node.setMatrix(identity.with(0, 3e38).with(1, 3e38)),
  ]);
  for (
    const wrong of [
      ...wrongs,
      () => scene.add(mesh, material, { scale: [1, 1e39, 1] }),
      () => light.set({ intensity: 1e39 }),
      () => light.set({ color: [1e39, 0, 0] }),
      () => light.set({ range: 1e39 }),
      () => scene.environment = 1e39,
      () => scene.background = [0, 0, 1e39],
      () => scene.time = NaN,
      () => camera.exposure = 1e39,
      () => camera.projection = { type: "orthographic", height: 1e39, near: 0, far: 1 },
      () => camera.lookAt([0, 0, -1], [0, NaN, 0]),
    ]
  ) assert.throws(wrong, { code: "invalid-value" });
  const after = read(scene);
  assert.deepEqual([after.revision, after.time], [before.revision, 2.5]);
  assert.equal(after.lights, before.lights);
});

Deno.test("an object whose ancestors scale it beyond a float is left out until they stop", () => {
  const scene = new Scene();
  const group = scene.addGroup({ scale: 1e30 });
  scene.add(mesh, material, { parent: group, scale: 1e30 });
  assert.deepEqual([slotOf(read(scene), 0).hidden, scene.bounds()], [true, undefined]);
  group.setScale(1e-30);
  assertNear(scene.bounds()!.max, [0.5, 0.5, 0.5], 1e-6);
});

import { axisAngle, Camera, Scene, type SceneNode, type Vec3 } from "../../scene/mod.ts";
import { NodeTransform } from "../../scene/node_transform.ts";
import { TreeNode } from "../../scene/tree_node.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { assertNear, changesOf, material, mesh, read, slotOf } from "./reading.ts";

const QUARTER_TURN = axisAngle([0, 1, 0], Math.PI / 2);
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function product(a: number[], b: number[]): number[] {
  return a.map((_, at) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + at % 4] * b[at - at % 4 + k], 0)
  );
}

/** Translation times rotation about one axis times scale, from the textbook. */
function placed([x, y, z]: Vec3, axis: number, angle: number, size: Vec3): number[] {
  const turn = [...IDENTITY];
  const [i, j] = [(axis + 1) % 3, (axis + 2) % 3];
  turn[5 * i] = turn[5 * j] = Math.cos(angle);
  turn[4 * i + j] = Math.sin(angle);
  turn[4 * j + i] = -Math.sin(angle);
  const scaled = product(turn, IDENTITY.with(0, size[0]).with(5, size[1]).with(10, size[2]));
  return scaled.with(12, x).with(13, y).with(14, z);
}

/** What a node should be, kept in the most naive way. */
interface Twin {
  readonly node: SceneNode;
  readonly kind: string;
  readonly slot: number;
  local: number[];
  parent?: Twin;
  visible: boolean;
  removed?: boolean;
}

const line = (twin?: Twin): Twin[] => twin ? [...line(twin.parent), twin] : [];
const worldOf = (twin: Twin) => line(twin).map(({ local }) => local).reduce(product);
const isShown = (twin: Twin) => line(twin).every(({ visible }) => visible);

Deno.test("random edits to a hierarchy agree with naive matrix products, for every reader", () => {
  const number = fc.integer({ min: -20, max: 20 }).map((tenths) => tenths / 10);
  const vector = fc.tuple(number, number, number);
  const edit = fc.record({
    action: fc.constantFrom(
      ...["parent", "parent", "parent", "root", "place", "move", "matrix", "toggle"],
      ...["get", "read", "read"],
    ),
    removes: fc.nat(25).map((roll) => roll === 25),
    a: fc.nat(7),
    b: fc.nat(7),
    u: vector,
    v: vector,
  });
  const edits = fc.array(edit, { minLength: 10, maxLength: 60 });
  fc.assert(
    fc.property(edits, (edits) => {
      const scene = new Scene();
      const kinds = ["object", "object", "object", "object", "object", "group", "group", "light"];
      const twins = kinds.map((kind, slot): Twin => {
        const node = kind === "object"
          ? scene.add(mesh, material)
          : kind === "group"
          ? scene.addGroup()
          : scene.addLight({ type: "point" });
        return { node, kind, slot, local: IDENTITY, visible: true };
      });
      // Each reader copies only what it is told has changed.
      const readers = [0, 1, 2].map(() => ({
        revision: 0,
        slots: [] as ReturnType<typeof slotOf>[],
      }));
      const catchUp = (reader: typeof readers[0]) => {
        const contents = read(scene);
        const all = [0, 1, 2, 3, 4];
        const { moved = all, reshaped = all, reassigned = all } = changesOf(
          contents,
          reader.revision,
        );
        for (const slot of all) {
          const { position, basis, ...rest } = slotOf(contents, slot);
          const copy = reader.slots[slot] ??= { position, basis, ...rest };
          if (moved.includes(slot)) copy.position = position;
          if (reshaped.includes(slot)) copy.basis = basis;
          if (reassigned.includes(slot)) Object.assign(copy, rest);
        }
        reader.revision = contents.revision;
        for (const twin of twins.filter(({ kind }) => kind === "object")) {
          const copy = reader.slots[twin.slot];
          assert.equal(copy.appearance === undefined, twin.removed === true);
          if (twin.removed) continue;
          const m = worldOf(twin);
          const within = 1e-5 * Math.max(1, ...m.map(Math.abs));
          assertNear(copy.position, m.slice(12, 15), within);
          assertNear(copy.basis, [0, 1, 2, 4, 5, 6, 8, 9, 10].map((at) => m[at]), within);
          assert.equal(copy.hidden, !isShown(twin));
          const volume = m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) +
            m[2] * (m[4] * m[9] - m[5] * m[8]);
          if (Math.abs(volume) > 1e-3) assert.equal(copy.mirrored, volume < 0);
        }
        const light = twins[7];
        assert.equal(contents.lights.length, !light.removed && isShown(light) ? 1 : 0);
        for (const { position } of contents.lights) {
          assertNear(position, worldOf(light).slice(12, 15), 1e-3);
        }
      };

      for (const { action, removes, a, b, u, v } of edits) {
        const [twin, other] = [twins[a], twins[b]];
        const { node } = twin;
        if (twin.removed) assert.throws(() => node.setPosition(...u), { code: "removed" });
        else if (removes) {
          node.remove();
          for (const each of twins) each.removed ||= line(each).includes(twin);
        } else if (action === "parent") {
          if (other.removed || line(other).includes(twin)) {
            assert.throws(() => node.parent = other.node, { name: "SceneError" });
          } else [node.parent, twin.parent] = [other.node, other];
        } else if (action === "root") [node.parent, twin.parent] = [undefined, undefined];
        else if (action === "toggle") node.visible = twin.visible = !twin.visible;
        else if (action === "move") {
          node.setPosition(...u);
          twin.local = [...twin.local.slice(0, 12), ...u, 1];
        } else if (action === "place") {
          const axis = b % 3;
          node.setRotation(...axisAngle([+(axis === 0), +(axis === 1), +(axis === 2)], u[0]));
          node.setScale(...v);
          twin.local = placed(node.position, axis, u[0], v);
        } else if (action === "matrix") {
          twin.local = [...u, 0, ...v, 0, u[1], v[2], 1, 0, ...v, 1];
          node.setMatrix(twin.local);
        } else if (action === "get") {
          const m = worldOf(twin);
          assertNear(node.worldMatrix, m, 1e-5 * Math.max(1, ...m.map(Math.abs)));
          assertNear(node.matrix, twin.local, 1e-5);
          assert.equal(node.worldVisible, isShown(twin));
          assert.equal(node.parent, twin.parent?.node);
          const children = twins.filter((each) => each.parent === twin && !each.removed);
          assert.equal(node.children.length, children.length);
          assert.ok(children.every((child) => node.children.includes(child.node)));
        } else catchUp(readers[b % 3]);
      }
      readers.forEach(catchUp);
    }),
    { numRuns: 300 },
  );
});

Deno.test("moving a group marks only its subtree, and only as moved", () => {
  const scene = new Scene();
  const group = scene.addGroup({ rotation: QUARTER_TURN });
  const objects = Array.from({ length: 6 }, () => scene.add(mesh, material));
  objects[1].parent = group;
  objects[4].parent = objects[1];
  scene.addLight({ type: "point" });
  scene.addLight({ type: "spot", parent: objects[4], position: [0, 0, -1] });
  const before = read(scene);
  group.setPosition(0, 5, 0);
  const after = read(scene);
  const changes = changesOf(after, before.revision);
  assert.deepEqual(changes, { moved: [1, 4], reshaped: [], reassigned: [] });
  assert.equal(after.lights[0], before.lights[0]);
  assertNear(after.lights[1].position, [-1, 5, 0]);
  assertNear(after.lights[1].direction, [-1, 0, 0]);
});

Deno.test("a child keeps its basis in a frame in which every other object turns", () => {
  const scene = new Scene();
  scene.add(mesh, material, { parent: scene.addGroup({ scale: 2 }) });
  read(scene);
  for (let i = 0; i < 100; i++) scene.add(mesh, material, { rotation: QUARTER_TURN });
  assert.deepEqual(slotOf(read(scene), 0).basis, [2, 0, 0, 0, 2, 0, 0, 0, 2]);
});

Deno.test("a child is as exact a billion metres out as a root is", () => {
  const scene = new Scene();
  const ship = scene.addGroup({ position: [1e9, 0, 0], rotation: QUARTER_TURN });
  const mast = scene.addGroup({ parent: ship, position: [0, 0, 1000.001] });
  const flag = scene.add(mesh, material, { parent: mast, position: [0, 0, 0.002] });
  // One step of f64 is 1.2e-7 there.
  assertNear(slotOf(read(scene), 0).position, [1e9 + 1000.003, 0, 0], 1.3e-7);
  assert.deepEqual(flag.position, [0, 0, 0.002]);

  // Each link would round the same way, by 5e-8.
  let link = scene.addGroup({ position: [1e9, 0, 0] });
  for (let i = 0; i < 1000; i++) link = scene.addGroup({ parent: link, position: [0.001, 0, 0] });
  assertNear(link.worldPosition, [1e9 + 1, 0, 0], 1.3e-7);
});

/** Counts the calls of a method, and stops a run that is on its way to quadratic. */
function limitCalls(prototype: object, name: string, most: number): Disposable {
  const original = Reflect.get(prototype, name);
  let calls = 0;
  Reflect.set(prototype, name, function (this: object, argument: unknown) {
    if (++calls > most) assert.fail(`${name} was called more than ${most} times`);
    return original.call(this, argument);
  });
  return { [Symbol.dispose]: () => Reflect.set(prototype, name, original) };
}

Deno.test("a chain of 100,000 takes linear work to build from either end, edit and remove", () => {
  const depth = 100_000;
  using _steps = limitCalls(TreeNode.prototype, "next", 20 * depth);
  using _products = limitCalls(NodeTransform.prototype, "writeWorld", 10 * depth);
  const scene = new Scene();
  const chain = [scene.addGroup({ position: [1, 0, 0] })];
  while (chain.length < depth / 2) {
    chain.push(scene.addGroup({ parent: chain.at(-1), position: [1, 0, 0] }));
    assert.equal(chain.at(-1)!.worldPosition[0], chain.length);
  }
  chain.reverse();
  while (chain.length < depth) {
    chain.push(chain.at(-1)!.parent = scene.addGroup({ position: [1, 0, 0] }));
  }
  chain.reverse();
  const tip = scene.add(mesh, material, { parent: chain.at(-1), name: "tip" });
  assert.deepEqual(slotOf(read(scene), 0).position, [depth, 0, 0]);
  chain.forEach((node, index) => {
    node.setPosition(0, 1, 0);
    assert.equal(node.worldPosition[1], index + 1);
  });
  assert.throws(() => chain[0].parent = tip, /its own ancestor/);
  assert.equal(scene.find("tip"), tip);
  chain[0].visible = false;
  assert.equal(tip.worldVisible, false);
  chain[0].remove();
  assert.equal(scene.objectCount, 0);
});

Deno.test("a bad parent or name is refused, and leaves nothing behind", () => {
  const scene = new Scene();
  const object = scene.add(mesh, material);
  const elsewhere = new Scene().addGroup();
  const foreignCamera = new Camera({ parent: elsewhere });
  const carrier = new Camera();
  scene.addLight({ type: "point", parent: carrier });
  for (
    const wrong of [
      () => object.parent = object,
      () => object.parent = elsewhere,
      () => object.parent = foreignCamera,
      () => carrier.parent = elsewhere,
      () => object.parent = {} as SceneNode,
      () => object.name = 5 as unknown as string,
      () => scene.add(mesh, material, { parent: elsewhere }),
      () => scene.addLight({ type: "point", parent: elsewhere }),
      () => new Camera({ parent: object, target: [0, 0, 0] }),
    ]
  ) assert.throws(wrong, { code: "invalid-value" });
  assert.deepEqual([scene.objectCount, read(scene).lights.length], [1, 1]);
  assert.deepEqual([object.parent, object.children], [undefined, []]);
});

Deno.test("nodes of every kind are found by name, until they are removed", () => {
  const scene = new Scene();
  const flat = scene.add(mesh, material, { name: "flat" });
  const car = scene.addGroup({ name: "car" });
  const wheel = scene.add(mesh, material, { name: "wheel", parent: car });
  const camera = new Camera({ name: "eye", parent: wheel });
  const lamp = scene.addLight({ type: "spot", name: "lamp", parent: camera });
  for (const node of [flat, car, wheel, camera, lamp]) assert.equal(scene.find(node.name), node);
  assert.equal(car.find("lamp"), lamp);
  assert.equal(wheel.find("car"), undefined);
  flat.remove();
  car.remove();
  assert.equal(scene.add(mesh, material).name, "");
  for (const name of ["flat", "car", "wheel", "eye", "lamp"]) {
    assert.equal(scene.find(name), undefined);
  }
});

Deno.test("a camera follows its parent, carries children, and outlives both", () => {
  const scene = new Scene();
  const car = scene.addGroup({ position: [10, 0, 0], rotation: QUARTER_TURN, scale: [-2, 2, 2] });
  const camera = new Camera({ parent: car, position: [0, 0, 1] });
  scene.addLight({ type: "spot", parent: camera });
  assertNear(camera.worldPosition, [12, 0, 0]);
  assertNear(camera.worldRotation, QUARTER_TURN);
  camera.setPosition(0, 0, 2);
  assertNear(read(scene).lights[0].position, [14, 0, 0]);
  car.remove();
  assert.deepEqual([camera.parent, camera.children, read(scene).lights], [undefined, [], []]);
  assertNear(camera.position, [14, 0, 0]);
  assertNear(camera.rotation, QUARTER_TURN);
  camera.parent = new Scene().addGroup({ position: [1, 0, 0] });
  assertNear(camera.worldPosition, [15, 0, 0]);
});

Deno.test("a light's state is in its parent's space, and the same object until it changes", () => {
  const scene = new Scene();
  const parent = scene.addGroup({ position: [5, 0, 0] });
  const light = scene.addLight({ type: "spot", parent, position: [1, 0, 0] });
  const { state } = light;
  parent.visible = false;
  assert.equal(light.state, state);
  assert.deepEqual([state.position, light.worldPosition], [[1, 0, 0], [6, 0, 0]]);
  light.setPosition(2, 0, 0);
  light.setRotation(...QUARTER_TURN);
  light.visible = false;
  assert.deepEqual([light.state.position, light.state.visible], [[2, 0, 0], false]);
  assertNear(light.worldDirection, [-1, 0, 0]);
});

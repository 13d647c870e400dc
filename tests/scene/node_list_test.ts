import { Camera, Mesh, NodeList, Scene, type SceneNode } from "../../scene/mod.ts";
import { PAGE_SLOTS } from "../../scene/snapshot.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { changesOf, material, mesh, read, slotOf } from "./reading.ts";

const WIDTHS = { setPositions: 3, setRotations: 4, setScales: 3, setMatrices: 16 } as const;
type Setter = keyof typeof WIDTHS;

function setSingly(node: SceneNode, setter: Setter, values: Float64Array) {
  const [x, y, z, w] = values;
  if (setter === "setPositions") node.setPosition(x, y, z);
  else if (setter === "setRotations") node.setRotation(x, y, z, w);
  else if (setter === "setScales") node.setScale(x, y, z);
  else node.setMatrix(values);
}

function sceneOf(count: number) {
  const scene = new Scene();
  return { scene, objects: Array.from({ length: count }, () => scene.add(mesh, material)) };
}

Deno.test("a list's setters do what the single ones do, while the hierarchy changes", () => {
  const step = fc.record({
    setter: fc.constantFrom(...Object.keys(WIDTHS) as Setter[]),
    seed: fc.nat(3),
    child: fc.nat(11),
    hasParent: fc.boolean(),
  });
  const order = fc.oneof(
    fc.constant([...Array(14).keys()]),
    fc.array(fc.nat(13), { maxLength: 20 }),
  );
  fc.assert(fc.property(order, fc.array(step, { maxLength: 6 }), (order, steps) => {
    const [bulk, single] = [0, 1].map(() => {
      const { scene, objects } = sceneOf(12);
      const all = [...objects, scene.addGroup(), new Camera()];
      return { scene, all, list: new NodeList(order.map((index) => all[index])) };
    });
    for (const { setter, seed, child, hasParent } of steps) {
      const width = WIDTHS[setter];
      const values = new Float64Array(order.length * width).map((_, at) => Math.sin(at + seed + 1));
      for (const { all } of [bulk, single]) all[child].parent = hasParent ? all[12] : undefined;
      const revisions = [bulk, single].map(({ scene }) => read(scene).revision);
      bulk.list[setter](values);
      single.list.nodes.forEach((node, index) =>
        setSingly(node, setter, values.subarray(index * width, (index + 1) * width))
      );
      const [found, wanted] = [bulk, single].map(({ scene, all }, index) => {
        const contents = read(scene);
        return {
          matrices: all.map((node) => node.worldMatrix),
          slots: all.slice(0, 12).map((_, slot) => ({ ...slotOf(contents, slot), appearance: 0 })),
          changes: changesOf(contents, revisions[index]),
        };
      });
      assert.deepEqual(found, wanted);
    }
  }));
});

Deno.test("a long list is copied across pages, and equal positions are no change", () => {
  const { scene, objects } = sceneOf(PAGE_SLOTS + 500);
  const list = new NodeList(objects.slice(7, -7));
  const positions = new Float64Array(list.nodes.length * 3).map((_, at) => 1e9 + at / 8);
  const before = read(scene).revision;
  list.setPositions(positions);
  assert.deepEqual(list.nodes.flatMap((node) => node.position), [...positions]);
  assert.deepEqual([objects[6].position, objects.at(-7)!.position], [[0, 0, 0], [0, 0, 0]]);
  assert.equal(changesOf(read(scene), before).moved, undefined);

  const after = read(scene).revision;
  positions[3 * PAGE_SLOTS]++;
  list.setPositions(positions);
  assert.deepEqual(changesOf(read(scene), after).moved, [PAGE_SLOTS + 7]);
});

Deno.test("a refused call names the node, and moves none", () => {
  const { scene, objects } = sceneOf(3);
  const list = new NodeList(objects);
  const ones = (count: number) => new Float64Array(count).fill(1);
  const refused = { code: "invalid-value", message: /node 2 of the list/ };
  for (const bad of [NaN, Infinity, 1e39]) {
    assert.throws(() => list.setPositions(ones(9).with(8, bad)), refused);
    assert.throws(() => list.setScales(ones(9).with(6, bad)), refused);
    assert.throws(() => list.setMatrices(ones(48).with(44, bad)), refused);
  }
  assert.throws(() => list.setRotations(ones(12).fill(0, 8)), refused);
  assert.throws(() => list.setPositions(ones(8)), /of 9 numbers, not 8/);
  assert.throws(() => new NodeList([objects[0], undefined!]), /node 1 of the list/);

  objects[2].remove();
  const heir = scene.add(mesh, material);
  assert.throws(() => list.setPositions(ones(9)), { code: "removed" });
  for (const object of [objects[0], heir]) assert.deepEqual(object.matrix, new Camera().matrix);
});

Deno.test("a mesh's box leaves out the vertices that no index names", () => {
  const positions = Float32Array.of(0, 0, 0, 9, 9, 9, 1, 0, 0, 0, 2, 0);
  const { bounds } = new Mesh({ positions, indices: Uint16Array.of(0, 2, 3, 3, 2, 0) });
  assert.deepEqual(bounds, { min: [0, 0, 0], max: [1, 2, 0] });
  const indices = Uint16Array.of(0, 2, 3, 3, 2, 4);
  assert.throws(() => new Mesh({ positions, indices }), /index 5 is 4/);
});

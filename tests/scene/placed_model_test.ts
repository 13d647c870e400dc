import {
  axisAngle,
  mat4,
  type Model,
  parseModel,
  type PlacedModel,
  Scene,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, type Json } from "../support/gltf.ts";
import { assertNear, material, mesh, read, slotOf } from "./reading.ts";

const QUARTER_TURN = axisAngle([0, 1, 0], Math.PI / 2);

/** A model as a program builds it by hand, with no nodes. */
const LAMP: Model = {
  name: "lamp",
  parts: [
    { name: "foot", mesh, material, matrix: mat4.compose() },
    { name: "shade", mesh, material, matrix: mat4.compose({ position: [2, 0, 0], scale: 2 }) },
  ],
  lights: [{ type: "spot", position: [1, 0, 0] }, { type: "point", visible: false }],
  cameras: [],
  bounds: undefined,
  warnings: [],
};

/** A file with one triangle mesh, one light and one camera, whose scene has node 0 in it. */
function fileOf(nodes: Json[], more: Json = {}): Promise<Model> {
  const file = new GltfBuilder();
  const bufferView = file.view(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0));
  file.add("accessors", { bufferView, componentType: 5126, count: 3, type: "VEC3" });
  Object.assign(file.json, {
    nodes,
    scenes: [{ nodes: [0] }],
    meshes: [{ name: "Hand", primitives: [{ attributes: { POSITION: 0 } }] }],
    cameras: [{ type: "perspective", perspective: { yfov: 1, znear: 0.1 } }],
    extensions: file.extension("KHR_lights_punctual", { lights: [{ type: "spot", spot: {} }] }),
    ...more,
  });
  return parseModel(file.glb(), { name: "robot.glb" });
}

const robot = await fileOf([
  { name: "Body", translation: [0, 1, 0], children: [1, 2], mesh: 0, skin: 0 },
  { name: "Empty" },
  { name: "Arm", translation: [1, 0, 0], scale: [2, 2, 2], children: [3] },
  {
    name: "Hand",
    matrix: mat4.compose({ position: [0, 0, -1] }),
    mesh: 0,
    camera: 0,
    extensions: { KHR_lights_punctual: { light: 0 } },
  },
  { name: "Joint" },
  { name: "Unused" },
], { skins: [{ joints: [4] }] });

Deno.test("a model keeps its file's nodes, and each placement poses its own", () => {
  const names = robot.nodes!.map(({ name }) => name);
  assert.deepEqual(names, ["Body", "Empty", "Arm", "Hand", "Joint"]);
  assertNear(Array.from(robot.parts[1].matrix).slice(12, 15), [1, 1, -2]);
  const scene = new Scene();
  const placed = scene.addModel(robot, { position: [10, 0, 0] });
  const other = scene.addModel(robot, { name: "other" });
  assert.deepEqual(placed.nodes.map(({ name }) => name), names);
  assert.equal(scene.find("robot.glb"), placed);
  assert.equal(scene.find("other"), other);
  const hand = placed.find("Hand")!;
  assert.deepEqual([hand.position, hand.worldPosition], [[0, 0, -1], [11, 1, -2]]);
  assert.equal(placed.objects[1].parent, hand);
  const sword = scene.add(mesh, material, { parent: hand, position: [0, 0, -1] });

  placed.find("Arm")!.setRotation(...QUARTER_TURN);
  const contents = read(scene);
  assertNear(slotOf(contents, 1).position, [9, 1, 0]);
  assertNear(slotOf(contents, 3).position, [1, 1, -2]);
  assertNear(contents.lights[0].position, [9, 1, 0]);
  assertNear(contents.lights[0].direction, [-1, 0, 0]);
  assertNear(placed.cameras[0].worldPosition, [9, 1, 0]);
  assertNear(placed.cameras[0].worldRotation, QUARTER_TURN);
  assertNear(robot.cameras[0].position, [1, 1, -2]);
  assertNear(sword.worldPosition, [7, 1, 0]);
  placed.remove();
  assert.deepEqual([scene.objectCount, read(scene).lights.length], [2, 1]);
});

Deno.test("a part's matrix says where it stands, whatever its node does", async () => {
  const matrix = mat4.compose({ position: [7, 8, 9], rotation: QUARTER_TURN });
  const flattened = await fileOf([{ scale: [0, 0, 0], mesh: 0 }]);
  for (const model of [robot, flattened]) {
    const parts = model.parts.map((part) => ({ ...part, matrix }));
    for (const object of new Scene().addModel({ ...model, parts }).objects) {
      assertNear(object.worldMatrix, matrix);
    }
  }
  const grown = new Scene().addModel(flattened);
  grown.nodes[0].setScale(3);
  assertNear(grown.objects[0].scale, [3, 3, 3]);
});

Deno.test("a placed model has an object's getters and setMatrix", () => {
  const placed = new Scene().addModel(LAMP);
  placed.setMatrix(mat4.compose({ position: [1, 2, 3], rotation: QUARTER_TURN, scale: 3 }));
  assertNear([...placed.position, ...placed.scale], [1, 2, 3, 3, 3, 3]);
  assertNear(placed.rotation, QUARTER_TURN);
  assertNear(placed.find("shade")!.position, [2, 0, 0]);
  assertNear(placed.find("shade")!.worldPosition, [1, 2, -3]);
});

Deno.test("a model's objects and lights are read and set in the world, until it next moves", () => {
  const scene = new Scene();
  const placed = scene.addModel(LAMP, { position: [10, 0, 0], rotation: QUARTER_TURN, scale: 3 });
  const [, shade] = placed.objects;
  const [light] = placed.lights;
  const assertAtRest = () => {
    assertNear([...shade.position, ...shade.scale], [10, 0, -6, 6, 6, 6]);
    assertNear(shade.rotation, QUARTER_TURN);
    assertNear(slotOf(read(scene), 1).position, [10, 0, -6]);
    for (const state of [light.state, read(scene).lights[0]]) {
      assertNear([...state.position, ...state.direction], [10, 0, -3, -1, 0, 0]);
    }
  };
  assertAtRest();
  assertNear(scene.add(mesh, material, shade).worldPosition, [10, 0, -6]);

  shade.setPosition(1, 2, 3);
  shade.setScale(0);
  shade.setScale(-1, 1, 1);
  light.set({ position: [4, 5, 6], direction: [0, -2, 0] });
  placed.visible = false;
  placed.visible = true;
  assertNear([...shade.position, ...shade.scale], [1, 2, 3, -1, 1, 1]);
  assertNear(slotOf(read(scene), 1).basis, [0, 0, 1, 0, 1, 0, 1, 0, 0]);
  for (const state of [light.state, read(scene).lights[0]]) {
    assertNear([...state.position, ...state.direction], [4, 5, 6, 0, -1, 0]);
  }

  // Placing it where it already is puts its parts back too.
  placed.setPosition(10, 0, 0);
  light.set({ intensity: 2 });
  assertAtRest();

  shade.parent = undefined;
  placed.remove();
  assertNear(slotOf(read(scene), 1).position, [10, 0, -6]);
  assert.equal(light.state.intensity, 2);
});

Deno.test("toggling a placed model keeps hidden parts hidden and dark lights dark", () => {
  const scene = new Scene();
  const placed = scene.addModel(LAMP);
  const shown = () => {
    const contents = read(scene);
    const drawn = [0, 1].map((slot) => !slotOf(contents, slot).hidden);
    assert.deepEqual(placed.objects.map(({ visible }) => visible), drawn);
    return [...drawn, contents.lights.length];
  };
  placed.objects[0].visible = false;
  placed.visible = false;
  assert.deepEqual(shown(), [false, false, 0]);
  placed.visible = true;
  assert.deepEqual(shown(), [false, true, 1]);
});

Deno.test("a model is drawn the same before and after its nodes are first asked for", () => {
  const model = { ...robot, lights: [] };
  const asks: ((placed: PlacedModel, scene: Scene) => unknown)[] = [
    (placed) => placed.nodes[3],
    (placed) => placed.children[0].children[1].children[0],
    (placed) => placed.objects[1].parent,
    (placed) => placed.cameras[0].parent,
    (_, scene) => scene.find("Hand"),
  ];
  for (const ask of asks) {
    const scene = new Scene();
    const parent = scene.addGroup({ position: [10, 0, 0], scale: [1, 1, -1] });
    const placed = scene.addModel(model, { parent, rotation: QUARTER_TURN });
    placed.visible = false;
    const assertDrawn = () => {
      const { position, basis, hidden, mirrored } = slotOf(read(scene), 1);
      assertNear([...position, ...basis], [8, 1, 1, 0, 0, 2, 0, 2, 0, 2, 0, 0]);
      assert.deepEqual([hidden, mirrored], [true, true]);
    };
    assertDrawn();
    assert.equal(ask(placed, scene), placed.find("Hand"));
    assertDrawn();
    assertNear(placed.cameras[0].worldPosition, [8, 1, 1]);
  }
  const scene = new Scene();
  const { objects } = scene.addModel(model, { parent: scene.addGroup({ name: "shelf" }) });
  scene.find("shelf")!.remove();
  assert.equal(scene.objectCount, 0);
  assert.throws(() => objects[0].position, { code: "removed" });
});

Deno.test("a model with a bad node is refused whole", async () => {
  const scene = new Scene();
  const nodes = [{ name: "a" }, { name: "b", parent: 1 }];
  assert.throws(() => scene.addModel({ ...LAMP, nodes }), /parent of node 1 is 1/);
  assert.deepEqual([scene.objectCount, scene.find("a")], [0, undefined]);
  await assert.rejects(fileOf([{ name: "Huge", scale: [1e39, 1, 1] }]), {
    code: "invalid-model",
    message: /node "Huge" is too large/,
  });
});

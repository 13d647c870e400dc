import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  type MeshOptions,
  planeMesh,
  Scene,
  sphereMesh,
  srgb,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const mesh = boxMesh();
const material = unlitMaterial();
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function assertNear(actual: readonly number[], expected: readonly number[], tolerance = 1e-5) {
  const near = expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance);
  assert.ok(near, `${actual} is not ${expected}`);
}

Deno.test("a revision names one state of one scene", () => {
  const scene = new Scene();
  const object = scene.add(mesh, material);
  const revisions = [new Scene().snapshot().revision, scene.snapshot().revision];
  for (
    const edit of [
      () => object.setPosition(1e9 + 0.001, 0, 0),
      () => object.setPosition(1e9 + 0.002, 0, 0),
      () => object.setScale(2),
      () => object.visible = false,
      () => object.remove(),
    ]
  ) {
    edit();
    revisions.push(scene.snapshot().revision);
    assert.equal(scene.snapshot().revision, revisions.at(-1));
  }
  assert.equal(new Set(revisions).size, revisions.length);
});

Deno.test("a removed object's handle cannot touch the object that takes its slot", () => {
  const scene = new Scene();
  const old = scene.add(mesh, material, { position: [1, 2, 3], scale: -2 });
  old.remove();
  const next = scene.add(mesh, material);
  old.remove();
  assert.throws(() => old.setPosition(5, 5, 5), { code: "removed" });
  assert.deepEqual([next.position, next.scale, scene.objectCount], [[0, 0, 0], [1, 1, 1], 1]);
});

Deno.test("any matrix survives being stored as rotation, scale and shear", async () => {
  const number = fc.oneof(
    fc.constantFrom(0, 0, 1, -1),
    fc.double({ min: -9, max: 9, noNaN: true }),
  );
  const vector = fc.tuple(number, number, number);
  await fc.assert(
    fc.property(vector, vector, vector, vector, (x, y, z, point) => {
      const dot = new Mesh({ positions: new Float32Array(point), topology: "points" });
      const scene = new Scene();
      scene.add(dot, material).setMatrix([...x, 0, ...y, 0, ...z, 0, 7, 8, 9, 1]);
      const at = [0, 1, 2].map((i) => x[i] * point[0] + y[i] * point[1] + z[i] * point[2] + 7 + i);
      assertNear(scene.bounds()!.min, at, 1e-3);
    }),
    { numRuns: 2000 },
  );
});

Deno.test("a placed model moves, hides and leaves with its parts and lights", () => {
  const scene = new Scene();
  const matrix = IDENTITY.with(12, 2);
  const model = {
    name: "lamp",
    parts: [{ name: "a", mesh, material, matrix }, { name: "b", mesh, material, matrix: IDENTITY }],
    lights: [{ type: "spot", position: [1, 0, 0] } as const],
    cameras: [],
    bounds: undefined,
    warnings: [],
  };
  const placed = scene.addModel(model, { position: [1e9, 0, 0], scale: 3 });
  placed.objects[1].remove();
  placed.setRotation(...axisAngle([0, 1, 0], Math.PI / 2));
  assertNear(placed.objects[0].position, [1e9, 0, -6]);
  assertNear(placed.lights[0].state.position, [1e9, 0, -3]);
  assertNear(placed.lights[0].state.direction, [-1, 0, 0]);
  placed.visible = false;
  assert.equal(scene.bounds(), undefined);
  placed.remove();
  const broken = { ...model, parts: [...model.parts, { ...model.parts[0], matrix: [NaN] }] };
  assert.throws(() => scene.addModel(broken), { code: "invalid-value" });
  assert.equal(scene.objectCount, 0);
});

Deno.test("bad values are refused and change nothing", () => {
  const scene = new Scene();
  const object = scene.add(mesh, material);
  const light = scene.addLight({ type: "point" });
  const before = [scene.snapshot().revision, { ...light.state }];
  for (
    const wrong of [
      () => object.setPosition(0, NaN, 0),
      () => object.setRotation(0, 0, 0, 0),
      () => object.setScale(Infinity),
      () => scene.add(mesh, material, { position: [0, 0, NaN] }),
      () => light.set({ intensity: -1 }),
      () => light.set({ direction: [0, 0, 0] }),
      () => light.set({ innerCone: 1, outerCone: 0.5 }),
      () => scene.environment = NaN,
      () => new Camera({ projection: { type: "perspective", fovY: 60, near: 0.1 } }),
      () => srgb("gold"),
    ]
  ) assert.throws(wrong, { code: "invalid-value" });
  assert.throws(() => scene.add(mesh, [material, material]), { code: "invalid-material" });
  assert.throws(() => new Texture({ width: 2, height: 2, pixels: new Uint8Array(12) }), /16 bytes/);
  assert.deepEqual([scene.snapshot().revision, { ...light.state }], before);
});

Deno.test("a mesh names what is wrong with it", () => {
  const positions = new Float32Array(9);
  const cases: [Partial<MeshOptions>, RegExp][] = [
    [{ positions: positions.with(4, NaN) }, /positions has NaN at vertex 1/],
    [{ positions: new Float32Array(10) }, /positions has 10 numbers/],
    [{ positions: new Float32Array(0) }, /no vertices/],
    [{ normals: new Float32Array(6) }, /normals has 6 numbers/],
    [{ indices: new Uint16Array([0, 1, 3]) }, /index 2 is 3/],
    [{ indices: new Uint16Array([0, 1]) }, /whole triangles/],
    [{ submeshes: [{ start: 3, count: 3 }] }, /3 indices from 3, of 3/],
  ];
  for (const [options, message] of cases) {
    assert.throws(() => new Mesh({ positions, ...options }), { code: "invalid-mesh", message });
  }
});

Deno.test("the primitives wind counter-clockwise around their normals", () => {
  for (const { positions, normals, indices } of [boxMesh(1, 2, 3), planeMesh(), sphereMesh(1, 8)]) {
    for (let i = 0; i < indices.length; i += 3) {
      const edge = (to: number) =>
        [0, 1, 2].map((k) => positions[indices[i + to] * 3 + k] - positions[indices[i] * 3 + k]);
      const [a, b] = [edge(1), edge(2)];
      const facing = [0, 1, 2].reduce((sum, k) => {
        const [m, n] = [(k + 1) % 3, (k + 2) % 3];
        return sum + (a[m] * b[n] - a[n] * b[m]) * normals![indices[i] * 3 + k];
      }, 0);
      assert.ok(facing > -1e-9);
    }
  }
});

Deno.test("a camera looks at its target, also straight down, and frames a box", () => {
  const camera = new Camera({ position: [5, 0, 0], target: [0, 0, 0] });
  assertNear(camera.rotation, axisAngle([0, 1, 0], Math.PI / 2));
  // The corners are 3 m from the centre, and the sine of half the field of view is a half.
  camera.frame({ min: [0, -2, -2], max: [2, 2, 2] }, 2);
  assertNear(camera.position, [7, 0, 0]);
  camera.lookAt([7, -1, 0]);
  camera.frame({ min: [0, -2, -2], max: [2, 2, 2] }, 2);
  assertNear(camera.position, [1, 6, 0]);
});

// What the scene's small parts compute, against values worked out by hand.
import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  planeMesh,
  Scene,
  sphereMesh,
  srgb,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";

function assertNear(actual: readonly number[], expected: readonly number[]) {
  const near = expected.every((value, i) => Math.abs(actual[i] - value) <= 1e-5);
  assert.ok(near, `${actual} is not ${expected}`);
}

Deno.test("hex colours are decoded, in the long and the short form", () => {
  assertNear(srgb("#ff800a"), [1, 0.215861, 10 / 255 / 12.92]);
  assert.deepEqual(srgb("#FC1"), srgb("ffcc11"));
});

Deno.test("the primitives have the sizes that they are given", () => {
  for (
    const [{ bounds }, half] of [
      [boxMesh(2, 4, 6), [1, 2, 3]],
      [planeMesh(2, 4), [1, 2, 0]],
      [sphereMesh(3), [3, 3, 3]],
    ] as const
  ) {
    assertNear(bounds.max, half);
    assertNear(bounds.min, half.map((part) => -part));
  }
});

Deno.test("a mesh without indices uses each vertex in order, also past 16 bits", () => {
  const { indices } = new Mesh({ positions: new Float32Array(3 * 66_000) });
  assert.ok(indices.length === 66_000 && indices.every((vertex, at) => vertex === at));
});

Deno.test("a quaternion of any length is the same turn", () => {
  const object = new Scene().add(boxMesh(), unlitMaterial());
  object.setRotation(2, 4, 5, 6);
  assertNear(object.rotation, [2 / 9, 4 / 9, 5 / 9, 6 / 9]);
});

Deno.test("a scene's bounds hold its turned and mirrored objects", () => {
  const scene = new Scene();
  const mesh = boxMesh(2);
  scene.add(mesh, unlitMaterial(), { rotation: axisAngle([0, 0, 1], Math.PI / 4) });
  scene.add(mesh, unlitMaterial(), { position: [0, 0, 10], scale: [1, 1, -3] });
  assertNear(scene.bounds()!.min, [-Math.SQRT2, -Math.SQRT2, -1]);
  assertNear(scene.bounds()!.max, [Math.SQRT2, Math.SQRT2, 13]);
});

Deno.test("a new colour without alpha keeps the material's alpha", () => {
  const material = unlitMaterial({ baseColor: [1, 1, 1, 0.25] });
  material.set("baseColor", [1, 0, 0]);
  assert.deepEqual(material.get("baseColor"), [1, 0, 0, 0.25]);
});

Deno.test("a camera rolls to the up that it is given", () => {
  const camera = new Camera();
  camera.lookAt([0, 0, -1], [-1, 0, 0]);
  assertNear(camera.rotation, axisAngle([0, 0, 1], Math.PI / 2));
});

Deno.test("a camera frames a box by the width of a narrow view", () => {
  // The corners are 3 m from the centre.
  const bounds = { min: [-1, -2, -2], max: [1, 2, 2] } as const;
  const wide = new Camera({ projection: { type: "perspective", fovY: Math.PI / 2, near: 1 } });
  wide.frame(bounds, 0.75);
  assertNear(wide.position, [0, 0, 5]);
  const flat = new Camera({ projection: { type: "orthographic", height: 1, near: 0, far: 1 } });
  flat.frame(bounds, 0.75);
  assert.ok(flat.projection.type === "orthographic");
  assertNear([flat.projection.height], [8]);
});

Deno.test("cameras, lights and the background copy the arrays that they are given", () => {
  const given: [number, number, number] = [1, 0.5, 0];
  const scene = new Scene();
  const camera = new Camera({ position: given });
  const { state } = scene.addLight({ type: "point", position: given, color: given });
  scene.background = given;
  given.fill(9);
  for (const kept of [camera.position, state.position, state.color, scene.background]) {
    assert.deepEqual(kept, [1, 0.5, 0]);
  }
});

Deno.test("a camera made from a camera has all of its settings", () => {
  const settings = {
    position: [1, 2, 3],
    rotation: [0, 1, 0, 0],
    projection: { type: "orthographic", height: 3, near: 1, far: 9 },
    exposure: 2,
    toneMapping: "none",
  } as const;
  const { position, rotation, projection, exposure, toneMapping } = new Camera(
    new Camera(settings),
  );
  assert.deepEqual({ position, rotation, projection, exposure, toneMapping }, settings);
});

Deno.test("a removed light refuses changes", () => {
  const light = new Scene().addLight({ type: "point" });
  light.remove();
  assert.throws(() => light.set({ intensity: 2 }), { code: "removed" });
});

Deno.test("a new scale takes away the shear of a matrix", () => {
  const scene = new Scene();
  const object = scene.add(boxMesh(2), unlitMaterial());
  object.setMatrix([1, 0, 0, 0, 2, 1, 0, 0, 3, 4, 1, 0, 0, 0, 0, 1]);
  assertNear(scene.bounds()!.max, [6, 5, 1]);
  object.setScale(2);
  assertNear(scene.bounds()!.max, [2, 2, 2]);
});

Deno.test("a mesh's bounds hold every submesh, and no unused vertex", () => {
  const { bounds } = new Mesh({
    positions: new Float32Array([1, 5, 3, 4, 2, 6, 9, 9, 9]),
    topology: "points",
    submeshes: [{ start: 0, count: 1 }, { start: 1, count: 1 }],
  });
  assert.deepEqual(bounds, { min: [1, 2, 3], max: [4, 5, 6] });
});

import { openAppOn } from "../../host/app/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { Camera, planeMesh, unlitMaterial, vec3 } from "../../mod.ts";
import { press } from "../panel/events.ts";
import { assert } from "../support/assert.ts";

const material = unlitMaterial();

/** Sees 8 by 4 metres of the plane z = 0 in the whole frame, from 2 m away. */
function cameraAt(x: number) {
  const projection = { type: "perspective", fovY: Math.PI / 2, near: 0.5 } as const;
  return new Camera({ projection, position: [x, 0, 2] });
}

const open = () =>
  openAppOn(nullSource(), { size: { width: 400, height: 200 }, camera: cameraAt(0), log() {} });

Deno.test("a pick uses the view that shows at its pixel", async () => {
  await using app = await open();
  app.scene.add(planeMesh(9), material, { name: "wall" });
  app.scene.add(planeMesh(2), material, { name: "sign", position: [50, 0, 0] });
  assert.ok(vec3.distance(app.pick(300, 50)!.point, [2, 1, 0]) < 1e-12);
  assert.deepEqual([app.pick(-1, 50), app.pick(400, 50)], [undefined, undefined]);

  const inset = { camera: cameraAt(50), area: { x: 0.5, y: 0, width: 0.5, height: 0.5 } };
  const names = () =>
    [[100, 50], [300, 50], [210, 10]].map(([x, y]) => app.pick(x, y)?.object.name);
  app.views = [...app.views, inset];
  assert.deepEqual(names(), ["wall", "sign", "wall"]);
  const { point, view } = app.pick(310, 40)!;
  assert.ok(view === inset && vec3.distance(point, [50.4, 0.4, 0]) < 1e-12);
  app.views = [app.views[0], { ...inset, background: [0, 0, 0] }];
  assert.deepEqual(names(), ["wall", "sign", undefined]);
  assert.throws(() => app.pick(NaN, 0), { code: "invalid-value" });
});

Deno.test("on a dense display, a place is logical pixels and an event is physical ones", async () => {
  const source = nullSource();
  const screen = { size: { width: 400, height: 200 }, scale: 2, poll: () => [], close() {} };
  const open = async (...args: Parameters<typeof source.open>) => ({
    ...await source.open(...args),
    screen,
  });
  await using app = await openAppOn({ ...source, open }, { camera: cameraAt(0), log() {} });
  app.scene.add(planeMesh(9), material);
  const event = press(300, 50);
  assert.ok(event.type === "mousedown");
  for (const hit of [app.pick(150, 25), app.pick(event)]) {
    assert.ok(vec3.distance(hit!.point, [2, 1, 0]) < 1e-12);
  }
  assert.equal(app.pick(event, { far: 1 }), undefined);
});

Deno.test("a pick leaves out what its camera clips", async () => {
  await using app = await open();
  const wall = app.scene.add(planeMesh(99), material);
  const isPickedAt = (z: number) => (wall.setPosition(0, 0, z), app.pick(5, 5) !== undefined);
  assert.deepEqual([1.51, 1.49].map(isPickedAt), [false, true]);
  assert.equal(app.pick(5, 5, { filter: () => false }), undefined);
  app.camera.projection = { type: "orthographic", height: 2, near: -1, far: 3 };
  assert.deepEqual([3.1, 2.9, -0.9, -1.1].map(isPickedAt), [false, true, true, false]);
});

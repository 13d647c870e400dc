import {
  frameCamera,
  outlineOf,
  turnToThreeQuarterView,
  viewerCamera,
} from "../../host/framing.ts";
import { OrbitControls } from "../../host/orbit.ts";
import {
  type Bounds,
  Camera,
  type Model,
  sphereMesh,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { dot, length, rotationBasis, subtract } from "../../scene/vector.ts";
import { move, press, wheel } from "../panel/events.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const VIEW = { width: 800, height: 400 };
const ORTHOGRAPHIC = { type: "orthographic", height: 4, near: 0, far: 20 } as const;

/** Where a point shows, from -1 to 1 across and up the view, and how far ahead it is. */
function project(camera: Camera, point: Vec3, aspect = 2): Vec3 {
  const [x, y, z] = rotationBasis(camera.rotation)
    .map((axis) => dot(axis, subtract(point, camera.position)));
  const lens = camera.projection;
  const half = lens.type === "perspective" ? -z * Math.tan(lens.fovY / 2) : lens.height / 2;
  return [x / half / aspect, y / half, -z];
}

function assertClose(actual: readonly number[], expected: readonly number[], tolerance = 1e-9) {
  const near = expected.every((value, at) => Math.abs(actual[at] - value) <= tolerance);
  assert.ok(near, `${actual} is not ${expected}`);
}

function rig(camera = new Camera({ position: [0, 0, 5] })) {
  const controls = new OrbitControls(camera, [0, 0, 0]);
  const drag = (x: number, y: number, button: "left" | "right" | "middle", shift = false) => {
    controls.handle(press(0, 0, button), VIEW);
    assert.ok(controls.handle(move(x, y, button, shift), VIEW));
  };
  return { camera, controls, drag };
}

function frame(camera: Camera, subject: Bounds | Model, aspect: number): Camera {
  const outline = outlineOf(subject)!;
  turnToThreeQuarterView(camera, outline);
  frameCamera(camera, outline, aspect);
  return camera;
}

Deno.test("a framed box is centred, and fills 88% of the view", async () => {
  const edge = fc.double({ min: 1e-3, max: 1e4, noNaN: true });
  const aspects = fc.double({ min: 0.3, max: 4, noNaN: true });
  await fc.assert(fc.property(edge, edge, edge, aspects, fc.boolean(), (x, y, z, aspect, flat) => {
    const bounds: Bounds = { min: [1e6, -y, 0], max: [1e6 + x, 0, z] };
    const lensed = flat ? new Camera({ projection: ORTHOGRAPHIC }) : viewerCamera();
    const camera = frame(lensed, bounds, aspect);
    const corners = Array.from({ length: 8 }, (_, corner) => {
      const pick = (axis: number) => (corner >> axis & 1 ? bounds.max : bounds.min)[axis];
      return project(camera, [pick(0), pick(1), pick(2)], aspect);
    });
    const sides = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    assertClose([Math.max(...sides.flat().map(Math.abs))], [0.88], 0.01);
    assertClose(sides.map((side) => Math.min(...side) + Math.max(...side)), [0, 0], 0.02);
    const lens = camera.projection;
    const far = lens.type === "orthographic" ? lens.far : Infinity;
    assert.ok(corners.every(([, , depth]) => depth > lens.near && depth < far));
  }));
});

Deno.test("a model is framed by its vertices, not by the corners of its box", () => {
  const matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1e9, 0, 0, 1];
  const parts = [{ name: "", mesh: sphereMesh(0.5), material: unlitMaterial(), matrix }];
  const bounds: Bounds = { min: [1e9 - 1, -1, -1], max: [1e9 + 1, 1, 1] };
  const model = { name: "", parts, bounds, lights: [], cameras: [], warnings: [] };
  const [x, y, distance] = project(frame(viewerCamera(), model, 2), [1e9, 0, 0]);
  // The sphere touches the cone that 88% of a 30 degree view makes; its facets lie a little inside.
  const touching = 1 / Math.sin(Math.atan(0.88 * Math.tan(Math.PI / 12)));
  assertClose([x, y, distance / touching], [0, 0, 1], 0.01);
});

Deno.test("a single point and a view without a size can be framed", () => {
  for (const aspect of [NaN, 0, Infinity]) {
    const camera = frame(viewerCamera(), { min: [1, 2, 3], max: [1, 2, 3] }, aspect);
    assertClose(project(camera, [1, 2, 3]), [0, 0], 0.2);
  }
});

Deno.test("a left drag turns the model with the pointer, a quarter turn in half the height", () => {
  const { camera, drag } = rig();
  drag(200, 0, "left");
  assertClose(camera.position, [-5, 0, 0]);
  drag(0, 100, "left");
  assertClose(camera.position, [-5 * Math.SQRT1_2, 5 * Math.SQRT1_2, 0]);
  assertClose(project(camera, [0, 0, 0]), [0, 0, 5]);
});

Deno.test("no drag turns the picture over, tilts the horizon or loses the target", async () => {
  const pixels = fc.integer({ min: -3000, max: 3000 });
  await fc.assert(fc.property(fc.array(fc.tuple(pixels, pixels), { maxLength: 30 }), (drags) => {
    const { camera, drag } = rig();
    for (const [x, y] of drags) drag(x, y, "left");
    const [right, up] = rotationBasis(camera.rotation);
    assert.ok(up[1] > 0);
    assertClose([right[1], ...project(camera, [0, 0, 0])], [0, 0, 0, 5], 1e-6);
  }));
});

Deno.test("panning keeps the target's place under the pointer", () => {
  for (const projection of [undefined, ORTHOGRAPHIC]) {
    for (const [button, shift] of [["right", false], ["middle", false], ["left", true]] as const) {
      const { camera, drag } = rig(
        new Camera({ position: [3, 4, 5], target: [0, 0, 0], projection }),
      );
      drag(100, 50, button, shift);
      assertClose(project(camera, [0, 0, 0]), [100 / 400, -50 / 200]);
    }
  }
});

Deno.test("the wheel zooms both projections alike, and stops before it reaches the target", () => {
  for (const projection of [undefined, ORTHOGRAPHIC]) {
    const { camera, controls } = rig(new Camera({ position: [0, 0, 5], projection }));
    const [before] = project(camera, [1, 0, 0]);
    controls.handle(wheel(0, 0, -2), VIEW);
    assertClose(project(camera, [1, 0, 0]), [before * 1.15 ** 2]);
    for (const notches of [-1e6, 1e6]) {
      controls.handle(wheel(0, 0, notches), VIEW);
      assertClose([Math.log10(project(camera, [1, 0, 0])[0] / before)], [-4 * Math.sign(notches)]);
      assert.ok(length(camera.position) > camera.projection.near);
    }
  }
});

Deno.test("a drag that began elsewhere, or has ended, moves nothing", () => {
  const { camera, controls } = rig();
  assert.equal(controls.handle(move(50, 50, "left"), VIEW), false);
  controls.handle(press(0, 0), VIEW);
  assert.equal(controls.handle(move(50, 50), VIEW), false);
  assert.equal(controls.handle(move(50, 50, "left"), VIEW), false);
  assert.deepEqual(camera.position, [0, 0, 5]);
});

Deno.test("a drag does not outlast minimising", () => {
  const { controls, drag } = rig();
  drag(10, 0, "left");
  controls.handle({ type: "minimize" }, VIEW);
  assert.equal(controls.handle(move(10, 0, "left"), VIEW), false);
});

import { frameCamera, outlineOf } from "../../host/framing.ts";
import { OrbitControls } from "../../host/orbit.ts";
import { axisAngle, Camera, mat4, quat, Scene, type Vec3, vec3 } from "../../scene/mod.ts";
import { move, press, wheel } from "../panel/events.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { assertNear } from "./reading.ts";

const VIEW = { width: 800, height: 400 };
const RIGHT_ANGLE = { type: "perspective", fovY: Math.PI / 2, near: 0.5 } as const;
const ORTHOGRAPHIC = { type: "orthographic", height: 4, near: -1, far: 19 } as const;

const number = fc.integer({ min: -300, max: 300 }).map((hundredths) => hundredths / 100);
const vector = fc.tuple(number, number, number);
const rotation = vector.map((angles) => quat.yawPitchRoll(...angles));

/** A parent that turns, stretches and mirrors. */
function awkwardParent() {
  const turn = quat.yawPitchRoll(1, 0.5, 0.2);
  return new Scene().addGroup({ position: [3, 4, 5], rotation: turn, scale: [-2, 1, 3] });
}

Deno.test("a point is projected to pixels from the top left, also a billion metres out", () => {
  const camera = new Camera({ position: [1e9, 0, 0], projection: RIGHT_ANGLE });
  // At 2 m, a right angle shows 4 m from bottom to top: 100 pixels to the metre.
  assertNear(Object.values(camera.project([1e9 + 1, 0.5, -2], VIEW)!), [500, 150, 2]);
  assert.equal(camera.project([1e9, 0, 2], VIEW), undefined);
  camera.projection = ORTHOGRAPHIC;
  assertNear(Object.values(camera.project([1e9 - 5, -1, 0.5], VIEW)!), [-100, 300, -0.5]);
  assert.equal(camera.project([1e9, 0, -20], VIEW), undefined);
  assert.throws(() => camera.ray(0, 0, { width: 0, height: 0 }), { code: "invalid-value" });
});

Deno.test("depth is 1 at the near plane, and 0 at infinity or the far plane", () => {
  const depths = (camera: Camera, ...ahead: number[]) =>
    ahead.map((z) => vec3.transformPoint([0, 0, -z], camera.projectionMatrix(2))[2]);
  assertNear(depths(new Camera({ projection: RIGHT_ANGLE }), 0.5, 2, 1e12), [1, 0.25, 0]);
  assertNear(depths(new Camera({ projection: ORTHOGRAPHIC }), -1, 9, 19), [1, 0.5, 0]);
});

Deno.test("a camera's rays, projected points and matrices agree, below any parent", () => {
  const lens = fc.constantFrom(RIGHT_ANGLE, ORTHOGRAPHIC);
  const pixel = fc.tuple(fc.nat(800), fc.nat(400));
  fc.assert(fc.property(vector, rotation, lens, pixel, (position, rotation, projection, [x, y]) => {
    const camera = new Camera({ parent: awkwardParent(), position, rotation, projection });
    const ray = camera.ray(x, y, VIEW);
    assertNear([vec3.length(ray.direction)], [1]);
    const point = vec3.add(ray.origin, vec3.scale(ray.direction, 7));
    const seen = camera.project(point, VIEW)!;
    assertNear([seen.x, seen.y], [x, y]);
    const toClip = mat4.multiply(camera.projectionMatrix(2), camera.viewMatrix());
    const clip = vec3.transformPoint(point, toClip);
    assertNear(clip.slice(0, 2), [x / 400 - 1, 1 - y / 200]);
    assertNear(vec3.transformPoint(clip, mat4.invert(toClip)!), point);
  }));
});

Deno.test("a camera that looks straight down or up has +X on its right", () => {
  for (const height of [9, -9]) {
    const camera = new Camera({ position: [0, height, 0], target: [0, 0, 0] });
    assertNear(vec3.rotate([1, 0, 0], camera.rotation), [1, 0, 0]);
    assertNear(vec3.rotate([0, 0, -9], camera.rotation), [0, -height, 0]);
  }
});

Deno.test("looking, framing and orbiting give the same view with a parent as without", () => {
  const box = { min: [-1, -2, -3], max: [2, 1, 0] } as const;
  const poses = [undefined, awkwardParent()].map((parent) => {
    const camera = new Camera({ parent });
    const seen: number[] = [];
    const note = () => seen.push(...camera.viewMatrix());
    camera.worldPosition = [4, 5, 6];
    camera.lookAt([1, 0, 0]);
    note();
    camera.frame(box, 2);
    note();
    const controls = new OrbitControls(camera, frameCamera(camera, outlineOf(box)!, 2));
    note();
    for (const button of ["left", "right"] as const) {
      controls.handle(press(0, 0, button), VIEW);
      controls.handle(move(50, 30, button), VIEW);
      note();
    }
    controls.handle(wheel(0, 0, 2), VIEW);
    note();
    return seen;
  });
  assertNear(poses[1], poses[0]);
});

Deno.test("the orbit's target travels with the camera's parent", () => {
  const car = new Scene().addGroup();
  const camera = new Camera({ parent: car, position: [0, 0, 5] });
  const controls = new OrbitControls(camera, [0, 0, 0]);
  car.setPosition(100, 0, 0);
  controls.handle(press(0, 0, "left"), VIEW);
  controls.handle(move(-200, 0, "left"), VIEW);
  assertNear(camera.position, [5, 0, 0]);
  car.setPosition(200, 0, 0);
  car.remove();
  assertNear(controls.target, [200, 0, 0]);
});

Deno.test("vectors and quaternions give the values worked out by hand", () => {
  const quarter = axisAngle([0, 1, 0], Math.PI / 2);
  assertNear(vec3.rotate([1, 0, 0], quarter), [0, 0, -1]);
  assertNear(vec3.normalize([3, 0, 4]), [0.6, 0, 0.8]);
  assertNear(vec3.normalize([0, 0, 0]), [0, 0, 0]);
  assertNear(vec3.lerp([0, 2, 0], [4, 6, 0], 0.25), [1, 3, 0]);
  assertNear(vec3.multiply([1, 2, 3], [4, 5, 6]), [4, 10, 18]);
  assert.equal(vec3.distance([1e9, 0, 0], [1e9 + 3, 4, 0]), 5);
  assertNear([vec3.angle([2, 0, 0], [3, 3, 0])], [Math.PI / 4]);
  // Yawed to face -X, and then pitched up by 45 degrees.
  const aim = quat.yawPitchRoll(Math.PI / 2, Math.PI / 4);
  assertNear(vec3.rotate([0, 0, -Math.SQRT2], aim), [-1, 1, 0]);
  assertNear(quat.lookAlong([-1, 1, 0]), aim);
  assertNear(quat.slerp(quat.identity(), quarter, 1 / 3), axisAngle([0, 1, 0], Math.PI / 6));
  assertNear(vec3.rotate([0, 1, 0], quat.between([0, 1, 0], [0, -2, 0])), [0, -1, 0]);
  assert.equal(mat4.invert(mat4.compose({ scale: [1, 0, 1] })), undefined);
});

Deno.test("quaternions and matrices obey their laws", () => {
  const size: Vec3 = [2, 3, -0.5];
  fc.assert(fc.property(rotation, rotation, vector, (a, b, v) => {
    assertNear(vec3.rotate(v, quat.multiply(a, b)), vec3.rotate(vec3.rotate(v, b), a));
    assertNear(vec3.rotate(vec3.rotate(v, a), quat.invert(a)), v);
    const part = quat.slerp(a, b, 0.25);
    const whole = quat.angle(a, b);
    assertNear([quat.angle(a, part), quat.angle(part, b)], [whole / 4, whole * 3 / 4]);
    const to = vec3.rotate([0, 0, 1], a);
    assertNear(vec3.rotate([0, 0, 1], quat.between([0, 0, 3], to)), to, 1e-7);

    const matrix = mat4.compose({ position: v, rotation: a, scale: size });
    const turned = vec3.rotate(size, a);
    assertNear(vec3.transformDirection([1, 1, 1], matrix), turned);
    assertNear(vec3.transformPoint([1, 1, 1], matrix), vec3.add(v, turned));
    assertNear(mat4.multiply(matrix, mat4.invert(matrix)!), mat4.compose());
    assertNear(mat4.compose(mat4.decompose(matrix)), matrix);
  }));
});

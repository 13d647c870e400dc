// A floor at the foot of a wide wall, which hides half of its sky.
import {
  axisAngle,
  boxMesh,
  Camera,
  type Material,
  planeMesh,
  Scene,
  sphereMesh,
  standardMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, pixelAt } from "../support/image.ts";
import { scaled, sum } from "./optics.ts";
import { crowd, linear, pixelTest, type Stage } from "./stage.ts";
import { environmentOf, lambert } from "./surroundings.ts";

const EDGE = 128;
const EVEN = environmentOf(8, () => [1, 1, 1]);
const BEHIND = environmentOf(8, ([, , z]) => z < 0 ? [1, 1, 1] : [0, 0, 0]);

function corner(material: Material, size = 1, origin: Vec3 = [0, 0, 0]) {
  const scene = Object.assign(new Scene(), { environmentMap: EVEN });
  const placed = { position: origin, scale: size };
  scene.add(planeMesh(40), material, { ...placed, rotation: axisAngle([1, 0, 0], -Math.PI / 2) });
  const wall = scene.add(planeMesh(40), material, placed);
  const camera = new Camera({
    position: sum(origin, scaled([0, 2, 2], size)),
    target: origin,
    projection: { type: "perspective", fovY: 0.8, near: 0.01 * size },
    toneMapping: "none",
    ambientOcclusion: true,
  });
  return { scene, camera, wall };
}

/** The floor's light just before the wall, as a share of what it has without occlusion. */
async function shareAtFoot(stage: Stage, { scene, camera }: { scene: Scene; camera: Camera }) {
  const [open, occluded] = [
    await stage.draw(scene, Object.assign(new Camera(camera), { ambientOcclusion: false })),
    await stage.draw(scene, camera),
  ].map((image) => linear(pixelAt(image, EDGE / 2, EDGE / 2 + 3)[0]));
  return occluded / open;
}

function assertNear(found: number, expected: number, tolerance: number) {
  assert.ok(Math.abs(found - expected) < tolerance, `${found} is not near ${expected}`);
}

async function halfTheSky(stage: Stage) {
  for (const albedo of [0.1, 0.7, 1]) {
    const room = corner(lambert(albedo));
    room.camera.exposure = 0.8 / albedo;
    // E = 1/2 + albedo E / 2. The search ends at the edge of the picture, so it finds a little less.
    assertNear(await shareAtFoot(stage, room), 0.5 / (1 - albedo / 2), 0.09);
  }
  const parallel = corner(lambert(0.1));
  parallel.camera.projection = { type: "orthographic", height: 2, near: -10, far: 10 };
  assertNear(await shareAtFoot(stage, parallel), 0.5 / 0.95, 0.09);
}

async function followsTheLight(stage: Stage) {
  const room = corner(lambert(0.1));
  room.scene.environmentMap = BEHIND;
  // Blurred sectors let a little of the light round the wall.
  assertNear(await shareAtFoot(stage, room), 0, 0.3);
  room.scene.environmentRotation = axisAngle([0, 1, 0], Math.PI);
  assertNear(await shareAtFoot(stage, room), 1, 0.15);
}

async function anyScale(stage: Stage) {
  const material = lambert(0.3);
  const metres = corner(material);
  const expected = await stage.draw(metres.scene, metres.camera);
  const others = [corner(material, 2 ** -10), corner(material, 2 ** 12, [1e9, 0, -1e9])];
  crowd(others[0].scene);
  for (const { scene, camera } of others) {
    assertImagesMatch(await stage.draw(scene, camera), expected, 2);
  }
}

async function onlyAmbient(stage: Stage) {
  const room = corner(standardMaterial({ baseColor: [0.2, 0.2, 0.2], emissive: [0.1, 0.1, 0.1] }));
  room.scene.environment = 1e-6;
  room.scene.addLight({ type: "directional", direction: [0, -1, -1], intensity: 3 });
  assert.equal(await shareAtFoot(stage, room), 1);
}

async function nothingInTheWay(stage: Stage) {
  const { scene, camera, wall } = corner(lambert(0.3));
  // Seen from behind, the wall is not drawn, so it must not occlude.
  wall.setRotation(...axisAngle([0, 1, 0], Math.PI));
  const ball = Object.assign(new Scene(), { environmentMap: EVEN });
  ball.add(sphereMesh(), lambert(0.3));
  for (const shown of [scene, ball]) {
    const open = Object.assign(new Camera(camera), { ambientOcclusion: false });
    const expected = await stage.draw(shown, open, { samples: 4 });
    assertImagesMatch(await stage.draw(shown, camera, { samples: 4 }), expected, 2);
  }
}

async function inItsOwnView(stage: Stage) {
  const { scene, camera } = corner(lambert(0.3));
  const quarter = (x: number, y: number) => ({ camera, area: { x, y, width: 0.5, height: 0.5 } });
  const image = await stage.draw(scene, camera, { views: [quarter(0, 0), quarter(0.5, 0.5)] });
  for (const y of [5, 34, 60]) {
    assert.deepEqual(pixelAt(image, 64 + 30, 64 + y), pixelAt(image, 30, y));
  }
  assert.ok(linear(pixelAt(image, 30, 34)[0]) < 0.3 * 0.75);
}

async function noStreaks(stage: Stage) {
  const material = lambert(0.3);
  const { scene, camera, wall } = corner(material);
  wall.remove();
  scene.add(boxMesh(0.06, 6, 0.06), material, { position: [0.8, 0, -0.5] });
  const isSun = ([x, y, z]: Vec3) => 0.8 * x + 0.4 * y - 0.447 * z > 0.99;
  scene.environmentMap = environmentOf(64, (way) => isSun(way) ? [100, 100, 100] : [0, 0, 0]);
  const image = await stage.draw(scene, camera);
  // Streaks would run down the picture, as the pole does. Its true shade is broad there.
  const columns = Array.from({ length: 72 }, (_, x) => {
    const levels = Array.from({ length: 48 }, (_, y) => pixelAt(image, x, 56 + y)[0]);
    return levels.reduce((total, level) => total + level) / levels.length;
  });
  const bumps = columns.slice(16).map((right, x) => (right + columns[x]) / 2 - columns[x + 8]);
  assertNear(Math.max(...bumps.map(Math.abs)), 0, 1);
}

pixelTest("ambient occlusion", async (stage, test) => {
  await test.step("a wall takes half the sky, less what bounces back", () => halfTheSky(stage));
  await test.step("it is the same at any scale and distance", () => anyScale(stage));
  await test.step("lights and emission are left alone", () => onlyAmbient(stage));
  await test.step("flat and convex things do not shade themselves", () => nothingInTheWay(stage));
  await test.step("each view has its own", () => inItsOwnView(stage));
  await test.step("a wall shades only the light behind it", () => followsTheLight(stage));
  await test.step("a thin pole casts no row of streaks", () => noStreaks(stage));
}, EDGE);

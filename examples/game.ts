// A third-person game, with every asset made in code. Find the gems on the island.
import { AnimationClip, axisAngle, boxMesh, Camera, Environment, openApp } from "@gantry/gantry";
import { Mesh, quat, sphereMesh, srgb, standardMaterial, vec3 } from "@gantry/gantry";
import type { SceneNode, Vec3 } from "@gantry/gantry";

const camera = new Camera({ projection: { type: "perspective", fovY: 0.8, near: 0.1 } });
await using app = await openApp({ title: "Gems", size: { width: 1200, height: 675 }, camera });
const { scene, layer, input } = app;

// The sky is an image of light: pale at the horizon, blue above, and with the sun's glow.
const toSun = vec3.normalize([0.8, 0.55, 0.3]);
const HAZE: Vec3 = [0.65, 0.68, 0.72];
const pixels = new Float32Array(512 * 256 * 4);
for (let i = 0; i < 512 * 256; i++) {
  const turn = quat.yawPitchRoll(Math.PI * (0.5 - i % 512 / 256), Math.PI * (0.5 - (i >> 9) / 256));
  const way = vec3.rotate([0, 0, -1], turn);
  const air = vec3.lerp([0.06, 0.3, 0.8], HAZE, Math.exp(-9 * Math.abs(way[1])));
  const angle = vec3.angle(way, toSun);
  pixels.set(vec3.add(air, vec3.scale([1, 0.8, 0.5], angle < 0.03 ? 20 : 0.03 / angle)), 4 * i);
}
scene.environmentMap = new Environment({ width: 512, height: 256, pixels });
scene.sky = true;
const sunlight = { color: srgb("#ffe9c4"), intensity: 4.4, shadows: true };
scene.addLight({ type: "directional", direction: vec3.scale(toSun, -1), ...sunlight });

// Everything is one of these shapes, stretched. Without normals, a mesh has flat faces.
const faceted = ({ positions, indices }: Mesh) => new Mesh({ positions, indices });
const [box, ball] = [boxMesh(), sphereMesh(0.5, 48)];
const [rock, crystal] = [faceted(sphereMesh(0.5, 7)), faceted(sphereMesh(0.5, 4))];
const land = scene.addGroup();
const isOnLand = ({ parent }: SceneNode) => parent === land;
function put(mesh: Mesh, color: string, position: Vec3, scale: Vec3, parent = land) {
  const roughness = parent === land ? 0.9 : 0.3;
  const material = standardMaterial({ baseColor: srgb(color), metallic: 0, roughness });
  const castsShadow = vec3.length(scale) < 9; // Not the ground, the hills or the clouds.
  return scene.add(mesh, material, { position, scale, parent, castsShadow });
}
/** Spreads things evenly over the island, as a sunflower does its seeds. */
const spot = (i: number, radius: number, y: number): Vec3 =>
  vec3.rotate([0, y, -radius], axisAngle([0, 1, 0], 2.4 * i));

put(box, "#089bb8", [0, -0.8, 0], [4000, 1, 4000]).materials[0].set("roughness", 0.5);
put(ball, "#f0d9a0", [0, -0.55, 0], [52, 1, 52]);
put(ball, "#6fa83c", [0, -0.1, 0], [38, 0.2, 38]);
for (let i = 1; i < 30; i++) {
  const size = 2 + Math.sin(i * i) / 2;
  const leaves = ["#3f8f3a", "#79b530", "#e8a02e", "#2f7d4a"][i % 4];
  put(box, "#7a5236", spot(i, 8 + i / 3, 1), [0.3, 2, 0.3]);
  put(rock, leaves, spot(i, 8 + i / 3, 2.6), [1.2 * size, size, 1.2 * size]);
  put(rock, leaves, spot(i, 8.2 + i / 3, 2.6 + size / 2), [0.8 * size, 0.8 * size, 0.8 * size]);
  put(rock, "#9a9a9e", spot(i + 0.5, 5 + i / 1.6, 0), [size / 2, size / 3, size / 2.4]);
  if (i < 12) put(rock, "#6c9a96", spot(i, 150 + 9 * i, -3), [35 * size, 9 * size * size, 60]);
  for (const puff of [-1, 0, 1]) {
    const bulk = size * (2 - Math.abs(puff) * 0.7);
    const at = spot(i + puff / 50, 300, 20 + 17 * size * size);
    put(rock, "#8c8c8c", at, [9 * bulk, 4 * bulk, 9 * bulk]).materials[0].set("emissive", HAZE);
  }
}
for (let i = 0; i < 400; i++) {
  put(rock, i % 3 ? "#fff8e8" : "#ffc933", spot(i, Math.sqrt(i) * 0.9, 0.03), [0.09, 0.07, 0.09]);
}
const gems = ["#ff1fa8", "#19d3ff", "#ffb300", "#8a4dff", "#ff3b1f"].map((color, i) => {
  const gem = put(crystal, color, spot(i - 0.07, 5.5 + 1.8 * i, 1), [0.6, 0.9, 0.6]);
  gem.materials[0].set("emissive", vec3.scale(srgb(color), 0.4));
  return gem;
});

// The robot's limbs hang from named joints, which its clips turn. One hand holds a lantern.
const robot = scene.addGroup();
put(ball, "#f2662b", [0, 0.85, 0], [0.62, 0.7, 0.5], robot);
put(ball, "#f4f1ea", [0, 1.4, 0], [0.66, 0.54, 0.56], robot);
put(ball, "#10151f", [0, 1.41, -0.11], [0.52, 0.32, 0.4], robot);
const joints = [-1, 1].flatMap((side) => {
  put(ball, "#7ff3ff", [0.1 * side, 1.43, -0.29], [0.07, 0.11, 0.04], robot);
  const hip = scene.addGroup({ name: `hip ${side}`, position: [0.15 * side, 0.6, 0] });
  const arm = scene.addGroup({ name: `arm ${side}`, position: [0.36 * side, 1.06, 0] });
  for (const joint of [hip, arm]) {
    joint.parent = robot;
    put(ball, "#f4f1ea", [0, -0.24, 0], [0.17, 0.56, 0.17], joint);
    put(ball, "#33405a", [0, -0.52, -0.03], [0.2, 0.17, joint === hip ? 0.32 : 0.2], joint);
  }
  return [{ node: hip.name, swing: 0.7 * side }, { node: arm.name, swing: -0.6 * side }];
});
const hand = robot.find("arm -1")!;
put(box, "#7a5236", [0, -0.52, -0.25], [0.04, 0.04, 0.9], hand);
put(rock, "#33405a", [0, -0.52, -0.66], [0.16, 0.16, 0.1], hand);
const lamp = put(rock, "#c98a00", [0, -0.52, -0.8], [0.24, 0.24, 0.28], hand);
lamp.materials[0].set("emissive", [1, 0.5, 0.02]);
const [stand, walk] = [[0.05, 3], [1, 0.6]].map(([stride, seconds]) => {
  const times = [0, 0.25, 0.75, 1].map((share) => share * seconds);
  const tracks = joints.map(({ node, swing }) => {
    const raised = node === hand.name ? 1 : 0;
    const angles = [0, 1, -1, 0].map((phase) => raised + phase * swing * stride / (1 + 3 * raised));
    const values = angles.flatMap((angle) => axisAngle([1, 0, 0], angle));
    return { node, property: "rotation", times, values };
  });
  return new AnimationClip({ tracks });
});

const label = { background: [0, 0, 0, 0.6], padding: 10, radius: 10 } as const;
const score = layer.addText("", { ...label, x: 16, y: 16, size: 24, weight: "bold" });
const help = "W A S D to walk, the mouse to look, a click to pick up, P for a photo";
layer.addText(help, { ...label, anchor: "bottom", y: -12, size: 13, maxLines: 1 });
const sight = layer.addRectangle({ anchor: "center", width: 6, height: 6, radius: 3 });

let yaw = 0;
let pitch = -0.12;
let found = 0;
const { keys, pointer } = input;
const axis = (less: string, more: string) => Number(keys.isDown(more)) - Number(keys.isDown(less));
app.controls.enabled = false;
pointer.capture();
await app.run(async ({ time, delta }) => {
  const step = Math.min(delta, 0.1);
  const pad = input.gamepads.at(0);
  const radiansPerPixel = pointer.captured ? 1 / 400 : 0;
  yaw -= pointer.deltaX * radiansPerPixel + 3 * step * (pad?.rightStick.x ?? 0);
  pitch -= pointer.deltaY * radiansPerPixel + 2 * step * (pad?.rightStick.y ?? 0);
  pitch = Math.max(-1, Math.min(0.2, pitch));

  const push = vec3.normalize([axis("KeyA", "KeyD"), 0, axis("KeyW", "KeyS")]);
  const stick: Vec3 = [pad?.leftStick.x ?? 0, 0, pad?.leftStick.y ?? 0];
  const way = vec3.rotate(vec3.length(push) > 0 ? push : stick, quat.yawPitchRoll(yaw));
  const isWalking = vec3.length(way) > 0;
  scene.animate(robot).play(isWalking ? walk : stand, { fade: 0.15 });
  if (isWalking) {
    robot.setRotation(...quat.slerp(robot.rotation, quat.lookAlong(way), Math.min(1, 12 * step)));
    const next = vec3.add(robot.position, vec3.scale(way, 3.5 * step));
    const ray = { origin: vec3.add(robot.position, [0, 0.2, 0]), direction: way };
    const isBlocked = scene.raycast(ray, { far: 0.5, filter: isOnLand });
    if (!isBlocked && vec3.length(next) < 18) robot.setPosition(...next);
  }
  camera.rotation = quat.yawPitchRoll(yaw, pitch);
  camera.position = vec3.add(robot.position, vec3.rotate([0.9, 1.3, 4.8], camera.rotation));

  for (const gem of gems) gem.setRotation(...axisAngle([0, 1, 0], time));
  const hit = app.pick(layer.size.width / 2, layer.size.height / 2, { filter: isOnLand });
  const target = gems.find((gem) => gem === hit?.object);
  const canTake = target && vec3.distance(target.position, robot.position) < 4;
  sight.color = canTake ? [0, 1, 0] : [1, 1, 1];
  if (canTake && (pointer.wasPressed("left") || pad?.wasPressed("south"))) {
    target.visible = false;
    found++;
  }
  score.text = found < gems.length ? `Gems: ${found} of ${gems.length}` : "You found them all!";
  if (keys.wasPressed("KeyP")) await Deno.writeFile("gems.png", await app.screenshot());
});
console.log(`You found ${found} of ${gems.length} gems.`);

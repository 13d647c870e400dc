/**
 * An application in a window, until that is closed. It writes its last frame to out.png, and prints
 * what its input gave. Its camera shows 4 m by 3 m, so at 320x240 a metre is 80 pixels.
 */

import { boxMesh, loadModel, openApp, planeMesh, standardMaterial } from "../../mod.ts";

await using app = await openApp({ size: { width: 320, height: 240 } });
const { camera, input, layer, scene } = app;
app.controls.enabled = false;
camera.position = [0, 0, 10];
camera.projection = { type: "orthographic", height: 3, near: 1, far: 20 };

// A box 1 m before a wall, whose shadow falls 1 m to its right.
const white = standardMaterial({ baseColor: [1, 1, 1], roughness: 1 });
scene.add(planeMesh(10), white);
scene.add(boxMesh(), white, { position: [-1, -1, 1], scale: [0.4, 0.4, 0.4] });
scene.addLight({ type: "directional", direction: [1, 0, -1], intensity: 3, shadows: true });
scene.environment = 0;

const model = scene.addModel(await loadModel("pair.glb"), { position: [0, 0, 0.1] });
model.play("Lift", { time: 0.5 }).paused = true;

const label = layer.addText("", { x: 4, y: 4, size: 40, color: [1, 0, 0] });
let wheel = 0;
input.startText();
input.on("text", ({ text }) => label.text += text);
// Listening starts SDL's gamepads, which every later frame then reads.
input.on("gamepadconnected", () => {});
await input.writeClipboard("größer\nzwei");

await app.run(() => void (wheel += input.pointer.wheelY));
await Deno.writeFile("out.png", await app.screenshot());
const clipboard = await input.readClipboard();
console.log(JSON.stringify({ typed: label.text, wheel, clipboard }));

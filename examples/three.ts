// three.js in a Gantry window. Name a GPU to pin it, as in `three.ts low-power` or `three.ts name:RTX`.
import { openDevice } from "@gantry/gantry/device";
// @ts-types="npm:@types/three@0.188.0/webgpu"
import * as THREE from "npm:three@0.188.0/webgpu";

using gpu = await openDevice({
  gpu: Deno.args[0],
  window: { title: "three.js", width: 800, height: 600 },
});
const { device, window, canvas } = gpu;
console.log(gpu.selection.reason);

// three keeps its clock with these, and Deno has neither.
const requestAnimationFrame = (tick: (time: number) => void): unknown =>
  setTimeout(() => tick(performance.now()));
Object.assign(globalThis, { requestAnimationFrame, cancelAnimationFrame: clearTimeout });

// Given a device, three asks for no adapter of its own.
const renderer = new THREE.WebGPURenderer({ device, canvas, alpha: false });
await renderer.init();

const scene = new THREE.Scene();
scene.background = new THREE.Color("#0d1724");
const material = new THREE.MeshStandardMaterial({ color: "#d9a621", roughness: 0.4 });
const cube = new THREE.Mesh(new THREE.BoxGeometry(), material);
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 2, 3);
scene.add(cube, sun, new THREE.AmbientLight("white", 1));
const camera = new THREE.PerspectiveCamera(45);
camera.position.z = 3;

function resize(): void {
  renderer.setSize(canvas.width, canvas.height, false);
  camera.aspect = canvas.width / canvas.height;
  camera.updateProjectionMatrix();
}
canvas.addEventListener("resize", resize);
resize();

while (!window.poll().some(({ type }) => type === "close")) {
  const milliseconds = await new Promise<number>(requestAnimationFrame);
  cube.rotation.set(0.5, milliseconds / 1000, 0);
  renderer.render(scene, camera);
  canvas.present();
}
renderer.dispose();

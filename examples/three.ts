// three.js in a Gantry window. Name a GPU to pin it, as in `three.ts low-power` or `three.ts name:RTX`.
import { openDevice } from "@gantry/gantry/device";
// @ts-types="npm:@types/three@0.188.0/webgpu"
import * as THREE from "npm:three@0.188.0/webgpu";
// @ts-types="npm:@types/three@0.188.0/examples/jsm/controls/OrbitControls.d.ts"
import { OrbitControls } from "npm:three@0.188.0/addons/controls/OrbitControls.js";

// The DOM's types would declare this.
declare const devicePixelRatio: number;

const { canvas, selection } = await openDevice({
  gpu: Deno.args[0],
  window: { title: "three.js", width: 800, height: 600 },
  dom: true,
});
console.log(selection.reason);

// From here on it is the code of a page. The program ends when the window is closed.
const renderer = new THREE.WebGPURenderer({ canvas });
const scene = new THREE.Scene();
scene.background = new THREE.Color("#0d1724");
const material = new THREE.MeshStandardMaterial({ color: "#d9a621", roughness: 0.4 });
const cube = new THREE.Mesh(new THREE.BoxGeometry(), material);
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 2, 3);
scene.add(cube, sun, new THREE.AmbientLight("white", 1));
const camera = new THREE.PerspectiveCamera(45);
camera.position.z = 3;
const controls = new OrbitControls(camera, renderer.domElement);
controls.enableDamping = true;

function resize(): void {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(canvas.clientWidth, canvas.clientHeight);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

renderer.setAnimationLoop((milliseconds) => {
  cube.rotation.set(0.5, milliseconds / 1000, 0);
  controls.update();
  renderer.render(scene, camera);
});

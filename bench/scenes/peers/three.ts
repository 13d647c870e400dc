/** three.js. When tuned, it sorts nothing and has no output pass. */
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { compete } from "../contenders/harness.ts";
import { isCrowd } from "../stages/crowd.ts";
import { BACKGROUND, SHADOW_MAP_SIZE, type Stage, SUN } from "../stages/stage.ts";
import { onCanvas } from "./canvas.ts";
import { addPlainCrowd, addTunedCrowd } from "./three_crowd.ts";
import { TECHNIQUES } from "./three_techniques.ts";

// three always starts an animation loop, even when the caller steps the frames.
Object.assign(globalThis, { requestAnimationFrame: (): number => 0 });

/** One map, fitted by hand. Where nothing moves it is drawn once, which no cascades could beat. */
function castShadows(scene: THREE.Scene, sun: THREE.DirectionalLight, stage: Stage): void {
  const { center, radius } = stage.shadows!;
  const texel = 2 * radius / SHADOW_MAP_SIZE;
  const { shadow } = sun;
  sun.target.position.set(...center);
  sun.position.multiplyScalar(2 * radius).add(sun.target.position);
  scene.add(sun.target);
  const sides = { left: -radius, right: radius, bottom: -radius, top: radius };
  Object.assign(shadow.camera, sides, { near: 0, far: 3 * radius }).updateProjectionMatrix();
  shadow.mapSize.set(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
  shadow.normalBias = texel / 2;
  shadow.autoUpdate = stage.allMove ?? false;
  shadow.needsUpdate = true;
  scene.traverse((object) => object.castShadow = object.receiveShadow = true);
}

await compete(async (job) => {
  const canvas = new OffscreenCanvas(job.width, job.height);
  const renderer = new THREE.WebGPURenderer({
    canvas,
    antialias: false,
    powerPreference: "high-performance",
  });
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.frameAutoUpdate = false;
  await renderer.init();
  renderer.getContext(); // Configures the canvas.

  return (stage) => {
    const scene = new THREE.Scene();
    scene.background = new THREE.Color().setRGB(...BACKGROUND, THREE.SRGBColorSpace);
    const sun = new THREE.DirectionalLight(0xffffff, SUN.intensity);
    sun.position.set(...SUN.direction).negate();
    scene.add(sun);
    const { fovY, near, far } = stage.lens;
    const fov = THREE.MathUtils.radToDeg(fovY);
    const camera = new THREE.PerspectiveCamera(fov, job.width / job.height, near, far);

    const tuned = job.technique !== "plain";
    const update = isCrowd(stage)
      ? (tuned ? addTunedCrowd : addPlainCrowd)(scene, stage)
      : TECHNIQUES[job.technique](scene, stage);
    renderer.shadowMap.enabled = stage.shadows !== undefined;
    if (stage.shadows) castShadows(scene, sun, stage);
    const output = tuned ? new THREE.DirectRenderPipeline(renderer) : renderer;
    renderer.sortObjects = !tuned;
    return onCanvas(canvas, (seconds) => {
      const { eye, target } = stage.pose(seconds);
      renderer.updateFrame();
      camera.position.set(...eye);
      camera.lookAt(...target);
      update(seconds);
      output.render(scene, camera);
    });
  };
});

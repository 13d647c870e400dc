/** three.js. When tuned, it sorts nothing and has no output pass. */
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { compete } from "../contenders/harness.ts";
import { BACKGROUND, SUN } from "../stages/stage.ts";
import { onCanvas } from "./canvas.ts";
import { TECHNIQUES } from "./three_techniques.ts";

// three always starts an animation loop, even when the caller steps the frames.
Object.assign(globalThis, { requestAnimationFrame: (): number => 0 });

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

    const update = TECHNIQUES[job.technique](scene, stage);
    const tuned = job.technique !== "plain";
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

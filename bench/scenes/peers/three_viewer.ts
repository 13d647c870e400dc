/** three.js as a model viewer, with everything on, put together as its own examples are. */
import { pathToFileURL } from "node:url";
// @ts-types="@types/three/addons/loaders/GLTFLoader.js"
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
// @ts-types="@types/three/addons/loaders/HDRLoader.js"
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";
// @ts-types="@types/three/addons/tsl/display/BloomNode.js"
import { bloom } from "three/addons/tsl/display/BloomNode.js";
// @ts-types="@types/three/addons/tsl/display/GTAONode.js"
import { ao } from "three/addons/tsl/display/GTAONode.js";
// @ts-types="@types/three/tsl"
import { builtinAOContext, mrt, normalView, pass, screenUV } from "three/tsl";
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { ANISOTROPY, BLOOM, FOV_DEGREES, view } from "../viewing/contest.ts";
import { onCanvas } from "./canvas.ts";

// three always starts an animation loop, even when the caller steps the frames.
Object.assign(globalThis, { requestAnimationFrame: (): number => 0 });

/** Deno cannot copy a bitmap to the GPU, so an 8-bit image's samples are handed over as data. */
async function loadImage(url: string): Promise<THREE.DataTexture> {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const { width, height } = bitmap;
  const samples: Uint8Array = Reflect.get(bitmap, Symbol.for("Deno_bitmapData")).call(bitmap);
  const channels = samples.length / (width * height);
  const step = channels < 3 ? 0 : 1;
  const pixels = new Uint8Array(4 * width * height);
  for (let from = 0, to = 0; to < pixels.length; from += channels, to += 4) {
    pixels[to] = samples[from];
    pixels[to + 1] = samples[from + step];
    pixels[to + 2] = samples[from + 2 * step];
    pixels[to + 3] = channels % 2 === 0 ? samples[from + channels - 1] : 255;
  }
  const texture = new THREE.DataTexture(pixels, width, height);
  texture.anisotropy = ANISOTROPY;
  texture.needsUpdate = true;
  return texture;
}

function withDataImages(parser: GLTFParser): { name: string } {
  const load = (url: string, done: () => void, _progress: unknown, failed: () => void): void => {
    loadImage(url).then(done, failed);
  };
  Object.assign(parser, { textureLoader: { load } });
  return { name: "data images" };
}

await view(async (job) => {
  const canvas = new OffscreenCanvas(job.width, job.height);
  const renderer = new THREE.WebGPURenderer({ canvas, powerPreference: "high-performance" });
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  renderer.frameAutoUpdate = false;
  const [model, environment] = await Promise.all([
    new GLTFLoader().register(withDataImages).loadAsync(pathToFileURL(job.model).href),
    new HDRLoader().loadAsync(pathToFileURL(job.environment).href),
    renderer.init(),
  ]);
  renderer.getContext(); // Configures the canvas.
  // Deno's devices have all of WebGPU but do not say so. three would then draw with one sample.
  Object.assign(renderer.backend, { compatibilityMode: false });

  const subject = job.subject!;
  const { radius } = subject;
  const scene = new THREE.Scene().add(model.scene);
  environment.mapping = THREE.EquirectangularReflectionMapping;
  scene.environment = scene.background = environment;
  const aspect = job.width / job.height;
  const camera = new THREE.PerspectiveCamera(FOV_DEGREES, aspect, radius / 100, radius * 10);

  const occluders = pass(scene, camera);
  occluders.transparent = false;
  occluders.setMRT(mrt({ output: normalView }));
  const occlusion = ao(occluders.getTextureNode("depth"), occluders.getTextureNode(), camera);
  occlusion.resolutionScale = 0.5;
  occlusion.radius.value = radius / 4;
  const picture = pass(scene, camera, { samples: 4 });
  picture.contextNode = builtinAOContext(occlusion.getTextureNode().sample(screenUV).r);
  const color = picture.getTextureNode();
  const pipeline = new THREE.RenderPipeline(renderer, color.add(bloom(color, BLOOM, 0, 1)));

  const { device, read } = onCanvas(canvas, () => {});
  return {
    device,
    subject,
    read,
    frame(eye, target): void {
      renderer.updateFrame();
      camera.position.set(...eye);
      camera.lookAt(...target);
      pipeline.render();
    },
  };
});

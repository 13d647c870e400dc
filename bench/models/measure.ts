/** One measurement in a process of its own: `measure.ts load|draw MODEL` prints a `Measurement`. */

import { resourceUsage } from "node:process";
import { openDevice } from "../../host/device.ts";
import { loadModel } from "../../mod.ts";
import { Renderer } from "../../renderer/mod.ts";
import { createWebGpuDevice } from "../../rhi/webgpu/mod.ts";
import { Camera, type Model, Scene } from "../../scene/mod.ts";

export interface Measurement {
  readonly triangles: number;
  readonly loadMs: number;
  /** The longest that the load kept the event loop waiting. */
  readonly stallMs: number;
  /** The process's peak resident memory, above what it had before the load. */
  readonly loadBytes: number;
  /** From the start of the runtime until the GPU has finished the frame. */
  readonly firstFrameMs?: number;
  readonly adapter?: string;
  readonly software?: boolean;
}

const SIZE = { width: 1600, height: 900 };

async function load(path: string): Promise<[Model, Measurement]> {
  const start = performance.now();
  const residentBefore = Deno.memoryUsage().rss;
  let lastTick = start;
  let stallMs = 0;
  const tick = (): void => {
    stallMs = Math.max(stallMs, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const timer = setInterval(tick, 1);
  const model = await loadModel(path).finally(() => clearInterval(timer));
  tick();
  return [model, {
    triangles: model.parts.filter(({ mesh }) => mesh.topology === "triangles")
      .reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0),
    loadMs: performance.now() - start,
    stallMs,
    loadBytes: resourceUsage().maxRSS * 1024 - residentBefore,
  }];
}

async function draw(path: string): Promise<Measurement> {
  const [opened, [model, loading]] = await Promise.all([openDevice(), load(path)]);
  using gpu = opened;
  await using device = createWebGpuDevice(gpu.device);
  using renderer = new Renderer(device);
  const scene = new Scene();
  const camera = new Camera({ position: [1, 1, 2], target: [0, 0, 0] });
  scene.addModel(model);
  if (model.bounds) camera.frame(model.bounds, SIZE.width / SIZE.height);
  const target = device.createTexture({
    ...SIZE,
    format: "rgba8unorm-srgb",
    usage: ["attachment"],
  });
  renderer.render(scene.snapshot(), { target, views: [{ camera }] });
  await device.flush();
  const { adapters, selected, software } = gpu.selection;
  const adapter = adapters.find(({ index }) => index === selected)?.name;
  return { ...loading, firstFrameMs: performance.now(), adapter, software };
}

const [mode, path] = Deno.args;
console.log(JSON.stringify(mode === "draw" ? await draw(path) : (await load(path))[1]));

/** Moves a model of many parts in every frame, and prints a `Moving`. */

import { openDevice } from "../../host/device.ts";
import { Renderer } from "../../renderer/mod.ts";
import { createWebGpuDevice } from "../../rhi/webgpu/mod.ts";
import {
  axisAngle,
  boxMesh,
  Camera,
  mat4,
  type Model,
  type PlacedModel,
  Scene,
  standardMaterial,
} from "../../scene/mod.ts";
import { median } from "../statistics.ts";

export interface Moving {
  readonly adapter?: string;
  readonly software: boolean;
  readonly parts: number;
  /** Median CPU times: of the setter and the snapshot, and of those with the renderer's frame. */
  readonly motions: readonly { name: string; sceneMs: number; frameMs: number }[];
}

const SIDE = 100;
const WARM_UP_FRAMES = 100;
const FRAMES = 200;
/** Small, because only the CPU's time is measured. */
const SIZE = { width: 320, height: 180 };

const MOTIONS: Record<string, (model: PlacedModel, frame: number) => void> = {
  Moved: (model, frame) => model.setPosition(frame / 100, 0, 0),
  Turned: (model, frame) => model.setRotation(...axisAngle([0, 1, 0], frame / 100)),
  // A model makes its nodes when they are first asked for, and then moves by way of them.
  "Turned, with one part posed": (model, frame) => {
    model.find("part 0")!.setPosition(0, frame / 100, 0);
    model.setRotation(...axisAngle([0, 1, 0], frame / 100));
  },
};

/** A square of boxes, each on a node of its own. */
function assembly(): Model {
  const mesh = boxMesh(0.5, 0.5, 0.5);
  const material = standardMaterial();
  const parts = Array.from({ length: SIDE * SIDE }, (_, index) => {
    const position = [index % SIDE - SIDE / 2, 0, Math.floor(index / SIDE) - SIDE / 2] as const;
    return { name: `part ${index}`, mesh, material, matrix: mat4.compose({ position }) };
  });
  return { name: "assembly", parts, lights: [], cameras: [], bounds: undefined, warnings: [] };
}

async function measure(): Promise<Moving> {
  using gpu = await openDevice();
  await using device = createWebGpuDevice(gpu.device);
  using renderer = new Renderer(device);
  const scene = new Scene();
  const model = scene.addModel(assembly());
  const views = [{ camera: new Camera({ position: [0, SIDE, SIDE], target: [0, 0, 0] }) }];
  const target = device.createTexture({
    ...SIZE,
    format: "rgba8unorm-srgb",
    usage: ["attachment"],
  });
  const motions = [];
  for (const [name, move] of Object.entries(MOTIONS)) {
    const sceneTimes: number[] = [];
    const frameTimes: number[] = [];
    for (let frame = -WARM_UP_FRAMES; frame < FRAMES; frame++) {
      const start = performance.now();
      move(model, frame);
      const snapshot = scene.snapshot();
      const resolved = performance.now();
      renderer.render(snapshot, { target, views });
      if (frame >= 0) {
        sceneTimes.push(resolved - start);
        frameTimes.push(performance.now() - start);
      }
      await device.flush();
    }
    motions.push({ name, sceneMs: median(sceneTimes), frameMs: median(frameTimes) });
  }
  const { adapters, selected, software } = gpu.selection;
  const adapter = adapters.find(({ index }) => index === selected)?.name;
  return { adapter, software, parts: scene.objectCount, motions };
}

console.log(JSON.stringify(await measure()));

/** Gantry the plain way: one object per thing, through the public API. */
import { Cubes } from "../../../host/scenes/cubes.ts";
import {
  bobHeights,
  type CubeGrid,
  FINISHES,
  KINDS,
  phaseOf,
} from "../../../host/scenes/cubes_layout.ts";
import { Renderer } from "../../../renderer/mod.ts";
import { createWebGpuDevice } from "../../../rhi/webgpu/mod.ts";
import type { Scene, Vec3 } from "../../../scene/mod.ts";
import { compete } from "./harness.ts";
import { gridFor } from "./layout.ts";
import { openDevice } from "./webgpu.ts";

const POINT_LIGHTS = 256;
const REPLACED_PER_FRAME = 1000;
/** A prime: steps of this size visit objects that are far apart, and others in each frame. */
const SCATTER = 7919;

/** Spreads lights evenly just outside the grid's top and four sides, where they light what shows. */
function addPointLights(scene: Scene, { bounds: { max: [across, up] } }: CubeGrid): void {
  const range = Math.max(2, across / 6), out = across + range / 5;
  for (let light = 0; light < POINT_LIGHTS; light++) {
    const u = (2 * (light + 0.5) / POINT_LIGHTS - 1) * across;
    const v = 2 * (Math.floor(light / 5) * 0.618034 % 1) - 1;
    const places: Vec3[] = [
      [u, up + range / 5, v * across],
      [u, v * up, out],
      [u, v * up, -out],
      [out, v * up, u],
      [-out, v * up, u],
    ];
    const position = places[light % 5], color = FINISHES[light % KINDS].baseColor;
    scene.addLight({ type: "point", position, color, range, intensity: range ** 2 });
  }
}

await compete(async (job) => {
  const gpu = await openDevice();
  const device = createWebGpuDevice(gpu);
  const renderer = new Renderer(device);
  const target = device.createTexture({
    width: job.width,
    height: job.height,
    format: "rgba8unorm-srgb",
    usage: ["attachment", "copy-src"],
  });

  const grid = gridFor(job), { positions, count } = grid;
  const cubes = new Cubes(grid, job.activity === "moving"), { scene, camera, objects } = cubes;
  if (job.activity === "lights") addPointLights(scene, grid);

  let index = 0;
  function bobOnePercent(seconds: number): void {
    const heights = bobHeights(seconds);
    for (let moved = 0; moved < count / 100; moved++) {
      index = (index + SCATTER) % count;
      const at = index * 3, y = positions[at + 1] + heights[phaseOf(index)];
      objects[index].setPosition(positions[at], y, positions[at + 2]);
    }
  }
  // All leave before any comes, or each would take the slot of its own twin, which is nearly free.
  function replaceSome(): void {
    const first = index, replaced = Math.min(REPLACED_PER_FRAME, count);
    for (let nth = 1; nth <= replaced; nth++) objects[(first + nth * SCATTER) % count].remove();
    for (let nth = 1; nth <= replaced; nth++) {
      index = (index + SCATTER) % count;
      objects[index] = cubes.add(index);
    }
  }

  function frame(seconds: number): void {
    cubes.update(seconds);
    if (job.activity === "scattered") bobOnePercent(seconds);
    if (job.activity === "churn") replaceSome();
    renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: cubes.samples });
  }

  return { device: gpu, frame, read: () => device.readTexture(target) };
});

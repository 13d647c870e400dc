/** The application that `soak.ts` runs. It asks on standard output for its device to be lost. */

import { axisAngle, loadModel, openApp, type PlacedModel } from "../../mod.ts";

/** How much of each thing to do. */
export interface SoakPlan {
  readonly model: string;
  readonly frames: number;
  readonly resizes: number;
  readonly reloads: number;
  readonly losses: number;
}

/** Memory after a garbage collection. */
export interface Sample {
  readonly frame: number;
  readonly losses: number;
  readonly residentMb: number;
  readonly heapMb: number;
}

/** How much was done, and what that left behind. */
export interface SoakResult extends Omit<SoakPlan, "model"> {
  readonly samples: readonly Sample[];
  readonly leaks: readonly string[];
}

/** Comes from `--expose-gc`. */
declare function gc(): void;

const SAMPLES = 20;
const plan: SoakPlan = JSON.parse(Deno.args[0]);
const app = await openApp({ size: { width: 96, height: 64 }, vsync: false });
const { gpu } = app;
const samples: Sample[] = [];
const leaks: string[] = [];
let placed: PlacedModel | undefined;
let resizes = 0;
let reloads = 0;
let lossesAsked = 0;
let done = -1;
let { device } = gpu;

app.on("device", (event) => {
  const live = Object.entries(device.stats().live).filter(([, count]) => count > 0);
  leaks.push(...live.map(([kind, count]) => `${count} ${kind} on a lost device`));
  device = event.device;
});

function sample(frame: number): void {
  gc();
  const { rss, heapUsed } = Deno.memoryUsage();
  const [residentMb, heapMb] = [rss, heapUsed].map((bytes) => Math.round(bytes / 1e5) / 10);
  samples.push({ frame, losses: gpu.recoveries, residentMb, heapMb });
}

const { frames } = await app.run(async ({ index, time }) => {
  placed?.setRotation(...axisAngle([0, 1, 0], Math.sin(time)));
  // A skipped frame comes again.
  if (index === done) return;
  done = index;
  if (index % (plan.frames / SAMPLES) === 0) sample(index);
  if (index % (plan.frames / plan.resizes) === 0) {
    resizes++;
    gpu.window!.setSize(64 + resizes * 37 % 64, 48 + resizes * 13 % 32);
  }
  if (index % (plan.frames / plan.reloads) === 0) {
    reloads++;
    const model = await loadModel(plan.model);
    placed?.remove();
    placed = app.scene.addModel(model);
    app.fit();
  }
  const lossesDue = (index / plan.frames - 0.5) * 2 * plan.losses;
  if (lossesAsked < lossesDue && lossesAsked === gpu.recoveries) {
    lossesAsked++;
    console.log(`lose ${gpu.selection.adapters[gpu.selection.selected!].name}`);
  }
}, { frames: plan.frames });
sample(frames);
leaks.push(...(await app.close()).map(({ kind, label }) => `${kind} "${label}"`));
const result: SoakResult = { frames, resizes, reloads, losses: gpu.recoveries, samples, leaks };
console.log(JSON.stringify(result));

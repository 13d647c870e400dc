/**
 * A long run in a window: 100,000 frames, 1,000 resizes, 200 reloads of a model and 20 lost devices.
 * The first half has no loss, so that it shows whether memory is flat; the second shows what each
 * loss keeps. Exits with 1 if a handle leaks or memory drifts.
 *
 *     deno task soak [--frames N]
 */

import { join } from "node:path";
import { parseArgs } from "../../tests/support/parse_args.ts";
import { startDisplay } from "../../tests/support/display.ts";
import { GltfBuilder, png } from "../../tests/support/gltf.ts";
import { spawnDeno } from "../../tests/support/process.ts";
import { DISCRETE, pretendMachine } from "../../tests/support/stand_in/mod.ts";
import type { Sample, SoakPlan, SoakResult } from "./soak_app.ts";

const LOSSES = 20;
/** Gantry leaves an adapter at its third loss within a minute, so the machine needs this many. */
const ADAPTERS = Math.floor(LOSSES / 3) + 1;
/** The allocators' own ups and downs. A full run that leaked 256 bytes a frame would exceed it. */
const MAX_DRIFT_MB = 7.5;
/** The part of a full run in which the C allocator's arenas reach their size. */
const WARM_UP = 0.2;

const { values } = parseArgs({ options: { frames: { type: "string", default: "100000" } } });
const frames = Number(values.frames);
if (!(frames >= 1000 && frames % 1000 === 0)) {
  console.error("Cannot soak for that many frames: give --frames a multiple of 1000.");
  Deno.exit(2);
}

const gpus = Array.from({ length: ADAPTERS }, (_, index) => ({
  ...DISCRETE,
  id: `gpu${index}`,
  name: `Pretend GPU ${index}`,
  deviceId: DISCRETE.deviceId + index,
}));
await using display = await startDisplay({ width: 640, height: 480 });
using machine = await pretendMachine(...gpus);

const file = new GltfBuilder();
const row = Uint8Array.from({ length: 256 * 4 }, (_, at) => at % 4 === 3 ? 255 : at >> 2);
const baseColorTexture = { index: file.texture(png(256, Array(256).fill(row))) };
file.show(
  file.quad({ material: file.add("materials", { pbrMetallicRoughness: { baseColorTexture } }) }),
);
const model = join(machine.folder, "soak.glb");
await Deno.writeFile(model, file.glb());

const plan: SoakPlan = { model, frames, resizes: 1000, reloads: 200, losses: LOSSES };
await using app = spawnDeno("bench/recovery/soak_app.ts", {
  args: [JSON.stringify(plan)],
  // Left alone, V8 grows its young generation by 55 MB over 30,000 frames, which would hide a leak.
  denoFlags: ["--v8-flags=--expose-gc,--min-semi-space-size=8,--max-semi-space-size=8"],
  // And glibc gives each thread an arena, which grows by megabytes whenever a thread first gets busy.
  env: { ...display.env, ...machine.env, MALLOC_ARENA_MAX: "1" },
  timeoutMs: 3_600_000,
});

let answered = 0;
const answering = setInterval(() => {
  const requests = [...app.stdout.matchAll(/^lose (.*)\n/gm)];
  for (const [, name] of requests.slice(answered)) {
    machine.lose(gpus.find((gpu) => gpu.name === name)!);
  }
  answered = requests.length;
}, 10);
const { status, stdout, stderr } = await app.result();
clearInterval(answering);
if (status !== 0) throw new Error(`The soak ended with status ${status}\n${stderr}`);

const result: SoakResult = JSON.parse(stdout.trimEnd().split("\n").at(-1)!);
const { samples, leaks, ...counts } = result;
console.table(samples);
console.log(counts);
const at = (part: number): Sample => samples.find(({ frame }) => frame >= part * frames)!;
const [warm, half, end] = [at(WARM_UP), at(0.5), at(1)];
const drift = half.residentMb - warm.residentMb;
const perLoss = (key: "residentMb" | "heapMb"): string =>
  ((end[key] - half[key]) / LOSSES).toFixed(2);
console.log(`Leaked handles: ${leaks.length}`, ...leaks);
console.log(`Drift without losses: ${drift.toFixed(1)} MB (at most ${MAX_DRIFT_MB})`);
console.log(
  `Kept per loss: ${perLoss("residentMb")} MB, of which JavaScript ${perLoss("heapMb")} MB`,
);
const complete = (["frames", "resizes", "reloads", "losses"] as const).every((key) =>
  counts[key] === plan[key]
);
Deno.exitCode = complete && leaks.length === 0 && drift <= MAX_DRIFT_MB ? 0 : 1;

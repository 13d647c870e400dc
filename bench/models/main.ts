/**
 * How quickly models load: `main.ts [MODEL...]`. Generated models of up to five million triangles
 * must load in linear time and memory, and each named model must reach its first frame in under two
 * seconds on a real GPU. A frame that moves a model of 10,000 parts must take 1.5 ms of CPU time.
 * The exit status is 1 if a target is missed.
 */

import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../../tests/support/process.ts";
import { judge, judgeOnGpu, typedPath } from "../command.ts";
import type { Measurement } from "./measure.ts";
import type { Moving } from "./moving.ts";

const RUNS = 3;
const TRIANGLES = [1_250_000, 2_500_000, 5_000_000];
/** Cost as a power of size is 1 when linear and 2 when quadratic; the margin is for noise. */
const MAX_GROWTH = 1.2;
const FIRST_FRAME_MS = 2000;
const MOVING_FRAME_MS = 1.5;
const PERMISSIONS = ["ffi", "env", "read", "write", "run", "sys"].map((name) => `--allow-${name}`);

async function run(program: string, ...args: string[]): Promise<string> {
  const path = fileURLToPath(new URL(program, import.meta.url));
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--quiet", ...PERMISSIONS, path, ...args],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot run ${program} ${args.join(" ")}: see the message above`);
  return new TextDecoder().decode(stdout);
}

/** The median of several fresh processes, by the time that the mode is about. */
async function measure(mode: "load" | "draw", path: string): Promise<Measurement> {
  const runs: Measurement[] = [];
  while (runs.length < RUNS) runs.push(JSON.parse(await run("measure.ts", mode, path)));
  const time = (of: Measurement): number => of.firstFrameMs ?? of.loadMs;
  return runs.sort((a, b) => time(a) - time(b))[RUNS >> 1];
}

function printRow(...cells: (string | number)[]): void {
  const texts = cells.map((cell) =>
    typeof cell === "number" ? Math.round(cell).toLocaleString("en") : cell
  );
  console.log(`| ${texts.join(" | ")} |`);
}

function printHeading(...names: string[]): void {
  console.log();
  printRow(...names);
  printRow(...names.map(() => "---"));
}

async function benchScaling(): Promise<void> {
  using folder = temporaryFolder();
  const path = join(folder.path, "terrain.glb");
  const results: Measurement[] = [];
  printHeading("Triangles", "File MB", "Load ms", "Longest stall ms", "Added memory MB");
  for (const triangles of TRIANGLES) {
    await run("generate.ts", String(triangles), path);
    const result = await measure("load", path);
    const { size } = await Deno.stat(path);
    printRow(result.triangles, size / 1e6, result.loadMs, result.stallMs, result.loadBytes / 1e6);
    results.push(result);
  }
  console.log();
  const small = results[0];
  const large = results.at(-1)!;
  for (const [cost, key] of [["time", "loadMs"], ["memory", "loadBytes"]] as const) {
    const power = Math.log(large[key] / small[key]) / Math.log(large.triangles / small.triangles);
    judge(
      `${cost} grows as size to the power ${power.toFixed(2)}, at most ${MAX_GROWTH}`,
      power <= MAX_GROWTH,
    );
  }
}

async function benchMoving(): Promise<void> {
  const { adapter, software, parts, motions }: Moving = JSON.parse(await run("moving.ts"));
  printHeading(`A model of ${parts.toLocaleString("en")} parts`, "Scene ms", "Whole frame, CPU ms");
  for (const { name, sceneMs, frameMs } of motions) {
    printRow(name, sceneMs.toFixed(2), frameMs.toFixed(2));
  }
  console.log();
  const claim = `a frame that moves it takes at most ${MOVING_FRAME_MS} ms on ${adapter}`;
  judgeOnGpu(claim, motions.every(({ frameMs }) => frameMs <= MOVING_FRAME_MS), software);
}

async function benchFirstFrame(paths: readonly string[]): Promise<void> {
  const results: Measurement[] = [];
  printHeading("Model", "Triangles", "Load ms", "Longest stall ms", "First frame ms");
  for (const path of paths) {
    const result = await measure("draw", path);
    printRow(basename(path), result.triangles, result.loadMs, result.stallMs, result.firstFrameMs!);
    results.push(result);
  }
  console.log();
  const [{ adapter, software }] = results;
  const claim = `every first frame is under ${FIRST_FRAME_MS} ms on ${adapter}`;
  judgeOnGpu(claim, results.every(({ firstFrameMs }) => firstFrameMs! < FIRST_FRAME_MS), software);
}

try {
  await benchScaling();
  await benchMoving();
  const paths = Deno.args.map(typedPath);
  if (paths.length > 0) await benchFirstFrame(paths);
  else console.log("Name one or more models to time their first frames.");
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  Deno.exitCode = 1;
}

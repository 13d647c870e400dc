/** What the viewers share: the job that they are given, and how they are timed at it. */
import { median } from "../../statistics.ts";
import { Pacer } from "../contenders/pacer.ts";
import { exitOnError } from "../contenders/webgpu.ts";
import { clock } from "../job.ts";

/** Each viewer draws with 4 samples, the sky, ambient occlusion, this bloom, and ACES. */
export const BLOOM = 0.05;
export const ANISOTROPY = 16;
export const FOV_DEGREES = 45;

type Point = [number, number, number];

export interface Viewing {
  readonly model: string;
  readonly environment: string;
  readonly width: number;
  readonly height: number;
  /** How long frames are timed; 0 for the first alone. */
  readonly seconds: number;
  /** The sphere that the camera circles; by default the one around the model. */
  readonly subject?: Subject;
  readonly pixelsFile: string;
}

export interface Subject {
  readonly center: Point;
  readonly radius: number;
}

export interface Viewed {
  readonly adapter: string;
  readonly software: boolean;
  readonly subject: Subject;
  /** By `clock`, when the GPU had finished the first frame. */
  readonly firstFrameAt: number;
  /** Medians: to submit a frame, and from one finished frame to the next. */
  readonly cpuMs?: number;
  readonly wallMs?: number;
}

interface Viewer {
  readonly device: GPUDevice;
  readonly subject: Subject;
  frame(eye: Point, target: Point): void;
  /** The last frame as RGBA. */
  read(): Promise<Uint8Array>;
}

const FRAMES_PER_RUN = 10;

/** Does the job in the process's argument, prints what it measured and exits. */
export async function view(open: (job: Viewing) => Promise<Viewer>): Promise<never> {
  const job: Viewing = JSON.parse(Deno.args[0]);
  const viewer = await open(job);
  const { device, subject } = viewer;
  exitOnError(device);
  const pacer = new Pacer(device);
  const draw = (frame: number): void => viewer.frame(eyeAt(subject, frame), subject.center);
  draw(0);
  pacer.finish();
  const firstFrameAt = clock();
  await pacer.settle();
  const steady = job.seconds > 0 ? await timeFrames(draw, pacer, job.seconds * 1000) : {};
  draw(0);
  await Deno.writeFile(job.pixelsFile, await viewer.read());
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const { description, isFallbackAdapter: software } = adapter!.info;
  const viewed: Viewed = { adapter: description, software, subject, firstFrameAt, ...steady };
  console.log(JSON.stringify(viewed));
  Deno.exit(0);
}

/** Close enough for the model to fill the frame. */
function eyeAt({ center: [x, y, z], radius }: Subject, frame: number): Point {
  const angle = frame / 100 - 0.6;
  return [x + radius * Math.sin(angle), y + 0.5 * radius, z + radius * Math.cos(angle)];
}

/** The first third of the time is left out, to warm up. */
async function timeFrames(
  draw: (frame: number) => void,
  pacer: Pacer,
  milliseconds: number,
): Promise<Pick<Viewed, "cpuMs" | "wallMs">> {
  const runs: { cpu: number; wall: number }[] = [];
  const end = performance.now() + milliseconds;
  do {
    const start = performance.now();
    for (let frame = 1; frame <= FRAMES_PER_RUN; frame++) draw(frame);
    const submitted = performance.now();
    pacer.finish();
    runs.push({ cpu: submitted - start, wall: performance.now() - start });
    await pacer.settle();
  } while (performance.now() < end);
  const warm = runs.slice(Math.floor(runs.length / 3));
  const perFrame = (key: "cpu" | "wall"): number =>
    median(warm.map((run) => run[key])) / FRAMES_PER_RUN;
  return { cpuMs: perFrame("cpu"), wallMs: perFrame("wall") };
}

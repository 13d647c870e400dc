/** Measures a contender from inside its process. All of them go through this same code. */
import { median, quantile } from "../../statistics.ts";
import { clock, type Job, type Measurement, type Steady } from "../job.ts";
import { STAGES } from "../stages/mod.ts";
import type { Stage } from "../stages/stage.ts";
import { Pacer } from "./pacer.ts";
import { exitOnError } from "./webgpu.ts";

/** A scene that is ready to draw. */
export interface Contender {
  readonly device: GPUDevice;
  /** Updates the scene as a user would, and submits one frame. */
  frame(seconds: number): void;
  /** Finishes work that it does in the background. Called after the first frame. */
  prepare?(): Promise<void>;
  /** The last frame as RGBA. */
  read(): Promise<Uint8Array>;
}

/** Builds a stage's scene on a device that is already open. */
type Builder = (stage: Stage) => Contender | Promise<Contender>;

/** The scene's time in every picture but a first frame's. */
const PICTURE_SECONDS = 2;
const FRAMES_PER_RUN = 10;
/** A run of frames is shortened to fit its share of the time, but not to less than this. */
const MIN_RUN_MS = 400;
/** A phase overruns by up to this long to get a few samples. */
const PATIENCE_MS = 1000;
const FEW_SAMPLES = 3;
/** A frame that takes this long does not notice a sleep, and gains little from a long run. */
const SLOW_FRAME_MS = 100;
/** How a job's time is shared out. */
const WARM_UP = 0.4;
const CPU = 0.4;
const WALL = 0.2;

/** Does the job in the process's argument, prints the measurement and exits. */
export async function compete(open: (job: Job) => Promise<Builder>): Promise<never> {
  const job: Job = JSON.parse(Deno.args[0]);
  const adapters = keepAdapters();
  const build = await open(job);
  const openedAt = clock();
  const stage = STAGES[job.stage](job.count);
  const stagedAt = clock();
  const contender = await build(stage);
  const { device } = contender;
  exitOnError(device);

  const pacer = new Pacer(device);
  const measurement = await pacer.withoutBlockingMaps(async (): Promise<Measurement> => {
    contender.frame(0);
    pacer.finish();
    const drawnAt = clock();
    const first = {
      adapter: adapters.at(-1)!.info.description,
      firstFrameMs: drawnAt - stagedAt,
      firstFrameAt: drawnAt - (stagedAt - openedAt),
    };
    if (job.seconds === 0) return { ...first, peakMegabytes: peakMegabytes() };
    await contender.prepare?.();
    const prepareMs = contender.prepare && clock() - drawnAt;
    const rest = await new Stopwatch(contender, pacer).measure(job.seconds * 1000);
    contender.frame(PICTURE_SECONDS);
    return { ...first, prepareMs, ...rest };
  });

  await Deno.writeFile(job.pixelsFile, await contender.read());
  console.log(JSON.stringify(measurement));
  Deno.exit(0);
}

/** Collects every adapter that is asked for: Deno's `device.adapterInfo` panics once it is freed. */
function keepAdapters(): (GPUAdapter | null)[] {
  const adapters: (GPUAdapter | null)[] = [];
  const request = navigator.gpu.requestAdapter.bind(navigator.gpu);
  navigator.gpu.requestAdapter = async (options) => {
    const adapter = await request(options);
    adapters.push(adapter);
    return adapter;
  };
  return adapters;
}

class Stopwatch {
  #frame = 0;
  #slow = false;

  constructor(readonly contender: Contender, readonly pacer: Pacer) {}

  async measure(milliseconds: number): Promise<{ steady: Steady; peakMegabytes: number }> {
    const { pacer } = this;
    let frameMs = 0;
    const cpuTime = (): number => {
      const start = performance.now();
      this.#draw();
      const time = performance.now() - start;
      // With the GPU idle at the start of each frame, the driver never makes the CPU wait for it.
      pacer.finish();
      frameMs = performance.now() - start;
      this.#slow = frameMs > SLOW_FRAME_MS;
      return time;
    };
    await this.#sample(milliseconds * WARM_UP, FRAMES_PER_RUN, cpuTime);
    const cpu = await this.#sample(milliseconds * CPU, FRAMES_PER_RUN, cpuTime);

    const garbage = await this.#sample(0, FRAMES_PER_RUN, () => {
      const before = Deno.memoryUsage().heapUsed;
      this.#draw();
      const bytes = Deno.memoryUsage().heapUsed - before;
      pacer.finish();
      return bytes;
    }, milliseconds * WALL);
    // Read now: what follows queues more frames than a swapchain would, each with its uploads.
    const peak = peakMegabytes();

    const fitting = Math.floor(Math.max(milliseconds * WALL, MIN_RUN_MS) / frameMs);
    const frames = Math.max(2, Math.min(fitting, FRAMES_PER_RUN));
    const wall = await this.#sample(milliseconds * WALL, 1, () => {
      const start = performance.now();
      for (let frame = 0; frame < frames; frame++) this.#draw();
      pacer.finish();
      return (performance.now() - start) / frames;
    });

    const steady: Steady = {
      cpuMedian: median(cpu),
      cpuP99: quantile(cpu, 0.99),
      frames: cpu.length,
      wall: median(wall),
      // The heap shrinks in a frame with a collection.
      garbageBytes: median(garbage.filter((bytes) => bytes >= 0)) ?? NaN,
    };
    return { steady, peakMegabytes: peak };
  }

  #draw(): void {
    this.contender.frame(++this.#frame / 60);
  }

  /** Takes samples in runs for `least` ms. Past `most` ms, it cuts the run short. */
  async #sample(
    least: number,
    perRun: number,
    take: () => number,
    most: number = least,
  ): Promise<number[]> {
    const samples: number[] = [];
    const start = performance.now();
    const elapsed = (): number => performance.now() - start;
    const enough = (): boolean =>
      elapsed() > most && samples.length >= (elapsed() > most + PATIENCE_MS ? 1 : FEW_SAMPLES);
    do {
      await this.pacer.settle();
      // An untimed frame wakes the CPU and the GPU from that sleep.
      if (!this.#slow) {
        this.#draw();
        this.pacer.finish();
      }
      for (let taken = 0; taken < perRun && !enough(); taken++) samples.push(take());
    } while (elapsed() < least);
    return samples;
  }
}

/** Only Linux keeps the peak; elsewhere this is the present size. */
function peakMegabytes(): number {
  if (Deno.build.os !== "linux") return Deno.memoryUsage().rss / 1e6;
  const status = Deno.readTextFileSync("/proc/self/status");
  return Number(/VmHWM:\s*(\d+) kB/.exec(status)![1]) * 1024 / 1e6;
}

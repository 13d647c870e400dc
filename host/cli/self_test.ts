import type { Device, DeviceStats, Leak } from "../../rhi/mod.ts";
import type { App } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import type { Frame } from "../loop/types.ts";
import { CommandError } from "./error.ts";

/** What the first frame makes, and no later one may make again. */
const MADE_ONCE = {
  renderPipeline: "render pipelines",
  computePipeline: "compute pipelines",
  buffer: "buffers",
} as const;

/** Watches a run for `--self-test`, and puts a zero-size frame after its first. */
export class SelfTest {
  /** How many frames it takes unless told otherwise. */
  readonly frames = 4;
  readonly #faults: string[] = [];
  #first: { readonly device: Device; readonly stats: DeviceStats } | undefined;
  #checked = false;

  constructor(private readonly app: App) {}

  beforeFrame({ index, width, height }: Frame): void {
    if (index === 0 || this.#first) return;
    const { device, surface } = this.app.gpu;
    surface.resize(0, 0);
    const stats = device.stats();
    this.#first = { device, stats };
    // This runs once the frame is over, and before the next begins.
    setImmediate(() => {
      if (JSON.stringify(device.stats()) !== JSON.stringify(stats)) {
        this.#faults.push("the zero-size frame was not skipped");
      }
      if (!surface.closed) surface.resize(width, height);
    });
  }

  checkFrames(drawn: number, wanted: number): void {
    const first = this.#first;
    const { device } = this.app.gpu;
    if (!first || drawn < wanted) return;
    this.#checked = true;
    if (device !== first.device) return void this.#faults.push("the device was replaced");
    const { created, draws } = device.stats();
    if (draws === first.stats.draws && draws > 0) {
      this.#faults.push("nothing was drawn after the size was restored");
    }
    for (const kind of Object.keys(MADE_ONCE) as (keyof typeof MADE_ONCE)[]) {
      const again = created[kind] - first.stats.created[kind];
      if (again > 0) this.#faults.push(`${again} ${MADE_ONCE[kind]} were created again`);
    }
  }

  /** Prints the verdict, or throws it. */
  conclude(leaks: readonly Leak[]): void {
    const faults = [
      ...this.#checked ? [] : ["it was stopped before its end"],
      ...this.#faults,
      ...leaks.map(({ kind, label }) => `the ${kind} "${label}" leaked`),
    ];
    if (faults.length > 0) throw new CommandError(`Self-test failed: ${faults.join("; ")}.`);
    logToStderr(
      `Self-test passed: ${this.app.views.length} views were drawn, a zero-size frame was skipped, ` +
        "no pipeline or buffer was created twice, and nothing leaked.",
    );
  }
}

import {
  type Rejection,
  selectAdapter,
  selectedAdapter,
  SelectionError,
  type SelectionReport,
} from "../../select/mod.ts";
import { LossHistory } from "../gpu/losses.ts";
import type { GpuConfig } from "../gpu/types.ts";
import { type BrowserCandidate, requestOffer, requireWebGpu, surveyBrowser } from "./survey.ts";

/** An open device on the chosen adapter. */
export interface BrowserGpu {
  readonly device: GPUDevice;
  readonly selection: SelectionReport;
  /** If a recovery had to move to another adapter: what changed and why. */
  readonly change?: string;
}

/** A browser whose GPU process is starting again has no adapter for a moment. */
const REOPEN_DELAYS_MS = [0, 200, 1000];

const NO_ADAPTER =
  "This browser has WebGPU, but offers no adapter. Turn on hardware acceleration " +
  "in its settings, or update the graphics driver; in Chrome, chrome://gpu says what is blocked.";
const NO_CLASS =
  "The browser shows one GPU and does not tell its class, so every mode gives that one.";

/** Chooses, opens and replaces a GPU in a browser, by the same rules as the native picker. */
export class BrowserGpuPicker {
  readonly #config: GpuConfig;
  readonly #webGpu: GPU;
  readonly #losses = new LossHistory<BrowserCandidate>();
  /** Every adapter seen so far. It only grows, so that an index keeps its meaning. */
  readonly #candidates: BrowserCandidate[] = [];
  #gpu: GpuConfig["gpu"];
  #current: SelectionReport | undefined;

  /** Throws if the config is wrong, or if the browser has no WebGPU. */
  constructor(config: GpuConfig = {}, webGpu: GPU = requireWebGpu()) {
    this.#config = config;
    this.#webGpu = webGpu;
    this.#decide(this.#gpu = config.gpu);
  }

  /** Opens the best adapter that works, or throws a `SelectionError` with every verdict. */
  async open(): Promise<BrowserGpu> {
    for (const found of await surveyBrowser(this.#webGpu)) {
      const known = this.#candidates.some(({ identity }) => identity === found.identity);
      if (!known) this.#candidates.push(found);
    }
    // Each failure rejects an adapter, so this ends.
    while (true) {
      const selection = this.#decide(this.#gpu);
      const candidate = this.#candidateOf(selection);
      const result = await this.#attach(candidate);
      if (!("code" in result)) return { device: result, selection: this.#current = selection };
      candidate.rejections.push(result);
    }
  }

  /**
   * Replaces a lost device, on the same adapter unless that is gone or has been lost three times
   * within a minute. After a specific request, no other adapter is tried.
   */
  async recover(): Promise<BrowserGpu> {
    const selection = this.#current!;
    const candidate = this.#candidateOf(selection);
    let cause = "its device was lost three times within a minute";
    for (const delay of this.#losses.record(candidate) ? REOPEN_DELAYS_MS : []) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      const result = await this.#attach(candidate);
      if (!("code" in result)) return { device: result, selection };
      cause = `its device was lost, and then ${result.message}`;
    }
    candidate.rejections.push({ code: "device-failed", message: cause });

    const lost = `${selectedAdapter(selection).name} cannot be used any more: ${cause}.`;
    if (selection.mode === "specific") {
      const message = `${lost} It was asked for specifically, so no other is substituted.`;
      throw new SelectionError("unavailable", message, this.#decide(selection.selected!));
    }
    const gpu = await this.open().catch((error: unknown) => {
      if (!(error instanceof SelectionError)) throw error;
      throw new SelectionError(error.code, `${lost} ${error.message}`, error.report);
    });
    return { ...gpu, change: `${lost} Moved to ${selectedAdapter(gpu.selection).name}.` };
  }

  /** Opens the adapter with this index, which from then on counts as a specific request. */
  async switchTo(index: number): Promise<BrowserGpu> {
    const selection = this.#decide(index);
    const candidate = this.#candidateOf(selection);
    const result = await this.#attach(candidate);
    if ("code" in result) {
      const message = `Cannot switch to ${selectedAdapter(selection).name}: ${result.message}.`;
      throw new SelectionError("unavailable", message, this.#current);
    }
    this.#gpu = index;
    return { device: result, selection: this.#current = selection };
  }

  #decide(gpu: GpuConfig["gpu"]): SelectionReport {
    const report = selectAdapter(this.#candidates, { ...this.#config, gpu });
    if (report.adapters.length === 0) return { ...report, reason: NO_ADAPTER };
    const classless = report.adapters.some((adapter) => adapter.class === "unknown");
    // A page has no command line.
    const reason = report.reason.replace(/; for the other, use --gpu .*?\.(?= |$)/, ".");
    return { ...report, reason, notices: classless ? [NO_CLASS] : [] };
  }

  /** `selectedAdapter` would fail with advice for a command line, which a page does not have. */
  #candidateOf(report: SelectionReport): BrowserCandidate {
    if (report.selected !== null) return this.#candidates[report.selected];
    const code = report.mode === "specific" ? "unavailable" : "no-adapter";
    throw new SelectionError(code, report.reason, report);
  }

  async #attach({ request, identity }: BrowserCandidate): Promise<GPUDevice | Rejection> {
    const offer = await requestOffer(this.#webGpu, request);
    if (offer?.identity !== identity) {
      return { code: "unreachable", message: "the browser no longer offered it" };
    }
    const { adapter } = offer;
    const { requiredFeatures = [], optionalFeatures = [], optionalLimits = [] } = this.#config;
    const best = optionalLimits.filter((name) => name in adapter.limits)
      .map((name) => [name, Reflect.get(adapter.limits, name)]);
    return await adapter.requestDevice({
      requiredFeatures: [
        ...requiredFeatures,
        ...optionalFeatures.filter((name) => adapter.features.has(name)),
      ],
      requiredLimits: { ...this.#config.requiredLimits, ...Object.fromEntries(best) },
    }).catch((error: Error): Rejection => ({
      code: "device-failed",
      message: `it did not open a device (${error.message})`,
    }));
  }
}

/** What is known about this machine's adapters, and the means of learning more. */

import {
  type AdapterFacts,
  selectAdapter,
  SelectionError,
  type SelectionReport,
} from "../../select/mod.ts";
import { limitShortfalls } from "../../select/requirements.ts";
import { printable } from "../../select/text.ts";
import { NO_DISPLAY, variable } from "../environment.ts";
import { SurveyCache } from "./cache.ts";
// Imported eagerly so that, in a bundle, the child takes over before the application starts.
import "./child/entry.ts";
import type { ChildPool } from "./child/pool.ts";
import { findDrivers } from "./drivers.ts";
import { currentInstance, isLoaded, lookalikesOf, pinsFor, widestInstance } from "./pin.ts";
import type { Candidate, DeviceNeeds, GpuConfig, Pin, Survey, WindowKind } from "./types.ts";

const DEFAULT_TIMEOUT_MS = 5000;

/** The adapters of this machine, for one config and one kind of window. */
export class Inventory {
  /** Whether anything has been learnt that the cache lacks. */
  hasNews = false;
  readonly cache: SurveyCache;
  readonly needs: DeviceNeeds;
  readonly #config: GpuConfig;
  readonly #window: WindowKind | undefined;
  readonly #drivers = findDrivers();
  readonly #timeoutMs: number;
  #survey: Survey = { candidates: [], notices: [], isolated: false, hasMesaLayer: false };
  #pool: ChildPool | undefined;
  /** Whether a verdict holds only for this process, which has left the adapter's driver out. */
  #hasLocalVerdicts = false;

  /** Checks the config, and touches no driver yet. */
  constructor(config: GpuConfig, window: WindowKind | undefined) {
    selectAdapter([], config);
    const { requiredFeatures, requiredLimits, optionalFeatures, optionalLimits } = config;
    this.needs = { requiredFeatures, requiredLimits, optionalFeatures, optionalLimits };
    this.#config = config;
    this.#window = window;
    this.#timeoutMs = timeoutOf(config);
    this.cache = new SurveyCache(this.#drivers, window, this.#timeoutMs);
  }

  get survey(): Survey {
    return this.#survey;
  }

  /** Takes the survey from the cache, and says whether there was one that still holds. */
  async loadCache(): Promise<boolean> {
    const survey = await this.cache.load((survey) => this.#partInUse(survey));
    if (survey) this.#survey = survey;
    return survey !== undefined;
  }

  async surveyAfresh(): Promise<void> {
    this.cache.discard();
    const [{ surveyMachine }, pool] = await Promise.all([import("./survey.ts"), this.#children()]);
    this.#survey = await surveyMachine(pool, this.#drivers, this.#window);
    this.hasNews = true;
  }

  /** The policy's decision on what is known now. */
  decide(gpu: GpuConfig["gpu"], { candidates, notices }: Survey = this.#survey): SelectionReport {
    const facts = candidates.map((candidate) => factsOf(candidate, this.needs));
    const report = selectAdapter(facts, { ...this.#config, gpu, headless: !this.#window });
    const chosen = candidates[report.selected ?? -1];
    const vsync = `${chosen?.name} presents only in step with the display, so vsync stays on.`;
    return { ...report, notices: [...notices, ...chosen?.vsyncOnly ? [vsync] : []].map(printable) };
  }

  /** Tests adapters from the best down, until one draws a frame or none is left. */
  async decideOnProof(gpu: GpuConfig["gpu"]): Promise<SelectionReport> {
    while (true) {
      const report = this.decide(gpu);
      if (report.selected === null || this.#isProven(report.selected)) return report;
      await this.#prove(this.#survey.candidates[report.selected]);
    }
  }

  /** Saves what has been learnt since the cache was read. */
  remember(): void {
    if (this.hasNews && !this.#hasLocalVerdicts) this.cache.save(this.#survey);
    this.hasNews = false;
  }

  /** Ends every child process. */
  async dismissChildren(): Promise<void> {
    await this.#pool?.[Symbol.asyncDispose]();
  }

  /** The pin under which a proven adapter is opened. */
  pinOf(candidate: Candidate): Pin {
    return this.#fitted(candidate, candidate.pin!);
  }

  /** Whether an adapter needs drivers or settings that this process can no longer load. */
  needsRestart(candidate: Candidate): boolean {
    const instance = currentInstance();
    if (!instance || JSON.stringify(candidate.pin?.instance) === JSON.stringify(instance)) {
      return false;
    }
    if (pinsFor(candidate, this.#survey).length === 0) return true;
    const shadowed = lookalikesOf(candidate, this.#survey)
      .some((other) => pinsFor(other, this.#survey).length > 0);
    return shadowed && !(instance.layerBusId && candidate.busId);
  }

  /**
   * Whether an adapter's pin still leads to it. If it has gone, an identical card would open
   * unnoticed.
   */
  async isStillFirst(candidate: Candidate): Promise<boolean> {
    const { pin, uuid } = candidate;
    if (!pin || !uuid || lookalikesOf(candidate, this.#survey).length === 0) return true;
    return await this.#inChild(({ putsFirst }, pool) =>
      putsFirst(pool, pin, candidate, this.#survey)
    );
  }

  /**
   * A pin that loads only the adapter's own driver, if switching is off and no others are loaded
   * yet.
   */
  #fitted(candidate: Candidate, pin: Pin): Pin {
    if (this.#config.allowSwitching !== false) return pin;
    const loaded = currentInstance();
    if (loaded) return { ...pin, instance: loaded };
    const instance = { ...pin.instance, apis: [candidate.api], manifests: candidate.manifests };
    return { ...pin, instance, alone: true };
  }

  /** A survey with only the drivers that this run will load in its census. */
  #partInUse(survey: Survey): Survey {
    if (this.#config.allowSwitching !== false) return survey;
    const chosen = survey.candidates[this.decide(this.#config.gpu, survey).selected ?? -1];
    const census = survey.census?.filter(({ manifests }) =>
      chosen?.api === "vulkan" && manifests.join() === chosen.manifests.join()
    );
    return { ...survey, census };
  }

  /**
   * A proof is valid for the instance that it was made with, while none of its drivers has failed.
   */
  #isProven(index: number): boolean {
    const candidate = this.#survey.candidates[index];
    if (!candidate.pin) return false;
    const { instance } = candidate.pin;
    if (currentInstance()) return JSON.stringify(instance) === JSON.stringify(currentInstance());
    if (candidate.pin.alone && this.#config.allowSwitching !== false) return false;
    const working = widestInstance(candidate, this.#survey).manifests;
    return instance.manifests.every((manifest) => working.includes(manifest));
  }

  async #prove(candidate: Candidate): Promise<void> {
    this.hasNews = true;
    const instance = currentInstance();
    if (instance && !isLoaded(candidate, instance)) this.#hasLocalVerdicts = true;
    const pins = pinsFor(candidate, this.#survey).map((pin) => this.#fitted(candidate, pin));
    const tried = this.#survey.isolated && await this.#inChild(async ({ prove }, pool) => {
      await prove(pool, candidate, this.#survey, this.needs, this.#window, pins);
      return true;
    });
    if (tried) return;
    // Without a child process, opening the adapter is the proof. That cannot tell identical cards
    // apart.
    const hasTwin = lookalikesOf(candidate, this.#survey).some(({ name }) =>
      name === candidate.name
    );
    [candidate.pin] = hasTwin ? [] : pins;
    const message = "without a child process, the runtime cannot be shown to open it";
    if (!candidate.pin) candidate.rejections.push({ code: "unreachable", message });
  }

  /** The answer of work done in child processes; false if none can be started any more. */
  async #inChild(
    work: (proof: typeof import("./proof.ts"), pool: ChildPool) => Promise<boolean>,
  ): Promise<boolean> {
    const { NoChildError } = await import("./child/pool.ts");
    try {
      return await work(await import("./proof.ts"), await this.#children());
    } catch (error) {
      if (error instanceof NoChildError) return false;
      throw error;
    }
  }

  async #children(): Promise<ChildPool> {
    const { ChildPool } = await import("./child/pool.ts");
    return this.#pool ??= new ChildPool(this.#timeoutMs, this.#window ? {} : NO_DISPLAY);
  }
}

/**
 * Ranking uses the driver's limits, which are known for every adapter. wgpu's replace them only
 * where they fall short of the needs.
 */
function factsOf(candidate: Candidate, needs: DeviceNeeds): AdapterFacts {
  const { limits, offer, rejections } = candidate;
  const lacksBasics = rejections.some(({ code }) => code === "features");
  return {
    ...candidate,
    limits: { ...limits, ...limitShortfalls(offer?.limits ?? {}, needs) },
    features: lacksBasics ? null : offer?.features,
  };
}

function timeoutOf({ driverTimeoutMs }: GpuConfig): number {
  const given = driverTimeoutMs ?? variable("GANTRY_DRIVER_TIMEOUT_MS") ?? DEFAULT_TIMEOUT_MS;
  const milliseconds = Number(given);
  if (milliseconds >= 1 && milliseconds <= 3_600_000) return milliseconds;
  const name = driverTimeoutMs === undefined ? "GANTRY_DRIVER_TIMEOUT_MS" : "driverTimeoutMs";
  throw new SelectionError(
    "bad-config",
    printable(`Cannot use "${given}" as ${name}: expected milliseconds, from 1 to 3600000.`),
  );
}

import {
  type Rejection,
  selectedAdapter,
  SelectionError,
  type SelectionReport,
} from "../../select/mod.ts";
import { presentsByCopy } from "../../select/presenting.ts";
import { printable } from "../../select/text.ts";
import { overrideEnvironment } from "../environment.ts";
import { preloadSdl } from "../window/sdl.ts";
import { hasDisplay, noDisplayError } from "../window/display.ts";
import { servesOneAdapter } from "./api_rules.ts";
import { attach, type Attached, type WindowCheck } from "./attach.ts";
import { letSecondInterruptKill, skipExitHandlers } from "./exit.ts";
import { Inventory } from "./inventory.ts";
import { LossHistory } from "./losses.ts";
import { freeOldDevices } from "./old_devices.ts";
import { instanceEnvironment } from "./pin.ts";
import { releaseSurface, requireSurfaces } from "./surfaces.ts";
import type {
  Candidate,
  GpuConfig,
  PickedGpu,
  Pin,
  RecoverOptions,
  SurfaceTarget,
} from "./types.ts";

/** A driver that is being reset needs a moment before it gives a device again. */
const REOPEN_DELAYS_MS = [0, 50, 200];

let hasOpenedDevice = false;

/**
 * Chooses and opens a GPU, and replaces it when it is lost or the user wants another. Keep one for
 * the life of the application.
 *
 * ```ts
 * import { GpuPicker, openWindow } from "@gantry/gantry/platform";
 *
 * export async function run(): Promise<void> {
 *   const open = () => openWindow({ title: "Example", width: 800, height: 600 });
 *   const picker = new GpuPicker({ gpu: "high-performance" }, open);
 *   let gpu = await picker.open();
 *   await gpu.device.lost;
 *   gpu = await picker.recover();
 *   console.log(gpu.change ?? "Recovered on the same adapter");
 * }
 * ```
 */
export class GpuPicker<Target extends SurfaceTarget = SurfaceTarget> {
  readonly #inventory: Inventory;
  readonly #losses = new LossHistory<Candidate>();
  readonly #openWindow: (() => Target) | undefined;
  readonly #copies: boolean;
  #window: Target | undefined;
  /** The adapter that the window was opened for. */
  #windowOpenedFor: Candidate | undefined;
  #gpu: GpuConfig["gpu"];
  #current: { readonly candidate: Candidate; readonly selection: SelectionReport } | undefined;
  /** The surface of the device in use. */
  #surface: Deno.UnsafeWindowSurface | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /**
   * Checks the config; throws a `bad-config` `SelectionError` if it is wrong.
   *
   * Without `window` the GPU is headless. Prefer a function that opens the window. It is called
   * only once an adapter has been proven, with faulty drivers out of SDL's sight. It is called
   * again if a new device cannot present because the window still has the old one's swapchain, and
   * on Windows whenever the adapter changes; then `window` in the result is a new one, and the
   * caller closes the old.
   */
  constructor(config: GpuConfig = {}, window?: Target | (() => Target)) {
    if (typeof window === "function") this.#openWindow = window;
    else this.#window = window;
    this.#copies = presentsByCopy(config) && window !== undefined;
    const presents = window !== undefined && !this.#copies;
    const kind = presents ? this.#window?.nativeHandle.system ?? "any" : undefined;
    this.#inventory = new Inventory(config, kind);
    this.#gpu = config.gpu;
    if (this.#openWindow && !hasDisplay()) throw noDisplayError([]);
    if (presents) requireSurfaces();
  }

  /**
   * Opens the best adapter that works. Throws a `SelectionError` that lists every adapter's
   * verdict if there is none, or if a specific request cannot be met.
   */
  open(): Promise<PickedGpu<Target>> {
    return this.#exclusively(async () => {
      skipExitHandlers();
      if (hasOpenedDevice) await freeOldDevices();
      try {
        const cached = this.#openFromCache();
        // Libraries load one at a time, and the drivers are needed first.
        if (this.#openWindow) preloadSdl();
        return await cached ?? await this.#openAfresh();
      } finally {
        this.#inventory.cache.unmarkAtExit();
      }
    });
  }

  /**
   * Replaces a lost device, on the same adapter if it comes back. If it is gone, or has been lost
   * three times within a minute, selects again, and `change` says so. After a specific request, or
   * if nothing else qualifies, it throws a `SelectionError` instead. The old canvas shows nothing
   * from then on.
   */
  recover({ outOfMemory = false }: RecoverOptions = {}): Promise<PickedGpu<Target>> {
    return this.#exclusively(async () => {
      const { candidate, selection } = this.#opened("recover");
      if (this.#surface && releaseSurface(this.#surface)) await freeOldDevices();
      let cause = "its device was lost three times within a minute";
      for (const delay of outOfMemory || this.#losses.record(candidate) ? REOPEN_DELAYS_MS : []) {
        await new Promise((resolve) => setTimeout(resolve, delay));
        const result = await this.#inventory.isStillFirst(candidate)
          ? await this.#attach(selection)
          : undefined;
        if (result && !("code" in result)) return this.#commit(selection, result);
        if (this.#losses.isExhausted(candidate)) break;
        const gone = !result || result.code === "unreachable";
        cause = `its device was lost, and then ${gone ? "it was no longer there" : result.message}`;
      }
      if (outOfMemory) {
        const message = `${selectedAdapter(selection).name} ran out of memory: ${cause}.`;
        throw new SelectionError("unavailable", message, selection);
      }
      this.#inventory.cache.discard();
      return await this.#moveOn(cause);
    });
  }

  /**
   * Rejects the adapter in use for a fault that only the application has seen, such as a shader
   * that its compiler refuses, and selects again. `cause` is worded like "its compiler refused a
   * shader". After a specific request, or if nothing else qualifies, it throws a `SelectionError`
   * instead.
   */
  abandon(cause: string): Promise<PickedGpu<Target>> {
    return this.#exclusively(() => this.#moveOn(printable(cause)));
  }

  /**
   * Opens the adapter with this index in the report, which from then on counts as a specific
   * request. On failure it throws a `SelectionError`, and the old device and surface are untouched.
   * On success, stop using them.
   */
  switchTo(index: number): Promise<PickedGpu<Target>> {
    return this.#exclusively(async () => {
      this.#opened("switch");
      const { name } = selectedAdapter(this.#inventory.decide(index));
      const refuse = (code: "needs-restart" | "unavailable", why: string): SelectionError =>
        new SelectionError(code, `Cannot switch to ${name}: ${why}.`, this.selection);
      const restart = "the runtime can reach it only after a restart; store it, and start again";
      if (this.needsRestart(index)) throw refuse("needs-restart", restart);

      const selection = await this.#inventory.decideOnProof(index);
      const { rejections } = selection.adapters[index];
      const result = rejections.at(-1) ?? await this.#attach(selection);
      if ("code" in result) {
        throw result.code === "unreachable"
          ? refuse("needs-restart", restart)
          : refuse("unavailable", result.message);
      }
      this.#gpu = index;
      return this.#commit(selection, result);
    });
  }

  /** Whether {@link switchTo} is known to be unable to reach an adapter from this process. */
  needsRestart(index: number): boolean {
    const candidate = this.#inventory.survey.candidates[index];
    return candidate !== undefined && this.#inventory.needsRestart(candidate);
  }

  /** The decision in force, with verdicts as they stand now; undefined before {@link open}. */
  get selection(): SelectionReport | undefined {
    const adapters = this.#inventory.decide(this.#gpu).adapters;
    return this.#current && { ...this.#current.selection, adapters };
  }

  /**
   * Undefined if the cache gives no working device. A failure is reported only after a new survey.
   */
  async #openFromCache(): Promise<PickedGpu<Target> | undefined> {
    // No child has tested these drivers in this run, so one may hang.
    using _escape = letSecondInterruptKill();
    const inventory = this.#inventory;
    if (!await inventory.loadCache()) return undefined;
    const selection = await inventory.decideOnProof(this.#gpu);
    if (selection.selected === null) return undefined;
    const result = await this.#attach(selection, inventory.hasNews ? "confirm" : "configure");
    if ("code" in result) return undefined;
    inventory.remember();
    return this.#commit(selection, result);
  }

  async #openAfresh(): Promise<PickedGpu<Target>> {
    const inventory = this.#inventory;
    await inventory.surveyAfresh();
    await inventory.decideOnProof(this.#gpu);
    inventory.remember();
    inventory.cache.markInUse();
    return await this.#descend();
  }

  /** Rejects the adapter in use, and opens the next best unless the request was specific. */
  async #moveOn(cause: string): Promise<PickedGpu<Target>> {
    const { candidate, selection } = this.#opened("leave an adapter");
    candidate.rejections.push({ code: "device-failed", message: cause });
    const old = selectedAdapter(selection);
    const lost = `${old.name} cannot be used any more: ${cause}.`;
    if (selection.mode === "specific") {
      const message = `${lost} It was asked for specifically, so no other is substituted; ` +
        "start again with --gpu auto to let Gantry move.";
      throw new SelectionError("unavailable", message, this.#inventory.decide(old.index));
    }
    const gpu = await this.#descend().catch((error: unknown) => {
      if (!(error instanceof SelectionError)) throw error;
      throw new SelectionError(error.code, `${lost}\n${error.message}`, error.report);
    });
    const { name, api } = selectedAdapter(gpu.selection);
    return { ...gpu, change: `${lost} Moved to ${name}${api === old.api ? "" : ` on ${api}`}.` };
  }

  /** Tries adapters in the order of the ranking. Each failure rejects one, so this ends. */
  async #descend(): Promise<PickedGpu<Target>> {
    while (true) {
      const selection = await this.#inventory.decideOnProof(this.#gpu);
      const result = await this.#attach(selection);
      if (!("code" in result)) return this.#commit(selection, result);
      const candidate = this.#candidateOf(selection);
      candidate.rejections.push(result);
      if (result.code === "cannot-present") candidate.canPresent = false;
      this.#inventory.cache.discard();
    }
  }

  async #attach(
    selection: SelectionReport,
    check: WindowCheck = "confirm",
  ): Promise<Attached | Rejection> {
    const candidate = this.#candidateOf(selection);
    const pin = this.#inventory.pinOf(candidate);
    const attempt = (window: Target | undefined): Promise<Attached | Rejection> =>
      attach({
        candidate,
        pin,
        needs: this.#inventory.needs,
        window,
        check,
        retryAfterLoss: () => this.#losses.record(candidate),
      });
    const isNew = this.#window === undefined;
    // Opened while the children are still there, since an X server with no client resets.
    this.#window ??= this.#newWindow(pin);
    if (isNew) this.#windowOpenedFor = candidate;
    // A child's device would compete with this one for memory.
    this.#inventory.dismissChildren();
    if (this.#copies) {
      const { attachByCopy } = await import("./copy_surface.ts");
      return await attachByCopy(this.#window!, () => attempt(undefined));
    }
    if (!this.#openWindow) return await attempt(this.#window);
    if (this.#windowOpenedFor === candidate || !servesOneAdapter(this.#window!)) {
      const result = await attempt(this.#window);
      // The old device's swapchain may still exist, and some systems allow a window only one.
      if (isNew || !("code" in result) || result.code !== "cannot-present") return result;
    }

    const replacement = this.#newWindow(pin);
    const result = await attempt(replacement);
    const unwanted = "code" in result ? replacement : this.#current ? undefined : this.#window;
    (unwanted as Partial<Disposable> | undefined)?.[Symbol.dispose]?.();
    if ("code" in result) return result;
    this.#window = replacement;
    this.#windowOpenedFor = candidate;
    return result;
  }

  #newWindow(pin: Pin): Target | undefined {
    if (!this.#openWindow) return undefined;
    // On Wayland, SDL loads every Vulkan driver that the environment names.
    using _drivers = overrideEnvironment(instanceEnvironment(pin.instance));
    return this.#openWindow();
  }

  #commit(selection: SelectionReport, attached: Attached): PickedGpu<Target> {
    const candidate = this.#candidateOf(selection);
    this.#current = { candidate, selection };
    this.#surface = this.#copies ? undefined : attached.canvas;
    hasOpenedDevice = true;
    // A driver without timestamps reports 0.
    const timestampPeriod = candidate.timestampPeriod || 1;
    return { ...attached, selection, timestampPeriod, window: this.#window };
  }

  #candidateOf(selection: SelectionReport): Candidate {
    return this.#inventory.survey.candidates[selectedAdapter(selection).index];
  }

  #opened(action: string): { candidate: Candidate; selection: SelectionReport } {
    if (this.#current) return this.#current;
    throw new SelectionError("bad-config", `Cannot ${action} yet: call open() first.`);
  }

  /** Runs one operation at a time, and leaves no child process behind it. */
  #exclusively<T>(operation: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(operation).finally(() => this.#inventory.dismissChildren());
    // The result is a device, which must not be kept alive.
    this.#queue = result.then(() => {}, () => {});
    return result;
  }
}

import type { WindowEvent } from "../../platform/window/mod.ts";
import { SelectionError } from "../../select/mod.ts";
import type { AppLayer } from "../layer/layer.ts";
import type { LastingGpu } from "../loop/lasting_gpu.ts";
import type { Panel, PanelState } from "./mod.ts";
import type { NoticeKind, Progress } from "./types.ts";

/** What the last frame cost. */
export type FrameFigures = Pick<PanelState, "cpuFrameMs" | "gpuFrameMs" | "drawCalls">;

/** Gantry's own part of the layer: the GPU panel, messages and progress. It loads on first use. */
export class Hud {
  #progress: Progress | undefined;
  #panel: Panel | undefined;
  #loading: Promise<Panel | void> | undefined;
  #hasLoaded = false;

  constructor(
    private readonly gpu: LastingGpu,
    private readonly log: (text: string) => void,
    private readonly storeKey: () => string,
    private readonly layer: AppLayer,
    private readonly figures: () => FrameFigures,
  ) {}

  get progress(): Progress | undefined {
    return this.#progress;
  }

  set progress(progress: Progress | undefined) {
    this.#progress = progress;
    if (progress) this.#load();
  }

  /** The panel's code and font, while they load. It never rejects. */
  get loading(): Promise<unknown> | undefined {
    return this.#hasLoaded ? undefined : this.#loading;
  }

  get showsPanel(): boolean {
    return this.#panel?.visible ?? false;
  }

  get panelArea(): Panel["area"] {
    return this.#panel?.area;
  }

  async togglePanel(): Promise<void> {
    const panel = await this.#load();
    if (panel) panel.visible = !panel.visible;
  }

  /** Logs a message, and shows it too if there is a window or a canvas. */
  notify(message: string, kind: NoticeKind = "info"): void {
    this.log(message);
    if (this.gpu.screen) this.#load().then((panel) => panel?.say(message, kind));
  }

  /** True if the event was meant for the panel. */
  handle(event: WindowEvent): boolean {
    if (event.type === "keydown" && event.key === "F1") {
      if (!event.repeat) this.togglePanel();
      return true;
    }
    if (this.gpu.input.isExclusive) return false;
    const action = this.#panel?.handle(event);
    if (action === undefined || action === "used") return action === "used";
    if (action.type === "switch") this.#switchTo(action.index);
    else this.#store(action.index);
    return true;
  }

  #load(): Promise<Panel | void> {
    return this.#loading ??= import("./mod.ts")
      .then(async ({ Panel }) => {
        const canStore = this.gpu.source.runtime.storeChoice !== undefined;
        const panel = new Panel(canStore ? this.storeKey() : undefined);
        this.layer.top = (atlas, backdrop) => {
          panel.progress = this.#progress;
          if (canStore) panel.storeKey = this.storeKey();
          return panel.overlay(this.#state(), atlas, backdrop, performance.now());
        };
        await this.layer.loading();
        return this.#panel = panel;
      })
      .catch(({ message }: Error) => this.log(`Warning: Cannot load the panel: ${message}`))
      .finally(() => this.#hasLoaded = true);
  }

  #state(): PanelState {
    const { selection, recoveries, source } = this.gpu;
    const needsRestart = (index: number): boolean => source.needsRestart(index);
    return { selection, recoveries, needsRestart, ...this.figures() };
  }

  #switchTo(index: number): void {
    this.gpu.switchTo(index).catch((error: Error) => {
      const needsRestart = error instanceof SelectionError && error.code === "needs-restart";
      const offer = needsRestart ? ` Press ${this.storeKey()} to store it.` : "";
      this.notify(error.message + offer, "error");
    });
  }

  #store(index: number): void {
    const warn = (message: string): void => this.notify(message, "error");
    const stored = this.gpu.source.runtime.storeChoice?.(this.gpu.selection, index, warn);
    if (stored) this.notify(stored);
  }
}

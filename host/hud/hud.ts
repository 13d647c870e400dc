import type { WindowEvent, WindowSize } from "../../platform/window/mod.ts";
import type { Overlay } from "../../renderer/mod.ts";
import { SelectionError } from "../../select/mod.ts";
import type { LastingGpu } from "../loop/lasting_gpu.ts";
import type { Panel, PanelState } from "./mod.ts";
import type { Progress } from "./progress.ts";

/** What the last frame cost. */
type FrameFigures = Pick<PanelState, "cpuFrameMs" | "gpuFrameMs" | "drawCalls">;

/** What shows over the picture: the GPU panel, messages and progress. It loads on first use. */
export class Hud {
  progress: Progress | undefined;
  #panel: Panel | undefined;
  #loading: Promise<Panel | void> | undefined;

  constructor(
    private readonly gpu: LastingGpu,
    private readonly log: (text: string) => void,
    private readonly storeKey: string,
  ) {}

  get showsPanel(): boolean {
    return this.#panel?.visible ?? false;
  }

  async togglePanel(): Promise<void> {
    const panel = await this.#load();
    if (panel) panel.visible = !panel.visible;
  }

  /** Logs a message, and shows it too if there is a screen for someone to see it in. */
  notify(message: string, kind: "info" | "error" = "info"): void {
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

  overlay(figures: FrameFigures, size: WindowSize): Overlay | undefined {
    if (this.progress) this.#load();
    if (!this.#panel) return undefined;
    const { gpu } = this;
    this.#panel.progress = this.progress;
    const state = {
      selection: gpu.selection,
      needsRestart: (index: number): boolean => gpu.source.needsRestart(index),
      ...figures,
      recoveries: gpu.recoveries,
    };
    return this.#panel.overlay(state, size, gpu.screen?.scale ?? 1, performance.now());
  }

  /** The font is fetched on first use, and the picture goes on without it. */
  #load(): Promise<Panel | void> {
    return this.#loading ??= import("./mod.ts")
      .then(({ Panel }) => this.#panel = new Panel(this.storeKey))
      .catch(({ message }: Error) => this.log(`Warning: Cannot load the panel: ${message}`));
  }

  #switchTo(index: number): void {
    this.gpu.switchTo(index).catch((error: Error) => {
      const needsRestart = error instanceof SelectionError && error.code === "needs-restart";
      const offer = needsRestart ? ` Press ${this.storeKey} to store it.` : "";
      this.notify(error.message + offer, "error");
    });
  }

  #store(index: number): void {
    const warn = (message: string): void => this.notify(message, "error");
    const stored = this.gpu.source.runtime.storeChoice(this.gpu.selection, index, warn);
    if (stored) this.notify(stored);
  }
}

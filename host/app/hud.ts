import type { WindowEvent, WindowSize } from "../../platform/window/mod.ts";
import type { Overlay } from "../../renderer/mod.ts";
import { SelectionError } from "../../select/mod.ts";
import type { Gpu } from "../gpu.ts";
import { saveGpuPreference } from "../gpu_preference.ts";
import type { Panel } from "../panel/mod.ts";
import type { FrameCost } from "./run_meter.ts";
import type { Progress } from "./types.ts";

/** What shows over the picture: the GPU panel, messages and progress. It loads on first use. */
export class Hud {
  progress: Progress | undefined;
  #panel: Panel | undefined;
  #loading: Promise<Panel> | undefined;

  constructor(private readonly gpu: Gpu, private readonly log: (text: string) => void) {}

  get showsPanel(): boolean {
    return this.#panel?.visible ?? false;
  }

  async togglePanel(): Promise<void> {
    const panel = await this.#load();
    panel.visible = !panel.visible;
  }

  /** Logs a message, and shows it too if there is a window for someone to see it in. */
  say(message: string, kind: "info" | "error" = "info"): void {
    this.log(message);
    if (this.gpu.window) this.#load().then((panel) => panel.say(message, kind));
  }

  /** True if the event was meant for the panel. */
  handle(event: WindowEvent): boolean {
    if (event.type === "keydown" && event.key === "F1") {
      if (!event.repeat) this.togglePanel();
      return true;
    }
    const action = this.#panel?.handle(event);
    if (action === undefined || action === "used") return action === "used";
    if (action.type === "switch") this.#switchTo(action.index);
    else this.#store(action.index);
    return true;
  }

  overlay(last: FrameCost, gpuFrameMs: number | undefined, size: WindowSize): Overlay | undefined {
    if (this.progress) this.#load();
    if (!this.#panel) return undefined;
    const { gpu } = this;
    this.#panel.progress = this.progress;
    const state = {
      selection: gpu.selection,
      needsRestart: (index: number): boolean => gpu.needsRestart(index),
      cpuFrameMs: last.cpuMs,
      gpuFrameMs,
      drawCalls: last.drawCalls,
      recoveries: gpu.recoveries,
    };
    return this.#panel.overlay(state, size, gpu.window?.scale ?? 1, performance.now());
  }

  #load(): Promise<Panel> {
    return this.#loading ??= import("../panel/mod.ts")
      .then(async ({ Panel }) => this.#panel = await Panel.load());
  }

  #switchTo(index: number): void {
    this.gpu.switchTo(index).catch((error: Error) => {
      const needsRestart = error instanceof SelectionError && error.code === "needs-restart";
      this.say(error.message + (needsRestart ? " Press S to store it." : ""), "error");
    });
  }

  #store(index: number): void {
    const warn = (message: string): void => this.say(message, "error");
    const stored = saveGpuPreference(this.gpu.selection, index, warn);
    if (stored) this.say(stored);
  }
}

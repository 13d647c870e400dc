/** A page that tests steer through `stage`. */

import { type App, type CanvasElement, type GpuEvent, openApp } from "../../../host/web.ts";
import { parseTexture } from "../../../scene/mod.ts";
import { recordDevices } from "../in_page.ts";
import { makeScene, type SceneName } from "./scenes.ts";

declare const document: {
  getElementById(id: string): CanvasElement & { style: Record<string, string> };
};

export class Stage {
  readonly canvas = document.getElementById("view");
  readonly events: GpuEvent[] = [];
  readonly log: string[] = [];
  readonly devices = recordDevices();
  app!: App;

  /** Makes the browser's one adapter answer as two cards, by the power that is asked for. */
  pretendLaptop() {
    const { requestAdapter } = GPU.prototype;
    GPU.prototype.requestAdapter = async function (options = {}) {
      const vendor = options.powerPreference === "low-power" ? "intel" : "nvidia";
      const value = { vendor, architecture: "", device: "", description: "" };
      return Object.defineProperty(await requestAdapter.call(this), "info", { value });
    };
  }

  async open(name: SceneName, glb: number[] = []) {
    const { scene, camera, samples } = await makeScene(name, Uint8Array.from(glb));
    const log = (line: string) => this.log.push(line);
    this.app = await openApp({ canvas: this.canvas, scene, camera, samples, log });
    for (const type of ["resize", "keydown", "mousedown", "mouseup", "wheel"] as const) {
      this.app.on(type, (event) => this.events.push(event));
    }
  }

  async decode(file: number[]) {
    return [...(await parseTexture(Uint8Array.from(file))).pixels];
  }

  async draw(frames = 2) {
    const report = await this.app.run(undefined, { frames });
    await this.app.gpu.device.flush();
    return report;
  }
}

Object.assign(globalThis, { stage: new Stage() });

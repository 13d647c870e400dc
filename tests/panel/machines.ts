/** Made-up machines for the panel to show. */

import type { PanelState } from "../../host/hud/mod.ts";
import { type AdapterFacts, selectAdapter } from "../../select/mod.ts";

export function adapter(name: string, facts: Partial<AdapterFacts> = {}): AdapterFacts {
  return {
    name,
    vendorId: 0x1002,
    deviceId: 0x73bf,
    class: "discrete",
    api: "vulkan",
    driver: "radv 24.1.3",
    memoryBytes: 2 ** 34,
    limits: {
      maxTextureDimension2D: 16384,
      maxStorageBuffersPerShaderStage: 64,
      maxStorageBufferBindingSize: 2 ** 31,
    },
    ...facts,
  };
}

/** In order: the one in use, a usable one, one that needs a restart, and a rejected one. */
export const LAPTOP = [
  adapter("Radeon RX 6800 XT"),
  adapter("Iris Xe Graphics", { class: "integrated", vendorId: 0x8086, memoryBytes: null }),
  adapter("llvmpipe (LLVM 15.0.6, 256 bits)", { class: "cpu", vendorId: 0x10005, deviceId: 0 }),
  adapter("Tesla T4", { vendorId: 0x10de, canPresent: false }),
];

export const AWKWARD_NAMES = [
  "Very long name ".repeat(500),
  "W".repeat(100_000),
  "Видеокарта Ελληνικά Grafikprozessor für Cafe\u0301s",
  "摩尔线程 MTT S80 🎮",
  "\x1b[31mred\x00\r\n\u202Eevil\ud800",
  "",
];

export const CROWD = Array.from(
  { length: 12 },
  (_, at) => adapter(AWKWARD_NAMES[at] ?? `Card ${at}`, { deviceId: 0x7000 + at }),
);

export function stateOf(adapters: AdapterFacts[], more: Partial<PanelState> = {}): PanelState {
  return {
    selection: selectAdapter(adapters),
    needsRestart: (index) => index === 2,
    cpuFrameMs: 0.42,
    gpuFrameMs: 1.5,
    drawCalls: 256,
    recoveries: 0,
    ...more,
  };
}

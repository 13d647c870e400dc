/** Draws in two windows on one device until told to stop, then ends its frames in awkward ways. */

import { createWebGpuSurface } from "../../../rhi/webgpu/mod.ts";
import { openTestDevice } from "../../support/gpu.ts";
import { drawFrame, openSurface, outcome } from "./support.ts";

const device = await openTestDevice();
const red = openSurface(device, "red");
const grey = openSurface(device, "grey", { vsync: false });
red.window.setSize(200, 100);

let running = true;
Deno.stdin.read(new Uint8Array(8)).then(() => running = false);
while (running) {
  for (
    const [{ window, surface }, color] of [[red, [1, 0, 0, 1]], [grey, [0.5, 0.5, 0.5, 1]]] as const
  ) {
    window.poll();
    surface.resize(window.size.width, window.size.height);
    const result = await outcome(() => drawFrame(device, surface, color));
    if (result !== "ok" && result !== "surface-outdated") throw new Error(result);
  }
  await device.throttle();
  await new Promise((resolve) => setTimeout(resolve, 10));
}

// A frame that is resolved into.
const { width, height, format } = grey.surface;
const texture = device.createTexture({ width, height, format, samples: 4, usage: ["attachment"] });
const view = device.createTextureView(texture);
const colors = [{ view, resolve: grey.surface.acquire() }];
device.submit((encoder) => encoder.renderPass({ colors }, () => {}));
grey.surface.present();
for (const handle of [view, texture]) device.release(handle);

// Presented without a draw; resized while acquired; closed while acquired; taken over by a new surface.
red.surface.acquire();
red.surface.resize(0, 0);
red.surface.present();
const empty = await outcome(() => red.surface.acquire());
red.surface.resize(200, 100);
red.surface.acquire();
red.surface.close();
using again = createWebGpuSurface(device, red.canvas, { srgb: false });
drawFrame(device, again, [0, 1, 0, 1]);
again.close();
grey.surface.acquire();
console.log(JSON.stringify({ empty, format: again.format, leaks: await device.close() }));

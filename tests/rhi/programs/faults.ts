/** Runs the steps that arrive on standard input, and answers each with its outcome. */

import { createInterface } from "node:readline";
import { openTestDevice } from "../../support/gpu.ts";
import { drawFrame, openSurface, outcome } from "./support.ts";

const device = await openTestDevice();
const buffer = device.createBuffer({ usage: ["copy-dst"], size: 4 });
const texture = device.createTexture({
  width: 1,
  height: 1,
  format: "r8unorm",
  usage: ["copy-src"],
});
const set = device.createTimestamps({ count: 2 });
let surface: ReturnType<typeof openSurface>["surface"];

const submit = () =>
  device.submit((encoder) => encoder.computePass({ timestamps: { set, begin: 0 } }, () => {}));
const STEPS: Record<string, () => unknown> = {
  open: () => surface = openSurface(device, "faults").surface,
  frame: () => drawFrame(device, surface, [0, 0, 0, 1]),
  acquire: () => surface.acquire(),
  present: () => surface.present(),
  submit,
  flush: () => device.flush(),
  readBuffer: () => device.readBuffer(buffer),
  readTexture: () => device.readTexture(texture),
  readTimestamps: () => device.readTimestamps(set),
  // Never yields to the event loop by itself, so only throttle can notice a loss.
  async loop() {
    for (let frame = 0; frame < 5; frame++) {
      submit();
      await device.throttle();
    }
  },
  lost: () => device.lost,
  close: () => device.close(),
};

for await (const step of createInterface({ input: process.stdin })) {
  if (step === "end") break;
  console.log(`${step}: ${await outcome(STEPS[step])}`);
}
process.stdin.destroy();

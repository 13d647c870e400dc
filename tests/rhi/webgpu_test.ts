/** What only a real backend can do: compile shaders, fail late, and be lost. */

import { RhiError } from "../../rhi/mod.ts";
import { createWebGpuDevice, createWebGpuSurface } from "../../rhi/webgpu/mod.ts";
import { assert } from "../support/assert.ts";
import { openTestGpu } from "../support/gpu.ts";
import { systemTest } from "../support/needs.ts";
import {
  assertRefused,
  assertRejected,
  createPainter,
  createTarget,
  openSharedDevice,
} from "./contract.ts";

systemTest("a WGSL error is thrown with its line, column and source line", async () => {
  await using device = await openSharedDevice();
  const lines = ["fn main() {", "\t/* é */ let x = missing;", "}"];
  for (const code of [lines.join("\n"), `\uFEFF${lines.join("\r\n")}`]) {
    assert.throws(
      () => device.createShader({ label: "broken", source: { kind: "wgsl", code } }),
      (error) => {
        assert.ok(error instanceof RhiError && error.code === "shader-invalid");
        assert.deepEqual(error.location, { line: 2, column: 18, sourceLine: lines[1] });
        assert.match(
          error.message,
          /"broken" at line 2, column 18: .*missing.*\n.*missing;\n\t {16}\^$/,
        );
        return true;
      },
    );
  }
  assert.equal(device.stats().created.shader, 0);
  assert.ok(!("then" in GPUCompilationInfo.prototype) && !("then" in GPUError.prototype));
});

systemTest(
  "a pipeline or binding that disagrees with its shader is refused at the call",
  async () => {
    await using device = await openSharedDevice();
    const { layout, paints, createPipeline, bind } = createPainter(device);
    assertRefused("incompatible", () => createPipeline({ layouts: [] }), '"paint"');
    assertRefused("incompatible", () => createPipeline({ vertexEntry: "fragment_main" }));
    const short = device.createBindGroup({
      layout,
      entries: [{ binding: 0, buffer: paints, size: 4 }],
    });
    assertRefused(
      "backend-error",
      () =>
        device.submit((encoder) =>
          encoder.renderPass({ colors: [{ view: createTarget(device).view }] }, (pass) => {
            pass.setPipeline(createPipeline());
            bind(pass, 0);
            pass.setBindGroup(0, short, [0]);
            pass.draw(6);
          })
        ),
      "32",
    );
    await device.flush();
  },
);

systemTest("an error outside any call reaches the next flush, submit or close, once", async () => {
  const gpu = await openTestGpu();
  const device = createWebGpuDevice(gpu);
  const misuse = () => {
    gpu.createBuffer({ size: 4, usage: 0 });
    return new Promise((resolve) =>
      gpu.addEventListener("uncapturederror", resolve, { once: true })
    );
  };
  misuse();
  await assertRejected("backend-error", device.flush());
  await device.flush();
  await misuse();
  assertRefused("backend-error", () => device.submit(() => {}));
  device.submit(() => {});
  await misuse();
  await assertRejected("backend-error", device.close());
});

systemTest(
  "a destroyed device is lost to reads, flush and throttle, and still closes",
  async () => {
    const gpu = await openTestGpu();
    const device = createWebGpuDevice(gpu);
    const buffer = device.createBuffer({ label: "kept", usage: ["storage"], size: 4 });
    gpu.destroy();
    await assertRejected("device-lost", device.readBuffer(buffer));
    assert.equal((await device.lost).code, "device-lost");
    await assertRejected("device-lost", device.flush());
    await device.throttle();
    assert.deepEqual(await device.close(), [{ kind: "buffer", label: "kept" }]);
  },
);

systemTest("throttle waits for the GPU on every fourth frame, and submit never does", async () => {
  const gpu = await openTestGpu();
  await using device = createWebGpuDevice(gpu);
  const wait = gpu.queue.onSubmittedWorkDone.bind(gpu.queue);
  const waitedAt: number[] = [];
  gpu.queue.onSubmittedWorkDone = () => (waitedAt.push(device.stats().submits), wait());
  for (let frame = 0; frame < 14; frame++) {
    device.release(device.createBuffer({ usage: ["vertex"], size: 4 }));
    device.submit(() => {});
    await device.throttle();
  }
  assert.deepEqual(waitedAt, [4, 8, 12]);
});

systemTest("throttle leaves the waiting to a swapchain, with or without vsync", async () => {
  const gpu = await openTestGpu();
  await using device = createWebGpuDevice(gpu);
  const wait = gpu.queue.onSubmittedWorkDone.bind(gpu.queue);
  let waits = 0;
  gpu.queue.onSubmittedWorkDone = () => (waits++, wait());
  for (const vsync of [true, false]) {
    const window = Object.assign(new OffscreenCanvas(8, 8), { present() {} });
    using surface = createWebGpuSurface(device, window, { vsync });
    for (let frame = 0; frame < 8; frame++) {
      surface.acquire();
      surface.present();
      await device.throttle();
    }
  }
  assert.equal(waits, 0);
});

systemTest("timestamps are scaled by the clock's period", async () => {
  const gpu = await openTestGpu();
  const readClock = async (timestampPeriod: number) => {
    await using device = createWebGpuDevice(gpu, { timestampPeriod });
    const set = device.createTimestamps({ count: 1 });
    device.submit((encoder) => encoder.computePass({ timestamps: { set, begin: 0 } }, () => {}));
    return (await device.readTimestamps(set))[0];
  };
  const [before, scaled, after] = [await readClock(1), await readClock(0.25), await readClock(1)];
  assert.ok(before < scaled * 4n && scaled * 4n < after);
});

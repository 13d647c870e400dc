import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import { createWebGpuSurface } from "../../rhi/webgpu/mod.ts";
import { assert } from "../support/assert.ts";
import { assertRefused, assertRejected, BLACK, createPainter, PAINT } from "./contract.ts";

Deno.test("the null backend records a frame as data, in order", async () => {
  await using device = createNullDevice();
  using surface = createNullSurface(device, { label: "main", width: 8, height: 4 });
  const { group, corners, areas, createPipeline, bind } = createPainter(device);
  const pipeline = createPipeline({ colors: [{ format: surface.format }] });
  assert.equal(device.clearCommands().length, 6);
  const view = surface.acquire();
  device.submit((encoder) =>
    encoder.renderPass({ label: "scene", colors: [{ view, clear: BLACK }] }, (pass) => {
      pass.setViewport({ x: 4, y: 0, width: 4, height: 4 });
      pass.setPipeline(pipeline);
      bind(pass, PAINT.green);
      pass.draw(6);
    })
  );
  surface.present();
  assert.deepEqual(device.commands, [
    { op: "acquire", surface: "main", width: 8, height: 4 },
    { op: "renderPass", label: "scene", colors: [{ view, clear: BLACK }] },
    { op: "setViewport", x: 4, y: 0, width: 4, height: 4 },
    { op: "setPipeline", pipeline, label: "paint" },
    { op: "setBindGroup", index: 0, group, dynamicOffsets: [256] },
    { op: "setVertexBuffer", slot: 0, buffer: corners, offset: 0, size: 48 },
    { op: "setVertexBuffer", slot: 1, buffer: areas, offset: 0, size: 64 },
    { op: "draw", vertexCount: 6, instanceCount: 1, firstVertex: 0, firstInstance: 0 },
    { op: "endPass" },
    { op: "submit" },
    { op: "present", surface: "main", view },
  ]);
});

Deno.test("a null device takes its limits and features, and can keep no record", async () => {
  await using device = createNullDevice({
    limits: { maxBufferSize: 64 },
    features: [],
    record: false,
  });
  assertRefused("limit-exceeded", () => device.createBuffer({ usage: ["vertex"], size: 68 }));
  assertRefused("unsupported", () => device.createTimestamps({ count: 2 }), "timestamp-query");
  assertRefused(
    "unsupported",
    () =>
      device.createTexture({ width: 4, height: 4, format: "bc7-rgba-unorm", usage: ["sampled"] }),
  );
  device.submit(() => {});
  assert.deepEqual(device.commands, []);
});

Deno.test("a surface keeps acquire and present in step", async () => {
  const device = createNullDevice();
  const surface = createNullSurface(device, { label: "main", width: 0, height: 4 });
  assertRefused("surface-empty", () => surface.acquire());
  assertRefused("invalid-state", () => surface.present());
  assertRefused("limit-exceeded", () => surface.resize(4, 2 ** 20));
  surface.resize(4, 4);
  const view = surface.acquire();
  assertRefused("invalid-state", () => surface.acquire());
  assertRefused("in-use", () => device.release(view));
  device.submit(() => assertRefused("invalid-state", () => surface.present()));
  surface.present();
  assert.equal(device.isLive(view), false);
  assert.equal(device.stats().created.textureView, 0);
  assertRefused(
    "incompatible",
    () => createWebGpuSurface(device, { width: 1, height: 1, getContext: () => null }),
  );
  surface.acquire();
  assert.deepEqual(await device.close(), [{ kind: "surface", label: "main" }]);
  assert.ok(surface.closed);
});

for (const code of ["surface-outdated", "surface-lost", "surface-timeout"] as const) {
  Deno.test(`a null surface fails once with ${code}`, async () => {
    await using device = createNullDevice();
    using surface = createNullSurface(device, { width: 4, height: 4 });
    device.failNext(code);
    device.failNext(code, { at: "present" });
    assertRefused(code, () => surface.acquire());
    surface.acquire();
    assertRefused(code, () => surface.present());
    surface.acquire();
    surface.present();
  });
}

Deno.test("a null device runs out of memory at the chosen allocation", async () => {
  await using device = createNullDevice();
  const create = () => device.createBuffer({ usage: ["vertex"], size: 4 });
  device.failNext("out-of-memory", { after: 1 });
  create();
  assertRefused("out-of-memory", create);
  create();
  assert.equal(device.stats().live.buffer, 2);
});

Deno.test("a lost device refuses work and still lets owners clean up", async () => {
  const device = createNullDevice();
  const surface = createNullSurface(device, { width: 4, height: 4 });
  const buffer = device.createBuffer({ usage: ["vertex"], size: 4 });
  surface.acquire();
  device.failNext("device-lost");
  assertRefused("device-lost", () => device.submit(() => {}));
  assert.ok(device.isLost);
  assert.equal((await device.lost).code, "device-lost");
  assertRefused("device-lost", () => device.createSampler());
  assertRefused("device-lost", () => surface.present());
  await assertRejected("device-lost", device.readBuffer(buffer));
  await assertRejected("device-lost", device.flush());
  await device.throttle();
  device.release(buffer);
  surface.close();
  assert.deepEqual(await device.close(), []);
});

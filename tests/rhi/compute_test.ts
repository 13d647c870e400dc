import type { BindGroupLayoutEntry, Device } from "../../rhi/mod.ts";
import { assert } from "../support/assert.ts";
import { assertRefused, contractTest } from "./contract.ts";
import sampleCode from "./shaders/sample.wgsl" with { type: "text" };
import scaleCode from "./shaders/scale.wgsl" with { type: "text" };

function createScaler(device: Device) {
  const shader = device.createShader({ source: { kind: "wgsl", code: scaleCode } });
  const createLayout = () =>
    device.createBindGroupLayout({
      entries: [{ binding: 0, kind: "storage", stages: ["compute"] }],
    });
  const buffer = device.createBuffer({
    label: "numbers",
    usage: ["storage", "indirect"],
    data: new Uint32Array([1, 2, 3, 4]),
  });
  return {
    buffer,
    // Each has a layout of its own: equal layouts are interchangeable.
    pipeline: device.createComputePipeline({
      shader,
      layouts: [createLayout()],
      constants: { factor: 10 },
    }),
    group: device.createBindGroup({ layout: createLayout(), entries: [{ binding: 0, buffer }] }),
  };
}

contractTest("dispatches run in order, directly and indirectly", async (device, runsShaders) => {
  const { buffer, pipeline, group } = createScaler(device);
  const grid = device.createBuffer({ usage: ["indirect"], data: new Uint32Array([0, 2, 1, 1]) });
  device.submit((encoder) =>
    encoder.computePass({}, (pass) => {
      assertRefused("missing-binding", () => pass.dispatch(1));
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatch(3);
      pass.dispatchIndirect(grid, 4);
      assertRefused("limit-exceeded", () => pass.dispatch(2 ** 32));
      assertRefused("out-of-range", () => pass.dispatchIndirect(grid, 8));
      assertRefused("usage-conflict", () => pass.dispatchIndirect(buffer, 0), '"numbers"');
    })
  );
  const reading = device.readBuffer(buffer);
  device.writeBuffer(buffer, 0, new Uint32Array(4));
  assert.deepEqual(
    [...new Uint32Array((await reading).buffer)],
    runsShaders ? [100, 200, 30, 4] : [1, 2, 3, 4],
  );
  assert.equal(device.stats().dispatches, 2);
});

contractTest(
  "shaders read array mips and BC cube faces, and write storage textures",
  async (device, runsShaders) => {
    const layers = device.createTexture({
      kind: "2d-array",
      width: 2,
      height: 2,
      layers: 2,
      mipLevels: 2,
      format: "rgba8unorm-srgb",
      usage: ["sampled"],
    });
    device.writeTexture(layers, new Uint8Array([255, 188, 0, 255]), { mip: 1, layer: 1 });
    const cube = device.createTexture({
      kind: "cube",
      width: 4,
      height: 4,
      format: "bc1-rgba-unorm",
      usage: ["sampled"],
    });
    // A block whose first colour is RGB565 blue, and whose texels all choose that colour.
    device.writeTexture(cube, new Uint16Array([0x001f, 0, 0, 0]), { layer: 3 });
    const canvas = device.createTexture({
      width: 2,
      height: 1,
      format: "rgba8unorm",
      usage: ["storage", "copy-src"],
    });
    const samples = device.createBuffer({ usage: ["storage"], size: 32 });
    const slots: Omit<BindGroupLayoutEntry, "binding" | "stages">[] = [
      { kind: "storage" },
      { kind: "sampler" },
      { kind: "texture", viewKind: "2d-array" },
      { kind: "texture", viewKind: "cube" },
      { kind: "storage-texture", format: "rgba8unorm" },
    ];
    const layout = device.createBindGroupLayout({
      entries: slots.map((slot, binding) => ({ ...slot, binding, stages: ["compute"] })),
    });
    const views = [layers, cube, canvas].map((texture) => ({
      view: device.createTextureView(texture),
    }));
    const resources = [{ buffer: samples }, { sampler: device.createSampler() }, ...views];
    const createGroup = (list: typeof resources) =>
      device.createBindGroup({
        layout,
        entries: list.map((resource, binding) => ({ ...resource, binding })),
      });
    assertRefused("missing-binding", () => createGroup(resources.slice(0, 4)), "binding 4");
    assertRefused(
      "incompatible",
      () => createGroup(resources.with(2, views[1])),
      "cube",
      "2d-array",
    );
    assertRefused("incompatible", () => createGroup(resources.with(1, views[1])), "sampler");
    const shader = device.createShader({ source: { kind: "wgsl", code: sampleCode } });
    device.submit((encoder) =>
      encoder.computePass({}, (pass) => {
        pass.setPipeline(device.createComputePipeline({ shader, layouts: [layout] }));
        pass.setBindGroup(0, createGroup(resources));
        pass.dispatch(1);
      })
    );
    if (!runsShaders) return;
    const values = new Float32Array((await device.readBuffer(samples)).buffer);
    // sRGB 188 is linear 0.503.
    assert.deepEqual([...values].map((value) => Math.round(value * 10) / 10), [
      1,
      0.5,
      0,
      1,
      0,
      0,
      1,
      1,
    ]);
    assert.deepEqual([...await device.readTexture(canvas)], [0, 0, 0, 0, 0, 255, 0, 255]);
  },
);

contractTest(
  "timestamps bracket a pass, and unwritten ones read as zero",
  async (device, runsShaders) => {
    const { pipeline, group } = createScaler(device);
    const set = device.createTimestamps({ count: 5 });
    assert.deepEqual(await device.readTimestamps(set), new BigUint64Array(5));
    device.submit((encoder) => {
      assertRefused(
        "out-of-range",
        () => encoder.computePass({ timestamps: { set, end: 5 } }, () => {}),
      );
      assertRefused(
        "invalid-argument",
        () => encoder.computePass({ timestamps: { set } }, () => {}),
      );
      encoder.computePass({ timestamps: { set, begin: 1, end: 3 } }, (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatch(4);
      });
    });
    const [before, begin, between, end, after] = await device.readTimestamps(set);
    assert.deepEqual([before, between, after], [0n, 0n, 0n]);
    if (runsShaders) {
      assert.ok(begin > 0n && end > begin, `${begin} to ${end}`);
    }
  },
);

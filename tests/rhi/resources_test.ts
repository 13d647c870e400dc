import type { BufferDescriptor, RhiErrorCode, TextureDescriptor } from "../../rhi/mod.ts";
import { assert } from "../support/assert.ts";
import { assertRefused, assertRejected, contractTest, ramp } from "./contract.ts";

contractTest("a buffer keeps its logical size", async (device) => {
  const buffer = device.createBuffer({ label: "odd", usage: ["index"], data: ramp(6) });
  assert.deepEqual(await device.readBuffer(buffer), ramp(6));
  assert.equal(device.stats().bufferBytes, 6);
  device.writeBuffer(buffer, 4, ramp(2, 50));
  assert.deepEqual([...await device.readBuffer(buffer, 3, 3)], [4, 50, 51]);
  assertRefused("out-of-range", () => device.writeBuffer(buffer, 4, ramp(4)), '"odd"', "8", "6");
  assertRefused("misaligned", () => device.writeBuffer(buffer, 0, ramp(2)));
  assertRefused("misaligned", () => device.writeBuffer(buffer, 2, ramp(4)));
  await assertRejected("out-of-range", device.readBuffer(buffer, 0, 8));
});

contractTest("writes take any view, and empty or detached data writes nothing", async (device) => {
  const buffer = device.createBuffer({ usage: ["storage"], size: 16, data: ramp(3) });
  device.writeBuffer(buffer, 4, new DataView(ramp(12).buffer, 8, 4));
  device.writeBuffer(buffer, 8, new Uint16Array(ramp(8).buffer).subarray(2));
  const shared = new Uint8Array(new SharedArrayBuffer(4)).fill(7);
  device.writeBuffer(buffer, 12, shared);
  const detached = new Float32Array(4);
  detached.buffer.transfer();
  for (const data of [new Uint8Array(), detached]) device.writeBuffer(buffer, 0, data);
  assert.deepEqual([...await device.readBuffer(buffer)], [
    1,
    2,
    3,
    0,
    9,
    10,
    11,
    12,
    5,
    6,
    7,
    8,
    7,
    7,
    7,
    7,
  ]);
  assert.deepEqual([device.stats().uploads, device.stats().bytesWritten], [4, 15]);
  assertRefused("invalid-argument", () => device.writeBuffer(buffer, 0, [1, 2, 3, 4] as never));

  const texture = device.createTexture({
    width: 1,
    height: 1,
    format: "rgba8unorm",
    usage: ["copy-src"],
  });
  device.writeTexture(texture, shared);
  assert.deepEqual([...await device.readTexture(texture)], [7, 7, 7, 7]);
});

contractTest("wrong descriptors are refused and create nothing", (device) => {
  const buffers: [RhiErrorCode, Partial<BufferDescriptor>][] = [
    ["invalid-argument", { size: 0 }],
    ["invalid-argument", { size: NaN }],
    ["invalid-argument", { usage: [] }],
    ["invalid-argument", { usage: ["vertices" as never] }],
    ["limit-exceeded", { size: device.limits.maxBufferSize + 1 }],
    ["out-of-range", { data: ramp(8) }],
  ];
  for (const [code, fault] of buffers) {
    assertRefused(
      code,
      () => device.createBuffer({ label: "b", usage: ["vertex"], size: 4, ...fault }),
      '"b"',
    );
  }
  const textures: [RhiErrorCode, Partial<TextureDescriptor>][] = [
    ["invalid-argument", { width: 0 }],
    ["limit-exceeded", { height: device.limits.maxTextureDimension2D + 1 }],
    ["out-of-range", { mipLevels: 5 }],
    ["invalid-argument", { layers: 2 }],
    ["invalid-argument", { kind: "cube", height: 4 }],
    ["invalid-argument", { samples: 4 }],
    ["invalid-argument", { format: "constructor" as never }],
    ["unsupported", { format: "rgba8unorm-srgb", usage: ["storage"] }],
    ["unsupported", { format: "bc7-rgba-unorm", usage: ["attachment"] }],
    ["misaligned", { format: "bc1-rgba-unorm", width: 6 }],
  ];
  const valid = {
    label: "t",
    width: 8,
    height: 8,
    format: "rgba8unorm",
    usage: ["sampled"],
  } as const;
  for (const [code, fault] of textures) {
    assertRefused(code, () => device.createTexture({ ...valid, ...fault }), '"t"');
  }
  assertRefused("invalid-argument", () => device.createSampler({ maxAnisotropy: 8 }));
  assertRefused(
    "invalid-argument",
    () => device.createShader({ source: { kind: "glsl" as never, code: "" } }),
  );
  assert.ok(Object.values(device.stats().created).every((count) => count === 0));
});

contractTest("texture rows are unpadded in every mip, layer and region", async (device) => {
  const texture = device.createTexture({
    kind: "2d-array",
    width: 7,
    height: 6,
    layers: 2,
    mipLevels: 2,
    format: "rg8unorm",
    usage: ["copy-src"],
  });
  assert.equal(device.stats().textureBytes, (7 * 6 + 3 * 3) * 2 * 2);
  assert.equal(device.describeTexture(texture).samples, 1);
  device.writeTexture(texture, ramp(18), { mip: 1, layer: 1 });
  device.writeTexture(texture, ramp(4, 100), { mip: 1, layer: 1, x: 2, y: 1 });
  assert.deepEqual([...await device.readTexture(texture, { mip: 1, layer: 1, x: 1, y: 1 })], [
    9,
    10,
    100,
    101,
    15,
    16,
    102,
    103,
  ]);
  assert.deepEqual(await device.readTexture(texture, { mip: 1 }), new Uint8Array(18));
  assertRefused(
    "out-of-range",
    () => device.writeTexture(texture, ramp(17), { mip: 1 }),
    "18",
    "17",
  );
  assertRefused("out-of-range", () => device.writeTexture(texture, ramp(2), { x: 7 }));
});

contractTest("compressed mips smaller than a block take a whole block", async (device) => {
  const texture = device.createTexture({
    width: 12,
    height: 8,
    mipLevels: 4,
    format: "bc1-rgba-unorm",
    usage: ["sampled", "copy-src"],
  });
  for (const [mip, blocks] of [6, 2, 1, 1].entries()) {
    device.writeTexture(texture, ramp(blocks * 8, mip), { mip });
    assert.deepEqual(await device.readTexture(texture, { mip }), ramp(blocks * 8, mip));
  }
  assertRefused(
    "misaligned",
    () => device.writeTexture(texture, ramp(8), { x: 2, width: 4, height: 4 }),
  );
});

for (const width of [3, 256]) {
  contractTest(
    `copies carry rows of ${width} bytes from buffer to texture and back`,
    async (device) => {
      const usage = ["copy-src", "copy-dst"] as const;
      const size = width * 4;
      const [start, middle, end] = [0, 1, 2].map(() => device.createBuffer({ usage, size }));
      const [first, second] = [0, 1].map(() =>
        device.createTexture({ width, height: 5, format: "r8unorm", usage })
      );
      device.submit((encoder) => {
        encoder.copyBufferToTexture({ from: start, to: first, region: { height: 4 } });
        encoder.copyTexture({
          from: first,
          fromRegion: { height: 4 },
          to: second,
          toRegion: { y: 1 },
        });
        encoder.copyTextureToBuffer({ from: second, region: { y: 1 }, to: middle });
        encoder.copyBuffer({ from: middle, to: end, size });
        encoder.clearBuffer(end, 4, 4);
        // A write is ordered before the submission, even one made while that is recorded.
        device.writeBuffer(start, 0, ramp(size));
      });
      assert.deepEqual(await device.readBuffer(end), ramp(size).fill(0, 4, 8));
    },
  );
}

contractTest("a copy may start and end inside a word of an untouched buffer", async (device) => {
  const usage = ["copy-src", "copy-dst"] as const;
  const [zeros, target] = [0, 1].map(() => device.createBuffer({ usage, size: 12 }));
  const texture = device.createTexture({ width: 3, height: 3, format: "r8unorm", usage });
  device.writeTexture(texture, ramp(9));
  device.submit((encoder) => {
    encoder.copyBufferToTexture({
      from: zeros,
      fromOffset: 1,
      to: texture,
      region: { y: 1, height: 1 },
    });
    encoder.copyTextureToBuffer({ from: texture, to: target, toOffset: 1 });
  });
  assert.deepEqual([...await device.readBuffer(target)], [0, 1, 2, 3, 0, 0, 0, 7, 8, 9, 0, 0]);
});

contractTest("wrong copies are refused", (device) => {
  const both = device.createBuffer({ usage: ["copy-src", "copy-dst"], size: 16 });
  const plain = device.createBuffer({ label: "plain", usage: ["vertex"], size: 16 });
  const shape = { width: 4, height: 4, usage: ["copy-src", "copy-dst"] } as const;
  const color = device.createTexture({ ...shape, format: "rgba8unorm" });
  const depth = device.createTexture({ ...shape, format: "depth32float" });
  device.submit((encoder) => {
    assertRefused(
      "missing-usage",
      () => encoder.copyBuffer({ from: both, to: plain, size: 4 }),
      '"plain"',
      "copy-dst",
    );
    assertRefused(
      "usage-conflict",
      () => encoder.copyBuffer({ from: both, to: both, toOffset: 8, size: 4 }),
    );
    assertRefused("out-of-range", () => encoder.copyTextureToBuffer({ from: color, to: both }));
    assertRefused("incompatible", () => encoder.copyTexture({ from: color, to: depth }));
    assertRefused("unsupported", () => encoder.copyBufferToTexture({ from: both, to: depth }));
  });
});

contractTest(
  "a shader too deep for the compiler's stack is refused; a merely long one is not",
  (device) => {
    const compile = (body: string) =>
      device.createShader({ source: { kind: "wgsl", code: `fn f(a: f32) { ${body} }` } });
    const shapes = [
      (n: number) => `_ = ${"abs(".repeat(n)}a${")".repeat(n)};`,
      (n: number) => `_ = a${" + a".repeat(n)};`,
      (n: number) => `_ = vec2f(a)${".yx".repeat(n)};`,
      (n: number) => `if true {}${" else if true {}".repeat(n)}`,
    ];
    for (const shape of shapes) {
      compile(shape(395));
      assertRefused("limit-exceeded", () => compile(shape(10_000)));
    }
    compile(
      `_ = array(${"vec2f(-1.0), ".repeat(2000)}); ${"if true {} else {} ".repeat(2000)} /* ${
        "-".repeat(2000)
      } */`,
    );
  },
);

contractTest("a label stays text in messages", (device) => {
  const buffer = device.createBuffer({ label: "a\x1b[2J\0\x9b", usage: ["vertex"], size: 4 });
  assertRefused(
    "out-of-range",
    () => device.writeBuffer(buffer, 4, ramp(4)),
    '"a\\u001b[2J\\u0000\\u009b"',
  );
});

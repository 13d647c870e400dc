import type {
  DepthState,
  Device,
  DrawRecorder,
  RenderPass,
  RenderPassDescriptor,
} from "../../rhi/mod.ts";
import { assert } from "../support/assert.ts";
import {
  AREA,
  assertRefused,
  BLACK,
  contractTest,
  createPainter,
  createTarget,
  PAINT,
  picture,
} from "./contract.ts";

/** Draws on black and, where shaders run, compares the picture. */
async function assertDraws(
  device: Device,
  runsShaders: boolean,
  expected: string,
  record: (pass: RenderPass) => void,
  rest: Partial<RenderPassDescriptor> = {},
) {
  const { texture, view } = createTarget(device);
  device.submit((encoder) =>
    encoder.renderPass({ colors: [{ view, clear: BLACK }], ...rest }, record)
  );
  if (runsShaders) assert.equal(await picture(device, texture), expected);
}

contractTest("plain, instanced, indexed and indirect draws", async (device, runsShaders) => {
  const painter = createPainter(device);
  const pipeline = painter.createPipeline();
  const square = [0, 1, 2, 0, 2, 5];
  const short = device.createBuffer({ usage: ["index"], data: new Uint16Array([9, ...square]) });
  const long = device.createBuffer({
    usage: ["index"],
    data: new Uint32Array([9, ...square.map((index) => index + 2)]),
  });
  const indirect = device.createBuffer({
    usage: ["indirect"],
    data: new Uint32Array([6, 2, 0, 0, 6, 2, 1, 0, 0]),
  });
  const ways: ((pass: RenderPass) => void)[] = [
    (pass) => pass.draw(6, 2),
    (pass) => (pass.draw(3, 2), pass.draw(3, 1, 3), pass.draw(3, 1, 3, 1)),
    (pass) => (pass.setIndexBuffer(short, "uint16", 2), pass.drawIndexed(6, 2)),
    (pass) => (pass.setIndexBuffer(long, "uint32"), pass.drawIndexed(6, 2, 1, -2)),
    (pass) => pass.drawIndirect(indirect, 0),
    (pass) => (pass.setIndexBuffer(short, "uint16"), pass.drawIndexedIndirect(indirect, 16)),
  ];
  for (const draw of ways) {
    await assertDraws(device, runsShaders, "GG.. GG.. ..GG ..GG", (pass) => {
      pass.setPipeline(pipeline);
      painter.bind(pass, PAINT.green, AREA.topLeft);
      draw(pass);
    });
  }
  assert.deepEqual([device.stats().draws, device.stats().submits], [8, 6]);
});

contractTest(
  "a bundle of indirect draws replays with the buffer's latest arguments",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const pipeline = painter.createPipeline();
    const indices = device.createBuffer({
      usage: ["index"],
      data: new Uint16Array([0, 1, 2, 3, 4, 5]),
    });
    const indirect = device.createBuffer({
      usage: ["indirect"],
      data: new Uint32Array([6, 1, 0, 0, 0, 6, 0, 0, 0, 0]),
    });
    const bundle = device.createBundle({ colors: ["rgba8unorm"] }, (draws) => {
      draws.setPipeline(pipeline);
      draws.setIndexBuffer(indices, "uint16");
      painter.bind(draws, PAINT.red, AREA.topLeft);
      draws.drawIndexedIndirect(indirect, 0);
      painter.bind(draws, PAINT.blue, AREA.bottomRight);
      draws.drawIndexedIndirect(indirect, 20);
    });
    await assertDraws(
      device,
      runsShaders,
      "RR.. RR.. .... ....",
      (pass) => pass.drawBundle(bundle),
    );
    device.writeBuffer(indirect, 24, new Uint32Array([1]));
    await assertDraws(device, runsShaders, "RR.. RR.. ..BB ..BB", (pass) => {
      pass.setPipeline(pipeline);
      painter.bind(pass, PAINT.red);
      pass.drawBundle(bundle);
      assertRefused("missing-binding", () => pass.draw(6));
    });
    assert.equal(device.stats().draws, 4);
  },
);

contractTest(
  "16-bit indices may start inside a word of an untouched buffer",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const pipeline = painter.createPipeline();
    const record = (draws: DrawRecorder) => {
      draws.setPipeline(pipeline);
      painter.bind(draws, PAINT.red);
      draws.setIndexBuffer(device.createBuffer({ usage: ["index"], size: 8 }), "uint16", 2);
      draws.drawIndexed(3);
    };
    await assertDraws(device, runsShaders, ".... .... .... ....", (pass) => {
      record(pass);
      pass.drawBundle(device.createBundle({ colors: ["rgba8unorm"] }, record));
    });
  },
);

contractTest(
  "viewport and scissor start at the top left and stay inside",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    await assertDraws(device, runsShaders, "..RR ..RR ..G. ....", (pass) => {
      pass.setPipeline(painter.createPipeline());
      painter.bind(pass, PAINT.red);
      pass.setViewport({ x: 2, y: 0, width: 2, height: 2 });
      pass.draw(6);
      painter.bind(pass, PAINT.green);
      pass.setViewport({ x: 0, y: 0, width: 4, height: 4 });
      pass.setScissor({ x: 2, y: 2, width: 1, height: 1 });
      pass.draw(6);
      for (const set of ["setViewport", "setScissor"] as const) {
        assertRefused("invalid-argument", () => pass[set]({ x: 0, y: 0, width: 0, height: 1 }));
        assertRefused("invalid-argument", () => pass[set]({ x: NaN, y: 0, width: 1, height: 1 }));
        assertRefused("out-of-range", () => pass[set]({ x: 3, y: 0, width: 2, height: 1 }), "4x4");
        assertRefused("out-of-range", () => pass[set]({ x: 0, y: -1, width: 2, height: 2 }));
      }
    });
  },
);

contractTest("culling follows the front face", async (device, runsShaders) => {
  const painter = createPainter(device);
  await assertDraws(device, runsShaders, "RR.. RR.. ..GG ..GG", (pass) => {
    for (
      const [cull, frontFace, paint, area] of [
        ["back", "ccw", PAINT.red, AREA.topLeft],
        ["front", "cw", PAINT.green, AREA.bottomRight],
        ["front", "ccw", PAINT.blue, AREA.all],
      ] as const
    ) {
      pass.setPipeline(painter.createPipeline({ cull, frontFace }));
      painter.bind(pass, paint, area);
      pass.draw(6);
    }
  });
});

contractTest(
  "reversed depth keeps the nearer draw, and can be read",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const depth = createTarget(device, { format: "depth32float" });
    await assertDraws(device, runsShaders, "BBRR BBRR RRRR RRRR", (pass) => {
      pass.setPipeline(
        painter.createPipeline({
          depth: { format: "depth32float", write: true, compare: "greater-equal" },
        }),
      );
      painter.bind(pass, PAINT.blue, AREA.topLeft);
      pass.draw(6);
      painter.bind(pass, PAINT.red);
      pass.draw(6);
    }, { depth: { view: depth.view, clear: 0 } });
    const depths = new Float32Array((await device.readTexture(depth.texture)).buffer);
    if (runsShaders) assert.deepEqual([...depths.subarray(0, 4)], [0.75, 0.75, 0.25, 0.25]);
  },
);

contractTest(
  "a depth-only pass writes a stencil mask that the next pass loads",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const { view } = createTarget(device, { format: "depth24plus-stencil8" });
    const depth: DepthState = { format: "depth24plus-stencil8", write: false, compare: "always" };
    device.submit((encoder) =>
      encoder.renderPass({ colors: [], depth: { view, clear: 0, stencilClear: 1 } }, (pass) => {
        pass.setPipeline(
          painter.createPipeline({ colors: [], depth: { ...depth, stencil: { pass: "replace" } } }),
        );
        pass.setStencilReference(5);
        painter.bind(pass, PAINT.red, AREA.bottomRight);
        pass.draw(6);
      })
    );
    await assertDraws(device, runsShaders, "GGGG GGGG GG.. GG..", (pass) => {
      pass.setPipeline(
        painter.createPipeline({ depth: { ...depth, stencil: { compare: "equal" } } }),
      );
      pass.setStencilReference(1);
      painter.bind(pass, PAINT.green);
      pass.draw(6);
    }, { depth: { view } });
  },
);

contractTest(
  "a pass loads, blends and masks; a discarded attachment is zero",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const { texture, view } = createTarget(device);
    const add = { src: "constant", dst: "one" } as const;
    const pipeline = painter.createPipeline({
      colors: [{ format: "rgba8unorm", blend: { color: add, alpha: add }, writeMask: 2 }],
    });
    device.submit((encoder) => {
      encoder.renderPass({ colors: [{ view, clear: [1, 0, 0, 1] }] }, () => {});
      encoder.renderPass({ colors: [{ view }] }, (pass) => {
        pass.setPipeline(pipeline);
        painter.bind(pass, PAINT.glass, AREA.topLeft);
        pass.draw(6);
        pass.setBlendConstant([1, 1, 1, 1]);
        pass.draw(6);
      });
    });
    if (runsShaders) assert.equal(await picture(device, texture), "YYRR YYRR RRRR RRRR");
    device.submit((encoder) => encoder.renderPass({ colors: [{ view, store: false }] }, () => {}));
    assert.equal(await picture(device, texture), ".... .... .... ....");
  },
);

contractTest(
  "two attachments take their own outputs, and sRGB encodes after blending",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const color = createTarget(device, { format: "rgba8unorm-srgb" });
    const ids = createTarget(device, { format: "r32uint" });
    const over = { src: "src-alpha", dst: "one-minus-src-alpha" } as const;
    const pipeline = painter.createPipeline({
      fragmentEntry: "fragment_both",
      colors: [{ format: "rgba8unorm-srgb", blend: { color: over, alpha: over } }, {
        format: "r32uint",
      }],
    });
    device.submit((encoder) =>
      encoder.renderPass({
        colors: [{ view: color.view, clear: BLACK }, { view: ids.view, clear: [3, 0, 0, 0] }],
      }, (pass) => {
        pass.setPipeline(pipeline);
        painter.bind(pass, PAINT.glass, AREA.topLeft);
        pass.draw(6);
      })
    );
    if (!runsShaders) return;
    const [red] = await device.readTexture(color.texture);
    // One level either way for the rounding of the driver's sRGB table.
    assert.ok(Math.abs(red - 255 * (1.055 * 0.5 ** (1 / 2.4) - 0.055)) <= 1, `${red}`);
    assert.deepEqual([
      ...new Uint32Array((await device.readTexture(ids.texture, { height: 1 })).buffer),
    ], [77, 77, 3, 3]);
  },
);

contractTest("four samples resolve a half-covered pixel to half", async (device, runsShaders) => {
  const painter = createPainter(device);
  const samples = createTarget(device, { samples: 4 });
  const resolved = createTarget(device);
  device.submit((encoder) =>
    encoder.renderPass({
      colors: [{ view: samples.view, resolve: resolved.view, clear: BLACK, store: false }],
    }, (pass) => {
      pass.setPipeline(painter.createPipeline({ samples: 4 }));
      painter.bind(pass, PAINT.red, AREA.oneAndAHalfColumns);
      pass.draw(6);
    })
  );
  const row = await device.readTexture(resolved.texture, { height: 1 });
  if (runsShaders) assert.deepEqual([row[0], Math.abs(row[4] - 127.5), row[8]], [255, 0.5, 0]);
});

contractTest(
  "a wrong draw is refused at its call, and the pass carries on",
  async (device, runsShaders) => {
    const painter = createPainter(device);
    const { group, corners, paints } = painter;
    const indices = device.createBuffer({
      label: "three",
      usage: ["index"],
      data: new Uint16Array(3),
    });
    const other = device.createBindGroup({
      layout: device.createBindGroupLayout({ entries: [] }),
      entries: [],
    });
    await assertDraws(device, runsShaders, "RRRR RRRR RRRR RRRR", (pass) => {
      assertRefused("missing-binding", () => pass.draw(6), "setPipeline");
      assertRefused(
        "incompatible",
        () => pass.setPipeline(painter.createPipeline({ samples: 4 })),
        "4x",
        "1x",
      );
      pass.setPipeline(painter.createPipeline());
      assertRefused("missing-binding", () => pass.draw(6), "bind group 0");
      assertRefused("limit-exceeded", () => pass.setBindGroup(4, group, [0]));
      assertRefused("incompatible", () => pass.setBindGroup(0, group));
      assertRefused("misaligned", () => pass.setBindGroup(0, group, [4]));
      assertRefused("out-of-range", () => pass.setBindGroup(0, group, [1024]));
      pass.setBindGroup(0, group, new Uint32Array([0]));
      assertRefused("missing-binding", () => pass.draw(6), "vertex slot 0");
      assertRefused("missing-usage", () => pass.setVertexBuffer(0, paints), '"paints"');
      assertRefused("invalid-handle", () => pass.setVertexBuffer(0, group as never));
      assertRefused("out-of-range", () => pass.setVertexBuffer(0, corners, 48));
      painter.bind(pass, PAINT.red);
      pass.draw(6);
      assertRefused("out-of-range", () => pass.draw(7), '"corners"');
      assertRefused("out-of-range", () => pass.draw(6, 2, 0, 3), '"areas"');
      assertRefused("invalid-argument", () => pass.draw(-1));
      assertRefused("missing-binding", () => pass.drawIndexed(3), "setIndexBuffer");
      pass.setIndexBuffer(indices, "uint16");
      assertRefused("out-of-range", () => pass.drawIndexed(4), '"three"');
      pass.setBindGroup(0, other);
      assertRefused("incompatible", () => pass.draw(6));
    });
    assert.equal(device.stats().draws, 1);
  },
);

contractTest("a pass cannot sample what it draws to, but can sample another mip", (device) => {
  const texture = device.createTexture({
    label: "chain",
    width: 4,
    height: 4,
    mipLevels: 2,
    format: "rgba8unorm",
    usage: ["attachment", "sampled"],
  });
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, kind: "texture", stages: ["fragment"] }],
  });
  const views = [0, 1].map((baseMip) =>
    device.createTextureView(texture, { baseMip, mipCount: 1 })
  );
  const groups = views.map((view) =>
    device.createBindGroup({ layout, entries: [{ binding: 0, view }] })
  );
  device.submit((encoder) => {
    encoder.renderPass({ colors: [{ view: views[1] }] }, (pass) => {
      pass.setBindGroup(0, groups[0]);
      assertRefused("usage-conflict", () => pass.setBindGroup(0, groups[1]), '"chain"');
    });
    const begin = (colors: RenderPassDescriptor["colors"]) => () =>
      encoder.renderPass({ colors }, () => {});
    assertRefused("usage-conflict", begin([{ view: views[0] }, { view: views[0] }]));
    assertRefused("incompatible", begin([{ view: views[0] }, { view: views[1] }]), "4x4", "2x2");
    assertRefused("invalid-argument", begin([]));
  });
});

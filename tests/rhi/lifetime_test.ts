import type { Encoder, RenderPass } from "../../rhi/mod.ts";
import { createNullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import {
  assertRefused,
  assertRejected,
  BLACK,
  contractTest,
  createPainter,
  createTarget,
  PAINT,
  picture,
  ramp,
} from "./contract.ts";

contractTest("a released handle stays stale however often its slot is reused", (device) => {
  const first = device.createBuffer({ label: "first", usage: ["vertex"], size: 4 });
  device.release(first);
  assertRefused("stale-handle", () => device.release(first), '"first"');
  const seen = new Set([first]);
  for (let round = 0; round < 1500; round++) {
    const next = device.createBuffer({ usage: ["vertex"], size: 4 });
    assert.ok(!seen.has(next) && device.isLive(next) && !device.isLive(first));
    seen.add(next);
    device.release(next);
  }
  assertRefused("stale-handle", () => device.writeBuffer(first, 0, ramp(4)));
  const { created, live, bufferBytes } = device.stats();
  assert.deepEqual([created.buffer, live.buffer, bufferBytes], [1501, 0, 0]);
  for (const junk of [0, -1, 1.5, NaN, undefined, "1"]) {
    assertRefused("invalid-handle", () => device.release(junk as never));
  }
});

contractTest("a handle of another device is refused", async (device) => {
  await using other = createNullDevice();
  device.createSampler();
  const foreign = other.createSampler();
  assertRefused("invalid-handle", () => device.release(foreign), "another device");
});

contractTest("a live dependant blocks release and is named", (device) => {
  const { shader, layout, group, paints, corners, createPipeline, bind } = createPainter(device);
  const { texture, view } = createTarget(device, { label: "target" });
  const pipeline = createPipeline();
  const bundle = device.createBundle({ label: "scene", colors: ["rgba8unorm"] }, (draws) => {
    draws.setPipeline(pipeline);
    bind(draws, PAINT.red);
  });
  assertRefused("in-use", () => device.release(paints), 'buffer "paints"', 'bind group "paint"');
  assertRefused("in-use", () => device.release(shader), 'render pipeline "paint"');
  assertRefused("in-use", () => device.release(texture), 'texture view "target"');
  for (const held of [group, corners, pipeline]) {
    assertRefused("in-use", () => device.release(held), 'bundle "scene"');
  }
  assert.deepEqual(device.dependants(layout).map(({ kind }) => kind), [
    "bindGroup",
    "renderPipeline",
  ]);
  for (const handle of [bundle, pipeline, group, layout, shader, paints, corners, view, texture]) {
    device.release(handle);
  }
});

contractTest(
  "work keeps what was released while it was recorded or queued",
  async (device, runsShaders) => {
    const { group, paints, corners, areas, createPipeline, bind } = createPainter(device);
    const { texture, view } = createTarget(device);
    device.submit((encoder) =>
      encoder.renderPass({ colors: [{ view, clear: BLACK }] }, (pass) => {
        pass.setPipeline(createPipeline());
        bind(pass, PAINT.blue);
        for (const handle of [group, paints, corners]) device.release(handle);
        pass.draw(6);
      })
    );
    const drawn = picture(device, texture);
    for (const handle of [areas, view, texture]) device.release(handle);
    assert.equal(await drawn, runsShaders ? "BBBB BBBB BBBB BBBB" : ".... .... .... ....");
  },
);

contractTest(
  "a new buffer is zero, and earlier work still sees the one released before it",
  async (device) => {
    const describe = { usage: ["copy-src", "copy-dst"], size: 6 } as const;
    const [from, to] = [
      device.createBuffer({ ...describe, data: ramp(6) }),
      device.createBuffer(describe),
    ];
    let during = from;
    device.submit((encoder) => {
      encoder.copyBuffer({ from, to, size: 6 });
      device.release(from);
      during = device.createBuffer(describe);
    });
    const after = device.createBuffer(describe);
    const contents = await Promise.all(
      [to, during, after].map((buffer) => device.readBuffer(buffer)),
    );
    assert.deepEqual(contents, [ramp(6), new Uint8Array(6), new Uint8Array(6)]);
  },
);

contractTest("a bundle that fails holds nothing", (device) => {
  const buffer = device.createBuffer({ usage: ["vertex"], size: 4 });
  assertRefused("missing-binding", () =>
    device.createBundle({ colors: ["r8unorm"] }, (draws) => {
      draws.setVertexBuffer(0, buffer);
      draws.draw(1);
    }));
  assertRefused("stale-handle", () =>
    device.createBundle({ colors: ["r8unorm"] }, (draws) => {
      draws.setVertexBuffer(0, buffer);
      device.release(buffer);
    }));
  assert.equal(device.stats().created.bundle, 0);
});

contractTest("a callback that throws submits nothing", async (device) => {
  const buffer = device.createBuffer({ usage: ["copy-dst"], data: ramp(4) });
  const { view } = createTarget(device);
  assert.throws(() =>
    device.submit((encoder) => {
      encoder.clearBuffer(buffer);
      encoder.renderPass({ colors: [{ view }] }, () => assert.fail("mine"));
    }), /mine/);
  assert.deepEqual(await device.readBuffer(buffer), ramp(4));
  assert.equal(device.stats().submits, 0);
});

contractTest("encoders and passes work only inside their callbacks", async (device) => {
  const buffer = device.createBuffer({ usage: ["copy-dst"], size: 4 });
  const { view } = createTarget(device);
  let encoder!: Encoder;
  let pass!: RenderPass;
  let flushing!: Promise<void>;
  device.submit((given) => {
    encoder = given;
    encoder.renderPass({ colors: [{ view }] }, (given) => {
      pass = given;
      assertRefused("invalid-state", () => encoder.clearBuffer(buffer));
    });
    assertRefused("invalid-state", () => pass.draw(3));
    assertRefused("invalid-state", () => device.submit(() => {}));
    flushing = device.flush();
  });
  await assertRejected("invalid-state", flushing);
  assertRefused("invalid-state", () => encoder.clearBuffer(buffer));
  assertRefused(
    "invalid-argument",
    () => device.submit(async (late) => late.clearBuffer(await buffer)),
    "asynchronous",
  );
});

contractTest("closing reports leaks by label, and lets a read finish", async (device) => {
  device.release(device.createSampler({ label: "tidy" }));
  const buffer = device.createBuffer({ label: "forgotten", usage: ["vertex"], data: ramp(4) });
  const reading = device.readBuffer(buffer);
  assert.deepEqual(await device.close(), [{ kind: "buffer", label: "forgotten" }]);
  assert.deepEqual(await reading, ramp(4));
  assert.deepEqual(await device.close(), []);
  assert.equal(device.isLost, false);
  assertRefused("device-closed", () => device.createSampler());
  assertRefused("device-closed", () => device.release(buffer));
});

contractTest("a lost device's handle says so on the next device, closed or not", async (device) => {
  const old = createNullDevice();
  const [kept, released] = ["kept", "released"].map((label) =>
    old.createBuffer({ label, usage: ["vertex"], size: 4 })
  );
  old.lose();
  const fresh = [0, 1].map(() => device.createBuffer({ usage: ["vertex"], size: 4 }));
  assertRefused("device-lost", () => device.writeBuffer(kept, 0, ramp(4)), "create the resource");
  assertRefused("device-lost", () => old.writeBuffer(kept, 0, ramp(4)));
  old.release(released);
  assertRefused("stale-handle", () => old.release(released), '"released"');
  assert.deepEqual(await old.close(), [{ kind: "buffer", label: "kept" }]);
  assertRefused("device-lost", () => device.release(kept));
  assert.ok(!device.isLost && fresh.every((handle) => device.isLive(handle)));
});

Deno.test("the handles of lost devices are not remembered without end", async () => {
  await using next = createNullDevice();
  const loseWith = (count: number) => {
    const old = createNullDevice();
    const handles = Array.from({ length: count }, () => old.createSampler());
    old.lose();
    return handles[0];
  };
  const earlier = loseWith(20_000);
  assertRefused("device-lost", () => next.release(earlier));
  const later = loseWith(1);
  assertRefused("device-lost", () => next.release(later));
  assertRefused("stale-handle", () => next.release(earlier));
});

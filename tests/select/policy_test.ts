import {
  type AdapterFacts,
  parseSavedReport,
  selectAdapter,
  selectedAdapter,
  type SelectionConfig,
} from "../../select/mod.ts";
import { formatGpuRequest, parseGpuRequest, storableFingerprint } from "../../select/request.ts";
import { assert } from "../support/assert.ts";

const CARD = { name: "Card", vendorId: 2, deviceId: 2, class: "discrete", api: "vulkan" } as const;
const GIB = 2 ** 30;
const card = (facts: Partial<AdapterFacts> = {}): AdapterFacts => ({ ...CARD, ...facts });
const limits = (edge: number, buffers: number) => ({
  limits: { maxTextureDimension2D: edge, maxStorageBuffersPerShaderStage: buffers },
});
const codes = (facts: Partial<AdapterFacts>, config?: SelectionConfig) =>
  selectAdapter([card(facts)], config).adapters[0].rejections.map(({ code }) => code);

Deno.test("each rule outranks all that follow it, and the reason names it", () => {
  const worst = { ...limits(8192, 8), api: "opengl", vendorId: 9, deviceId: 9, name: "Z" } as const;
  const best = { ...limits(16384, 64), api: "dx12", vendorId: 1, deviceId: 1, name: "A" } as const;
  const cases: [RegExp, Partial<AdapterFacts>, Partial<AdapterFacts>][] = [
    [/by class/, worst, { ...best, class: "integrated" }],
    [/texture limit/, { ...worst, ...limits(32768, 8) }, best],
    [/storage-buffer limit/, { ...worst, ...limits(16384, 65) }, best],
    [/by API/, { vendorId: 9, api: "dx12", memoryBytes: GIB }, { memoryBytes: 8 * GIB }],
    [/memory \(24 GiB against 2 GiB/, { vendorId: 9, memoryBytes: 24 * GIB }, {
      memoryBytes: 2 * GIB,
    }],
    [/memory cannot be compared, and only the smaller vendor/, { vendorId: 1 }, {
      memoryBytes: GIB,
    }],
    [/vendor id decided; .*--gpu 0002:0002:vulkan/, { vendorId: 1, deviceId: 9 }, {}],
    [/device id decided/, { deviceId: 1, name: "Z" }, {}],
    [/name decided; .*--gpu 0\b/, { name: "A" }, {}],
  ];
  for (const [reason, winner, loser] of cases) {
    const report = selectAdapter([card(loser), card(winner)]);
    assert.equal(report.selected, 1, String(reason));
    assert.match(report.reason, reason);
  }
});

Deno.test("shared memory does not rank integrated GPUs", () => {
  const shared = (deviceId: number, memoryBytes: number) =>
    card({ class: "integrated", deviceId, memoryBytes });
  assert.equal(selectAdapter([shared(1, GIB), shared(2, 32 * GIB)]).selected, 0);
});

Deno.test("--present copy is advised for just the hardware that it would bring back", () => {
  const crash = (when: string) =>
    ({ rejections: [{ code: "driver-crashed", message: `its driver crashed ${when}` }] }) as const;
  const software = card({ class: "cpu", vendorId: 9, name: "Software" });
  const cases: [Partial<AdapterFacts>, boolean][] = [
    [{ canPresent: false }, true],
    [crash("when asked about the window"), true],
    [crash("while presenting a frame"), true],
    [crash("while opening a device"), false],
    [{ canPresent: false, ...limits(4096, 8) }, false],
  ];
  for (const [facts, helps] of cases) {
    const machine = [card(facts), software];
    const report = selectAdapter(machine);
    assert.equal(report.selected, 1, "copying is never chosen silently");
    assert.equal(report.reason.includes("--present copy"), helps, report.reason);
    assert.equal(selectAdapter(machine, { present: "copy" }).selected, helps ? 0 : 1);
    assert.throws(
      () => selectedAdapter(selectAdapter([card(facts)])),
      ({ message }: Error) => message.includes("--present copy") === helps,
    );
  }
  for (const lesser of [{ class: "integrated" }, { api: "opengl" }, { class: "cpu" }] as const) {
    const { reason } = selectAdapter([card({ ...lesser, canPresent: false }), card()]);
    assert.doesNotMatch(reason, /--present/);
  }
  assert.throws(() => selectAdapter([], { present: "blit" as never }), { code: "bad-config" });
});

Deno.test("classes rank in order, and low power swaps only the first two", () => {
  const orders = {
    high: ["discrete", "integrated", "unknown", "virtual", "cpu"],
    low: ["integrated", "discrete", "unknown", "virtual", "cpu"],
  } as const;
  for (const [gpu, order] of Object.entries(orders)) {
    order.forEach((best, from) => {
      const report = selectAdapter(
        order.slice(from).map((kind) => card({ class: kind })).reverse(),
        { gpu },
      );
      assert.deepEqual([selectedAdapter(report).class, report.fellBack], [best, from > 0]);
    });
  }
});

Deno.test("every unmet requirement is listed, for hardware and software alike", () => {
  const weak = { ...limits(4096, 0), canPresent: false, features: [] };
  const config = { requiredFeatures: ["shader-f16"], allowSoftware: false };
  const causes = ["cannot-present", "limits", "features"];
  assert.deepEqual(codes(weak, config), causes);
  assert.deepEqual(codes({ ...weak, class: "cpu" }, config), [...causes, "software-disabled"]);
  assert.deepEqual(codes({}, { ...config, requiredLimits: { maxBufferSize: 2 ** 40 } }), []);
});

Deno.test("a caller can tighten a limit but never relax one", () => {
  const require = (requiredLimits: Record<string, number>) => ({ requiredLimits });
  assert.deepEqual(codes(limits(4096, 8), require({ maxTextureDimension2D: 2048 })), ["limits"]);
  const aligned = { limits: { minUniformBufferOffsetAlignment: 64 } };
  assert.deepEqual(codes(aligned, require({ minUniformBufferOffsetAlignment: 128 })), []);
  assert.deepEqual(codes(aligned, require({ minUniformBufferOffsetAlignment: 32 })), ["limits"]);
  for (const wrong of [require({ maxTexture: 1 }), require({ maxBufferSize: -1 })]) {
    assert.throws(() => selectAdapter([], wrong), { code: "bad-config", isWrongCall: true });
  }
});

Deno.test("--gpu values are read in any spelling", () => {
  const spellings = {
    " HIGH ": "high-performance",
    "Low": "low-power",
    "07": "7",
    "NAME: rtx 40": "name:rtx 40",
    "0x10DE:0X2684:VK": "10de:2684:vulkan",
    "14e4:be485fd3:gl": "14e4:be485fd3:opengl",
    "0:0:D3D12:CPU": "0000:0000:dx12:cpu",
    "1:2:metal:integrated:Card: Pro": "0001:0002:metal:integrated:Card: Pro",
  };
  for (const [typed, usual] of Object.entries(spellings)) {
    assert.equal(formatGpuRequest(parseGpuRequest(typed)), usual);
  }
  const wrong = [
    "",
    "best",
    "constructor",
    "name:",
    "1:2",
    "1:100000000:vk",
    "g:1:vk",
    "1:2:dx9",
    "1:2:vk:big",
    -1,
    0.5,
  ];
  for (const value of wrong) assert.throws(() => parseGpuRequest(value), { code: "bad-config" });
});

Deno.test("a stored fingerprint tells a card from another with the same ids", () => {
  const adapters = [card({ name: "Iris" }), card({ name: "Direct3D12 (Iris)" })];
  const all = selectAdapter(adapters).adapters;
  for (const each of all) {
    const gpu = storableFingerprint(each, all);
    assert.equal(selectAdapter(adapters, { gpu }).selected, each.index);
  }
});

Deno.test("a failed request throws with the report, and is not a wrong call", () => {
  const report = selectAdapter([card()], { gpu: 3 });
  assert.throws(() => selectedAdapter(report), {
    code: "unavailable",
    isWrongCall: false,
    report,
    message: /0002:0002:vulkan +Card/,
  });
});

Deno.test("a saved report may leave facts out, and may be a whole run's JSON", () => {
  const adapters = [{ ...CARD, index: 7, limits: { maxBufferSize: null }, rejections: null }];
  for (const report of [{ adapters }, { selection: { version: 1, adapters }, frames: 4 }]) {
    assert.equal(selectAdapter(parseSavedReport(JSON.stringify(report))).selected, 7);
    const pasted = ["```json", JSON.stringify(report), "```", ""].join("\r\n");
    assert.equal(selectAdapter(parseSavedReport(pasted)).selected, 7);
  }
});

Deno.test("a malformed report names the field at fault", () => {
  const withCard = (facts: object) => ({ adapters: [CARD, { ...CARD, ...facts }] });
  const cases: [unknown, string][] = [
    [[], "the report"],
    [{}, "adapters is missing"],
    [{ version: 2, adapters: [] }, "version is 2"],
    [{ adapters: [null] }, "adapters[0] is null"],
    [withCard({ name: undefined }), "adapters[1].name is missing"],
    [withCard({ vendorId: "0x10de" }), 'adapters[1].vendorId is "0x10de"'],
    [withCard({ deviceId: 2 ** 32 }), "adapters[1].deviceId"],
    [withCard({ class: "fast" }), "adapters[1].class"],
    [withCard({ canPresent: "no" }), "adapters[1].canPresent"],
    [withCard({ limits: { maxBufferSize: "big" } }), "adapters[1].limits.maxBufferSize"],
    [withCard({ rejections: [{ code: "sad" }] }), "adapters[1].rejections[0].code"],
    [withCard({ index: 0 }), "adapters[1].index"],
  ];
  for (const [report, start] of cases) {
    assert.throws(
      () => parseSavedReport(JSON.stringify(report)),
      (error: Error) => error.message.startsWith(start),
      start,
    );
  }
});

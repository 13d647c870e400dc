/** What must hold for any machine at all. */

import {
  type AdapterFacts,
  parseSavedReport,
  selectAdapter,
  type SelectionConfig,
  type SelectionReport,
} from "../../select/mod.ts";
import { gpuValueFor } from "../../select/request.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const RUNS = { numRuns: 500 };
const sometimes = <T>(...values: T[]) => fc.constantFrom<T | undefined>(undefined, ...values);

// Few values for each fact, so that ties and twins are common.
const adapter: fc.Arbitrary<AdapterFacts> = fc.record({
  name: fc.constantFrom("Alpha", "Beta", "Gamma"),
  vendorId: fc.constantFrom(0x1002, 0x10de, 0x1414),
  deviceId: fc.constantFrom(0, 0x8c, 0xbe485fd3),
  class: fc.constantFrom("discrete", "integrated", "unknown", "virtual", "cpu"),
  api: fc.constantFrom("dx12", "vulkan", "opengl"),
  memoryBytes: sometimes(0, 2 ** 31, 2 ** 33, 2 ** 34),
  canPresent: sometimes(true, true, false),
  limits: fc.record({
    maxTextureDimension2D: fc.constantFrom(4096, 8192, 16384, 16384, 32768),
    maxStorageBuffersPerShaderStage: fc.constantFrom(8, 64),
  }, { requiredKeys: [] }),
  rejections: sometimes([], [], [{ code: "driver-crashed" as const, message: "crashed" }]),
});
const machine = fc.array(adapter, { maxLength: 7 });
const config: fc.Arbitrary<SelectionConfig> = fc.record({
  gpu: fc.constantFrom("auto", "high-performance", "low-power"),
  allowSoftware: fc.boolean(),
  headless: fc.boolean(),
});

const chosen = (report: SelectionReport) =>
  report.adapters.find(({ index }) => index === report.selected);

Deno.test("the order of enumeration never matters", async () => {
  const shuffled = machine.chain((adapters) =>
    fc.tuple(fc.constant(adapters), fc.shuffledSubarray(adapters, { minLength: adapters.length }))
  );
  await fc.assert(
    fc.property(shuffled, config, (orders, config) => {
      const [first, second] = orders.map((adapters) => {
        const report = selectAdapter(adapters, config);
        const winner = chosen(report);
        return [winner?.fingerprint, winner?.name, winner?.class, report.fellBack, report.software];
      });
      assert.deepEqual(first, second);
    }),
    RUNS,
  );
});

Deno.test("a rejected adapter never wins, and a usable one always means a winner", async () => {
  await fc.assert(
    fc.property(machine, config, (adapters, config) => {
      const report = selectAdapter(adapters, config);
      const usable = adapters.filter((each, position) =>
        !each.rejections?.length && (each.canPresent !== false || config.headless) &&
        each.limits?.maxTextureDimension2D !== 4096 &&
        (config.allowSoftware || report.adapters[position].class !== "cpu")
      );
      assert.equal(report.selected === null, usable.length === 0);
      if (report.selected !== null) assert.ok(usable.includes(adapters[report.selected]));
    }),
    RUNS,
  );
});

Deno.test("no discrete card beats one that equals it but for more memory", async () => {
  const card = fc.record({
    deviceId: fc.nat(3),
    memoryBytes: sometimes(2 ** 31, 2 ** 33, 2 ** 34),
  });
  const common = { name: "Card", vendorId: 1, class: "discrete", api: "vulkan" } as const;
  await fc.assert(
    fc.property(fc.array(card, { minLength: 2, maxLength: 5 }), (cards) => {
      const { memoryBytes } = chosen(selectAdapter(cards.map((each) => ({ ...common, ...each }))))!;
      assert.ok(cards.every((each) => (each.memoryBytes ?? 0) <= (memoryBytes ?? Infinity)));
    }),
    RUNS,
  );
});

Deno.test("software never beats usable hardware, and always says that it is software", async () => {
  await fc.assert(
    fc.property(machine, config, (adapters, config) => {
      const report = selectAdapter(adapters, config);
      const hardware = report.adapters.some((each) =>
        each.class !== "cpu" && !each.rejections.length
      );
      assert.equal(report.software, report.selected !== null && !hardware);
      assert.equal(report.reason.startsWith("SOFTWARE FALLBACK"), report.software);
    }),
    RUNS,
  );
});

Deno.test("a specific request gives that adapter or none", async () => {
  await fc.assert(
    fc.property(machine, config, (adapters, config) => {
      const all = selectAdapter(adapters, { ...config, allowSoftware: true }).adapters;
      for (const wanted of all) {
        const ask = (gpu: string) => chosen(selectAdapter(adapters, { ...config, gpu }));
        const exact = wanted.rejections.length === 0 ? wanted.index : undefined;
        assert.equal(ask(gpuValueFor(wanted, all))?.index, exact);
        assert.equal((ask(wanted.fingerprint) ?? wanted).fingerprint, wanted.fingerprint);
        assert.equal((ask(`name:${wanted.name}`) ?? wanted).name, wanted.name);
      }
    }),
    RUNS,
  );
});

Deno.test("vendor names change nothing", async () => {
  const brands = fc.shuffledSubarray(["NVIDIA", "AMD", "Intel", "llvmpipe"], { minLength: 3 });
  await fc.assert(
    fc.property(machine, config, brands, (adapters, config, brands) => {
      // Names break only the last ties, so the brand goes where it cannot reorder them.
      const renamed = adapters.map((each) => ({
        ...each,
        name: `${each.name} ${brands[["Alpha", "Beta", "Gamma"].indexOf(each.name)]}`,
      }));
      assert.equal(
        selectAdapter(renamed, config).selected,
        selectAdapter(adapters, config).selected,
      );
    }),
    RUNS,
  );
});

Deno.test("a saved report decides as its machine would, under any config", async () => {
  await fc.assert(
    fc.property(machine, config, config, (adapters, before, now) => {
      const saved = parseSavedReport(JSON.stringify(selectAdapter(adapters, before)));
      assert.deepEqual(selectAdapter(saved, now), selectAdapter(adapters, now));
    }),
    RUNS,
  );
});

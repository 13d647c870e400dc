import { DescriptorHeap, type Device } from "../../rhi/mod.ts";
import { createNullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { assertRefused, contractTest, ramp } from "./contract.ts";

const SMALL = {
  objects: { recordSize: 64, capacity: 4 },
  materials: { recordSize: 16, capacity: 16 },
};

function bindObjects(device: Device, heap: DescriptorHeap) {
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, kind: "storage", stages: ["compute"] }],
  });
  return device.createBindGroup({
    label: "view",
    layout,
    entries: [{ binding: 0, ...heap.binding("objects") }],
  });
}

contractTest("a new heap generation keeps addresses and contents", async (device) => {
  using heap = new DescriptorHeap(device, SMALL);
  assert.deepEqual([heap.allocate("objects"), heap.allocate("objects", 3)], [0, 1]);
  heap.write("objects", 2, ramp(128));
  assertRefused("out-of-range", () => heap.write("objects", 3, ramp(128)));
  assertRefused("heap-full", () => heap.allocate("objects"));
  const group = bindObjects(device, heap);
  assertRefused("in-use", () => heap.startGeneration({ objects: 8 }), '"view"');
  assertRefused("in-use", () => heap.close(), '"view"');
  device.release(group);
  heap.startGeneration({ objects: 8, materials: 1 });
  assert.deepEqual([heap.generation, heap.capacity("objects"), heap.capacity("materials")], [
    1,
    8,
    16,
  ]);
  assert.equal(heap.allocate("objects"), 4);
  assert.deepEqual(await device.readBuffer(heap.binding("objects").buffer, 128, 128), ramp(128));
  assert.equal(device.stats().live.buffer, 2);
});

Deno.test("alignment raises a reservation and never lowers the capacity", async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 99 }),
      fc.integer({ min: 1, max: 999 }),
      fc.integer({ min: 2, max: 12 }),
      (words, capacity, power) => {
        const device = createNullDevice({
          limits: { minStorageBufferOffsetAlignment: 2 ** power },
        });
        const segment = { recordSize: words * 4, capacity };
        using heap = new DescriptorHeap(device, { objects: segment, materials: segment });
        const bytes = Math.ceil(words * 4 * capacity / 2 ** power) * 2 ** power;
        assert.equal(device.stats().bufferBytes, 2 * bytes);
        assert.equal(heap.capacity("objects"), Math.floor(bytes / words / 4));
      },
    ),
  );
});

Deno.test("overflow of a segment, of both or of 32 bits fails creation and holds nothing", async () => {
  await using device = createNullDevice({
    limits: { maxBufferSize: 2 ** 40, maxStorageBufferBindingSize: 2 ** 40 },
  });
  const half = { recordSize: 2 ** 16, capacity: 2 ** 15 };
  for (
    const fault of [
      { objects: { ...SMALL.objects, maxBytes: 255 } },
      { maxBytes: 511 },
      { objects: { recordSize: 2 ** 16, capacity: 2 ** 16 } },
      { objects: half, materials: half },
    ]
  ) assertRefused("limit-exceeded", () => new DescriptorHeap(device, { ...SMALL, ...fault }));
  device.failNext("out-of-memory", { after: 1 });
  assertRefused("out-of-memory", () => new DescriptorHeap(device, SMALL));
  assert.equal(device.stats().live.buffer, 0);
});

Deno.test("a segment grows exactly to its limit", async () => {
  await using device = createNullDevice();
  using heap = new DescriptorHeap(device, { ...SMALL, maxBytes: 1100 });
  assert.equal(heap.limit("objects"), 12);
  assertRefused("limit-exceeded", () => heap.reserve("objects", 13));
  heap.reserve("objects", 12);
  assert.deepEqual([heap.capacity("objects"), heap.limit("materials"), heap.generation], [
    12,
    16,
    0,
  ]);
});

Deno.test("an allocation in either segment ends growth for the generation", async () => {
  await using device = createNullDevice();
  using heap = new DescriptorHeap(device, SMALL);
  heap.free("materials", heap.allocate("materials"));
  assertRefused("heap-published", () => heap.reserve("objects", 8));
  heap.startGeneration();
  heap.reserve("objects", 8);
  assert.equal(heap.capacity("objects"), 8);
});

Deno.test("a failed reservation invalidates the heap; a failed generation leaves it whole", async () => {
  await using device = createNullDevice();
  using heap = new DescriptorHeap(device, SMALL);
  const before = heap.binding("objects");
  device.failNext("out-of-memory", { after: 1 });
  assertRefused("out-of-memory", () => heap.startGeneration({ objects: 8, materials: 32 }));
  assert.deepEqual([heap.generation, heap.binding("objects"), device.stats().live.buffer], [
    0,
    before,
    2,
  ]);
  device.failNext("out-of-memory");
  assertRefused("out-of-memory", () => heap.reserve("objects", 8));
  assertRefused("heap-invalid", () => heap.binding("materials"));
  assertRefused("heap-invalid", () => heap.allocate("objects"));
  assert.equal(device.stats().live.buffer, 0);
});

Deno.test("runs never overlap, and one is refused only when no gap fits it", async () => {
  const steps = fc.array(
    fc.record({ free: fc.boolean(), number: fc.integer({ min: 1, max: 24 }) }),
    { maxLength: 200, size: "max" },
  );
  await fc.assert(fc.property(steps, (sequence) => {
    using heap = new DescriptorHeap(createNullDevice(), {
      ...SMALL,
      objects: { recordSize: 4, capacity: 128 },
    });
    const cells = new Array(128).fill(".");
    const runs: [number, number][] = [];
    for (const { free, number } of sequence) {
      if (free && runs.length > 0) {
        const [[start, count]] = runs.splice(number % runs.length, 1);
        heap.free("objects", start);
        assertRefused("stale-handle", () => heap.free("objects", start));
        cells.fill(".", start, start + count);
        continue;
      }
      const fits = cells.join("").includes(".".repeat(number));
      assert.equal(heap.canAllocate("objects", number), fits);
      if (!fits) continue;
      const start = heap.allocate("objects", number);
      assert.equal(cells.slice(start, start + number).join(""), ".".repeat(number));
      cells.fill("x", start, start + number);
      runs.push([start, number]);
    }
  }));
});

Deno.test("a million records freed in any order merge into one run", async () => {
  const capacity = 2 ** 20;
  await using device = createNullDevice();
  using heap = new DescriptorHeap(device, { ...SMALL, objects: { recordSize: 4, capacity } });
  for (let index = 0; index < capacity; index += 8) {
    assert.equal(heap.allocate("objects", 8), index);
  }
  for (const first of [0, 8]) {
    for (let index = first; index < capacity; index += 16) heap.free("objects", index);
  }
  assert.equal(heap.allocate("objects", capacity), 0);
});

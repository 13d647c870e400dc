import { BrowserGpuPicker } from "../../platform/browser/mod.ts";
import { assert } from "../support/assert.ts";

function card(vendor: string, architecture: string, more = {}) {
  const info = {
    vendor,
    architecture,
    device: "",
    description: "",
    isFallbackAdapter: false,
    ...more,
  };
  return {
    info,
    limits: { maxTextureDimension2D: 16384 },
    features: new Set<string>(),
    broken: false,
    requestDevice() {
      return this.broken
        ? Promise.reject(new Error("no memory"))
        : Promise.resolve({ label: vendor });
    },
  };
}

/** A browser on a laptop. Its members can be changed while a picker uses it. */
function laptop() {
  type Card = ReturnType<typeof card> | null;
  const cards: Record<"high" | "low" | "fallback", Card> = {
    high: card("nvidia", "ampere", { device: "0x2520" }),
    low: card("intel", "gen-12lp"),
    fallback: card("google", "swiftshader", { isFallbackAdapter: true }),
  };
  const requestAdapter = ({ powerPreference, forceFallbackAdapter }: GPURequestAdapterOptions) =>
    Promise.resolve(
      forceFallbackAdapter
        ? cards.fallback
        : powerPreference === "low-power"
        ? cards.low
        : cards.high,
    );
  const picker = (config = {}) =>
    new BrowserGpuPicker(config, { requestAdapter } as unknown as GPU);
  return { cards, picker };
}

Deno.test("the modes choose as they do natively, with the same report", async () => {
  const { picker } = laptop();
  const modes = { auto: "nvidia", high: "nvidia", "Low-Power": "intel", "name:swift": "google" };
  for (const [gpu, vendor] of Object.entries(modes)) {
    assert.equal((await picker({ gpu }).open()).device.label, vendor);
  }
  const { selection } = await picker().open();
  assert.deepEqual(selection.adapters.map((each) => [each.fingerprint, each.class]), [
    ["10de:2520:webgpu", "discrete"],
    ["8086:0000:webgpu", "integrated"],
    ["1ae0:0000:webgpu", "cpu"],
  ]);
  assert.match(selection.reason, /^Chose nvidia ampere: high performance prefers a discrete GPU/);
  assert.throws(() => picker({ gpu: "fastest" }), { code: "bad-config" });
});

Deno.test("one GPU that tells nothing of itself is used, and no class is claimed for it", async () => {
  const { cards, picker } = laptop();
  cards.high = cards.low = card("", "");
  const { selection: { adapters: [only], selected, notices } } = await picker().open();
  assert.deepEqual([only.name, only.class, selected], ["Unnamed GPU", "unknown", 0]);
  assert.match(notices[0], /does not tell its class/);
});

Deno.test("an adapter that gives no device is rejected, and software can be forbidden", async () => {
  const { cards, picker } = laptop();
  cards.high!.broken = true;
  const { device, selection } = await picker().open();
  assert.deepEqual([device.label, selection.fellBack], ["intel", true]);
  assert.match(selection.adapters[0].rejections[0].message, /no memory/);
  cards.low!.broken = true;
  await assert.rejects(picker({ allowSoftware: false }).open(), { code: "no-adapter" });
  await assert.rejects(picker({ gpu: 0 }).open(), { code: "unavailable" });
  cards.high = cards.low = cards.fallback = null;
  await assert.rejects(picker().open(), { code: "no-adapter", message: /hardware acceleration/ });
});

Deno.test("recovery moves on from an adapter that is gone, unless it was named", async () => {
  const { cards, picker } = laptop();
  const free = picker();
  const bound = picker({ gpu: "name:nvidia" });
  await Promise.all([free.open(), bound.open()]);
  assert.equal((await free.recover()).change, undefined);
  cards.high = cards.low;
  const [{ device, change }] = await Promise.all([
    free.recover(),
    assert.rejects(bound.recover(), { code: "unavailable" }),
  ]);
  assert.equal(device.label, "intel");
  assert.match(change!, /^nvidia ampere cannot be used any more: .* Moved to intel gen-12lp/);
});

Deno.test("a switch holds through recovery, and a failed one changes nothing", async () => {
  const { cards, picker: make } = laptop();
  const picker = make();
  await picker.open();
  assert.equal((await picker.switchTo(1)).selection.mode, "specific");
  cards.high!.broken = true;
  await assert.rejects(picker.switchTo(0), /Cannot switch to nvidia ampere: .*no memory/);
  await assert.rejects(picker.switchTo(7), { code: "unavailable" });
  assert.equal((await picker.recover()).device.label, "intel");
});

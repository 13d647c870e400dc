/** The parts of the survey that no machine here can exercise through the program. */

import { join } from "node:path";
import { LIBC, SignalAction } from "../../platform/ffi/libc.ts";
import { LossHistory } from "../../platform/gpu/losses.ts";
import { widestInstance } from "../../platform/gpu/pin.ts";
import * as abi from "../../platform/gpu/vulkan/abi.ts";
import { informedByVulkan } from "../../platform/gpu/webgpu_survey.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { runTool, temporaryFolder } from "../support/process.ts";
import { DISCRETE } from "../support/stand_in/mod.ts";

/** Fields that stand for a run of the header's. */
const RUNS = /Limits$|^countsExtentsAndTransforms$/;

systemTest("the Vulkan and C structs and constants agree with the headers", async () => {
  const checks = Object.entries(abi.VK).map(([name, value]) => `VK_${name} == ${value}`);
  for (const [exported, type] of Object.entries(abi)) {
    if (!exported.startsWith("Vk") || !("offsets" in type)) continue;
    const isSurface = exported === "VkSurfaceCreateInfo";
    const name = isSurface ? "VkXlibSurfaceCreateInfoKHR" : exported;
    checks.push(`sizeof(${name}) == ${type.size}`);
    for (const [field, offset] of Object.entries(type.offsets)) {
      if (RUNS.test(field)) continue;
      checks.push(`offsetof(${name}, ${field === "display" ? "dpy" : field}) == ${offset}`);
    }
  }
  checks.push(
    ...Object.entries(LIBC).map(([name, value]) => `${name} == ${value}`),
    `sizeof(struct sigaction) == ${SignalAction.size}`,
    `offsetof(struct sigaction, sa_flags) == ${SignalAction.offsets.flags}`,
  );
  using folder = temporaryFolder();
  const file = join(folder.path, "check.c");
  const lines = checks.map((check) => `_Static_assert(${check}, "${check}");`);
  const headers = ["vulkan/vulkan", "dlfcn", "signal", "sys/prctl", "unistd"];
  const head = [
    "#define VK_USE_PLATFORM_XLIB_KHR",
    ...headers.map((name) => `#include <${name}.h>`),
  ];
  Deno.writeTextFileSync(file, [...head, ...lines].join("\n"));
  assert.ok(checks.length > 100);
  await runTool("gcc", { args: ["-fsyntax-only", file] });
});

Deno.test("a DX12 entry takes its class from Vulkan's entry for the same card", () => {
  const vulkan = { ...DISCRETE, api: "vulkan" as const, manifests: [], rejections: [] };
  const dx12 = { ...vulkan, api: "dx12" as const, class: "unknown" as const };
  assert.equal(informedByVulkan(dx12, [vulkan]).class, "discrete");
  assert.equal(informedByVulkan({ ...dx12, deviceId: 1 }, [vulkan]).class, "unknown");
});

Deno.test("OpenGL stands by for a lone GPU only if it is another card", () => {
  const card = { ...DISCRETE, api: "vulkan" as const, manifests: [], rejections: [] };
  const apisBeside = (vendorId: number) => {
    const candidates = [card, { ...card, api: "opengl" as const, vendorId }];
    return widestInstance(card, { candidates, notices: [], isolated: true, hasMesaLayer: false })
      .apis;
  };
  assert.deepEqual(apisBeside(card.vendorId), ["vulkan"]);
  assert.deepEqual(apisBeside(0x10005), ["vulkan", "opengl"]);
});

Deno.test("only losses within a minute of each other count against an adapter", () => {
  const history = new LossHistory<string>();
  const again = [0, 40, 80, 120, 130].map((seconds) => history.record("a", seconds * 1000));
  assert.deepEqual(again, [true, true, true, true, false]);
  assert.equal(history.record("b", 130_000), true);
});

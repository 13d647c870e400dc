/** `select`, `rhi` and `scene` import nothing, so two facts are written twice. These hold them equal. */

import { DEFAULT_LIMITS } from "../../rhi/capabilities.ts";
import { printable as printableInScene } from "../../scene/gltf/messages.ts";
import { selectAdapter } from "../../select/mod.ts";
import { printable } from "../../select/text.ts";
import { assert } from "../support/assert.ts";

Deno.test("both text sanitisers replace the same characters", () => {
  const replacedBy = (sanitise: (text: string) => string): number[] =>
    Array.from({ length: 0x110000 }, (_, code) => code)
      .filter((code) => sanitise(String.fromCodePoint(code)) !== String.fromCodePoint(code));
  const replaced = replacedBy(printable);
  for (const code of [0x1b, 0x9b, 0x2028, 0x202e]) assert.ok(replaced.includes(code));
  assert.deepEqual(replacedBy(printableInScene), replaced);
});

Deno.test("selection demands exactly the default limits that the hardware interface promises", () => {
  const card = { name: "GPU", vendorId: 1, deviceId: 1, class: "discrete", api: "vulkan" } as const;
  const accepts = (limits: Record<string, number>): boolean =>
    selectAdapter([{ ...card, limits }]).selected === 0;
  assert.ok(accepts(DEFAULT_LIMITS));
  for (const [name, value] of Object.entries(DEFAULT_LIMITS)) {
    const worse = name.startsWith("min") ? value + 1 : value - 1;
    assert.ok(!accepts({ ...DEFAULT_LIMITS, [name]: worse }), name);
  }
});

import { assert } from "../support/assert.ts";
import { startDisplay } from "../support/display.ts";
import { isNear, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { spawnDeno } from "../support/process.ts";

systemTest(
  "one device draws in two windows from native handles, clean under the validation layer",
  async () => {
    await using display = await startDisplay({ width: 640, height: 480, windowManager: true });
    const layers = {
      VK_INSTANCE_LAYERS: "VK_LAYER_KHRONOS_validation",
      VK_LOADER_DEBUG: "layer",
      DENO_WEBGPU_BACKEND: "vulkan",
    };
    await using child = spawnDeno("tests/rhi/programs/windows.ts", {
      env: { ...display.env, ...layers },
    });
    // Linear 0.5 is sRGB 187.5.
    for (
      const [title, width, color] of [["red", 200, [255, 0, 0]], ["grey", 64, [
        188,
        188,
        188,
      ]]] as const
    ) {
      const window = await display.waitForWindow(`^${title}$`);
      await display.focus(window);
      await display.waitForScreenshot(
        (image) => image.width === width && isNear(pixelAt(image, width - 1, 40), color, 1),
        window,
      );
    }
    await child.send("stop");
    const { status, stdout, stderr } = await child.result();
    assert.equal(status, 0, stderr);
    assert.match(stderr, /Insert instance layer "?VK_LAYER_KHRONOS_validation/);
    assert.doesNotMatch(stdout + stderr, /Validation (Error|Warning)/);
    assert.deepEqual(JSON.parse(stdout), {
      empty: "surface-empty",
      format: "bgra8unorm",
      leaks: [{ kind: "surface", label: "grey" }],
    });
  },
);

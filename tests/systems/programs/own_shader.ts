/** Makes shaders of its own in an app's frame, and prints each error's code and the GPU after it. */

import { openApp } from "../../../mod.ts";

await using app = await openApp({ size: { width: 16, height: 16 } });
const valid = "@vertex fn vertex_main() -> @builtin(position) vec4f { return vec4f(); }";
for (const code of ["not WGSL", valid]) {
  const error = await app.run(() => {
    const { device } = app.gpu;
    const shader = device.createShader({ source: { kind: "wgsl", code } });
    device.createRenderPipeline({
      layouts: [],
      shader,
      colors: [],
      depth: { format: "depth32float", write: true, compare: "always" },
    });
  }, { frames: 1 }).catch((error) => error);
  console.log(error.code, app.gpu.selection.selected);
}

/** A post effect that reads the picture and its depth: ink outlines and a vignette. */

import { axisAngle, boxMesh, openApp, sphereMesh, srgb, standardMaterial } from "@gantry/gantry";
import code from "./post_effect.wgsl" with { type: "text" };

await using app = await openApp({ title: "Post effect", size: { width: 960, height: 540 } });
const { scene } = app;
scene.background = srgb("#f4ecd8");
const box = scene.add(boxMesh(), standardMaterial({ baseColor: srgb("#d9a621") }));
for (const [x, color] of [[-1.4, "#d1495b"], [1.4, "#00798c"]] as const) {
  scene.add(sphereMesh(0.6), standardMaterial({ baseColor: srgb(color) }), { position: [x, 0, 0] });
}
app.fit();

app.addPass({
  at: "post",
  // Gantry calls this again after a resize or a device loss.
  setup({ device, picture, depth, colorFormat }) {
    const layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, kind: "texture", stages: ["fragment"] },
        {
          binding: 1,
          kind: "texture",
          stages: ["fragment"],
          sampleType: "depth",
          multisampled: true,
        },
      ],
    });
    const entries = [{ binding: 0, view: picture }, { binding: 1, view: depth }];
    const group = device.createBindGroup({ layout, entries });
    const pipeline = device.createRenderPipeline({
      shader: device.createShader({ source: { kind: "wgsl", code } }),
      layouts: [layout],
      colors: [{ format: colorFormat }],
    });
    return ({ draw }) =>
      draw((pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.draw(3);
      });
  },
});

await app.run(({ time }) => box.setRotation(...axisAngle([1, 2, 0], time / 2)));

/** What a 1920x1080 frame costs with its pixels read, and with labels that stand still or move. */

import { type AppRunOptions, boxMesh, openApp, standardMaterial } from "../../mod.ts";

const FRAMES = 300;
const LABELS = 1000;

await using app = await openApp({ headless: true, size: { width: 1920, height: 1080 } });
app.scene.add(boxMesh(), standardMaterial());
app.fit();

async function report(name: string, update?: () => void, options?: AppRunOptions): Promise<void> {
  await app.run(update, { ...options, frames: 5 });
  const start = performance.now();
  const { cpuFrameMs } = await app.run(update, { ...options, frames: FRAMES });
  const wallMs = (performance.now() - start) / FRAMES;
  console.log(`${name}: ${wallMs.toFixed(2)} ms a frame, ${cpuFrameMs.toFixed(2)} of them drawing`);
}

await report("plain");
await report("pixels read", undefined, { onPixels() {} });
for (let index = 0; index < LABELS; index++) {
  const anchor = [Math.sin(index), Math.cos(3 * index), 0] as const;
  app.layer.addText(`Label ${index}`, { anchor });
}
await report(`${LABELS} still labels`);
await report(`${LABELS} moving labels`, () => {
  const [x, y, z] = app.camera.position;
  app.camera.setPosition(x, y + 0.002, z);
});

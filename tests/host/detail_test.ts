import { Camera, Mesh, openApp, standardMaterial } from "../../mod.ts";
import { ballData } from "../renderer/random_scenes.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";

systemTest("levels of detail come in the same frame of every counted run", async () => {
  const mesh = new Mesh(ballData(40, 0.2));
  const uploadsByFrame = async (levelsOfDetail: boolean) => {
    const camera = new Camera({ position: [0, 0, 50] });
    const options = {
      headless: true,
      size: { width: 64, height: 64 },
      camera,
      log() {},
      renderer: { levelsOfDetail },
    } as const;
    await using app = await openApp(options);
    app.scene.add(mesh, standardMaterial());
    const totals: number[] = [];
    await app.run(() => totals.push(app.gpu.device.stats().bytesWritten), { frames: 5 });
    return totals.slice(1).map((total, frame) => total > totals[frame]);
  };
  assert.deepEqual(await uploadsByFrame(true), [true, true, false, false]);
  assert.deepEqual(await uploadsByFrame(true), [true, true, false, false], "also once they exist");
  assert.deepEqual(await uploadsByFrame(false), [true, false, false, false]);
});

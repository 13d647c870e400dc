import { boxMesh, Scene, standardMaterial, Texture } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { crowd, darkScene, flatCamera, pixelTest, recordingStage } from "./stage.ts";

Deno.test("timestamps enclose every pass of a frame, and only when asked for", async () => {
  await using stage = recordingStage();
  const set = stage.device.createTimestamps({ count: 2 });
  const busy = new Scene();
  const objects = crowd(busy);
  busy.add(boxMesh(), standardMaterial());
  busy.addLight({ type: "point", range: 3 });
  const atlas = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });
  const quads = [{ x: 0, y: 0, width: 9, height: 9, color: [1, 1, 1, 1] }] as const;

  for (const scene of [new Scene(), busy]) {
    for (const viewCount of [0, 1, 3]) {
      const views = Array(viewCount).fill({ camera: stage.camera });
      const options = { views, overlay: viewCount === 3 ? { atlas, quads } : undefined };
      const stampsOfPasses = (timestamps?: typeof set) => {
        for (const object of objects) object.setPosition(object.position[0] + 1, 0, 0);
        return stage.frame(scene, { ...options, timestamps }).commands.flatMap((command) =>
          command.op === "renderPass" || command.op === "computePass" ? [command.timestamps] : []
        );
      };
      assert.deepEqual(stampsOfPasses().filter(Boolean), []);
      const stamps = stampsOfPasses(set);
      const between = Array(stamps.length - 1).fill(undefined);
      assert.deepEqual(stamps.map((stamp) => stamp?.begin), [0, ...between]);
      assert.deepEqual(stamps.map((stamp) => stamp?.end), [...between, 1]);
    }
  }
  stage.device.release(set);
});

pixelTest("the GPU's clock runs forward through two timed frames", async (stage) => {
  const timestamps = stage.device.createTimestamps({ count: 2 });
  const scene = darkScene();
  scene.add(boxMesh(), standardMaterial());
  const times = [0n];
  for (const crowded of [false, true]) {
    if (crowded) crowd(scene);
    await stage.draw(scene, flatCamera(), { timestamps });
    times.push(...await stage.device.readTimestamps(timestamps));
  }
  assert.ok(times.slice(1).every((time, before) => time > times[before]), `${times}`);
  stage.device.release(timestamps);
});

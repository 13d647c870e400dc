import { openAppOn } from "../../host/app/mod.ts";
import { parseCommand } from "../../host/cli/command.ts";
import { play } from "../../host/cli/playing.ts";
import { stageModel } from "../../host/cli/staging.ts";
import { Subject } from "../../host/cli/subject.ts";
import { Viewer } from "../../host/cli/viewer.ts";
import type { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import { assertClose, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { animate, pairFile } from "./files.ts";

Deno.test("only a run that counts no frames and names no clip may play the first", () => {
  const plays = (...args: string[]) => parseCommand(["fox.glb", ...args]).look.playsFirstClip;
  assert.deepEqual([plays(), plays("--time", "2")], [true, true]);
  for (const args of [["--headless"], ["--frames", "2"], ["--animation", "none"]]) {
    assert.equal(plays(...args), false);
  }
  assert.throws(() => plays("--time", "-1"), /seconds of at least 0/);
  assert.throws(() => parseCommand(["--animation", "Walk"]), /--animation needs a model/);
});

Deno.test("a clip is framed whole, and its lights are dimmed like the model's", async () => {
  const file = pairFile();
  const lights = [{ type: "directional", intensity: 100 * Math.PI }];
  file.json.extensions = file.extension("KHR_lights_punctual", { lights });
  file.root({ extensions: { KHR_lights_punctual: { light: 0 } } });
  const to = "/extensions/KHR_lights_punctual/lights/0/intensity";
  animate(file, "Dusk", { to, times: [0], values: [50] });
  const content = stageModel(await parse(file));
  const { animations, lights: [sun] } = content.placed!;
  play(content, animations[1]);
  assert.deepEqual(content.reach!.bounds, { min: [-1.5, -2.5, 0], max: [1.5, 0.5, 0] });
  play(content, animations[3]);
  assertClose([sun.state.intensity], [0.5]);
});

systemTest("a window plays the first clip, and A steps through the others", async () => {
  const model = await parse(pairFile());
  for (const window of [undefined, {}]) {
    await using app = await openAppOn(nullSource(), { log: () => {} });
    Object.defineProperty(app.gpu, "window", { value: window });
    const content = stageModel(model);
    const { look } = parseCommand(["pair.glb", "--time", "0.5"]);
    const subject = new Subject("pair.glb", () => Promise.resolve(content), look);
    await subject.loaded;
    await new Viewer(app, 1).begin(subject);
    const playing = () => content.placed!.playbacks.map(({ clip, time }) => `${clip.name} ${time}`);
    assert.deepEqual(playing(), window ? ["Lift 0.5"] : []);
    for (const expected of window ? [["Drop 0"], ["Raise 0"], []] : [["Lift 0"]]) {
      const modifiers = { shift: false, control: false, alt: false, meta: false };
      const press = { key: "a", code: "KeyA", repeat: false, modifiers };
      (app.gpu as LastingGpu).receive({ type: "keydown", ...press });
      assert.deepEqual(playing(), expected);
    }
  }
});

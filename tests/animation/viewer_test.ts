import { parseCommand } from "../../host/cli/command.ts";
import { Subject } from "../../host/cli/subject.ts";
import { stageModel } from "../../host/viewer/mod.ts";
import { sweptModel } from "../../scene/mod.ts";
import { assertClose, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { press, viewing } from "../viewer/harness.ts";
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
  const { model, placed } = stageModel(await parse(file));
  const { animations, lights: [sun] } = placed!;
  const { bounds } = sweptModel(model!, animations[1]);
  assert.deepEqual(bounds, { min: [-1.5, -2.5, 0], max: [1.5, 0.5, 0] });
  placed!.play(3);
  assertClose([sun.state.intensity], [0.5]);
});

systemTest("a window plays the first clip, and keys change, pause and step it", async () => {
  const model = await parse(pairFile());
  for (const hasWindow of [false, true]) {
    const stage = stageModel(model);
    const subject = new Subject("pair.glb", () => Promise.resolve(stage));
    await using shown = await viewing(["pair.glb", "--time", "0.5"], { subject, hasWindow });
    const playing = () => stage.placed!.playbacks.map(({ clip, time }) => `${clip.name} ${time}`);
    assert.deepEqual(playing(), hasWindow ? ["Lift 0.5"] : []);
    for (const expected of hasWindow ? [["Drop 0"], ["Raise 0"], []] : [["Lift 0"]]) {
      press(shown.app, "a");
      assert.deepEqual(playing(), expected);
    }
    if (!hasWindow) continue;
    press(shown.app, "A");
    assert.deepEqual(playing(), ["Raise 0"]);
    const [playback] = stage.placed!.playbacks;
    const timeAfter = (key: string) => {
      press(shown.app, key);
      stage.scene.advance(0.25);
      return playback.time;
    };
    const times = [" ", " ", ".", ".", ","].map(timeAfter);
    assertClose(times, [0, 0.25, 0.25 + 1 / 30, 0.25 + 2 / 30, 0.25 + 1 / 30]);
  }
});

import { parseCommand } from "../../host/cli/command.ts";
import { play } from "../../host/cli/playing.ts";
import { stageModel } from "../../host/cli/staging.ts";
import { assertClose, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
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

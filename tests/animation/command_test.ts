import { join } from "node:path";
import { assertFails, BACKGROUND, drawn, gantry } from "../host/harness.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, type Image } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder } from "../support/process.ts";
import { DISCRETE, pretendMachine } from "../support/stand_in/mod.ts";
import { pairFile } from "./files.ts";

/** At the pair, this view is 8 m across, at 8 pixels a metre. */
const VIEW = ["--size", "64x64", "--eye", "0,0,4", "--target", "0,0,0", "--fov", "90"];

/** Checks that the right square is at a height, by the pixels on either side of its top. */
function assertHeight(image: Image, metres: number) {
  const top = 32 - 8 * (metres + 0.5);
  assertPixel(image, 40, top, [0, 255, 0], 1);
  assertPixel(image, 40, top - 1, BACKGROUND, 1);
}

systemTest("--animation and --time choose the pose, which outlasts a device", async () => {
  using folder = temporaryFolder();
  const path = join(folder.path, "pair.glb");
  Deno.writeFileSync(path, pairFile().glb());
  const headless = [path, "--headless", ...VIEW];
  const still = await drawn([...headless, "--time", "0.5"]);
  assertHeight(still.image, 0);
  assert.match(still.stderr, /--time does nothing without a clip from --animation; .* has "Lift"/);
  assertHeight((await drawn([...headless, "--animation", "1", "--time", "0.25"])).image, -0.5);

  // The sixteenth frame is a quarter of a second after the first.
  using machine = await pretendMachine({ ...DISCRETE, loseAtSubmits: [8] });
  const lift = ["--animation", "lift", "--time", "0.5", "--frames", "16"];
  const { image, report } = await drawn([...headless, ...lift], { env: machine.env });
  assert.equal(report.recoveries, 1);
  assertHeight(image, 1.5);

  const server = [path, "--graphics", "none", "--animation"];
  assertFails(await gantry([...server, "Wave"]), 1, /"Wave".*clips are "Lift", "Drop", "Raise"/);
});

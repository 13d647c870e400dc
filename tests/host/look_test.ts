// The flags for the camera, the environment and the background.
import { join } from "node:path";
import { straightenAlpha } from "../../host/app/straight_alpha.ts";
import { parseCommand } from "../../host/cli/command.ts";
import { surroundingsOf } from "../../host/cli/surroundings.ts";
import { srgb } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { boxFile } from "../support/gltf.ts";
import { assertPixel, pixelAt } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder } from "../support/process.ts";
import { radianceFile } from "../support/radiance.ts";
import { level } from "../renderer/stage.ts";
import { viewing } from "../viewer/harness.ts";
import { assertFails, drawn, gantry } from "./harness.ts";

const SIZE = { width: 200, height: 100 };

function assertClose(found: readonly number[], expected: readonly number[]) {
  const isClose = expected.every((value, index) => Math.abs(found[index] - value) < 1e-6);
  assert.ok(isClose, `${found} is not ${expected}`);
}

async function appFor(...args: string[]) {
  const { app, viewer } = await viewing([...args, "--views", "2", "--size", "200x100"]);
  viewer.update({ time: 1, delta: 1 });
  return app;
}

Deno.test("wrong values for the look are wrong calls", async () => {
  const calls = [
    ["--eye", "1,2"],
    ["--eye", "1,,2"],
    ["--target", "0x1,2,3"],
    ["--eye", "1e40,0,0"],
    ["--eye", "1,2,3", "--target", "1,2,3"],
    ["--eye", "1,2,3", "--orbit", "0,0"],
    ["--orbit", "0,91"],
    ["--fov", "180"],
    ["--exposure", "-1"],
    ["--tone-mapping", "filmic"],
  ];
  for (const call of calls) {
    assert.throws(() => parseCommand(call), { status: 2, message: new RegExp(call[0]) });
  }
  for (const background of ["constructor", "#12"]) {
    await assert.rejects(surroundingsOf({ background }), { status: 2, message: /--background/ });
  }
});

Deno.test("a background is hex or a name, in any case", async () => {
  for (const background of ["#663399", "639", " RebeccaPurple"]) {
    assert.deepEqual(await surroundingsOf({ background }), { background: srgb("#663399") });
  }
});

systemTest(
  "--eye, --target and --fov place the camera, and other views share its film",
  async () => {
    await using app = await appFor(
      ...["--scene", "cubes", "--count", "8", "--eye", "-3, 0, 4", "--target=0,0,0", "--fov", "90"],
      ...["--exposure", "2", "--tone-mapping", "ACES"],
    );
    const { camera, controls, views } = app;
    assertClose([...camera.position, ...controls.target], [-3, 0, 4, 0, 0, 0]);
    // Five metres off, a right angle shows five metres up to the top edge.
    const { x, y } = camera.project([0, 5, 0], SIZE)!;
    assertClose([x, y, camera.projection.near], [100, 0, 0.005]);
    assert.deepEqual([views[1].camera.exposure, views[1].camera.toneMapping], [2, "aces"]);
  },
);

systemTest("--orbit frames from a side", async () => {
  await using app = await appFor("--scene", "cubes", "--count", "8", "--orbit", "90,30");
  assertClose(app.camera.ray(100, 50, SIZE).direction, [-Math.sqrt(3) / 2, -0.5, 0]);
});

Deno.test("a screenshot's colours are not multiplied by alpha, and a glow keeps its light", () => {
  const drawn = [level(0.25), level(0.1), 0, 128, level(0.5), 0, 0, 0].map(Math.round);
  const data = straightenAlpha(new Uint8Array(drawn));
  assertPixel({ width: 2, height: 1, data }, 0, 0, [level(0.5), level(0.2), 0, 128], 1);
  assertPixel({ width: 2, height: 1, data }, 1, 0, [255, 0, 0, 128], 1);
});

systemTest("a model in an environment file keeps its own light, over nothing", async () => {
  using folder = temporaryFolder();
  const file = boxFile([1, 1, 1, 1]);
  const name = "KHR_lights_punctual";
  const light = { type: "directional", color: [0, 0, 1], intensity: 100 * Math.PI };
  file.json.extensions = file.extension(name, { lights: [light] });
  file.root({ extensions: { [name]: { light: 0 } } });
  await Deno.writeFile(join(folder.path, "box.glb"), file.glb());
  // 200 times 2 to the -2 in red.
  await Deno.writeFile(join(folder.path, "red.hdr"), radianceFile([[[200, 0, 0, 134]]]));
  const call = ["box.glb", "--headless", "--size", "64x64", "--environment"];
  const { image } = await drawn([
    ...[...call, "red.hdr", "--background", "transparent", "--eye", "0,0,7.3"],
    ...["--exposure", "0.004", "--tone-mapping", "none"],
  ], { cwd: folder.path });
  assertPixel(image, 32, 32, [level(50 * 0.004)], 2);
  assert.ok(Math.abs(pixelAt(image, 32, 32)[2] - level(100 * 0.004)) < 4);
  assertPixel(image, 0, 0, [0, 0, 0, 0]);
  const row = Array.from({ length: 64 }, (_, x) => pixelAt(image, x, 32));
  const edges = row.filter(([, , , alpha]) => alpha > 0 && alpha < 255);
  assert.equal(edges.length, 2);
  for (const [red] of edges) assert.ok(Math.abs(red - level(0.2)) < 3, `an edge has red ${red}`);

  assertFails(await gantry([...call, "box.glb"], { cwd: folder.path }), 1, /Cannot load "box.glb"/);
});

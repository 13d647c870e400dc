import { parseCommand } from "../../host/cli/command.ts";
import { CommandError } from "../../host/cli/error.ts";
import { FLAGS, helpText } from "../../host/cli/flags.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const parse = (line: string) => parseCommand(line.split(" ").filter(Boolean));

Deno.test("the defaults are one view of the triangles at 1600x900, until stopped", () => {
  const { flags: _, ...command } = parse("");
  const { look, ...rest } = command;
  const chosen = Object.fromEntries(Object.entries(look).filter(([, value]) => value));
  assert.deepEqual(chosen, { toneMapping: "neutral", playsFirstClip: true });
  assert.deepEqual(rest, {
    model: undefined,
    models: [],
    frames: undefined,
    size: { width: 1600, height: 900 },
    views: 1,
    scene: "triangles",
    count: 10_000,
    graphics: "gpu",
    present: "direct",
  });
});

Deno.test("values are taken as people type them", () => {
  assert.deepEqual(parse("--size=640X480").size, { width: 640, height: 480 });
  assert.deepEqual(parse("--size 16384×1").size, { width: 16384, height: 1 });
  assert.equal(parse("--scene Cubes --count 1500000").count, 1_500_000);
  assert.equal(parse("--frames 2 --frames 3").frames, 3);
  assert.equal(parse("--headless a.glb --json").model, "a.glb");
  assert.equal(parse("-- --odd.glb").model, "--odd.glb");
  assert.equal(parse("--screenshot=--a=b.png").flags.get("screenshot"), "--a=b.png");
  assert.deepEqual([...parse("-h -V").flags.keys()], ["help", "version"]);
  assert.equal(parse("--self-test").views, 2);
});

const WRONG_CALLS: Record<string, RegExp> = {
  "--gpus": /no flag "--gpus".*--gpu\?/,
  "-headless": /no flag "-headless".*--headless\?/,
  "-hV": /no flag "-hV"/,
  "--constructor": /no flag/,
  "--frames": /needs a value/,
  "--screenshot --json": /--screenshot needs a value/,
  "--screenshot=": /needs a value/,
  "--headless=no": /takes no value/,
  "--frames 0": /--frames/,
  "--frames -1": /"-1" for --frames/,
  "--frames 1.5": /whole number/,
  "--frames 99999999999999999999": /whole number/,
  "--views 5": /1 to 4/,
  "--size 0x10": /--size/,
  "--size 16385x10": /16384/,
  "--size 800": /1280x720/,
  "--scene teapot": /triangles, cubes/,
  "--graphics opengl": /gpu, null, none/,
  "--scene cubes --count 1500001": /1500000/,
  "--count 5": /needs --scene cubes/,
  "--scene triangles --moving": /needs --scene cubes/,
  "a.glb b.glb": /one model/,
  "--output out": /--output needs a model/,
  "a.glb --output out --screenshot a.png": /--screenshot with --output/,
  "a.glb --output out --graphics none": /--output with --graphics none/,
  "--debug-view albedo": /wireframe, normals/,
  "a.glb --scene cubes": /--scene with a model/,
  "--from report.json": /needs --list-gpus/,
  "--list-gpus --frames 2": /--frames with --list-gpus/,
  "--save-gpu --forget-gpu": /--forget-gpu with --save-gpu/,
  "--graphics null --screenshot a.png": /--screenshot with --graphics null/,
  "--graphics none --list-gpus": /--list-gpus with --graphics none/,
  "--self-test --views 1": /2 views/,
};

Deno.test("a wrong call is refused with its cause and status 2", () => {
  for (const [line, message] of Object.entries(WRONG_CALLS)) {
    assert.throws(() => parse(line), { status: 2, message }, line);
  }
});

Deno.test("any arguments give a command, or a wrong call without control characters", async () => {
  const flag = fc.constantFrom(...Object.keys(FLAGS).map((name) => `--${name}`), "-", "--");
  const text = fc.string({ unit: "binary-ascii" });
  const word = fc.oneof(flag, text, text.map((rest) => `--${rest}`));
  await fc.assert(fc.property(fc.array(word, { maxLength: 5 }), (args) => {
    try {
      parseCommand(args);
    } catch (error) {
      assert.ok(error instanceof CommandError && error.status === 2, String(error));
      assert.doesNotMatch(error.message.replace("\n", ""), /\p{Cc}/u);
    }
  }));
});

Deno.test("the help fits 100 columns", () => {
  for (const line of helpText().split("\n")) assert.ok(line.length <= 100, line);
});

import type { Pass, PassView } from "../../renderer/mod.ts";
import { Camera, Scene, Texture } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel } from "../support/image.ts";
import { greenSheet, postPass } from "./passes.ts";
import {
  addSquare,
  BLUE,
  countOf,
  GREEN,
  LEFT,
  RED,
  RIGHT,
  testInEverySetting,
} from "./settings.ts";
import { BACKGROUND, flatCamera, level, pixelTest, recordingStage } from "./stage.ts";

testInEverySetting(
  "a scene pass shares the depth of each view",
  async ({ scene, camera, draw }) => {
    addSquare(scene, [1, 0, 0], 0.5, -0.25, 0.25, 1);
    addSquare(scene, [0, 0, 1], 1.5, 0, 0, -1);
    const whole = await draw({ passes: [greenSheet] });
    assert.deepEqual(
      [RED, GREEN, BLUE].map((color) => countOf(whole, color)),
      [16 * 16, 32 * 32 - 16 * 16, 48 * 48 - 32 * 32],
    );

    // The second camera sees only the sheet's right half, at its own left edge.
    const other = flatCamera();
    other.setPosition(0.5, 0, 0);
    const views = [{ camera, area: LEFT }, { camera: other, area: RIGHT }];
    const split = await draw({ passes: [greenSheet], views });
    assert.equal(countOf(split, GREEN), 32 * 32 - 16 * 16 + 16 * 32);
    assertPixel(split, 47, 32, GREEN);
    assertPixel(split, 48, 32, BLUE);
  },
);

testInEverySetting("post passes run in turn, under the overlay", async ({ scene, draw }) => {
  addSquare(scene, [1, 0, 0], 2);
  const passes = ["color.brg", "color * 0.5", "color + vec3f(0, 0, 0.25)"].map(postPass);
  const overlay = {
    atlas: new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) }),
    quads: [{ x: 0, y: 0, width: 8, height: 8, color: [1, 0, 0, 1] as const }],
  };
  const image = await draw({ passes: [...passes, greenSheet], overlay });
  assertPixel(image, 10, 10, [0, level(0.5), level(0.25)], 1);
  assertPixel(image, 32, 32, [0, 0, level(0.75)], 1);
  assertPixel(image, 4, 4, RED);
  assertPixel(await draw({ passes: passes.slice(1, 2) }), 4, 4, [level(0.5), 0, 0], 1);
  assertPixel(await draw(), 4, 4, RED);
});

testInEverySetting("a post pass reads the depth of every view", async ({ scene, camera, draw }) => {
  // The flat camera's depth falls from 1 at z = 100 to 0 at z = -100.
  addSquare(scene, [1, 0, 0], 2, 0, 0, -50);
  const away = flatCamera();
  away.setPosition(50, 0, 0);
  const area = { x: 0.5, y: 0.5, width: 0.5, height: 0.5 };
  const views = [{ camera }, { camera: away, area }];
  const image = await draw({ views, passes: [postPass("vec3f(depth, color.r, 0)")] });
  assertPixel(image, 10, 10, [level(0.25), 255, 0], 1);
  assertPixel(image, 50, 50, [0, 255, 0], 1);
});

pixelTest("depth and the view's inverse give a position, also far out", async (stage) => {
  const passes = [postPass("position * vec3f(1, 1, -0.25)")];
  for (
    const camera of [
      new Camera({ projection: { type: "perspective", fovY: Math.PI / 2, near: 0.1 } }),
      flatCamera(4),
    ]
  ) {
    const scene = new Scene();
    addSquare(scene, [1, 0, 0], 9, 1e9, 0, -2);
    camera.setPosition(1e9, 0, 0);
    // Either camera sees 4 m of the square, at 16 pixels a metre.
    const expected = [8.5 / 16, 3.5 / 16, 0.5].map(level);
    assertPixel(await stage.draw(scene, camera, { passes }), 40, 28, expected, 1);
  }
}, 64);

/** A pass that makes a buffer in each set-up, and notes what it is told. */
function spy(at: Pass["at"]) {
  const setups: unknown[][] = [];
  const frames: { view: PassView; time: number; delta: number }[] = [];
  const pass: Pass = {
    at,
    setup({ device, width, height, samples }: Parameters<typeof greenSheet.setup>[0]) {
      setups.push([width, height, samples]);
      const buffer = device.createBuffer({ usage: ["uniform"], size: 16 });
      return (frame: typeof frames[number]) => {
        device.writeBuffer(buffer, 0, Float32Array.of(frame.time));
        frames.push(frame);
      };
    },
  };
  return { pass, setups, frames };
}

for (const at of ["before", "scene", "post"] as const) {
  Deno.test(`a "${at}" pass is set up again only for a new size or sample count`, async () => {
    await using stage = recordingStage();
    const scene = new Scene();
    const { pass, setups, frames } = spy(at);
    const passes = [pass];
    stage.frame(scene, { passes });
    const { live } = stage.device.stats();
    scene.time = 0.25;
    assert.deepEqual(
      stage.frame(scene, { passes }).created.filter((it) => it !== "textureView"),
      [],
    );
    stage.surface.resize(300, 200);
    stage.frame(scene, { passes });
    assert.deepEqual(stage.device.stats().live, live, "the first set-up's buffer is gone");
    stage.frame(scene, { passes, samples: 1 });
    assert.deepEqual(setups, [[640, 360, 4], [300, 200, 4], [300, 200, 1]]);
    assert.deepEqual(frames.map(({ delta }) => delta), [0, 0.25, 0, 0]);
    stage.frame(scene, { samples: 1 });
    assert.equal(stage.device.stats().live.buffer, live.buffer - 1, "and so is a removed pass's");
  });
}

Deno.test("a pass gets each view's pixels and matrices", async () => {
  await using stage = recordingStage();
  const { pass, frames } = spy("scene");
  const camera = new Camera({ position: [3, 4, 5], target: [1, 1, 1] });
  const views = [{ camera: stage.camera, area: LEFT }, { camera, area: RIGHT }];
  stage.frame(new Scene(), { passes: [pass], views });
  assert.deepEqual(frames.map(({ view }) => view.viewport.x), [0, 320]);
  const { worldToClip: m } = frames[1].view;
  const [x, y, , w] = [0, 1, 2, 3].map((row) => m[row] + m[4 + row] + m[8 + row] + m[12 + row]);
  assert.ok(Math.hypot(x, y, w - Math.hypot(2, 3, 4)) < 1e-9, "the target is in the middle");
});

pixelTest("a pass that throws spoils only its own frame", async (stage) => {
  const fail = () => {
    throw new Error("mine");
  };
  const failing: Pass[] = [
    { at: "post", setup: ({ device }) => (device.createSampler({}), fail()) },
    { at: "scene", setup: () => ({ draw }) => draw(fail) },
  ];
  const scene = new Scene();
  const camera = flatCamera();
  for (const pass of failing) {
    const square = addSquare(scene, [1, 0, 0], 1);
    await assert.rejects(stage.draw(scene, camera, { passes: [pass] }), /^Error: mine$/);
    assertPixel(await stage.draw(scene, camera), 32, 32, RED);
    square.remove();
    assertPixel(await stage.draw(scene, camera), 32, 32, BACKGROUND);
  }
});

Deno.test("what is no pass is refused with the way to write one", async () => {
  await using stage = recordingStage();
  const wrong: [unknown[], RegExp][] = [
    [[{ at: "after", setup() {} }], /"before", "scene" or "post"/],
    [[() => {}], /give \{ at, setup \}/],
    [[{ at: "post", setup() {} }], /must return the function/],
    [[greenSheet, greenSheet], /twice in one frame/],
  ];
  for (const [passes, message] of wrong) {
    assert.throws(() => stage.frame(new Scene(), { passes: passes as Pass[] }), message);
  }
});

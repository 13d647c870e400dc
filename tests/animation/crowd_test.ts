/** A crowd's poses are left to the GPU. A lone figure's are not, so it is what they are held to. */

import {
  AnimationClip,
  Camera,
  type Model,
  type PlacedModel,
  planeMesh,
  Scene,
  standardMaterial,
} from "../../scene/mod.ts";
import { contentsOf } from "../../scene/snapshot.ts";
import { parse } from "../gltf/helpers.ts";
import { darkScene, flatCamera, pixelTest, recordingStage, type Stage } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch } from "../support/image.ts";
import { fc } from "../support/property.ts";
import { animate, pairFile, tangle, type TangleOptions, turnZ } from "./files.ts";
import { verticesOf } from "./reading.ts";

const CROWD = 64;

/** A figure in the first slot, and with `others` enough posed ones out of sight to make a crowd. */
function figureIn(scene: Scene, model: Model, others: number) {
  const figure = scene.addModel(model);
  for (let other = 0; other < others; other++) {
    const extra = scene.addModel(model);
    extra.visible = false;
    extra.setMorphWeight(0, extra.getMorphWeight(0));
  }
  return figure;
}

/** The same figure in a crowd and alone. */
function twins(model: Model) {
  const [crowded, alone] = [darkScene(), darkScene()];
  const figures = [figureIn(crowded, model, CROWD), figureIn(alone, model, 0)];
  const both = (act: (figure: PlacedModel, scene: Scene) => unknown) =>
    [crowded, alone].forEach((scene, index) => act(figures[index], scene));
  return { crowded, alone, both };
}

function deformationIn(scene: Scene) {
  return contentsOf(scene.snapshot()).appearances[0]!.deformation!;
}

function assertClose(actual: ArrayLike<number>, expected: ArrayLike<number>, within = 2e-5) {
  assert.equal(actual.length, expected.length);
  for (let at = 0; at < actual.length; at++) {
    assert.ok(Math.abs(actual[at] - expected[at]) < within, `${actual[at]} for ${expected[at]}`);
  }
}

/** Without its rigid part, with a sheared node on top, and with clips that each leave tracks out. */
async function jointsOnly(seed: number, interpolation: TangleOptions["interpolation"]) {
  const model = await parse(tangle(seed, { joints: 40, influences: 4, interpolation }).file);
  const animations = [0, 1, 0, 1].map((source, index) => {
    const tracks = model.animations![source].tracks
      .filter(({ property }, at) => property !== "weights" && at % 5 !== index);
    return new AnimationClip({ tracks, duration: 2.5 });
  });
  const matrix = [1, 0, 0, 0, .2, 1, 0, 0, .1, -.3, 1, 0, .5, 0, 0, 1];
  const nodes = model.nodes!.map((node, index) => index === 0 ? { name: node.name, matrix } : node);
  return { ...model, nodes, animations, parts: model.parts.filter(({ name }) => name !== "prop") };
}

/** Lets a test read what the deform pass wrote. */
function spyOnVertices({ device }: Stage) {
  const createBuffer = device.createBuffer.bind(device);
  let latest: ReturnType<typeof createBuffer>;
  device.createBuffer = (descriptor) => {
    if (!descriptor.label?.startsWith("deformed vertices")) return createBuffer(descriptor);
    return latest = createBuffer({ ...descriptor, usage: [...descriptor.usage, "copy-src"] });
  };
  return async () => new Float32Array((await device.readBuffer(latest)).slice().buffer);
}

const number = (max: number) => fc.integer({ min: 0, max: 1000 }).map((n) => n * max / 1000);
const blends = fc.uniqueArray(
  fc.record({ clip: fc.nat(3), time: number(2.5), weight: fc.oneof(number(1.5), number(.3)) }),
  { minLength: 1, selector: ({ clip }) => clip },
);

pixelTest("a crowd's poses", async (stage, test) => {
  const readVertices = spyOnVertices(stage);

  for (const [seed, interpolation] of (["STEP", "LINEAR", "CUBICSPLINE"] as const).entries()) {
    await test.step(`${interpolation} blends are the CPU's, and stay in their box`, async () => {
      const { crowded, alone, both } = twins(await jointsOnly(seed + 1, interpolation));
      const property = fc.asyncProperty(blends, number(2), async (blend, morph) => {
        both((figure, scene) => {
          figure.stop();
          figure.setMorphWeight(1, morph);
          for (const { clip, ...options } of blend) figure.play(clip, options);
          scene.snapshot();
          scene.advance(0.01);
        });
        const { deferred, box } = deformationIn(crowded);
        assert.ok(deferred && !deformationIn(alone).deferred);
        const expected = verticesOf(alone);
        assertClose(verticesOf(crowded), expected);

        await stage.draw(crowded, flatCamera());
        const floats = await readVertices();
        const local = expected.map((_, at) => floats[10 * Math.floor(at / 3) + at % 3]);
        const { positions } = contentsOf(crowded.snapshot()).pages[0];
        assertClose(local.map((value, at) => value + positions[at % 3]), expected);
        assert.ok(local.every((value, at) => value >= box[at % 3] && value <= box[3 + at % 3]));
      });
      await fc.assert(property, { numRuns: 15 });
    });
  }

  await test.step("root motion and its shadow are not culled, a billion metres out", async () => {
    const file = pairFile();
    animate(file, "Go", { to: [1, "translation"], times: [0, 1], values: [-1, 0, 0, 29, 0, 0] });
    const { crowded, alone, both } = twins(await parse(file));
    both((figure, scene) => {
      figure.setPosition(1e9, 0, 0);
      figure.play("Go", { time: 0.5 });
      scene.add(planeMesh(99), standardMaterial({ roughness: 1 }), { position: [1e9, 0, -1] });
      scene.addLight({ type: "directional", direction: [0, -2, -1], intensity: 9, shadows: true });
    });
    const camera = new Camera({ position: [1e9 + 27, 0, 9], projection: flatCamera(8).projection });
    const before = await stage.draw(crowded, camera);
    both((_, scene) => scene.advance(0.4));
    const after = await stage.draw(crowded, camera);
    assert.ok(deformationIn(crowded).deferred);
    const redAt = (image: typeof after, x: number, y: number) => image.data[4 * (64 * y + x)];
    assert.deepEqual([redAt(before, 40, 48) > 99, redAt(after, 40, 48)], [true, 0]);
    const middle = (image: typeof after) => (
      { width: 64, height: 16, data: image.data.subarray(24 * 256, 40 * 256) }
    );
    assertImagesMatch(middle(after), middle(await stage.draw(alone, camera)), 1);
  });

  await test.step("a moment before a step's key is still before it", async () => {
    const file = pairFile();
    const values = [2, 0, 0, 2, 2, 0];
    animate(file, "Jump", { to: [0, "translation"], times: [0, 1], values, interpolation: "STEP" });
    const { crowded, both } = twins(await parse(file));
    for (const [time, top] of [[1 - 1e-9, .5], [1, 2.5]]) {
      both((figure) => figure.play("Jump", { loop: false, time: 0 }));
      crowded.advance(time === 1 ? 1 : time - 1e-8);
      await stage.draw(crowded, flatCamera());
      assert.equal((await readVertices())[4 * 6 + 1], top);
    }
  });
}, 64);

Deno.test("bounds, rays and nodes have a crowd's pose, which ends as a lone figure's does", async () => {
  const { crowded, alone, both } = twins(await parse(pairFile()));
  const check = (isDeferred: boolean) => {
    assert.equal(deformationIn(crowded).deferred !== undefined, isDeferred);
    assertClose(verticesOf(crowded), verticesOf(alone));
    const [actual, expected] = [crowded, alone].map((scene) => {
      const { min, max } = scene.bounds()!;
      const hits = [-1.2, 0.1, 0.7, 1.9].map((y) =>
        scene.raycast({ origin: [1.1, y, 5], direction: [0, 0, -1] })?.distance ?? 0
      );
      return [...min, ...max, ...hits];
    });
    assertClose(actual, expected);
  };
  const acts: [isDeferred: boolean, act: Parameters<typeof both>[0]][] = [
    [true, (figure) => figure.play("Lift", { time: 0.1 })],
    [true, (_, scene) => scene.advance(0.8)],
    [true, (figure, scene) => (figure.play("Drop", { fade: 0.5 }), scene.advance(0.25))],
    [true, (_, scene) => scene.advance(0.4)],
    [false, (figure) => figure.play("Raise", { weight: 1, time: 0.5 })],
    [true, (figure) => figure.play("Lift", { time: 0.4 })],
    [false, (figure) => figure.stop()],
    [true, (figure) => figure.play("Lift", { time: 0.9 })],
    [true, (_, scene) => assert.equal(scene.find("something else"), undefined)],
    [false, (figure) => assertClose(figure.find("right")!.worldPosition, [1, 1.8, 0])],
    [false, (_, scene) => scene.advance(0.5)],
  ];
  for (const [isDeferred, act] of acts) {
    both(act);
    check(isDeferred);
  }
});

Deno.test("a clip that may mirror, goes far or carries a rigid part stays on the CPU", async () => {
  const file = pairFile();
  const times = [0, 1];
  animate(file, "Turn", { to: [0, "rotation"], times, values: [...turnZ(0), ...turnZ(90)] });
  animate(file, "Flip", { to: [0, "scale"], times, values: [1, 1, 1, -1, 1, 1] });
  const dip = [0, 0, 0, 1, 1, 1, -9, 0, 0, 9, 0, 0, 1, 1, 1, 0, 0, 0];
  animate(file, "Dip", { to: [0, "scale"], times, values: dip, interpolation: "CUBICSPLINE" });
  animate(file, "Leave", { to: [0, "translation"], times, values: [2, 0, 0, 1e4, 0, 0] });
  animate(file, "Carry", { to: [1, "rotation"], times, values: [...turnZ(0), ...turnZ(90)] });
  const mesh = file.add("meshes", { primitives: [file.quad()] });
  file.json.nodes[1].children.push(file.add("nodes", { mesh }));
  const model = await parse(file);
  const scene = new Scene();
  const figure = figureIn(scene, model, CROWD);
  const deferred = ["Turn", "Flip", "Dip", "Leave", "Carry"].filter((clip) => {
    figure.play(clip, { time: 0.3 });
    return contentsOf(scene.snapshot()).appearances.some((it) => it?.deformation?.deferred);
  });
  assert.deepEqual(deferred, ["Turn"]);
});

Deno.test("a crowd's frame moves no object and uploads no joint, and a paused one is free", async () => {
  await using stage = recordingStage();
  const model = await parse(pairFile());
  const scene = new Scene();
  const figures = Array.from({ length: 100 }, () => scene.addModel(model));
  const lifts = figures.map((figure) => figure.play("Lift"));
  const step = () => (scene.advance(0.01), stage.frame(scene));
  const posesIn = ({ commands }: ReturnType<typeof step>) =>
    commands.flatMap((command) => command.op === "dispatch" ? command.y : []);
  step();
  const { revision } = scene.snapshot();
  const playing = step();
  assert.deepEqual([posesIn(playing), playing.created, playing.uploads], [[100, 100], [], 1]);
  assert.equal(contentsOf(scene.snapshot()).changesSince(revision).moved?.length, 0);

  const { submit } = stage.device;
  stage.device.submit = () => assert.fail("the frame fails");
  assert.throws(step, /the frame fails/);
  stage.device.submit = submit;
  for (const lift of lifts) lift.paused = true;
  assert.deepEqual(posesIn(step()).slice(-2), [100, 100]);
  const paused = step();
  assert.deepEqual([posesIn(paused), paused.bytes], [[], 0]);

  figures[0].find("left");
  lifts[1].time = 0.5;
  assert.deepEqual(posesIn(step()).slice(-2), [1, 2], "both kinds share the deform pass");
});

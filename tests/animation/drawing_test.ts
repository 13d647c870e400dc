/** What the deform pass draws, and what it costs. */

import {
  Camera,
  graph,
  Material,
  MaterialProgram,
  Mesh,
  planeMesh,
  Scene,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { parse } from "../gltf/helpers.ts";
import {
  BACKGROUND,
  crowd,
  darkScene,
  flatCamera,
  pixelTest,
  recordingStage,
} from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, type Image } from "../support/image.ts";
import { animate, pairFile, tangle } from "./files.ts";
import { expectedPose } from "./formulas.ts";
import { placed } from "./reading.ts";

const GREEN = [0, 255, 0];

/** Checks a point of a picture that is 8 m across, at 8 pixels a metre. */
function assertAt(image: Image, x: number, y: number, color: number[]) {
  assertPixel(image, 32 + 8 * x, 32 - 8 * y, color, 1);
}

pixelTest("deformed meshes", async (stage, test) => {
  const camera = flatCamera(8);

  await test.step("the GPU's positions, normals and tangents are those of the formulas", async () => {
    const made = tangle(3, { joints: 300, influences: 8, interpolation: "LINEAR" });
    // It leans the normal along both the tangent and the bitangent.
    const pixels = Uint8Array.of(220, 60, 200, 255);
    const normalTexture = new Texture({ width: 1, height: 1, pixels, colorSpace: "linear" });
    const material = standardMaterial({ normalTexture, doubleSided: true, roughness: 1 });
    const lit = () => {
      const scene = darkScene();
      for (const axis of [0, 1, 2]) {
        const [x, y, z] = [0, 1, 2].map((it) => Number(it === axis));
        for (const way of [-1, 1]) {
          const direction = [way * x, way * y, way * z] as const;
          scene.addLight({ type: "directional", direction, color: [x, y, z], intensity: 2 + way });
        }
      }
      return scene;
    };
    const scene = lit();
    const figure = scene.addModel(await parse(made.file));
    for (const object of figure.objects) object.setMaterial(material);
    figure.find("prop")!.remove();
    figure.play("A", { time: 1.3 });

    const { positions, normals, tangents } = expectedPose(made, 1.3);
    const expected = lit();
    const [a, b, c, uv] = [positions, normals, tangents, made.vertices.TEXCOORD_0.flat()]
      .map((values) => Float32Array.from(values));
    expected.add(new Mesh({ positions: a, normals: b, tangents: c, uvs: [uv] }), material);
    const near = flatCamera(2);
    near.position = [positions[0], positions[1], 0];
    const image = await stage.draw(scene, near);
    assert.ok(new Set(image.data).size > 100, "there is much to compare");
    assertImagesMatch(image, await stage.draw(expected, near), 2);
  });

  await test.step("each placement shows its own pose, as the crowd comes and goes", async () => {
    const { model, scene, figure } = await placed(pairFile());
    crowd(scene);
    const place = (x: number) => scene.addModel(model, { position: [x, 0, 0] });
    figure.setPosition(-2.5, 0, 0);
    figure.play("Lift", { time: 1, loop: false });
    const [morphed, still] = [place(-1), place(2)];
    morphed.setMorphWeight("raised", -3);
    const check = async () => {
      const image = await stage.draw(scene, camera);
      for (const [x, y] of [[-3.5, 0], [-1.5, 2], [0, -3], [3, 0]]) assertAt(image, x, y, GREEN);
      assertAt(image, 0, 0, BACKGROUND);
    };
    await check();
    // Enough to replace the buffer that holds the two poses, which do not change.
    const more = Array.from({ length: 200 }, () => place(99));
    for (const it of more) it.play("Drop");
    await check();
    for (const it of more) it.remove();
    still.play("Drop");
    await check();
    stage.renderer.evict(model.parts[0].mesh);
    await check();
  });

  await test.step("a part that swings into view is not culled, a billion metres out", async () => {
    const { scene, figure } = await placed(pairFile());
    figure.setPosition(1e9, 0, 0);
    figure.find("right")!.setPosition(500, 0, 0);
    const far = flatCamera(8);
    far.position = [1e9 + 499, 0, 0];
    const image = await stage.draw(scene, far);
    assertAt(image, 0.375, 0, GREEN);
    assertAt(image, 0.625, 0, BACKGROUND);
  });

  await test.step("a joint that a clip mirrors keeps its faces, as do the others", async () => {
    const file = pairFile();
    animate(file, "Flip", { to: [0, "scale"], times: [0, 1], values: [1, 1, 1, -1, 1, 1] });
    const { scene, figure } = await placed(file);
    const flip = figure.play("Flip");
    for (const time of [0.1, 0.9, 0.1]) {
      flip.time = time;
      const image = await stage.draw(scene, camera);
      for (const x of [-1, 1]) assertAt(image, x, 0, GREEN);
    }
  });

  await test.step("blending, vertex offsets and large points see the pose", async () => {
    const program = new MaterialProgram({
      model: "unlit",
      baseColor: graph.parameter("color", [0, 1, 0, 1]),
      vertexOffset: [1, 0, 0],
    });
    const { scene, figure } = await placed(pairFile());
    figure.play("Lift", { time: 1 });
    figure.objects[0].setMaterial(new Material(program, { alphaMode: "blend", doubleSided: true }));
    assertAt(await stage.draw(scene, camera), 2, 2, GREEN);

    const file = pairFile();
    file.json.meshes[0].primitives[0].mode = 0;
    const points = await placed(file);
    points.figure.objects[0].setMaterial(unlitMaterial({ baseColor: [0, 1, 0], pointSize: 4 }));
    points.figure.play("Lift", { time: 1 });
    const image = await stage.draw(points.scene, camera);
    assertAt(image, 1.5, 2.5, GREEN);
    assertAt(image, 1.5, 0.5, BACKGROUND);
  });

  await test.step("a pointer changes the alpha or the cut-off of one placement only", async () => {
    for (
      const [alphaMode, path, values] of [
        ["BLEND", "pbrMetallicRoughness/baseColorFactor", [0, 1, 0, 0]],
        ["MASK", "alphaCutoff", [2]],
      ] as const
    ) {
      const file = pairFile();
      file.json.materials[0].alphaMode = alphaMode;
      animate(file, "Hide", { to: `/materials/0/${path}`, times: [0], values });
      const { model, scene, figure } = await placed(file);
      scene.addModel(model, { position: [0, 2, 0] });
      const hide = figure.play("Hide", { weight: 0 });
      assertAt(await stage.draw(scene, camera), 1, 0, GREEN);
      hide.weight = 1;
      const image = await stage.draw(scene, camera);
      assertAt(image, 1, 0, BACKGROUND);
      assertAt(image, 1, 2, GREEN);
    }
  });

  await test.step("a shadow follows the pose", async () => {
    const shadowed = async (time: number, scene = darkScene()) => {
      scene.add(planeMesh(20), standardMaterial({ roughness: 1 }), { position: [0, 0, -1] });
      scene.addLight({ type: "directional", direction: [-3, 0, -1], intensity: 9, shadows: true });
      const lift = scene.addModel(await parse(pairFile())).play("Lift", { time });
      return { scene, lift };
    };
    const above = new Camera({ position: [0, 0, 9], projection: camera.projection });
    const { scene, lift } = await shadowed(0.1);
    const before = await stage.draw(scene, above);
    lift.time = 1;
    const after = await stage.draw(scene, above);
    assertAt(before, -2, 0.25, [0, 0, 0]);
    assertAt(after, -2, 2, [0, 0, 0]);
    assertImagesMatch(after, await stage.draw((await shadowed(1)).scene, above));
  });
}, 64);

/** How many poses a frame's dispatches work on. The scenes are too small for other compute work. */
function posesIn({ commands }: ReturnType<ReturnType<typeof recordingStage>["frame"]>) {
  return commands.flatMap((command) => command.op === "dispatch" ? command.y : []);
}

Deno.test("a crowd is one draw, and a frame costs the poses that changed", async () => {
  await using stage = recordingStage();
  const model = await parse(pairFile());
  const scene = new Scene();
  const figures = Array.from({ length: 50 }, () => scene.addModel(model));
  const step = () => (scene.advance(0.01), stage.frame(scene));
  assert.deepEqual(posesIn(step()), []);
  assert.equal(stage.device.stats().created.computePipeline, 0, "nothing is made before it plays");

  const lifts = figures.map((figure, index) => figure.play("Lift", { time: index / 100 }));
  step();
  const playing = step();
  assert.deepEqual([posesIn(playing), playing.draws, playing.created], [[50], 1, []]);

  for (const lift of lifts.slice(3)) lift.paused = true;
  assert.deepEqual(posesIn(step()), [3]);
  for (const lift of lifts) lift.paused = true;
  const { revision } = scene.snapshot();
  const paused = step();
  assert.deepEqual([posesIn(paused), paused.bytes, scene.snapshot().revision], [[], 0, revision]);

  figures[0].setPosition(1, 2, 0);
  figures[1].find("left")!.parent!.setPosition(0.1, 0.2, 0.3);
  assert.deepEqual(posesIn(step()), [], "moving a whole model changes no pose");
  figures[1].find("right")!.setScale(2);
  assert.deepEqual(posesIn(step()), [1]);

  const held = stage.device.stats().bufferBytes;
  for (const figure of figures) figure.remove();
  step();
  assert.ok(stage.device.stats().bufferBytes < held - 50 * 8 * 24, "the vertices are freed");
});

Deno.test("copies that one buffer cannot hold take a second, and a failed frame loses none", async () => {
  const file = tangle(1, { joints: 300, influences: 4, interpolation: "STEP" }).file;
  // A pose of 300 joints takes 14 KiB.
  await using stage = recordingStage({ limits: { maxStorageBufferBindingSize: 2 ** 18 } });
  const model = await parse(file);
  const scene = darkScene();
  for (let copy = 0; copy < 20; copy++) scene.addModel(model).play("A");
  const { submit } = stage.device;
  stage.device.submit = () => assert.fail("the frame fails");
  assert.throws(() => stage.frame(scene), /the frame fails/);
  stage.device.submit = submit;
  assert.deepEqual(posesIn(stage.frame(scene)), [18, 2]);
});

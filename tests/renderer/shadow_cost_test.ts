import { Renderer } from "../../renderer/mod.ts";
import {
  boxMesh,
  graph,
  Material,
  MaterialProgram,
  RenderTexture,
  Scene,
  SceneError,
  shadowMaterial,
  standardMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { fxcTraps } from "../support/fxc.ts";
import { addFloor, MATTE, SUN } from "./shadow_scenes.ts";
import { recordingStage } from "./stage.ts";

type Recorded = ReturnType<ReturnType<typeof recordingStage>["frame"]>;

/** A map is a pass without colours, or a tile that is erased within one. */
function mapsDrawn({ commands }: Recorded) {
  const cleared = commands.filter((it) =>
    it.op === "renderPass" && it.colors.length === 0 && it.depth?.clear !== undefined
  );
  const erased = commands.filter((it) =>
    it.op === "setPipeline" && it.label === "erase shadow map"
  );
  return cleared.length + erased.length;
}

/** A street of boxes, a kilometre long, which starts at the camera. */
function street() {
  const scene = new Scene();
  const mesh = boxMesh();
  addFloor(scene, 3000, [0, -1, 0]);
  const boxes = Array.from(
    { length: 200 },
    (_, index) => scene.add(mesh, MATTE, { position: [index % 2 ? 1 : -1, -0.5, 10 - 5 * index] }),
  );
  return { scene, boxes };
}

Deno.test("without a light that asks, shadows cost no map and no shader code", async () => {
  await using stage = recordingStage();
  const shaders: string[] = [];
  const createShader = stage.device.createShader.bind(stage.device);
  stage.device.createShader = (descriptor) => {
    shaders.push(descriptor.source.code);
    return createShader(descriptor);
  };
  const { scene } = street();
  scene.add(boxMesh(), shadowMaterial());
  const light = scene.addLight({ ...SUN, shadows: false });
  assert.equal(mapsDrawn(stage.frame(scene)), 0);
  assert.ok(!shaders.some((code) => code.includes("shadow_depths")));
  const textureBytes = () => stage.device.stats().textureBytes;
  const before = textureBytes();

  light.set({ shadows: true });
  assert.ok(mapsDrawn(stage.frame(scene)) > 0);
  assert.equal(shaders.filter((code) => code.includes("shadow_depths")).length, 2);
  assert.deepEqual(shaders.flatMap(fxcTraps), []);

  light.set({ shadows: false });
  const { created } = stage.frame(scene);
  assert.ok(!created.includes("shader"), `${created}`);
  assert.equal(textureBytes(), before + 4, "all but one texel is given back");
});

Deno.test("a cascade is drawn again only when something in it changes", async () => {
  await using stage = recordingStage();
  const { scene, boxes } = street();
  const drawn = () => mapsDrawn(stage.frame(scene));
  const light = scene.addLight(SUN);
  const spark = scene.add(boxMesh(0.1), MATTE, { castsShadow: false });
  const cascades = drawn();
  assert.ok(cascades >= 4 && cascades <= 6, `${cascades}`);
  const still = stage.frame(scene);
  assert.deepEqual([mapsDrawn(still), still.uploads, still.created], [0, 0, []]);

  light.set({ color: [1, 0, 0], intensity: 5 });
  MATTE.set("roughness", 0.9);
  MATTE.set("roughness", 1);
  scene.time = 1;
  spark.setPosition(0, 0, 1);
  stage.camera.setPosition(0.01, 0, 10);
  assert.equal(drawn(), 0, "none of these changes a shadow");

  boxes[150].setPosition(-1, -0.5, -741);
  assert.equal(drawn(), 1, "only the last cascade reaches so far");
  boxes[0].setPosition(0, -0.2, 9.8);
  assert.equal(drawn(), cascades);
  light.set({ direction: [1, -1, 0.01] });
  assert.equal(drawn(), cascades);

  let whileWalking = 0;
  for (let step = 0; step < 100; step++) {
    stage.camera.setPosition(0, 0, 10 - step * 0.02);
    const frame = stage.frame(scene);
    whileWalking += mapsDrawn(frame);
    assert.ok(!frame.created.includes("texture"));
  }
  assert.ok(whileWalking > 0 && whileWalking < 30, `${whileWalking} of ${100 * cascades}`);
});

Deno.test("a scene that is seen from outside has one cascade, however it moves", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const mesh = boxMesh(0.1);
  addFloor(scene, 1e4, [0, -3, 0]);
  const boxes = Array.from({ length: 1000 }, () => scene.add(mesh, MATTE));
  scene.addLight(SUN);
  for (const lift of [0, 0.1, 0.2]) {
    boxes.forEach((box, index) => box.setPosition(index % 5 - 2, lift + index / 500, index % 3));
    assert.equal(mapsDrawn(stage.frame(scene)), 1);
  }
  stage.camera.setPosition(10, 5, 10);
  stage.camera.lookAt([0, 0, 0]);
  assert.equal(mapsDrawn(stage.frame(scene)), 0);
});

Deno.test("a point light draws only the faces in which something changed", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const drawn = () => mapsDrawn(stage.frame(scene));
  const [near, , far] = [3, -3, 50].map((x) =>
    scene.add(boxMesh(), MATTE, { position: [x, 0, 0] })
  );
  const light = scene.addLight({ type: "point", range: 10, shadows: true });
  drawn();
  near.setPosition(3.5, 0, 0);
  assert.equal(drawn(), 1);
  far.setPosition(51, 0, 0);
  light.set({ intensity: 3 });
  assert.equal(drawn(), 0);

  stage.camera.lookAt([0, 0, 100]);
  light.set({ position: [0, 0, -5] });
  assert.equal(drawn(), 0, "it lights nothing in view");
  stage.camera.lookAt([0, 0, 0]);
  assert.ok(drawn() > 0);
});

Deno.test("a cut-out by a render texture redraws a map only while that is live", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  scene.addLight(SUN);
  const stencil = new RenderTexture({
    width: 4,
    height: 4,
    camera: stage.camera,
    scene: new Scene(),
  });
  scene.add(boxMesh(), standardMaterial({ baseColorTexture: stencil, alphaMode: "mask" }));
  stage.frame(scene);
  assert.equal(mapsDrawn(stage.frame(scene)), 1);
  stencil.live = false;
  stage.frame(scene);
  assert.equal(mapsDrawn(stage.frame(scene)), 0);
});

Deno.test("time redraws a map only where it moves a vertex or a hole", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  scene.addLight(SUN);
  const pulse = graph.combine(3, graph.sin(graph.time()), 0, 0);
  const object = scene.add(boxMesh(), standardMaterial());
  const drawnAsTimePasses = (program: MaterialProgram) => {
    object.setMaterial(new Material(program));
    stage.frame(scene);
    scene.time++;
    return mapsDrawn(stage.frame(scene));
  };
  assert.equal(drawnAsTimePasses(new MaterialProgram({ model: "unlit", baseColor: pulse })), 0);
  const swaying = { baseColor: [1, 1, 1], vertexOffset: pulse, maxVertexOffset: 1 } as const;
  assert.equal(drawnAsTimePasses(new MaterialProgram({ model: "unlit", ...swaying })), 1);
  assert.equal(mapsDrawn(stage.frame(scene)), 0);
});

Deno.test("a part in shadows lasts through a hierarchy, and a model passes it on", () => {
  const scene = new Scene();
  const box = scene.add(boxMesh(), MATTE, { castsShadow: false, parent: scene.addGroup() });
  box.parent!.setPosition(1, 0, 0);
  scene.snapshot();
  assert.deepEqual([box.castsShadow, box.receivesShadow], [false, true]);
  box.remove();
  assert.ok(scene.add(boxMesh(), MATTE).castsShadow, "the slot's next object starts afresh");

  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const parts = ["a", "b"].map((name) => ({ name, mesh: boxMesh(), material: MATTE, matrix }));
  const model = { name: "m", parts, lights: [], cameras: [], bounds: undefined, warnings: [] };
  const placed = scene.addModel(model, { receivesShadow: false });
  scene.snapshot();
  assert.deepEqual(placed.objects.map((it) => it.receivesShadow), [false, false]);
  placed.objects[0].remove();
  placed.castsShadow = false;
  assert.deepEqual([placed.castsShadow, placed.objects[1].castsShadow], [false, false]);
});

Deno.test("wrong settings for shadows are refused, and leave nothing behind", async () => {
  await using stage = recordingStage();
  const scene = new Scene();
  const refusals = [
    () => scene.addLight({ type: "point", shadows: "yes" as never }),
    () => scene.add(boxMesh(), MATTE, { castsShadow: 0 as never }),
    () => scene.add(boxMesh(), MATTE, { castShadow: false } as never),
    () => scene.addGround(),
    () => shadowMaterial({ opacity: 2 }),
  ];
  for (const refused of refusals) assert.throws(refused, SceneError);
  assert.equal(scene.objectCount, 0);
  assert.throws(() => new Renderer(stage.device, { shadowMapSize: 1e6 }), RangeError);
});

Deno.test("shadows that may lag compile one pipeline a frame, those of their maps too", async () => {
  await using stage = recordingStage();
  const { scene } = street();
  for (const alphaMode of ["mask", "blend"] as const) {
    scene.add(boxMesh(), standardMaterial({ alphaMode, baseColor: [1, 1, 1, 0.7] }));
  }
  const light = scene.addLight({ ...SUN, shadows: false });
  stage.frame(scene, { mayLag: true });
  light.set({ shadows: true });
  const pipelines = () => stage.device.stats().created.renderPipeline;
  const frames = Array.from({ length: 10 }, () => {
    const before = pipelines();
    const maps = mapsDrawn(stage.frame(scene, { mayLag: true }));
    return maps > 0 ? `maps and ${pipelines() - before}` : pipelines() - before;
  });
  // Three materials, each for the camera and for the light.
  assert.deepEqual(frames, [1, 1, 1, 1, 1, 1, "maps and 0", 0, 0, 0]);
});

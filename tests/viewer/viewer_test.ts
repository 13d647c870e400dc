// What the viewer shows and how it answers, on the null backend.

import { Subject } from "../../host/cli/subject.ts";
import { KEYS } from "../../host/viewer/keys.ts";
import { countModel, type Stage, stageModel } from "../../host/viewer/mod.ts";
import {
  AnimationClip,
  type App,
  boxMesh,
  DEBUG_VIEWS,
  Environment,
  mat4,
  type Material,
  type Model,
  srgb,
  standardMaterial,
  type TextItem,
  Texture,
  unlitMaterial,
  type Vec3,
} from "../../mod.ts";
import { pairFile } from "../animation/files.ts";
import { parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { fc } from "../support/property.ts";
import { drag, press, viewing } from "./harness.ts";

function boxModel(size: Vec3, material: Material = standardMaterial({ name: "paint" })): Model {
  const mesh = boxMesh(...size);
  const parts = [{ name: "Lid", mesh, material, matrix: mat4.compose() }];
  return { name: "box.glb", parts, lights: [], cameras: [], bounds: mesh.bounds, warnings: [] };
}

function showing(stage: Stage, ...args: string[]) {
  const subject = new Subject("model", () => Promise.resolve(stage));
  return viewing(["model.glb", "--size", "640x480", ...args], { subject, hasWindow: true });
}

/** The texts that the last frame showed, found as a pointer would find them. */
function texts({ layer }: App): TextItem[] {
  const found = new Set<TextItem>();
  for (let y = 0; y < layer.size.height; y += 6) {
    for (let x = 0; x < layer.size.width; x += 4) found.add(layer.itemAt(x, y) as TextItem);
  }
  return [...found].filter((item) => item?.text);
}

function click(app: App, text: string): void {
  const { x, y } = texts(app).find((item) => item.text === text)!.area!;
  drag(app, x + 4, y + 8);
}

/** How far towards the edge of the main view the box's corners reach; 1 is the edge. */
function reach(app: App, { bounds }: Model): number {
  const { width, height } = app.layer.size;
  const { area } = app.views[0];
  const view = { width: width * area!.width, height: height * area!.height };
  const corners = Array.from({ length: 8 }, (_, corner) => {
    const [x, y, z] = [0, 1, 2].map((axis) => bounds![corner >> axis & 1 ? "max" : "min"][axis]);
    return app.camera.project([x, y, z], view)!;
  });
  const across = corners.map(({ x }) => Math.abs(2 * x / view.width - 1));
  return Math.max(...across, ...corners.map(({ y }) => Math.abs(2 * y / view.height - 1)));
}

systemTest("the title, the buttons and the sheet tell of a model", async () => {
  const warning = `It uses an odd thing, ${"which is left out, ".repeat(4)}to the end.`;
  const model = { ...await parse(pairFile()), name: "sofa\x1b.glb", warnings: [warning] };
  await using shown = await showing(stageModel(model));
  const { app, frame } = shown;
  const lines = async () => {
    // The second frame has the warning wrapped and the buttons side by side.
    for (let count = 0; count < 3; count++) await frame();
    return texts(app).map(({ text }) => text);
  };
  assert.match(shown.titles[0], /^sofa\uFFFD\.glb \(1 warning\) - Gantry/);
  assert.deepEqual(shown.log, [`Warning: ${warning}`]);
  assert.deepEqual(await lines(), ["1 warning", "Keys (H)"]);

  click(app, "1 warning");
  const sheet = await lines();
  assert.ok(sheet.join(" ").includes(warning), sheet.join("|"));
  assert.equal(sheet[sheet.indexOf("Triangles") + 1], "4");
  assert.match(sheet[sheet.indexOf("GPU memory") + 1], /^\d+\.\d MiB$/);
  assert.deepEqual(app.views[0].area, { x: 0, y: 0, width: 380 / 640, height: 1 });
  const { rotation } = app.camera;
  drag(app, 500, 400, 0, -300);
  assert.deepEqual(app.camera.rotation, rotation, "a drag on the sheet only scrolls it");
  assert.ok((await lines()).includes("Metalness"));
  const { x, y } = texts(app).find(({ text }) => text === "Metalness")!.area!;
  drag(app, x + 4, y + 8, 0, -23);
  assert.equal(app.camera.debugView, undefined, "nor does it choose a row");
  click(app, "Raise");
  assert.equal(shown.viewer.stage.placed!.playbacks[0].clip.name, "Raise");

  press(app, "?");
  const listed = await lines();
  for (const { help } of KEYS) assert.ok(listed.includes(help), help);
  click(app, "Close");
  assert.deepEqual(await lines(), ["1 warning", "Keys (H)"]);
  assert.equal(app.views[0].area!.width, 1);
  shown.viewer.close();
  await app.run(undefined, { frames: 1 });
  assert.deepEqual(texts(app), []);
});

systemTest("keys set the views and the exposure, and a click names a part", async () => {
  await using shown = await showing(
    stageModel(boxModel([1, 1, 1]), { ground: true }),
    "--views",
    "2",
  );
  const { app, log } = shown;
  const views = [..."wnbrmm"].map((key) => {
    press(app, key);
    return app.views[1].camera.debugView;
  });
  assert.deepEqual(views, [...DEBUG_VIEWS, undefined]);
  for (const key of "--+-") press(app, key);
  assert.deepEqual(app.views.map(({ camera }) => camera.exposure), [0.25, 0.25]);
  log.length = 0;
  drag(app, 160, 240);
  drag(app, 160, 470);
  drag(app, 160, 240, 20, 0);
  assert.deepEqual(log, ['Part "Lid": 12 triangles, material "paint"']);
});

systemTest("an environment image undoes the dimming, in the same pose and view", async () => {
  const lights = [{ node: 0, type: "directional", intensity: 1000 }] as const;
  const track = { node: 0, property: "intensity", times: [0, 1], values: [0, 1000] } as const;
  const animations = [new AnimationClip({ name: "dawn", tracks: [track] })];
  const model = { ...boxModel([1, 1, 1]), nodes: [{ name: "sun" }], lights, animations };
  await using shown = await showing(stageModel(model));
  const { app, viewer, frame } = shown;
  const lux = async () => {
    await frame();
    assert.equal(app.scene.objectCount, 1);
    return viewer.stage.placed!.lights[0].state.intensity;
  };
  Object.assign(viewer.stage.placed!.playbacks[0], { time: 0.5, paused: true });
  drag(app, 100, 300, 60, 0);
  const { position } = app.camera;
  assert.ok(Math.abs(await lux() - Math.PI / 2) < 1e-5);
  viewer.environment = new Environment({ width: 2, height: 1, pixels: new Float32Array(8) });
  assert.equal(await lux(), 500);
  assert.ok(viewer.stage.placed!.playbacks[0].paused);
  assert.deepEqual(app.camera.position, position);
  viewer.environment = "studio";
  assert.ok(Math.abs(await lux() - Math.PI / 2) < 1e-5);

  viewer.show(stageModel(model, { dimLights: false }));
  assert.equal(await lux(), 1000, "a program's own choice stands");
});

systemTest("the renderer's warnings are counted, and under --strict keep a model out", async () => {
  const wide = () => {
    const pixels = new Uint8Array(4 * 20_000);
    const baseColorTexture = new Texture({ width: 20_000, height: 1, pixels });
    return boxModel([1, 1, 1], unlitMaterial({ baseColorTexture }));
  };
  await using shown = await showing(stageModel(wide()));
  await shown.frame();
  assert.match(shown.titles.at(-1)!, /^box\.glb \(1 warning\)/);
  assert.deepEqual(shown.log, [`Warning: ${shown.viewer.warnings[0]}`]);

  await using strict = await showing(stageModel(boxModel([1, 1, 1])), "--strict");
  const { scene } = strict.app;
  await assert.rejects(strict.viewer.replace(wide()), /1 warning\.\nWarning: .*scaled down/);
  assert.equal(strict.app.scene, scene);
  assert.deepEqual([strict.log, strict.viewer.warnings], [[], []]);
});

systemTest("only a dark model gets a light background, and only if none is asked for", async () => {
  const flat = (level: number) =>
    new Texture({ width: 1, height: 1, pixels: Uint8Array.of(level, level, level, 255) });
  const backgroundOf = async (
    options: Parameters<typeof standardMaterial>[0],
    ...args: string[]
  ) => {
    const stage = stageModel(boxModel([1, 1, 1], standardMaterial(options)));
    await using shown = await showing(stage, ...args);
    return shown.app.scene.background;
  };
  const black = { baseColor: [0.01, 0.01, 0.02] } as const;
  assert.ok((await backgroundOf(black))[1] > 0.3);
  assert.ok((await backgroundOf({ baseColorTexture: flat(20) }))[1] > 0.3);
  assert.deepEqual(await backgroundOf({ baseColorTexture: flat(200) }), srgb("#0d1724"));
  assert.deepEqual(await backgroundOf({ ...black, emissive: [1, 1, 1] }), srgb("#0d1724"));
  assert.deepEqual(await backgroundOf(black, "--background", "#000"), [0, 0, 0]);
});

systemTest("a dark variant gets a light background too, until one is chosen", async () => {
  const model = boxModel([1, 1, 1]);
  const variants = new Map([["Black", standardMaterial({ baseColor: [0, 0, 0] })]]);
  const parts = [{ ...model.parts[0], variants }];
  await using shown = await showing(stageModel({ ...model, parts, variants: ["Black"] }));
  const isLightAfter = async (keys: string) => {
    for (const key of keys) press(shown.app, key);
    await shown.frame();
    return shown.app.scene.background[1] > 0.3;
  };
  assert.equal(await isLightAfter("v"), true);
  assert.equal(await isLightAfter("v"), false);
  assert.equal(await isLightAfter("gggv"), false);
});

systemTest("a warning that starts with a long word keeps its bullet beside it", async () => {
  const warnings = [`materials[0].${"pbrMetallicRoughness.".repeat(3)}index is missing`];
  await using shown = await showing(stageModel({ ...boxModel([1, 1, 1]), warnings }));
  press(shown.app, "i");
  for (let count = 0; count < 3; count++) await shown.frame();
  const first = texts(shown.app).find(({ text }) => text.startsWith("•"))!;
  assert.match(first.text, /^•\smaterials/);
});

systemTest("a frame that narrows keeps the model in view, also after an orbit", async () => {
  const model = boxModel([4, 1, 1]);
  await using shown = await showing(stageModel(model));
  const { app, frame } = shown;
  await frame();
  drag(app, 100, 300, 60, 0);
  const { rotation } = app.camera;
  app.gpu.surface.resize(200, 480);
  await frame();
  assert.ok(Math.abs(reach(app, model) - 0.88) < 0.01, `${reach(app, model)}`);
  rotation.forEach((part, at) => assert.ok(Math.abs(part - app.camera.rotation[at]) < 1e-9));
});

systemTest("the model moves into the room that the GPU panel leaves", async () => {
  const model = boxModel([4, 1, 1]);
  await using shown = await showing(stageModel(model));
  const { app, frame } = shown;
  press(app, "F1");
  for (let count = 0; count < 3; count++) await frame();
  const { x, width } = app.panelArea!;
  assert.ok(x + width <= 340);
  assert.equal(Math.round(640 * app.views[0].area!.x), x + width);
  assert.ok(Math.abs(reach(app, model) - 0.88) < 0.01);
});

systemTest("at 640x480 the GPU panel, the sheet and the model all have room", async () => {
  await using shown = await showing(stageModel(boxModel([1, 1, 1])));
  const { app, frame } = shown;
  press(app, "F1");
  press(app, "i");
  for (let count = 0; count < 3; count++) await frame();
  const panelEnd = app.panelArea!.x + app.panelArea!.width;
  const { x, width, height } = app.views[0].area!;
  assert.deepEqual([640 * x, 640 * width].map(Math.round), [panelEnd, 640 - panelEnd]);
  assert.ok(height > 0.5);
  assert.ok(texts(app).some(({ text }) => text === "Triangles"));
  for (const { text, area } of texts(app)) {
    assert.ok(area!.x >= panelEnd && area!.y >= 480 * height, text);
  }
});

systemTest("beside the GPU panel on a phone's side, the sheet holds its buttons", async () => {
  await using shown = await showing(stageModel(boxModel([1, 1, 1])), "--size", "667x245");
  const { app, frame } = shown;
  press(app, "F1");
  press(app, "i");
  for (let count = 0; count < 3; count++) await frame();
  const { x, width } = app.views[0].area!;
  assert.ok(667 * width > 120);
  assert.ok(texts(app).find(({ text }) => text === "Info")!.area!.x > 667 * (x + width));
});

systemTest("a turntable goes once round, and never clips the model", async () => {
  const edge = fc.double({ min: 0.01, max: 10, noNaN: true });
  const elevation = fc.integer({ min: -90, max: 90 });
  const size = fc.constantFrom("640x480", "100x400", "900x100");
  await fc.assert(
    fc.asyncProperty(fc.tuple(edge, edge, edge), elevation, size, async (edges, up, size) => {
      const model = boxModel(edges);
      const flags = ["--turntable", "--frames", "72", "--orbit", `0,${up}`, "--size", size];
      await using shown = await showing(stageModel(model), ...flags);
      const { camera } = shown.app;
      const [, height, depth] = camera.position;
      const reaches = Array.from({ length: 72 }, (_, index) => {
        if (index === 18) assert.ok(Math.abs(camera.position[0] - depth) < 1e-6, "a quarter turn");
        assert.ok(Math.abs(camera.position[1] - height) < 1e-6);
        shown.viewer.update({ time: 0, delta: 1 / 60 });
        return reach(shown.app, model);
      });
      const most = Math.max(...reaches);
      assert.ok(most < 0.95 && most > 0.1, `it reaches ${most}`);
    }),
    { numRuns: 25 },
  );
});

Deno.test("a mesh's triangles count for each part, and shared materials once", () => {
  const texture = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });
  const model = boxModel([1, 1, 1], standardMaterial({ baseColorTexture: texture }));
  const [part] = model.parts;
  const variants = new Map([["lit", standardMaterial({ emissiveTexture: texture })]]);
  assert.deepEqual(countModel({ ...model, parts: [part, { ...part, variants }] }), {
    triangles: 24,
    vertices: 48,
    parts: 2,
    materials: 2,
    textures: 1,
  });
});

/** What makes an app that draws on demand draw, and that nothing else does. */

import { openAppOn } from "../../host/app/mod.ts";
import { Panel } from "../../host/hud/mod.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import {
  AnimationClip,
  type App,
  boxMesh,
  Camera,
  GpuBuffer,
  RenderTexture,
  Scene,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../mod.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { graph, Material, MaterialProgram } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";

const open = () => openAppOn(nullSource(), { size: { width: 64, height: 64 }, log() {} });

/** Makes each change on a turn of its own. Gives the frames drawn in the three turns from there. */
async function framesAfter(app: App, changes: Record<string, () => unknown>) {
  const entries = Object.entries({ start: () => {}, ...changes });
  const counts: Record<string, number> = {};
  let turn = 0;
  let before = 0;
  await app.run(({ index }) => {
    const at = turn++ / 3;
    if (!Number.isInteger(at)) return;
    if (at > 0) counts[entries[at - 1][0]] = index - before;
    before = index;
    return at === entries.length ? app.stop() : entries[at][1]();
  }, { onDemand: true, step: 0.1 });
  return counts;
}

const each = (changes: object, frames: number) =>
  Object.fromEntries(Object.keys(changes).map((name) => [name, frames]));

Deno.test("each kind of change draws one frame", async () => {
  await using app = await open();
  const { scene, camera, layer } = app;
  const mesh = boxMesh();
  const texture = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });
  const material = standardMaterial({ baseColorTexture: texture });
  const box = scene.add(mesh, material, { position: [0, 0, -3] });
  const light = scene.addLight({ type: "directional", direction: [0, -1, 0], intensity: 1 });
  const rig = camera.parent = scene.addGroup();
  const label = layer.addText("a");
  const buffer = new GpuBuffer({ size: 640 });
  const swarm = scene.addInstances(mesh, material, { buffer, count: 2 });
  const inset = new RenderTexture({
    width: 8,
    height: 8,
    camera: new Camera(),
    scene: new Scene(),
  });
  layer.addImage(inset);
  const changes = {
    moved: () => box.setPosition(1, 0, -3),
    hidden: () => swarm.visible = false,
    shown: () => swarm.visible = true,
    instances: () => swarm.count = 3,
    mesh: () => mesh.update({ positions: mesh.positions.map((x) => 2 * x) }),
    texture: () => texture.update({ pixels: Uint8Array.of(1, 2, 3, 4) }),
    material: () => material.set("roughness", 0.1),
    light: () => light.set({ intensity: 2 }),
    background: () => scene.background = [1, 0, 0],
    sky: () => scene.sky = true,
    cameraParent: () => rig.setPosition(0, 1, 0),
    views: () => app.views = [{ camera, area: { x: 0, y: 0, width: 0.5, height: 1 } }],
    samples: () => app.samples = 1,
    text: () => label.text = "b",
    insetCamera: () => inset.camera.setPosition(0, 0, 1),
    insetScene: () => inset.scene!.add(mesh, unlitMaterial()),
    cleared: () => layer.clear(),
    size: () => app.gpu.surface.resize(32, 32),
    stillPass: () => app.addPass({ at: "before", still: true, setup: () => () => {} }),
    byHand: () => app.requestFrame(),
    scene: () => app.scene = new Scene(),
    device: () => (app.gpu.device as NullDevice).lose(),
  };
  assert.deepEqual(await framesAfter(app, changes), { start: 1, ...each(changes, 1) });
});

Deno.test("every setting of a camera is watched", async () => {
  await using app = await open();
  const values = {
    position: [1, 0, 0],
    rotation: [0, 1, 0, 0],
    worldPosition: [2, 0, 0],
    worldRotation: [1, 0, 0, 0],
    projection: { type: "perspective", fovY: 1, near: 1 },
    exposure: 2,
    toneMapping: "aces",
    bloom: 0.1,
    ambientOcclusion: true,
    debugView: "normals",
  };
  const settable = Object.entries(Object.getOwnPropertyDescriptors(Camera.prototype))
    .filter(([, { set }]) => set).map(([name]) => name);
  const unseen = ["name", "parent", "visible"];
  assert.deepEqual(
    [...settable, ...Object.keys(app.camera)].sort(),
    [...Object.keys(values), ...unseen].sort(),
  );
  const changes = Object.fromEntries(
    Object.entries(values).map((
      [name, value],
    ) => [name, () => Reflect.set(app.camera, name, value)]),
  );
  assert.deepEqual(await framesAfter(app, changes), { start: 1, ...each(changes, 1) });
});

Deno.test("a still app submits nothing, however often the same values are set", async () => {
  await using app = await open();
  app.scene.add(boxMesh(), standardMaterial(), { position: [0, 0, -3] });
  const label = app.layer.addText("a");
  const stats: unknown[] = [];
  const report = await app.run(() => {
    Object.assign(label, { text: "a", color: [1, 1, 1] });
    app.views = [{ camera: app.camera }];
    app.camera.position = [0, 0, 0];
    app.scene.background = [0, 0, 0];
    if (stats.push(app.gpu.device.stats()) === 5) app.stop();
  }, { onDemand: true, step: 1 });
  assert.equal(report.frames, 1);
  assert.notDeepEqual(stats[0], stats[1]);
  assert.deepEqual(stats[1], stats[4]);
});

Deno.test("what moves by itself is drawn until it stops", async () => {
  await using app = await open();
  const { scene } = app;
  const box = scene.add(boxMesh(), unlitMaterial(), { name: "box" });
  const clip = new AnimationClip({
    name: "rise",
    tracks: [{ property: "position", times: [0, 9], values: [0, 0, 0, 0, 9, 0] }],
  });
  const baseColor = graph.multiply(graph.time(), [1, 1, 1]);
  const program = new MaterialProgram({ model: "unlit", baseColor });
  const clock = scene.add(boxMesh(), new Material(program));
  clock.visible = false;
  let removePass = () => {};
  const counts = await framesAfter(app, {
    time: () => clock.visible = true,
    noTime: () => clock.remove(),
    pass: () => removePass = app.addPass({ at: "before", setup: () => () => {} }),
    noPass: () => removePass(),
    clip: () => scene.animate(box).play(clip),
    clipGoesOn: () => {},
    noClip: () => scene.animate(box).stop(),
  });
  const { clip: _, ...rest } = counts;
  assert.deepEqual(rest, {
    start: 1,
    time: 3,
    noTime: 1,
    pass: 3,
    noPass: 1,
    clipGoesOn: 3,
    noClip: 1,
  });
});

Deno.test("the GPU panel graphs only the frames that were drawn", async () => {
  await using app = await openAppOn(nullSource(), { panel: true, log() {} });
  const { overlay } = Panel.prototype;
  let graphed = 0;
  Panel.prototype.overlay = function (state, ...rest) {
    if (state.cpuFrameMs !== undefined) graphed++;
    return overlay.call(this, state, ...rest);
  };
  using restoring = new DisposableStack();
  restoring.defer(() => void (Panel.prototype.overlay = overlay));
  let turns = 0;
  const { frames } = await app.run(({ index }) => {
    if (++turns - index > 5) app.stop();
  }, { onDemand: true });
  assert.ok(graphed > 0 && graphed <= frames, `${graphed} times for ${frames} frames`);
});

// The viewer's loads, on the null backend and with events given by hand.

import { join } from "node:path";
import { openAppOn } from "../../host/app/mod.ts";
import { parseCommand } from "../../host/cli/command.ts";
import { Subject } from "../../host/cli/subject.ts";
import { Viewer } from "../../host/cli/viewer.ts";
import type { LastingGpu } from "../../host/loop/lasting_gpu.ts";
import { nullSource } from "../../host/sources/null_source.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import { boxGlb, GltfBuilder, terrainGlb } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder, waitFor } from "../support/process.ts";

systemTest("dropped files", async (t) => {
  using folder = temporaryFolder();
  await Deno.writeFile(join(folder.path, "box.glb"), boxGlb());
  await Deno.writeFile(join(folder.path, "terrain.glb"), terrainGlb(20_000));
  const log: string[] = [];
  await using app = await openAppOn(nullSource(), { log: (line) => log.push(line) });
  const viewer = new Viewer(app, 1);
  await viewer.begin(Subject.of(parseCommand([])));
  const drawCalls = async () => (await app.run(() => viewer.update(0), { frames: 1 })).drawCalls;
  const drop = (name: string) =>
    (app.gpu as LastingGpu).receive({ type: "drop", path: join(folder.path, name) });
  const nextMessage = () => waitFor("a message", () => log.shift());

  await t.step("one that is too large for the GPU leaves the scene and the camera", async () => {
    assert.equal(await drawCalls(), 2);
    const { position } = app.camera;
    // It fits neither beside the old scene nor alone.
    (app.gpu.device as NullDevice).failNext("out-of-memory", { after: 1 });
    (app.gpu.device as NullDevice).failNext("out-of-memory", { after: 1 });
    drop("terrain.glb");
    assert.match(await nextMessage(), /^Cannot show terrain\.glb.*memory/);
    assert.equal(await drawCalls(), 2);
    assert.deepEqual(app.camera.position, position);
  });

  await t.step("of several, the last opens", async () => {
    ["terrain.glb", "missing.glb", "box.glb"].forEach(drop);
    assert.equal(await nextMessage(), "Opened box.glb");
    assert.deepEqual(app.scene.bounds(), { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
    // The box, and for ambient occlusion its depth, a search and two blurs.
    assert.equal(await drawCalls(), 5);
    assert.deepEqual([log, await app.close()], [[], []]);
  });
});

Deno.test("the viewer's keys answer on a layout without Latin letters", async () => {
  const log: string[] = [];
  await using app = await openAppOn(nullSource(), { log: (line) => log.push(line) });
  await new Viewer(app, 1).begin(Subject.of(parseCommand([])));
  const modifiers = { shift: false, control: false, alt: false, meta: false };
  const press = (code: string, key: string) =>
    (app.gpu as LastingGpu).receive({ type: "keydown", code, key, repeat: false, modifiers });
  const { position } = app.camera;
  press("KeyF", "ğ");
  assert.deepEqual(app.camera.position, position, "a Latin letter stands for itself");
  press("KeyF", "а");
  assert.notDeepEqual(app.camera.position, position);
  press("KeyC", "ψ");
  assert.match(log.at(-1)!, /no cameras/);
});

systemTest("--variant chooses a variant, and V steps on from it", async () => {
  using folder = temporaryFolder();
  const file = new GltfBuilder();
  const [material, ...others] = ["plain", "red", "blue"].map((name) =>
    file.add("materials", { name })
  );
  const variants = [{ name: "Warm" }, { name: "Cold" }];
  file.json.extensions = file.extension("KHR_materials_variants", { variants });
  const mappings = others.map((material, index) => ({ material, variants: [index] }));
  file.show(file.quad({ material, extensions: { KHR_materials_variants: { mappings } } }));
  const path = join(folder.path, "square.glb");
  await Deno.writeFile(path, file.glb());
  const subjectOf = (variant: string) => Subject.of(parseCommand([path, "--variant", variant]));
  await assert.rejects(subjectOf("hot").loaded, /variant "hot": .* has "Warm", "Cold"/);
  assert.throws(() => parseCommand(["--variant", "Warm"]), /needs a model/);

  await using app = await openAppOn(nullSource(), { log: () => {} });
  const subject = subjectOf("warm");
  await new Viewer(app, 1).begin(subject);
  const [object] = (await subject.loaded).placed!.objects;
  const modifiers = { shift: false, control: false, alt: false, meta: false };
  const press = { type: "keydown", code: "KeyV", key: "v", repeat: false, modifiers } as const;
  for (const name of ["red", "blue", "plain", "red"]) {
    assert.equal(object.materials[0].name, name);
    (app.gpu as LastingGpu).receive(press);
  }
});

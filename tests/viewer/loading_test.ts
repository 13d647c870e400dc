// The viewer's loads, on the null backend and with events given by hand.

import { join } from "node:path";
import { parseCommand } from "../../host/cli/command.ts";
import { Subject } from "../../host/cli/subject.ts";
import { blobLoaders } from "../../host/viewer/mod.ts";
import type { NullDevice } from "../../rhi/null/mod.ts";
import { assert } from "../support/assert.ts";
import { boxFile, boxGlb, GltfBuilder, png, terrainGlb } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { temporaryFolder, waitFor } from "../support/process.ts";
import { radianceFile } from "../support/radiance.ts";
import { drop, press, viewing } from "./harness.ts";

systemTest("dropped files", async (t) => {
  using folder = temporaryFolder();
  await Deno.writeFile(join(folder.path, "box.glb"), boxGlb());
  await Deno.writeFile(join(folder.path, "terrain.glb"), terrainGlb(20_000));
  await using shown = await viewing([]);
  const { app, log } = shown;
  const drawCalls = async () => (await shown.frame()).drawCalls;
  const dropFiles = (...names: string[]) =>
    drop(app, ...names.map((name) => join(folder.path, name)));
  const nextMessage = () => waitFor("a message", () => log.shift());

  await t.step("one that is too large for the GPU leaves the scene and the camera", async () => {
    assert.equal(await drawCalls(), 2);
    const { position } = app.camera;
    // It fits neither beside the old scene nor alone.
    (app.gpu.device as NullDevice).failNext("out-of-memory", { after: 1 });
    (app.gpu.device as NullDevice).failNext("out-of-memory", { after: 1 });
    dropFiles("terrain.glb");
    assert.match(await nextMessage(), /^Cannot show terrain\.glb.*memory/);
    assert.equal(await drawCalls(), 2);
    assert.deepEqual(app.camera.position, position);
  });

  await t.step("of several, the last opens", async () => {
    dropFiles("terrain.glb", "missing.glb", "box.glb");
    assert.equal(await nextMessage(), "Opened box.glb");
    assert.deepEqual(app.scene.bounds(), { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
    // The box, and for ambient occlusion its depth. The search and the blurs are compute passes.
    assert.equal(await drawCalls(), 2);
  });

  await t.step(
    "an image lights this model and the next; beside a model it is a texture",
    async () => {
      await Deno.writeFile(join(folder.path, "red.hdr"), radianceFile([[[200, 0, 0, 134]]]));
      await Deno.writeFile(join(folder.path, "skin.png"), png(2, [[9, 9, 9, 255], [9, 9, 9, 255]]));
      dropFiles("red.hdr");
      assert.match(await nextMessage(), /^Lit by red\.hdr/);
      const { environmentMap } = app.scene;
      assert.ok(environmentMap);
      dropFiles("box.glb", "skin.png");
      assert.equal(await nextMessage(), "Opened box.glb");
      assert.equal(app.scene.environmentMap, environmentMap);
    },
  );

  await t.step("a folder opens its model, whose warnings are told", async () => {
    const file = boxFile();
    file.extension("X_odd");
    await Deno.mkdir(join(folder.path, "sofa"));
    await Deno.writeFile(join(folder.path, "sofa/sofa.glb"), file.glb());
    dropFiles("sofa");
    assert.equal(await nextMessage(), "Opened sofa.glb with 1 warning");
    assert.match(await nextMessage(), /^Warning: .*X_odd/);
    assert.deepEqual([log, await app.close()], [[], []]);
  });
});

Deno.test("the viewer's keys answer on a layout without Latin letters", async () => {
  await using shown = await viewing([]);
  const { app, log } = shown;
  const { position } = app.camera;
  press(app, "ğ", "KeyF");
  assert.deepEqual(app.camera.position, position, "a Latin letter stands for itself");
  press(app, "а", "KeyF");
  assert.notDeepEqual(app.camera.position, position);
  press(app, "ψ", "KeyC");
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

  await using shown = await viewing([path, "--variant", "warm"]);
  const [object] = shown.viewer.stage.placed!.objects;
  for (const name of ["red", "blue", "plain", "red"]) {
    assert.equal(object.materials[0].name, name);
    press(shown.app, "v");
  }
});

Deno.test("a page finds a model's files by path, or by name if only one has it", async () => {
  const positions = new Blob([Float32Array.of(0, 0, 0, 2, 0, 0, 0, 1, 0)]);
  const gltf = new Blob([JSON.stringify({
    asset: { version: "2.0" },
    buffers: [{ uri: "../data/Shape.bin", byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  })]);
  const load = (files: Record<string, Blob>) =>
    blobLoaders(new Map(Object.entries(files))).loadModel(Object.keys(files)[0], {});
  const chosen: Record<string, Blob>[] = [
    { "a.gltf": gltf, "shape.BIN": positions },
    { "/x/y/a.gltf": gltf, "/x/y/Shape.bin": new Blob(), "/x/data/Shape.bin": positions },
  ];
  for (const files of chosen) assert.deepEqual((await load(files)).bounds?.max, [2, 1, 0]);
  await assert.rejects(load({ "a.gltf": gltf }), /Shape\.bin.*not among the files that were given/);
});

/** What pointers reach, and what becomes of bad keys. */

import { LAYER_EXTENSIONS } from "../../scene/gltf/material_properties.ts";
import { contentsOf } from "../../scene/snapshot.ts";
import { assertClose, materialOf } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { boxFile, GltfBuilder, type Json, png } from "../support/gltf.ts";
import { animate, pairFile } from "./files.ts";
import { placed, rightOf } from "./reading.ts";

/** From zeros to these values in two seconds. */
function ramp(to: string, ...values: number[]) {
  return { to, times: [0, 2], values: [...values.map(() => 0), ...values] };
}

Deno.test("pointers change a placement's own materials and texture transforms", async () => {
  const file = new GltfBuilder();
  const extensions = file.extension("KHR_texture_transform", { scale: [-2, 3], offset: [7, 8] });
  const baseColorTexture = { index: file.texture(png(1, [[255, 255, 255, 255]])), extensions };
  const material = file.add("materials", {
    pbrMetallicRoughness: { baseColorTexture },
    emissiveFactor: [1, 0.5, 0],
    alphaMode: "MASK",
    extensions: file.extension("KHR_materials_emissive_strength", { emissiveStrength: 4 }),
  });
  file.show(file.quad({ material }));
  const pbr = "/materials/0/pbrMetallicRoughness";
  const strength = "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength";
  animate(
    file,
    "Paint",
    ramp(`${pbr}/baseColorFactor`, 1, 0.5, 0, 1),
    ramp(`${pbr}/roughnessFactor`, 0.5),
    ramp(`${pbr}/baseColorTexture/extensions/KHR_texture_transform/rotation`, Math.PI),
    ramp("/materials/0/alphaCutoff", 0.5),
    ramp("/materials/0/emissiveFactor", 0, 1, 1),
  );
  animate(file, "Glow", ramp(strength, 20));
  const { model, scene, figure } = await placed(file);
  assert.deepEqual(model.warnings, []);
  const other = scene.addModel(model);
  const own = (parameter: string) => figure.objects[0].materials[0].get(parameter);
  figure.play("Paint", { time: 1 });
  assertClose([...own("baseColor"), ...own("roughness")], [0.5, 0.25, 0, 0.5, 0.25]);
  assertClose([...own("baseColorTextureU"), ...own("baseColorTextureV")], [0, 3, 7, 2, 0, 8]);
  assertClose([figure.objects[0].materials[0].alphaCutoff, ...own("emissive")], [0.25, 0, 2, 2]);
  figure.play("Glow", { time: 1, weight: 1 });
  assertClose(own("emissive"), [0, 5, 5]);
  assert.equal(other.objects[0].materials[0], materialOf(model));
  assertClose(materialOf(model).get("emissive"), [4, 2, 0]);
  figure.stop();
  for (const name of materialOf(model).program.parameters.keys()) {
    assertClose(own(name), materialOf(model).get(name));
  }
});

Deno.test("pointers reach every layer's parameters, also of a layer that starts at zero", async () => {
  for (const [name, { parameters }] of Object.entries(LAYER_EXTENSIONS)) {
    const file = new GltfBuilder();
    const clearcoatNormalTexture = { index: file.texture(png(1, [[128, 128, 255, 255]])) };
    const extensions = {
      ...file.extension("KHR_materials_transmission"),
      ...file.extension("KHR_materials_volume"),
      ...file.extension(name, name.endsWith("clearcoat") ? { clearcoatNormalTexture } : {}),
    };
    file.show(file.quad({ material: file.add("materials", { extensions }) }));
    const valueOf = (path: string, part: number) => Array(/Color/.test(path) ? 3 : 1).fill(part);
    const paths = Object.keys(parameters);
    const channels = paths.map((it) =>
      ramp(`/materials/0/extensions/${name}/${it}`, ...valueOf(it, 1.5))
    );
    animate(file, "Change", ...channels);
    const { model, figure } = await placed(file);
    assert.deepEqual(model.warnings, []);
    figure.play("Change", { time: 1 });
    for (const path of paths) {
      assertClose(figure.objects[0].materials[0].get(parameters[path]), valueOf(path, 0.75));
    }
  }
});

Deno.test("lights and cameras follow their nodes and their pointers", async () => {
  const file = boxFile();
  const lights = [{ type: "spot", spot: { innerConeAngle: 0.5, outerConeAngle: 0.6 } }];
  file.json.extensions = file.extension("KHR_lights_punctual", { lights });
  const orthographic = { xmag: 1, ymag: 1, znear: 0, zfar: 9 };
  const camera = file.add("cameras", { type: "orthographic", orthographic });
  const rig = file.root({ camera, extensions: { KHR_lights_punctual: { light: 0 } } });
  file.root({ scale: [0, 0, 0], extensions: { KHR_lights_punctual: { light: 0 } } });
  const light = "/extensions/KHR_lights_punctual/lights/0";
  animate(
    file,
    "Sweep",
    ramp(`/nodes/${rig}/translation`, 2, 4, 6),
    { to: [rig, "rotation"], times: [0, 2], values: [0, 0, 0, 1, 0, 1, 0, 0] },
    ramp(`${light}/intensity`, 8),
    ramp(`${light}/color`, 1, 0, 0.5),
    ramp(`${light}/range`, 20),
    ramp(`${light}/spot/outerConeAngle`, 0.5),
    ramp("/cameras/0/orthographic/ymag", 3),
    ramp("/cameras/0/orthographic/xmag", 3),
  );
  const { model, scene, figure } = await placed(file);
  assert.deepEqual(model.warnings, []);
  figure.play("Sweep");
  scene.advance(1);
  const [first, second] = contentsOf(scene.snapshot()).lights;
  assertClose([...first.position, ...first.direction], [1, 2, 3, -1, 0, 0]);
  assertClose([...first.color, first.range, first.innerCone], [0.5, 0, 0.25, 10, 0.25]);
  assert.deepEqual([first.intensity, second.intensity], [4, 4]);
  assertClose(figure.cameras[0].worldPosition, [1, 2, 3]);
  assertClose(figure.cameras[0].worldRotation, [0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  assert.deepEqual(figure.cameras[0].projection, {
    type: "orthographic",
    height: 3,
    near: 0,
    far: 9,
  });
  figure.stop();
  const { range, innerCone, outerCone } = figure.lights[0].state;
  assert.deepEqual([range, innerCone, outerCone], [Infinity, 0.5, 0.6]);
});

Deno.test("pointers show a hidden node, and change one morph weight", async () => {
  const file = pairFile();
  const extensions = file.extension("KHR_node_visibility", { visible: false });
  const hidden = file.show(file.quad(), { translation: [50, 0, 0], extensions });
  const to = `/nodes/${hidden}/extensions/KHR_node_visibility/visible`;
  const blink = { to, times: [0, 1, 2], values: Uint8Array.of(0, 255, 0), interpolation: "STEP" };
  animate(file, "Blink", blink, ramp("/nodes/2/weights/0", 2));
  const { model, scene, figure } = await placed(file);
  assert.deepEqual([model.bounds!.max[0], scene.bounds()!.max[0]], [1.5, 1.5]);
  figure.play("Blink", { time: 0.9 });
  assert.equal(scene.bounds()!.max[0], 1.5);
  scene.advance(0.2);
  assert.equal(scene.bounds()!.max[0], 51);
  assertClose(rightOf(scene), [1, 1.1, 0]);
});

Deno.test("a bad channel is a warning that names its clip, and the rest plays", async () => {
  const faults: [(clip: Json, file: GltfBuilder) => unknown, RegExp][] = [
    [(it, file) => it.samplers[0].input = file.accessor([1, 0], 1), /times out of order at key 1/],
    [(it, file) => it.samplers[0].input = file.accessor([0, NaN], 1), /the time NaN at key 1/],
    [(it, file) => it.samplers[0].input = file.accessor([0, 1, 2], 1), /6 numbers for 3 keys.*9/],
    [(it, file) => it.samplers[0].output = file.accessor([0, 0, 1 / 0], 3), /the value Infinity/],
    [(it, file) => file.json.accessors[it.samplers[0].output].count = 1e9, /its buffer holds/],
    [(it) => it.samplers[0].interpolation = "CUBICSPLINE", /6 numbers for 2 keys, which need 18/],
    [(it) => it.samplers[0].interpolation = "SMOOTH", /unknown interpolation "SMOOTH"/],
    [(it) => it.samplers[0].output = 99, /accessor that is missing/],
    [(it) => it.channels[0].sampler = 7, /has no sampler/],
    [(it) => it.channels[0] = null, /has no sampler/],
    [(it) => it.channels[0].target.node = 99, /node 99, which is missing/],
    [(it) => delete it.channels[0].target, /names no node/],
    [(it) => it.channels[0].target.path = "weights", /"\/nodes\/1\/weights", which/],
    [(it) => it.channels[0].target.path = "constructor", /cannot animate/],
  ];
  for (const [spoil, cause] of faults) {
    const file = pairFile();
    const slide = { times: [0, 2], values: [2, 0, 0, 2, 2, 0] };
    const channels = [1, 0].map((node) => ({ to: [node, "translation"] as const, ...slide }));
    spoil(animate(file, "Broken", ...channels), file);
    const { model, scene, figure } = await placed(file);
    assert.equal(model.warnings.length, 1, String(cause));
    assert.match(model.warnings[0], /^test.glb: animation "Broken": channel 0 .*is left out$/);
    assert.match(model.warnings[0], cause);
    figure.play("Broken", { time: 1 });
    assertClose(rightOf(scene), [1, 1, 0]);
  }
});

Deno.test("a bad morph target is a warning, and clips keep their indices", async () => {
  const file = pairFile();
  file.json.meshes[0].primitives[0].targets[0].POSITION = file.accessor([0, 1, 0], 3);
  file.json.animations.unshift(null);
  const { model, scene, figure } = await placed(file);
  assert.match(model.warnings.join("\n"), /morph target 0 of mesh 0 lacks.*\n.*animation 0 has no/);
  assert.equal(figure.play(3, { time: 0.5 }).clip.name, "Raise");
  assertClose(rightOf(scene), [1, 0, 0]);
});

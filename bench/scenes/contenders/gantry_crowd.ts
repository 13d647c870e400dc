/**
 * Gantry's crowd, the plain way: one placed model for each character. It is a program of its own so
 * that the other cases do not start with the glTF importer in their bundle.
 */
import { parseModel, Scene } from "../../../scene/mod.ts";
import { GltfBuilder } from "../../../tests/support/gltf.ts";
import { type Crowd, walkTime } from "../stages/crowd.ts";
import { positionOf, SUN } from "../stages/stage.ts";
import { competeAsGantry } from "./gantry_renderer.ts";

function glbOf({ character, surfaces: [{ baseColor, metallic, roughness }] }: Crowd): Uint8Array {
  const { shape, joints, times } = character;
  const file = new GltfBuilder();
  for (const { name, parent, offset } of joints) {
    const node = { name, translation: offset };
    if (parent < 0) file.root(node);
    else (file.json.nodes[parent].children ??= []).push(file.add("nodes", node));
  }
  const binds = joints.flatMap(({ position: [x, y, z] }) => {
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1];
  });
  const skin = { joints: [...joints.keys()], inverseBindMatrices: file.accessor(binds, 16) };
  const pbrMetallicRoughness = {
    baseColorFactor: [...baseColor, 1],
    metallicFactor: metallic,
    roughnessFactor: roughness,
  };
  file.show({
    attributes: {
      POSITION: file.accessor(shape.positions, 3),
      NORMAL: file.accessor(shape.normals, 3),
      JOINTS_0: file.accessor(character.jointIndices, 4),
      WEIGHTS_0: file.accessor(character.jointWeights, 4),
    },
    indices: file.accessor(shape.indices, 1),
    material: file.add("materials", { pbrMetallicRoughness }),
  }, { skin: file.add("skins", skin) });

  const input = file.accessor(times, 1);
  const outputs = [
    ...joints.map(({ rotations }) => file.accessor(rotations, 4)),
    file.accessor(character.rootPositions, 3),
  ];
  const targets = [
    ...joints.map((_, node) => ({ node, path: "rotation" })),
    { node: 0, path: "translation" },
  ];
  file.add("animations", {
    name: "Walk",
    samplers: outputs.map((output) => ({ input, output })),
    channels: targets.map((target, sampler) => ({ target, sampler })),
  });
  return file.glb();
}

await competeAsGantry(async (stage) => {
  const model = await parseModel(glbOf(stage as Crowd), { name: "walker.glb" });
  const scene = new Scene();
  scene.environment = 0;
  scene.addLight({ type: "directional", ...SUN });
  const walks = Array.from({ length: stage.count }, (_, index) => {
    const walker = scene.addModel(model, { position: positionOf(stage, index) });
    return walker.play("Walk", { time: walkTime(index, 0) });
  });
  let shown = 0;
  return {
    scene,
    update(seconds: number): void {
      // Only the picture at the end goes back in time.
      if (seconds >= shown) scene.advance(seconds - shown);
      else walks.forEach((walk, index) => walk.time = walkTime(index, seconds));
      shown = seconds;
    },
  };
});

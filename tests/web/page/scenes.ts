/** Scenes that both the page and the native renderer draw. */

import { cubesScene } from "../../../host/scenes/cubes.ts";
import { trianglesScene } from "../../../host/scenes/triangles.ts";
import { parseModel } from "../../../scene/gltf/mod.ts";
import {
  axisAngle,
  boxMesh,
  Camera,
  parseEnvironment,
  planeMesh,
  Scene,
  sphereMesh,
  standardMaterial,
  Texture,
} from "../../../scene/mod.ts";
import { radianceFile, type Rgbe } from "../../support/radiance.ts";

export type SceneName =
  | "triangles"
  | "cubes"
  | "model"
  | "shadows"
  | "floor"
  | "effects"
  | "layers";

/** A shadow on two triangles that are 5 km wide, whose corners a rasteriser rounds. */
function floorScene() {
  const scene = new Scene();
  const material = standardMaterial({ roughness: 1 });
  scene.environment = 0;
  scene.add(planeMesh(5000), material, { rotation: axisAngle([1, 0, 0], -Math.PI / 2) });
  scene.add(boxMesh(), material, { position: [0, 1, 0] });
  scene.addLight({ type: "directional", direction: [1, -1.5, 0.5], intensity: 3, shadows: true });
  const camera = new Camera({ position: [2, 3, 3], target: [0.5, 0, 0.5] });
  return { scene, camera, samples: 4 as const };
}

/** Cascades, a cone and a cube, on lit surfaces and on a ground. */
function shadowsScene() {
  const scene = new Scene();
  const mesh = boxMesh(0.5);
  const material = standardMaterial({ roughness: 1 });
  scene.environment = 0;
  scene.background = [0.5, 0.5, 0.5];
  for (let index = 0; index < 100; index++) {
    scene.add(mesh, material, { position: [index % 2 ? 1 : -1, 0.25, -index / 2] });
  }
  scene.add(boxMesh(3, 0.02, 2), material);
  scene.addLight({ type: "directional", direction: [1, -1, 0.3], shadows: true });
  scene.addLight({ type: "point", position: [0, 1, 0], range: 5, shadows: true });
  const beam = { position: [-1.5, 2, 0], direction: [0, -1, 0], intensity: 4 } as const;
  scene.addLight({ type: "spot", ...beam, shadows: true });
  scene.addGround();
  const camera = new Camera({ position: [0.5, 2.5, 2.5], target: [0, 0, -0.5] });
  return { scene, camera, samples: 4 as const };
}

/** An environment file as the sky, with ambient occlusion and bloom. */
async function effectsScene() {
  const rows = [127, 128, 126, 125].map((exponent) =>
    Array.from({ length: 8 }, (_, x): Rgbe => [255 - 20 * x, 180, 100 + 20 * x, exponent])
  );
  const scene = new Scene();
  scene.environmentMap = await parseEnvironment(radianceFile(rows, { runs: true }));
  scene.sky = true;
  scene.add(boxMesh(3, 0.1, 2), standardMaterial({ baseColor: [0.4, 0.4, 0.4] }));
  scene.add(sphereMesh(0.4), standardMaterial({ metallic: 1 }), { position: [-0.5, 0.45, 0] });
  scene.add(boxMesh(0.3), standardMaterial({ emissive: [9, 3, 1] }), { position: [0.6, 0.2, 0] });
  const camera = new Camera({
    position: [0, 1, 2],
    target: [0, 0.2, 0],
    toneMapping: "aces",
    ambientOcclusion: true,
    bloom: 0.1,
  });
  return { scene, camera, samples: 4 as const };
}

/** Every layer and 12 textures, which with the effects and a shadow is all that a stage can bind. */
async function layersScene() {
  const staged = await effectsScene();
  const slots = ("baseColor metallicRoughness occlusion specular specularColor clearcoat " +
    "sheenColor iridescence anisotropy transmission thickness diffuseTransmission").split(" ");
  const textures = slots.map((slot) => {
    const pixels = Uint8Array.of(250, 240, 230, 220);
    const texture = new Texture({ width: 1, height: 1, pixels, colorSpace: "linear" });
    return [`${slot}Texture`, { texture, scale: [2, 2] }];
  });
  const material = standardMaterial({
    ...Object.fromEntries(textures),
    ...{ roughness: 0.4, clearcoat: 0.5, clearcoatRoughness: 0.4, sheenColor: [0.2, 0, 0] },
    ...{ iridescence: 1, anisotropy: 0.5, diffuseTransmission: 0.3 },
    ...{ transmission: 0.8, thickness: 0.2, dispersion: 2, attenuationDistance: 1 },
  });
  // On a curved mesh, each rasteriser would derive slightly different tangents.
  staged.scene.add(boxMesh(0.5), material, { position: [0, 0.5, 0.6] });
  staged.scene.addLight({ type: "directional", direction: [0, -1, -1], shadows: true });
  return staged;
}

export async function makeScene(name: SceneName, glb: Uint8Array) {
  if (name === "triangles") return trianglesScene();
  if (name === "cubes") {
    // From among the cubes, most of them are culled.
    const { scene, samples } = cubesScene({ count: 1000, moving: false });
    const { max } = scene.bounds()!;
    const camera = new Camera({
      position: [max[0], max[1] / 3, max[2] * 1.3],
      target: [max[0], 0, 0],
    });
    return { scene, camera, samples };
  }
  if (name === "effects") return await effectsScene();
  if (name === "layers") return await layersScene();
  if (name === "shadows") return shadowsScene();
  if (name === "floor") return floorScene();
  const scene = new Scene();
  scene.environment = 0.3;
  scene.addModel(await parseModel(glb, { name: "model.glb" }));
  scene.add(sphereMesh(0.4), standardMaterial({ metallic: 1, roughness: 0.3 }), {
    position: [1.5, 0, 0],
  });
  scene.addLight({ type: "point", color: [1, 0.5, 0.2], position: [-0.7, 0.5, 0.6], range: 3 });
  scene.addLight({ type: "point", color: [0.2, 0.5, 1], position: [0.9, -0.5, 0.8], intensity: 2 });
  const camera = new Camera({ position: [1, 0.4, 2.4], target: [0.3, 0, 0] });
  return { scene, camera, samples: 4 as const };
}

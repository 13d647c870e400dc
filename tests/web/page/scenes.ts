/** Scenes that both the page and the native renderer draw. */

import { cubesScene } from "../../../host/scenes/cubes.ts";
import { trianglesScene } from "../../../host/scenes/triangles.ts";
import { parseModel } from "../../../scene/gltf/mod.ts";
import {
  boxMesh,
  Camera,
  parseEnvironment,
  Scene,
  sphereMesh,
  standardMaterial,
} from "../../../scene/mod.ts";
import { radianceFile, type Rgbe } from "../../support/radiance.ts";

export type SceneName = "triangles" | "cubes" | "model" | "shadows" | "effects";

/** Cascades, a cone and a cube, on lit surfaces and on a ground. */
function shadowsScene() {
  const scene = new Scene(), mesh = boxMesh(0.5), material = standardMaterial({ roughness: 1 });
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
  if (name === "shadows") return shadowsScene();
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

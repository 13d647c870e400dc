import { stageModel } from "../../host/viewer/mod.ts";
import { planeMesh, standardMaterial } from "../../mod.ts";
import { reflected } from "../renderer/optics.ts";
import { flatCamera, level, MIDDLE, pixelTest } from "../renderer/stage.ts";
import { assertPixel } from "../support/image.ts";

pixelTest("a model's lamp is dimmed only if more than π lux reach the model", async (stage) => {
  const mesh = planeMesh();
  const material = standardMaterial({ baseColor: [0.5, 0.5, 0.5], roughness: 1 });
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const parts = [{ name: "wall", mesh, material, matrix }];
  const finish = { color: 0.5, metallic: 0, roughness: 1 };
  const perLux = reflected(finish, [0, 0, 1], [0, 0, 1], [0, 0, 1]);
  for (const [intensity, lux] of [[200, 2], [1e5, Math.PI]]) {
    const lights = [{ type: "point", position: [0, 0, 10], intensity }] as const;
    const model = { name: "lit", parts, lights, cameras: [], bounds: mesh.bounds, warnings: [] };
    const { scene } = stageModel(model);
    scene.environment = 0;
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [level(lux * perLux)], 1);
  }
});

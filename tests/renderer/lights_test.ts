// Lights as they change, and as cameras and views do. One level covers 8-bit rounding.
import { planeMesh, standardMaterial } from "../../scene/mod.ts";
import { assertPixel } from "../support/image.ts";
import { reflected } from "./optics.ts";
import { darkScene, flatCamera, level, MIDDLE, pixelTest } from "./stage.ts";

const WHITE_PAINT = { color: 1, metallic: 0, roughness: 1 };
const PER_LUX = reflected(WHITE_PAINT, [0, 0, 1], [0, 0, 1], [0, 0, 1]);

/** The pixel of the wall under so many lux of red, green and blue. */
const under = (...lux: number[]) => lux.map((part) => level(part * PER_LUX));

function wall() {
  const scene = darkScene();
  scene.add(planeMesh(100), standardMaterial({ roughness: 1 }), { position: [0, 0, -1] });
  return scene;
}

pixelTest("every kind of light has its colour, and goes out when removed", async (stage) => {
  const scene = wall();
  scene.addLight({ type: "directional", color: [0.1, 0.2, 0.3] });
  for (const type of ["directional", "point", "spot"] as const) {
    for (const range of [Infinity, 20]) {
      const light = scene.addLight({ type, range, color: [1, 0.5, 0], intensity: 2 });
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, under(2.1, 1.2, 0.3), 1);
      light.remove();
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, under(0.1, 0.2, 0.3), 1);
    }
  }
});

pixelTest(
  "a lamp stays where it is, in a view that moves or has part of the target",
  async (stage) => {
    const scene = wall();
    scene.addLight({ type: "point", position: [4, 2, 0], range: 2 });
    const lit = under(...Array(3).fill(1 - 0.5 ** 4));
    const camera = flatCamera(16);
    const views = [{ camera, area: { x: 0.5, y: 0.5, width: 0.5, height: 0.5 } }];
    // A pixel of the view is half a metre, and the camera stands over a pixel's corner.
    for (const x of [0, 6]) {
      camera.position = [x - 0.25, 0.25, 0];
      const image = await stage.draw(scene, camera, { views });
      assertPixel(image, 48 + 2 * (4 - x), 48 - 2 * 2, lit, 1);
      assertPixel(image, 48 + 2 * (2 - x), 48 - 2 * 2, [0, 0, 0]);
    }
  },
  64,
);

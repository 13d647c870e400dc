// In a white furnace the same light comes from everywhere, so a ball that absorbs nothing vanishes.
import {
  Environment,
  Scene,
  sphereMesh,
  standardMaterial,
  type StandardOptions,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { pixelAt } from "../support/image.ts";
import { directions } from "./layer_optics.ts";
import { darkScene, flatCamera, linear, pixelTest, type Stage } from "./stage.ts";

const EDGE = 15;
const LUMINANCE = 0.5;
const BALL = sphereMesh(1);

/** Out to 69 degrees from the middle of the ball, where a pixel is still wholly on it. */
const PIXELS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [[at, 7], [7, at]]);

/** Together they absorb nothing. A film is left out, since it colours what it passes on. */
const LAYERS: Record<string, StandardOptions> = {
  "no layer": {},
  "specular": { ior: 2.4, specular: 0.7 },
  "a clearcoat": { clearcoat: 1, clearcoatRoughness: 0.6 },
  "sheen": { sheenColor: [1, 1, 1], sheenRoughness: 0.5 },
  "anisotropy": { anisotropy: 0.8 },
  "diffuse transmission": { diffuseTransmission: 0.5 },
};
const EVERY_LAYER: StandardOptions = Object.assign({}, ...Object.values(LAYERS));

function environmentFurnace() {
  const scene = new Scene();
  const pixels = new Float32Array(4).fill(LUMINANCE);
  scene.environmentMap = new Environment({ width: 1, height: 1, pixels });
  scene.sky = true;
  return scene;
}

function furnaceOfLights() {
  const scene = darkScene();
  const all = directions(1000);
  const intensity = 4 * Math.PI * LUMINANCE / all.length;
  for (const direction of all) scene.addLight({ type: "directional", direction, intensity });
  return scene;
}

/** Checks the share of the light that a white ball sends back, as a metal and not, at each roughness. */
async function assertAlbedo(
  stage: Stage,
  scene: Scene,
  options: StandardOptions,
  roughnesses: number[],
  [least, most]: [number, number],
) {
  const material = standardMaterial(options);
  const ball = scene.add(BALL, material);
  for (const metallic of [0, 0.5, 1]) {
    for (const roughness of roughnesses) {
      material.set("metallic", metallic);
      material.set("roughness", roughness);
      const image = await stage.draw(scene, flatCamera());
      for (const [x, y] of PIXELS) {
        const albedos = pixelAt(image, x, y).slice(0, 3).map((it) => linear(it) / LUMINANCE);
        const where = `metallic ${metallic}, roughness ${roughness}, pixel ${x},${y}`;
        assert.ok(albedos.every((it) => it >= least && it <= most), `${albedos} at ${where}`);
      }
    }
  }
  ball.remove();
}

pixelTest("a white furnace", async (stage, test) => {
  const surroundings = environmentFurnace();
  const lights = furnaceOfLights();
  // A level is 1.2% here.
  const whole: [number, number] = [0.985, 1.015];
  const ambient = (options: StandardOptions, range = whole) =>
    assertAlbedo(stage, surroundings, options, [0, 0.5, 1], range);
  const direct = (options: StandardOptions, range: [number, number]) =>
    assertAlbedo(stage, lights, options, [0.55, 1], range);

  for (const [name, options] of Object.entries(LAYERS)) {
    await test.step(`white with ${name} keeps the environment's light`, () => ambient(options));
  }
  await test.step("so do all layers together, with glass among them", () =>
    ambient({ ...EVERY_LAYER, transmission: 0.5, thickness: 1, dispersion: 1 }));
  await test.step("a film and a tinted gloss add none", () =>
    ambient({ ...EVERY_LAYER, iridescence: 1, specularColor: [3, 1, 0] }, [0.4, 1.015]));

  // glTF's diffuse term loses up to 4% to the facets.
  await test.step("white keeps the light of lamps", () => direct({}, [0.95, 1.02]));
  await test.step("so do layers, with glass among them", () =>
    direct({ ...EVERY_LAYER, transmission: 0.5 }, [0.93, 1.02]));
  await test.step("so does a stretched gloss", () => direct(LAYERS.anisotropy, [0.93, 1.02]));
}, EDGE);

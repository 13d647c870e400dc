// Expected values come from the glTF and PBR Neutral formulas. One level covers 8-bit rounding.
import {
  Camera,
  planeMesh,
  sphereMesh,
  standardMaterial,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, pixelAt } from "../support/image.ts";
import { reflected, scaled, unit } from "./optics.ts";
import { BACKGROUND, darkScene, EDGE, flatCamera, level, MIDDLE, pixelTest } from "./stage.ts";

/** Luminance per lux towards +Z from a surface that faces +Z, lit at `angle` from its normal. */
function reflectance(color: number, metallic: number, roughness: number, angle = 0) {
  const light: Vec3 = [Math.sin(angle), 0, Math.cos(angle)];
  return reflected({ color, metallic, roughness }, [0, 0, 1], [0, 0, 1], light);
}

const grey = (linear: number) => Array(3).fill(level(linear));

function wall(options: Parameters<typeof standardMaterial>[0] = {}) {
  const scene = darkScene();
  const material = standardMaterial({ baseColor: [0.5, 0.5, 0.5], roughness: 1, ...options });
  scene.add(planeMesh(100), material, { position: [0, 0, -5] });
  return { scene, material };
}

pixelTest("a plane under a directional light follows glTF's BRDF", async (stage) => {
  const color = [0.8, 0.4, 0.1] as const;
  const { scene, material } = wall({ baseColor: color });
  const sun = scene.addLight({ type: "directional", intensity: 2 });
  for (
    const [metallic, roughness, angle] of [[0, 1, 0], [0, 0.4, 1], [1, 0.7, 0.5], [0.5, 0.5, 1]]
  ) {
    material.set("metallic", metallic);
    material.set("roughness", roughness);
    sun.set({ direction: [Math.sin(angle), 0, -Math.cos(angle)] });
    const expected = color.map((part) => level(2 * reflectance(part, metallic, roughness, angle)));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
  }
  sun.set({ direction: [0, 0, 1] });
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [0, 0, 0]);
});

pixelTest("highlights follow the eye, off the axis and at grazing angles", async (stage) => {
  const { scene, material } = wall();
  const light = unit([0.9, 0.2, 0.4]);
  scene.addLight({ type: "directional", direction: scaled(light, -1), intensity: 0.5 });
  const wide = { type: "perspective", fovY: 2 * Math.atan(3), near: 0.1 } as const;
  const ahead = new Camera({ projection: wide, toneMapping: "none" });
  const slanted = flatCamera();
  slanted.position = [-12, -1, 0];
  slanted.lookAt([0, 0, -5]);
  for (const [metallic, roughness] of [[0, 0.35], [1, 0.6], [0.5, 0.9]]) {
    material.set("metallic", metallic);
    material.set("roughness", roughness);
    const seenFrom = (eye: Vec3) =>
      grey(0.5 * reflected({ color: 0.5, metallic, roughness }, [0, 0, 1], unit(eye), light));
    const image = await stage.draw(scene, ahead);
    for (let row = 0; row < EDGE; row += 2) {
      for (let column = 0; column < EDGE; column += 2) {
        const eye: Vec3 = [(MIDDLE - column) * 6 / EDGE, (row - MIDDLE) * 6 / EDGE, 1];
        assertPixel(image, column, row, seenFrom(eye), 1);
      }
    }
    // Without perspective, the eye is in the same direction from every point.
    const parallel = await stage.draw(scene, slanted);
    for (const at of [0, MIDDLE, EDGE - 1]) {
      assertPixel(parallel, at, at, seenFrom([-12, -1, 5]), 1);
    }
  }
});

pixelTest(
  "point lights fall off with the square of the distance, and end at their range",
  async (stage) => {
    const { scene } = wall();
    const bulb = scene.addLight({ type: "point", intensity: 4 });
    for (const range of [Infinity, 5, 3]) {
      for (const distance of [1, 2, 4]) {
        bulb.set({ position: [0, 0, distance - 5], range });
        const lux = 4 / distance ** 2 * Math.max(0, 1 - (distance / range) ** 4);
        const image = await stage.draw(scene, flatCamera());
        assertPixel(image, MIDDLE, MIDDLE, grey(lux * reflectance(0.5, 0, 1)), 1);
      }
    }
    bulb.set({ range: Infinity, visible: false });
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [0, 0, 0]);
  },
);

pixelTest("a spot fades between its cones, and lights add up", async (stage) => {
  const { scene } = wall();
  const cones = { innerCone: 0.2, outerCone: 0.6 };
  scene.addLight({ type: "spot", position: [0, 0, -4], intensity: 3, ...cones });
  scene.addLight({ type: "directional", intensity: 0.1 });
  scene.addLight({ type: "directional", intensity: 0.2 });
  const image = await stage.draw(scene, flatCamera());
  for (const pixels of [0, 5, 12, 18, 30]) {
    const angle = Math.atan(pixels * 2 / EDGE);
    const share = (Math.cos(angle) - Math.cos(0.6)) / (Math.cos(0.2) - Math.cos(0.6));
    const lux = 3 * Math.cos(angle) ** 2 * Math.min(1, Math.max(0, share)) ** 2;
    const expected = lux * reflectance(0.5, 0, 1, angle) + 0.3 * reflectance(0.5, 0, 1);
    assertPixel(image, MIDDLE + pixels, MIDDLE, grey(expected), 1);
  }
});

pixelTest("clusters lose no light, also when they overflow", async (stage) => {
  const { scene } = wall();
  const lights = Array.from({ length: 300 }, (_, i) => ({
    // The last hundred crowd one spot, beyond what a cluster can list.
    x: i < 200 ? 3 * Math.sin(i * 1.7) : 1,
    y: i < 200 ? 3 * Math.sin(i * 2.9) : 1,
    height: 0.2 + i % 3 / 10,
    intensity: i < 200 ? 0.1 : 0.003,
  }));
  for (const { x, y, height, intensity } of lights) {
    scene.addLight({ type: "point", position: [x, y, height - 5], range: 0.6, intensity });
  }
  const size = 10 * Math.tan(Math.PI / 6);
  for (const camera of [flatCamera(size), new Camera({ toneMapping: "none" })]) {
    const image = await stage.draw(scene, camera);
    // Seen from an angle, the 4% specular part differs from the head-on value that is derived here.
    const tolerance = camera.projection.type === "perspective" ? 4 : 1;
    for (let pixel = 0; pixel < EDGE * EDGE; pixel++) {
      const column = pixel % EDGE;
      const row = Math.floor(pixel / EDGE);
      const x = (column - MIDDLE) * size / EDGE;
      const y = (MIDDLE - row) * size / EDGE;
      const sum = lights.reduce((sum, light) => {
        const distance = Math.hypot(light.x - x, light.y - y, light.height);
        const lux = light.intensity / distance ** 2 * Math.max(0, 1 - (distance / 0.6) ** 4);
        return sum + lux * reflectance(0.5, 0, 1, Math.acos(light.height / distance));
      }, 0);
      assertPixel(image, column, row, grey(sum), tolerance);
    }
  }
});

pixelTest(
  "exposure and PBR Neutral shape lit colours, but not unlit ones or the background",
  async (stage) => {
    const scene = darkScene();
    const glow = standardMaterial();
    scene.add(planeMesh(0.5), glow);
    scene.add(planeMesh(0.5), unlitMaterial({ baseColor: [0.9, 0.5, 0] }), {
      position: [0.7, 0, 0],
    });
    const neutral = (color: number[]) => {
      const least = Math.min(...color);
      const offset = least < 0.08 ? least - 6.25 * least ** 2 : 0.04;
      const peak = Math.max(...color) - offset;
      if (peak <= 0.76) return color.map((part) => part - offset);
      const top = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76);
      const white = 1 - 1 / (0.15 * (peak - top) + 1);
      return color.map((part) => (part - offset) * top / peak * (1 - white) + top * white);
    };
    const camera = new Camera({ projection: flatCamera().projection, exposure: 2 });
    for (const emissive of [[0.3, 0.2, 0.1], [0.2, 0.02, 0.05], [0.5, 0.3, 0.1], [6, 1, 0]]) {
      glow.set("emissive", emissive);
      const image = await stage.draw(scene, camera);
      assertPixel(image, MIDDLE, MIDDLE, neutral(emissive.map((part) => 2 * part)).map(level), 1);
      assertPixel(image, 55, MIDDLE, [0.9, 0.5, 0].map(level), 1);
      assertPixel(image, 0, 0, BACKGROUND);
    }
  },
);

pixelTest(
  "the studio lights metal in its own colour, scales linearly and conserves energy",
  async (stage) => {
    const scene = darkScene();
    const material = standardMaterial({ baseColor: [1, 0.5, 0], metallic: 1 });
    scene.add(sphereMesh(1), material);
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [0, 0, 0]);

    scene.environment = 0.5;
    const dim = await stage.draw(scene, flatCamera());
    const [red, green, blue] = pixelAt(dim, MIDDLE, MIDDLE);
    assert.ok(red > 100 && green < red && green > red / 2 && blue < 10, `${[red, green, blue]}`);
    scene.environment = 2;
    const stopped = new Camera({ projection: flatCamera().projection, toneMapping: "none" });
    stopped.exposure = 0.25;
    assertImagesMatch(await stage.draw(scene, stopped), dim, 1);

    // Neither absorbs anything, so fully rough they show the same light.
    material.set("baseColor", [1, 1, 1]);
    material.set("roughness", 1);
    const metal = pixelAt(await stage.draw(scene, stopped), MIDDLE, MIDDLE);
    material.set("metallic", 0);
    assertPixel(await stage.draw(scene, stopped), MIDDLE, MIDDLE, metal, 2);
  },
);

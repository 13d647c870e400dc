// One level covers 8-bit rounding.
import {
  axisAngle,
  boxMesh,
  graph,
  Material,
  MaterialProgram,
  Mesh,
  planeMesh,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, pixelAt } from "../support/image.ts";
import { BACKGROUND, crowd, darkScene, flatCamera, level, MIDDLE, pixelTest } from "./stage.ts";

const texel = (bytes: number[], colorSpace: "srgb" | "linear" = "srgb") =>
  new Texture({ width: 1, height: 1, pixels: new Uint8Array(bytes), colorSpace });

const showNormal = new MaterialProgram({
  model: "unlit",
  baseColor: graph.add(graph.multiply(graph.surfaceNormal(), 0.5), 0.5),
});
const normalLevels = (normal: number[]) =>
  normal.map((part) => level(part / Math.hypot(...normal) / 2 + 0.5));

pixelTest("linear 0.5 is sRGB 188, and the texture's format decodes sRGB", async (stage) => {
  const scene = darkScene();
  const object = scene.add(planeMesh(), unlitMaterial());
  for (
    const [options, expected] of [
      [{ baseColor: [0.5, 0.5, 0.5] }, 188],
      [{ baseColorTexture: texel([128, 128, 128, 255]) }, 128],
      [{ baseColorTexture: texel([128, 128, 128, 255], "linear") }, 188],
    ] as const
  ) {
    object.setMaterial(unlitMaterial(options));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, Array(3).fill(expected), 1);
  }
});

pixelTest("mipmaps average in linear light, and an evicted texture comes back", async (stage) => {
  const pixels = new Uint8Array(512 * 512 * 4).map((_, at) =>
    ((at >> 2) + (at >> 11)) % 2 ? 255 : 0
  );
  const checks = new Texture({ width: 512, height: 512, pixels });
  const mesh = planeMesh(0.7);
  const scene = darkScene();
  scene.add(mesh, unlitMaterial({ baseColorTexture: checks }));
  for (let round = 0; round < 2; round++) {
    const image = await stage.draw(scene, flatCamera());
    for (let x = -5; x < 5; x++) assertPixel(image, MIDDLE + x, MIDDLE, [188, 188, 188], 1);
    stage.renderer.evict(checks);
    stage.renderer.evict(mesh);
  }
});

pixelTest(
  "stripes stay sharp when squeezed lengthwise, and average out when repeated endlessly",
  async (stage) => {
    // Stripes of 16 texels, which are four pixels wide. Lengthwise, 32 texels fall in a pixel.
    const pixels = new Uint8Array(256 * 256 * 4).map((_, at) => at & 64 ? 255 : 0);
    const texture = new Texture({ width: 256, height: 256, pixels });
    const scene = darkScene();
    const object = scene.add(planeMesh(64), unlitMaterial());
    const row = async (scale: [number, number]) => {
      object.setMaterial(unlitMaterial({ baseColorTexture: { texture, scale } }));
      const image = await stage.draw(scene, flatCamera(65));
      return Array.from({ length: 16 }, (_, x) => pixelAt(image, 20 + x, MIDDLE)[0]);
    };
    const squeezed = await row([1, 8]);
    assert.ok(Math.max(...squeezed) > 240 && Math.min(...squeezed) < 60, `${squeezed}`);
    for (const red of await row([1e7, 1e7])) assert.ok(Math.abs(red - 188) <= 1);
  },
);

pixelTest("masks cut at the cutoff, and blending runs from far to near", async (stage) => {
  for (const crowded of [false, true]) {
    const scene = darkScene();
    const mesh = planeMesh();
    const camera = flatCamera();
    scene.background = [0, 0, 0];
    if (crowded) crowd(scene);
    const glass = (baseColor: [number, number, number, number], z: number) =>
      scene.add(mesh, unlitMaterial({ baseColor, alphaMode: "blend", doubleSided: true }), {
        position: [0, 0, z],
      });
    glass([1, 0, 0, 0.5], 1);
    glass([0, 0, 1, 0.5], -1);
    glass([0, 1, 0, 0.5], 0);
    const mask = unlitMaterial({ baseColor: [1, 1, 1, 0.39], alphaMode: "mask", alphaCutoff: 0.4 });
    scene.add(mesh, mask, { position: [0, 0, 0.5] });
    // Each of the three layers is rounded to 8 bits, by up to half a level.
    const threeLayers = async (color: number[]) =>
      assertPixel(await stage.draw(scene, camera), MIDDLE, MIDDLE, color.map(level), 1.5);
    await threeLayers([0.5, 0.25, 0.125]);
    mask.set("baseColor", [1, 1, 1, 0.41]);
    assertPixel(await stage.draw(scene, camera), MIDDLE, MIDDLE, [1, 0.5, 0.5].map(level), 1);
    camera.rotation = axisAngle([0, 1, 0], Math.PI);
    await threeLayers([0.125, 0.25, 0.5]);
  }
});

pixelTest(
  "a blended box shows its back through its front, and dims before it clips",
  async (stage) => {
    const box = boxMesh();
    const scene = darkScene();
    scene.background = [0, 0, 0];
    const colors = box.positions.map((_, at) => {
      const front = box.positions[at - at % 3 + 2] > 0;
      return Number(at % 3 === (front ? 0 : 2));
    });
    const surface = { baseColor: [1, 1, 1, 0.9], alphaMode: "blend", doubleSided: true } as const;
    const object = scene.add(new Mesh({ ...box, colors }), unlitMaterial(surface));
    assertPixel(
      await stage.draw(scene, flatCamera()),
      MIDDLE,
      MIDDLE,
      [0.9, 0, 0.09].map(level),
      1,
    );
    const glow = { baseColor: [0, 0, 0, 0.1], emissive: [5, 0, 0], alphaMode: "blend" } as const;
    object.setMesh(box, standardMaterial(glow));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [188, 0, 0], 1);
  },
);

pixelTest("normals survive extreme scales", async (stage) => {
  for (const scale of [1e-12, 1e12]) {
    const scene = darkScene();
    if (scale > 1) crowd(scene).forEach((object) => object.visible = false);
    scene.add(planeMesh(), new Material(showNormal), { scale });
    const image = await stage.draw(scene, flatCamera(scale));
    assertPixel(image, MIDDLE, MIDDLE, normalLevels([0, 0, 1]), 1);
  }
});

pixelTest("back faces, mirrors and shears have the right side and normal", async (stage) => {
  const smooth = planeMesh();
  const flat = new Mesh({ positions: smooth.positions, indices: smooth.indices });
  const oneSided = new Material(showNormal);
  const twoSided = new Material(showNormal, { doubleSided: true });
  const cases = [
    [oneSided, [1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 0, 1]],
    [oneSided, [-1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 0, 1]],
    [oneSided, [1, 0, 0, 0, 1, 0, 0, 0, -1], undefined],
    [oneSided, [-1, 0, 0, 0, 1, 0, 0, 0, -1], undefined],
    [twoSided, [-1, 0, 0, 0, 1, 0, 0, 0, -1], [0, 0, 1]],
    [twoSided, [1, 0, 0, 0, 1, 0, 0, 0, -1], [0, 0, 1]],
    [oneSided, [1, 0, 1, 0.5, 2, 0, 0, 0, 3], [-2, 0.5, 2]],
    [oneSided, [1, 0, 0, 0, 1, 0, 0, 0, 0], [0, 0, 1]],
  ] as const;
  for (const mesh of [smooth, flat]) {
    for (const [material, m, normal] of cases) {
      const scene = darkScene();
      if (mesh === smooth) crowd(scene);
      scene.add(mesh, material)
        .setMatrix([...m.slice(0, 3), 0, ...m.slice(3, 6), 0, ...m.slice(6), 0, 0, 0, 0, 1]);
      const expected = normal ? normalLevels([...normal]) : BACKGROUND;
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
    }
  }
});

pixelTest(
  "a normal map bends alike with and without tangents, also when mirrored",
  async (stage) => {
    const plane = planeMesh();
    const tangents = new Float32Array(Array(4).fill([1, 0, 0, 1]).flat());
    const bent = graph.normalMap(graph.constant([0.8, 0.7, 0.9]));
    const material = new Material(
      new MaterialProgram({ model: "unlit", baseColor: graph.add(graph.multiply(bent, 0.5), 0.5) }),
    );
    for (const mesh of [plane, new Mesh({ ...plane, tangents })]) {
      for (const x of [1, -1]) {
        const scene = darkScene();
        scene.add(mesh, material, { scale: [x, 1, 1] });
        const expected = normalLevels([0.6 * x, 0.4, 0.8]);
        assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
      }
    }
  },
);

pixelTest("every node of a graph computes what it says", async (stage) => {
  const g = graph;
  const a = g.parameter("a", [0.2, 0.5, 0.9]);
  const k = g.parameter("k", 0.25);
  const each = (f: (x: number) => number) => [0.2, 0.5, 0.9].map(f);
  const size = Math.hypot(0.2, 0.5, 0.9);
  const cases = [
    [g.multiply(g.subtract(g.add(a, k), 0.1), g.divide(1, [2, 2, 2])), each((x) => (x + 0.15) / 2)],
    [g.max(g.min(g.power(a, 2), 0.6), k), [0.25, 0.25, 0.6]],
    [g.mix(a, g.step(0.4, a), k), each((x) => 0.75 * x + 0.25 * Number(x >= 0.4))],
    [g.combine(3, g.swizzle(a, "bg"), g.dot(a, [1, 1, 0])), [0.9, 0.5, 0.7]],
    [g.multiply(g.normalize(a), g.length(g.swizzle(k, "xxxx"))), each((x) => x / size / 2)],
    [g.fract(g.abs(g.subtract(a, 2))), [0.8, 0.5, 0.1]],
    [g.saturate(g.add(g.sin(a), g.floor(g.add(a, k)))), [Math.sin(0.2), Math.sin(0.5), 1]],
    [g.combine(3, g.uv(1), g.swizzle(g.vertexColor(), "g")), [0.1, 0.3, 0.6]],
    [g.add(g.localPosition(), g.combine(3, g.uv(), g.swizzle(g.uv(3), "x"))), [0.5, 0.5, 0]],
    [g.combine(3, g.min(g.divide(1, 0), 0.5), g.parameter("*/ } é", [0.25, 1])), [0.5, 0.25, 1]],
  ] as const;
  const plane = planeMesh();
  const repeat = (values: number[]) => new Float32Array(Array(4).fill(values).flat());
  const mesh = new Mesh({
    ...plane,
    uvs: [plane.uvs[0], repeat([0.1, 0.3])],
    colors: repeat([0, 0.6, 0]),
  });
  const scene = darkScene();
  const object = scene.add(mesh, unlitMaterial());
  for (const [baseColor, expected] of cases) {
    object.setMaterial(new Material(new MaterialProgram({ model: "unlit", baseColor })));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected.map(level), 1);
  }
});

pixelTest("lit lines and points without normals show their colour", async (stage) => {
  const scene = darkScene();
  const material = standardMaterial({ baseColor: [0, 0.5, 0] });
  const positions = new Float32Array([0, 0, 0, 2, 0, 0]);
  for (const topology of ["lines", "points"] as const) {
    const object = scene.add(new Mesh({ positions, topology }), material);
    const image = await stage.draw(scene, flatCamera());
    assertPixel(image, MIDDLE + (topology === "lines" ? 9 : 0), MIDDLE, [0, 188, 0], 1);
    assertPixel(image, MIDDLE + 9, MIDDLE + 2, BACKGROUND);
    object.remove();
  }
});

pixelTest("four samples give an edge through a pixel's centre half its colour", async (stage) => {
  const scene = darkScene();
  scene.background = [0, 0, 0];
  scene.add(planeMesh(2), unlitMaterial(), { position: [1, 0, 0] });
  assertPixel(await stage.draw(scene, flatCamera(), { samples: 4 }), MIDDLE, 9, [188, 188, 188], 1);
  assert.ok([0, 255].includes(pixelAt(await stage.draw(scene, flatCamera()), MIDDLE, 9)[0]));
});

// Each layer under one light, against its specification. The albedos are numerical integrals, so
// these also check the shaders' fits of them.
import {
  graph,
  Material,
  MaterialProgram,
  Mesh,
  standardMaterial,
  type StandardOptions,
  Texture,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel } from "../support/image.ts";
import { fibres, filmColor, integral, mirrors, schlick } from "./layer_optics.ts";
import { lobeAlbedo, reflected, scaled, unit } from "./optics.ts";
import { darkScene, flatCamera, level, pixelTest, recordingStage, type Stage } from "./stage.ts";

const EDGE = 5;
const UP: Vec3 = [0, 0, 1];
const PAIRS = ([
  [[0, 0, 1], [0.3, 0.1, 1]],
  [[0.8, 0.2, 0.6], [-0.6, 0, 0.7]],
  [[0.9, 0, 0.25], [0.5, 0.5, 0.4]],
] as [Vec3, Vec3][]).map(([eye, light]) => ({ eye: unit(eye), light: unit(light) }));

/** Faces +Z. Its tangent is +X. */
const SQUARE = new Mesh({
  positions: new Float32Array([-9, 9, 0, -9, -9, 0, 9, -9, 0, 9, 9, 0]),
  normals: new Float32Array([...UP, ...UP, ...UP, ...UP]),
  uvs: [new Float32Array([0, 0, 0, 1, 1, 1, 1, 0])],
  indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
});

const texel = (...rgba: number[]) =>
  new Texture({ width: 1, height: 1, pixels: Uint8Array.from(rgba), colorSpace: "linear" });

function draw(stage: Stage, material: Material, eye: Vec3, light: Vec3, intensity: number) {
  const scene = darkScene();
  scene.add(SQUARE, material);
  scene.addLight({ type: "directional", direction: scaled(light, -1), intensity });
  const camera = flatCamera(1);
  camera.position = eye;
  camera.lookAt([0, 0, 0]);
  return stage.draw(scene, camera);
}

/** The light is set so that the brightest channel should be 0.6, where a level is 1%. */
async function assertReflects(
  stage: Stage,
  options: StandardOptions,
  expected: (eye: Vec3, light: Vec3) => number | number[],
  { pairs = PAIRS, tolerance = 2 } = {},
) {
  const material = standardMaterial(options);
  for (const { eye, light } of pairs) {
    const value = expected(eye, light);
    const color = typeof value === "number" ? [value, value, value] : value;
    const intensity = 0.6 / Math.max(...color);
    const image = await draw(stage, material, eye, light, intensity);
    assertPixel(image, 2, 2, color.map((part) => level(part * intensity)), tolerance);
  }
}

const PAINT = { baseColor: [0.3, 0.3, 0.3], roughness: 0.6 } as const;
const paint = (eye: Vec3, light: Vec3) =>
  reflected({ color: 0.3, metallic: 0, roughness: 0.6 }, UP, eye, light);

function glossOf(headOn: number, grazing: number, roughness: number, eye: Vec3, light: Vec3) {
  return schlick(headOn, grazing, eye, light) *
    mirrors(roughness ** 2, roughness ** 2, eye, light) *
    lobeAlbedo(headOn, roughness, eye[2], grazing).gain;
}

async function specular(stage: Stage) {
  const black = { baseColor: [0, 0, 0], roughness: 0.5 } as const;
  await assertReflects(stage, { ...black, ior: 2 }, (...way) => glossOf(1 / 9, 1, 0.5, ...way));
  await assertReflects(stage, { ...black, ior: 0 }, (...way) => glossOf(1, 1, 0.5, ...way));
  await assertReflects(
    stage,
    { ...black, specularColor: [100, 2, 0.5], specularTexture: texel(0, 0, 0, 102) },
    (...way) => [1, 0.08, 0.02].map((headOn) => glossOf(0.4 * headOn, 0.4, 0.5, ...way)),
  );
  await assertReflects(stage, { ...PAINT, specular: 0 }, (_, light) => 0.3 * light[2] / Math.PI);
}

async function clearcoat(stage: Stage) {
  const left = (eye: Vec3) => 1 - 0.8 * lobeAlbedo(0.04, 0.4, eye[2]).total;
  const coat = { clearcoatTexture: texel(204, 0, 0, 0), clearcoat: 1, clearcoatRoughness: 0.4 };
  await assertReflects(
    stage,
    { ...PAINT, ...coat },
    (eye, light) => 0.8 * glossOf(0.04, 1, 0.4, eye, light) + left(eye) * paint(eye, light),
  );
  const { eye } = PAIRS[2];
  const glow = standardMaterial({ ...coat, emissive: [0.5, 0.5, 0.5] });
  const image = await draw(stage, glow, eye, UP, 0);
  assertPixel(image, 2, 2, Array(3).fill(level(0.5 * left(eye))), 1);
  // The coat's highlight is where its own normal points, and nothing else reflects.
  const leaning = unit([0.6, 1 / 255, 0.8]);
  await assertReflects(
    stage,
    { ...coat, baseColor: [0, 0, 0], specular: 0, clearcoatNormalTexture: texel(204, 128, 230, 0) },
    () => 0.8 * glossOf(0.04, 1, 0.4, UP, UP),
    { pairs: [{ eye: leaning, light: leaning }] },
  );
}

async function sheen(stage: Stage) {
  for (const sheenRoughness of [0.3, 0.6, 1]) {
    await assertReflects(
      stage,
      { ...PAINT, sheenColor: [1, 0.5, 0], sheenRoughness },
      (eye, light) => {
        const left = 1 - integral((from) => fibres(sheenRoughness, eye, from));
        return [1, 0.5, 0].map((part) =>
          part * fibres(sheenRoughness, eye, light) + left * paint(eye, light)
        );
      },
    );
  }
}

async function iridescence(stage: Stage) {
  const film = {
    baseColor: [0, 0, 0],
    roughness: 0.3,
    iridescence: 1,
    iridescenceIor: 1.8,
  } as const;
  const cases: [StandardOptions, number][] = [
    [{ iridescenceThickness: 200 }, 200],
    [{ iridescenceThickness: 280 }, 280],
    [{ iridescenceThickness: 600, iridescenceThicknessTexture: texel(0, 102, 0, 0) }, 300],
  ];
  for (const [options, nanometres] of cases) {
    await assertReflects(
      stage,
      { ...film, ...options },
      (...way) => filmColor(nanometres, 1.8, 1.5).map((part) => part * mirrors(0.09, 0.09, ...way)),
      // The specification takes the eye's sensitivities as Gaussians.
      { pairs: [{ eye: UP, light: UP }], tolerance: 6 },
    );
  }
  // Half metal, it reflects 25% bare, as an index of 3 does. Glass takes the diffuse light away.
  await assertReflects(
    stage,
    {
      ...film,
      baseColor: [0.46, 0.46, 0.46],
      metallic: 0.5,
      transmission: 1,
      iridescenceThickness: 200,
    },
    (...way) => filmColor(200, 1.8, 3).map((part) => part * mirrors(0.09, 0.09, ...way)),
    { pairs: [{ eye: UP, light: UP }], tolerance: 6 },
  );
}

async function anisotropy(stage: Stage) {
  const metal = { metallic: 1, roughness: 0.4, anisotropy: 0.6 };
  const stretched = (angle: number, strength: number) => (eye: Vec3, light: Vec3) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const turned = ([x, y, z]: Vec3): Vec3 => [cos * x + sin * y, cos * y - sin * x, z];
    const lobe = (from: Vec3) => mirrors(0.16 + 0.84 * strength ** 2, 0.16, turned(eye), from);
    // White metal loses nothing.
    return lobe(turned(light)) / integral(lobe);
  };
  // The lobe's albedo is a fit, which is good to 2%.
  const roughly = { tolerance: 2 };
  await assertReflects(stage, metal, stretched(0, 0.6), roughly);
  await assertReflects(stage, { ...metal, anisotropyRotation: 1 }, stretched(1, 0.6), roughly);
  const mapped = { ...metal, anisotropyRotation: 1, anisotropyTexture: texel(255, 255, 204, 0) };
  await assertReflects(stage, mapped, stretched(1 + Math.PI / 4, 0.48), roughly);
}

async function diffuseTransmission(stage: Stage) {
  const leaf = {
    ...PAINT,
    specular: 0,
    diffuseTransmission: 0.4,
    diffuseTransmissionColor: [0.2, 1, 0.5],
  } as const;
  const fromBehind = { pairs: [{ eye: UP, light: unit([1, 0, -1]) }] };
  const passed = [0.2, 1, 0.5].map((part) => 0.4 * part * Math.SQRT1_2 / Math.PI);
  await assertReflects(stage, leaf, (_, light) => 0.6 * 0.3 * light[2] / Math.PI);
  await assertReflects(stage, leaf, () => passed, fromBehind);
  const thick = { thickness: 2, attenuationDistance: 1, attenuationColor: [1, 0.5, 1] } as const;
  const absorbed = [passed[0], passed[1] / 4, passed[2]];
  await assertReflects(stage, { ...leaf, ...thick }, () => absorbed, fromBehind);
}

async function graphs(stage: Stage) {
  const layers = { clearcoat: 0.7, sheenColor: [0, 0.5, 1], anisotropy: 0.8, ior: 1.9 } as const;
  const program = new MaterialProgram({
    model: "metallic-roughness",
    ...PAINT,
    ...layers,
    sheenRoughness: graph.parameter("fuzz", 0.5),
  });
  const { eye, light } = PAIRS[1];
  const standard = standardMaterial({ ...PAINT, ...layers, sheenRoughness: 0.5 });
  const expected = await draw(stage, standard, eye, light, 2);
  assertImagesMatch(await draw(stage, new Material(program), eye, light, 2), expected);
}

pixelTest("layers under a light", async (stage, test) => {
  await test.step("ior and specular set what a non-metal reflects", () => specular(stage));
  await test.step("a clearcoat reflects, and dims what lies under it", () => clearcoat(stage));
  await test.step("sheen takes from the base what it reflects", () => sheen(stage));
  await test.step("a thin film has the colours of interference", () => iridescence(stage));
  await test.step("anisotropy stretches highlights its way", () => anisotropy(stage));
  await test.step("diffuse transmission shows light from behind", () => diffuseTransmission(stage));
  await test.step("a graph reaches the same layers", () => graphs(stage));
}, EDGE);

Deno.test("a shader has only its material's layers, and parameters compile nothing", async () => {
  await using stage = recordingStage();
  const shaders: string[] = [];
  const createShader = stage.device.createShader.bind(stage.device);
  stage.device.createShader = (descriptor) => {
    shaders.push(descriptor.source.code);
    return createShader(descriptor);
  };
  const layers = {
    specular: { ior: 1.5 },
    clearcoat: { clearcoat: 0 },
    sheen: { sheenRoughness: 0 },
    iridescence: { iridescence: 0 },
    anisotropy: { anisotropy: 0 },
    diffuse_transmission: { diffuseTransmission: 0 },
  };
  const scene = darkScene();
  for (const [layer, options] of [...Object.entries(layers), ["", {}] as const]) {
    const material = standardMaterial(options);
    scene.add(SQUARE, material);
    stage.frame(scene);
    const code = shaders.findLast((code) => code.includes("fn stack_layers"))!;
    const found = Object.keys(layers).filter((name) => code.includes(`prepare_${name}(`));
    assert.deepEqual(found, layer ? [layer] : []);
    for (const name of Object.keys(options)) material.set(name, 0.9);
    assert.deepEqual(stage.frame(scene).created, []);
  }
});

Deno.test("of too many textures the least important go, with one warning", async () => {
  const slots = ("baseColor metallicRoughness normal occlusion emissive specular specularColor " +
    "clearcoat clearcoatRoughness clearcoatNormal sheenColor sheenRoughness iridescence anisotropy")
    .split(" ").map((name) => `${name}Texture`);
  const withTextures = (textureFor: (index: number) => Texture) =>
    standardMaterial({
      name: "busy",
      ...Object.fromEntries(slots.map((it, i) => [it, textureFor(i)])),
    });
  const pair = [texel(1, 1, 1, 1), texel(2, 2, 2, 2)];
  const sharing = withTextures((index) => pair[index % 2]);
  const crowded = withTextures(() => texel(0, 0, 0, 0));
  assert.deepEqual([sharing.textures.length, crowded.textures.length], [2, 12]);

  await using stage = recordingStage();
  const scene = darkScene();
  for (const material of [sharing, crowded, crowded]) {
    scene.add(SQUARE, material);
    stage.frame(scene);
  }
  assert.equal(stage.warnings.length, 1);
  assert.match(stage.warnings[0], /"busy".* its clearcoatRoughnessTexture, sheenRoughnessTexture$/);
});

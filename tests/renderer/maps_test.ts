// What each of a material's textures and settings does. One level covers 8-bit rounding.
import { Renderer } from "../../renderer/mod.ts";
import {
  axisAngle,
  Mesh,
  type MeshOptions,
  planeMesh,
  standardMaterial,
  type StandardOptions,
  Texture,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, pixelAt } from "../support/image.ts";
import { reflected, scaled, unit } from "./optics.ts";
import { BACKGROUND, darkScene, flatCamera, level, linear, MIDDLE, pixelTest } from "./stage.ts";

const FRONT: Vec3 = [0, 0, 1];

const texel = (rgb: number[], colorSpace: "srgb" | "linear" = "linear") =>
  new Texture({ width: 1, height: 1, pixels: new Uint8Array([...rgb, 255]), colorSpace });
const grey = (value: number) => Array(3).fill(level(value));

function squareWith(more: Partial<MeshOptions>) {
  const { positions, normals, uvs, indices } = planeMesh();
  return new Mesh({ positions, normals, uvs, indices, ...more });
}

/** A grey square under one lux from `light`. */
function litSquare(light: Vec3, options: StandardOptions) {
  const scene = darkScene();
  scene.addLight({ type: "directional", direction: scaled(light, -1) });
  const material = standardMaterial({ baseColor: [0.5, 0.5, 0.5], ...options });
  return { scene, object: scene.add(planeMesh(), material) };
}

pixelTest("a texture's green scales the roughness, and its blue the metalness", async (stage) => {
  const metallicRoughnessTexture = texel([0, 153, 51]);
  const { scene } = litSquare(FRONT, { metallic: 0.9, roughness: 0.8, metallicRoughnessTexture });
  const finish = { color: 0.5, metallic: 0.9 * 0.2, roughness: 0.8 * 0.6 };
  const expected = grey(reflected(finish, FRONT, FRONT, FRONT));
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
});

pixelTest("an emissive texture multiplies the emissive colour", async (stage) => {
  const scene = darkScene();
  const emissiveTexture = texel([255, 128, 64], "srgb");
  scene.add(planeMesh(), standardMaterial({ emissive: [0.5, 1, 2], emissiveTexture }));
  const expected = [0.5, linear(128), 2 * linear(64)].map(level);
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
});

pixelTest("a normal map bends by its scale, and inside out on a back face", async (stage) => {
  const light = unit([1, 1, 1]);
  const bytes = [204, 166, 230];
  const [x, y, z] = bytes.map((byte) => byte / 127.5 - 1);
  const options = { roughness: 1, normalTexture: texel(bytes), doubleSided: true };
  const finish = { color: 0.5, metallic: 0, roughness: 1 };
  for (const normalScale of [1, 0.3]) {
    const { scene, object } = litSquare(light, { ...options, normalScale });
    const assertNormal = async (normal: Vec3) => {
      const expected = grey(reflected(finish, unit(normal), FRONT, light));
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
    };
    await assertNormal([x * normalScale, y * normalScale, z]);
    // Half a turn negates x and z, and the back face then negates all three.
    object.setRotation(...axisAngle([0, 1, 0], Math.PI));
    await assertNormal([x * normalScale, -y * normalScale, z]);
  }
});

pixelTest("occlusion shades the environment by its strength, and no other light", async (stage) => {
  const occlusionTexture = texel([51, 255, 255]);
  const { scene, object } = litSquare(FRONT, { roughness: 1, occlusionTexture });
  const shown = async (occlusionStrength: number) => {
    object.materials[0].set("occlusionStrength", occlusionStrength);
    return await stage.draw(scene, flatCamera());
  };
  scene.environment = 1;
  const direct = reflected({ color: 0.5, metallic: 0, roughness: 1 }, FRONT, FRONT, FRONT);
  const ambient = linear(pixelAt(await shown(0), MIDDLE, MIDDLE)[0]) - direct;
  assert.ok(ambient > 0.2);
  assertPixel(await shown(1), MIDDLE, MIDDLE, grey(direct + 0.2 * ambient), 1);
  assertPixel(await shown(0.5), MIDDLE, MIDDLE, grey(direct + 0.6 * ambient), 1.5);
});

pixelTest("each axis of a texture repeats, mirrors or clamps as it says", async (stage) => {
  // Red tells the column of the texel, and green its row.
  const pixels = new Uint8Array([0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 255, 255, 0, 255]);
  const texelsShown = {
    repeat: [0, 1, 0, 1, 0, 1],
    mirror: [1, 0, 0, 1, 1, 0],
    clamp: [0, 0, 0, 1, 1, 1],
  };
  const wraps = [["repeat", "mirror"], ["mirror", "clamp"], ["clamp", "repeat"]] as const;
  for (const [wrapU, wrapV] of wraps) {
    const texture = new Texture({
      width: 2,
      height: 2,
      pixels,
      wrapU,
      wrapV,
      magFilter: "nearest",
    });
    const scene = darkScene();
    const baseColorTexture = { texture, scale: [3, 3], offset: [-1, -1] } as const;
    scene.add(planeMesh(2), unlitMaterial({ baseColorTexture }));
    const image = await stage.draw(scene, flatCamera());
    for (let step = 0; step < 6; step++) {
      // Near the texel's edge, where a linear filter would mix in its neighbour.
      const at = 10 * step + 1;
      const expected = [255 * texelsShown[wrapU][step], 255 * texelsShown[wrapV][step], 0];
      assertPixel(image, at, at, expected);
    }
  }
}, 60);

pixelTest("with an anisotropy of 1, stripes that are squeezed lengthwise blur", async (stage) => {
  // Stripes of 16 texels, which are four pixels wide. Lengthwise, 32 texels fall in a pixel.
  const pixels = new Uint8Array(256 * 256 * 4).map((_, at) => at & 64 ? 255 : 0);
  const texture = new Texture({ width: 256, height: 256, pixels });
  const scene = darkScene();
  scene.add(planeMesh(64), unlitMaterial({ baseColorTexture: { texture, scale: [1, 8] } }));
  const { device, target, edge } = stage;
  using renderer = new Renderer(device, { anisotropy: 1 });
  renderer.render(scene.snapshot(), { target, views: [{ camera: flatCamera(edge) }], samples: 1 });
  const image = { width: edge, height: edge, data: await device.readTexture(target) };
  for (let x = 20; x < 36; x++) assertPixel(image, x, MIDDLE, grey(0.5), 1);
});

pixelTest("a texture too wide for the GPU is averaged in linear light", async (stage) => {
  const width = 2 * stage.device.limits.maxTextureDimension2D;
  const pixels = new Uint8Array(width * 4).map((_, at) => at & 4 ? 255 : 0);
  for (const colorSpace of ["srgb", "linear"] as const) {
    const baseColorTexture = new Texture({
      width,
      height: 1,
      pixels,
      colorSpace,
      mipFilter: "none",
    });
    const scene = darkScene();
    scene.add(planeMesh(), unlitMaterial({ baseColorTexture }));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, grey(0.5), 1);
  }
});

pixelTest(
  "an opaque material ignores alpha, and a mask keeps what equals its cutoff",
  async (stage) => {
    const scene = darkScene();
    const object = scene.add(planeMesh(), unlitMaterial());
    for (
      const [alphaMode, alpha, expected] of [
        ["opaque", 0.25, [255, 0, 0, 255]],
        ["mask", 0.5, [255, 0, 0, 255]],
        ["mask", 0.49, BACKGROUND],
      ] as const
    ) {
      object.setMaterial(unlitMaterial({ alphaMode, baseColor: [1, 0, 0, alpha] }));
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected);
    }
  },
);

pixelTest("blended surfaces that cross do not hide each other", async (stage) => {
  const scene = darkScene();
  scene.background = [0, 0, 0];
  const glass = unlitMaterial({ baseColor: [1, 1, 1, 0.5], alphaMode: "blend" });
  for (const angle of [-0.5, 0.5]) {
    scene.add(planeMesh(2), glass, { rotation: axisAngle([0, 1, 0], angle) });
  }
  const image = await stage.draw(scene, flatCamera());
  for (const x of [MIDDLE - 15, MIDDLE + 15]) assertPixel(image, x, MIDDLE, grey(0.75), 1);
});

pixelTest("a vertex's alpha blends, and the picture stays opaque", async (stage) => {
  const scene = darkScene();
  scene.background = [0, 0, 0];
  const colors = new Float32Array(Array(4).fill([1, 1, 1, 0.25]).flat());
  scene.add(squareWith({ colors }), unlitMaterial({ alphaMode: "blend" }));
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [...grey(0.25), 255], 1);
});

pixelTest("a tangent's w says which way a normal map's green points", async (stage) => {
  const light = unit([0, 1, 1]);
  const bytes = [128, 204, 230];
  const [x, y, z] = bytes.map((byte) => byte / 127.5 - 1);
  const { scene, object } = litSquare(light, { roughness: 1, normalTexture: texel(bytes) });
  const finish = { color: 0.5, metallic: 0, roughness: 1 };
  for (const w of [1, -1]) {
    const tangents = new Float32Array(Array(4).fill([1, 0, 0, w]).flat());
    object.setMesh(squareWith({ tangents }), object.materials);
    const expected = grey(reflected(finish, unit([x, w * y, z]), FRONT, light));
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, expected, 1);
  }
});

pixelTest("a texture that is drawn small follows its minifying filter", async (stage) => {
  // Four texels fall in a pixel, whose centre is a quarter of the way from a black to a white one.
  const pixels = new Uint8Array(256 * 4).map((_, at) => at & 4 ? 0 : 255);
  for (const [minFilter, expected] of [["nearest", 0], ["linear", 0.25]] as const) {
    const texture = new Texture({ width: 256, height: 1, pixels, minFilter, mipFilter: "none" });
    const scene = darkScene();
    const baseColorTexture = { texture, offset: [-0.25 / 256, 0] } as const;
    scene.add(planeMesh(2), unlitMaterial({ baseColorTexture }));
    assertPixel(await stage.draw(scene, flatCamera()), 20, 20, grey(expected), 1);
  }
}, 64);

/** What covers what: cut-outs drawn small, solid parts of blended surfaces, and lines on faces. */

import {
  axisAngle,
  Camera,
  Mesh,
  planeMesh,
  type Sampling,
  Texture,
  unlitMaterial,
  type UnlitOptions,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, type Image } from "../support/image.ts";
import {
  crowd,
  darkScene,
  EDGE,
  flatCamera,
  level,
  MIDDLE,
  pixelTest,
  recordingStage,
} from "./stage.ts";

function textureOf(
  edge: number,
  texel: (x: number, y: number) => number[],
  sampling: Partial<Sampling> = {},
) {
  const pixels = new Uint8Array(edge * edge * 4);
  for (let i = 0; i < edge * edge; i++) pixels.set(texel(i % edge, i / edge | 0), i * 4);
  return new Texture({ width: edge, height: edge, pixels, ...sampling });
}

/** A square that fills the picture, on black, with about eight texels across a pixel. */
function filledWith(texture: Texture, options: UnlitOptions, texelsAcross = 8.3) {
  const scene = darkScene();
  scene.background = [0, 0, 0];
  const repeats = texelsAcross * EDGE / texture.width;
  const baseColorTexture = { texture, scale: [repeats, repeats] } as const;
  scene.add(planeMesh(2, 2), unlitMaterial({ baseColorTexture, ...options }));
  return scene;
}

function countRed({ data }: Image) {
  return data.filter((value, at) => at % 4 === 0 && value > 200 && data[at + 1] < 200).length;
}

pixelTest("a fine cut-out covers as much from afar as it does from near", async (stage) => {
  const shareOf = async (alpha: (x: number) => number, options = {}, texelsAcross?: number) => {
    const texture = textureOf(64, (x) => [255, 0, 0, alpha(x)]);
    const scene = filledWith(texture, { alphaMode: "mask", ...options }, texelsAcross);
    return countRed(await stage.draw(scene, flatCamera())) / EDGE ** 2;
  };
  const bars = (solid: number) => (x: number) => x % 8 < solid ? 255 : 0;
  for (const solid of [2, 6]) {
    for (const texelsAcross of [0.25, 3.1, 8.3, 50.3]) {
      const share = await shareOf(bars(solid), {}, texelsAcross);
      assert.ok(Math.abs(share - solid / 8) < 0.07, `${share} for ${solid}/8 at ${texelsAcross}`);
    }
  }
  assert.ok(Math.abs(await shareOf(bars(2), { alphaCutoff: 0.95 }) - 0.25) < 0.07);
  assert.equal(await shareOf(bars(6), { baseColor: [1, 1, 1, 0.4] }), 0);
  assert.equal(await shareOf(() => 120), 0, "an even alpha is all or nothing");
  assert.equal(await shareOf(() => 135), 1);
});

pixelTest("hidden texels tint no mipmap, unless alpha is ignored", async (stage) => {
  const striped = (edge: number) =>
    textureOf(edge, (x) => x % 2 ? [0, 255, 0, 0] : [255, 0, 0, 255]);
  const half = level(0.5);
  const blended = await stage.draw(filledWith(striped(256), { alphaMode: "blend" }), flatCamera());
  assertPixel(blended, MIDDLE, MIDDLE, [half, 0, 0], 2);
  const opaque = await stage.draw(filledWith(striped(256), {}), flatCamera());
  assertPixel(opaque, MIDDLE, MIDDLE, [half, half, 0], 2);

  // Wide stripes leave whole texels of a mipmap hidden. In a crowd, the CPU makes the mipmaps.
  for (const others of [0, 20]) {
    // A nearest filter turns anisotropy off, whose reach differs from one driver to the next.
    const texel = (x: number) => x % 32 < 16 ? [0, 255, 0, 0] : [255, 0, 0, 255];
    const wide = textureOf(64, texel, { magFilter: "nearest" });
    const scene = filledWith(wide, { alphaMode: "blend" }, 4.3);
    for (let i = 0; i < others; i++) {
      const material = unlitMaterial({ baseColorTexture: striped(2) });
      scene.add(planeMesh(), material, { position: [9, 9, 0] });
    }
    const image = await stage.draw(scene, flatCamera());
    assert.ok(countRed(image) > EDGE ** 2 / 4);
    // A trace is left where the smaller of two levels reaches further than the borrowed colour.
    const green = Math.max(...image.data.filter((_, at) => at % 4 === 1));
    assert.ok(green < 12, `green of ${green}`);
  }
});

pixelTest("lines on a tilted face are whole, and those behind it are hidden", async (stage) => {
  const positions = Float32Array.of(-0.8, -0.5, 0, 0.8, 0.6, 0, 0.1, -0.9, 0, 0.2, 0.9, 0);
  const lines = new Mesh({ positions, topology: "lines" });
  const perspective = new Camera({ position: [0, 0, 3], toneMapping: "none" });
  for (const camera of [flatCamera(), perspective]) {
    for (const lineWidth of [1, 3]) {
      const scene = darkScene();
      const parent = scene.addGroup({ rotation: axisAngle([1, 1, 0], 0.8) });
      const red = unlitMaterial({ baseColor: [1, 0, 0], lineWidth });
      const drawn = scene.add(lines, red, { parent });
      const alone = countRed(await stage.draw(scene, camera));
      scene.add(planeMesh(4, 4), unlitMaterial(), { parent });
      assert.ok(alone > 50);
      assert.equal(countRed(await stage.draw(scene, camera)), alone);
      drawn.setPosition(0, 0, -0.4);
      assert.equal(countRed(await stage.draw(scene, camera)), 0);
    }
  }
});

/** One mesh of squares, in this order, each at its own depth with its own colour and alpha. */
function stack(...squares: [z: number, color: number[]][]) {
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  return new Mesh({
    positions: Float32Array.from(squares.flatMap(([z]) => corners.flatMap((xy) => [...xy, z]))),
    colors: Float32Array.from(squares.flatMap(([, color]) => corners.flatMap(() => color))),
  });
}

pixelTest(
  "solid parts of a blended mesh hide and show as they should, in any order",
  async (stage) => {
    const film: [number, number[]] = [0.5, [0, 0, 1, 0.25]];
    const wall: [number, number[]] = [0, [1, 0, 0, 1]];
    const hidden: [number, number[]][] = [[-0.5, [0, 1, 0, 1]], [-0.7, [0, 1, 0, 0.5]]];
    for (const isCrowded of [false, true]) {
      for (const squares of [[film, wall, ...hidden], [...hidden, wall, film]]) {
        const scene = darkScene();
        if (isCrowded) crowd(scene);
        const material = unlitMaterial({ alphaMode: "blend", baseColor: [1, 1, 1, 0.5] });
        scene.add(stack(...squares), material);
        await stage.draw(scene, flatCamera());
        material.set("baseColor", [1, 1, 1, 1]);
        const image = await stage.draw(scene, flatCamera());
        assertPixel(image, MIDDLE, MIDDLE, [level(0.75), 0, level(0.25)], 2);
      }
    }
  },
);

Deno.test("a blended material that cannot be solid is drawn once", async () => {
  await using stage = recordingStage();
  const scene = darkScene();
  const baseColorTexture = textureOf(2, () => [255, 255, 255, 255]);
  const material = unlitMaterial({ alphaMode: "blend", baseColorTexture });
  scene.add(planeMesh(), material);
  stage.frame(scene);
  const drawsAt = (alpha: number) => {
    material.set("baseColor", [1, 1, 1, alpha]);
    return stage.frame(scene).draws;
  };
  assert.deepEqual([drawsAt(0.9), drawsAt(1), drawsAt(0.5)], [1, 2, 1]);
});

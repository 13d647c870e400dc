import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  planeMesh,
  Scene,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import {
  assertImagesMatch,
  assertPixel,
  compareImages,
  type Image,
  isNear,
  pixelAt,
} from "../support/image.ts";
import { BACKGROUND, crowd, darkScene, flatCamera, level, MIDDLE, pixelTest } from "./stage.ts";

const RED = unlitMaterial({ baseColor: [1, 0, 0] });
const BLUE = unlitMaterial({ baseColor: [0, 0, 1] });

pixelTest("depth tells a hundred-thousandth apart at 0.1 m and at 1,000 km", async (stage) => {
  const mesh = planeMesh();
  for (const distance of [0.1, 1e6]) {
    for (const layers of [[[RED, 1], [BLUE, 1.00001]], [[BLUE, 1.00001], [RED, 1]]] as const) {
      const scene = darkScene();
      for (const [material, factor] of layers) {
        scene.add(mesh, material, { position: [0, 0, -distance * factor], scale: distance });
      }
      assertPixel(await stage.draw(scene, new Camera()), MIDDLE, MIDDLE, [255, 0, 0]);
    }
  }
});

/** Lit boxes, some mirrored or blended, all around a point. */
function boxes([x, y, z]: number[], count: number) {
  const scene = darkScene();
  const mesh = boxMesh(0.5, 0.3, 0.7);
  const materials = [
    standardMaterial({ baseColor: [0.8, 0.3, 0.2] }),
    standardMaterial({ baseColor: [0.2, 0.3, 0.8], metallic: 0.5 }),
    standardMaterial({ baseColor: [0.2, 0.8, 0.2, 0.5], alphaMode: "blend" }),
  ];
  // In 1/1024 m, which an f64 holds exactly at each of the roots.
  const spread = (turn: number) => Math.round(4096 * Math.sin(turn)) / 1024;
  for (let i = 0; i < count; i++) {
    scene.add(mesh, materials[i % 3], {
      position: [x + spread(i * 1.3), y + spread(i * 2.1), z + spread(i * 3.7)],
      rotation: axisAngle([1, i, 2], i),
      scale: [i % 5 ? 1 : -2, 1 + i % 4, 1],
    });
  }
  scene.addLight({ type: "directional", direction: [-1, -2, -3], intensity: 2 });
  scene.addLight({ type: "point", position: [x + 1, y, z], range: 4, intensity: 5 });
  return scene;
}

function walk([x, y, z]: number[], step: number) {
  const position = [x + step * 0.75 - 1, y + step / 512, z + 2 - step] as const;
  return new Camera({ position, rotation: axisAngle([0.2, 1, 0], step * 1.1) });
}

pixelTest(
  "a scene looks the same at the origin and a billion metres out, as the camera moves",
  async (stage) => {
    for (const count of [40, 300]) {
      const pictures: Image[] = [];
      // 2^30 puts a change of exponent, and the origin a change of sign, inside the scene.
      for (const root of [[0, 0, 0], [1e9, -1e9, 1e9], [2 ** 30, 1e12, -(2 ** 30)]]) {
        const scene = boxes(root, count);
        for (let step = 0; step < 4; step++) {
          pictures.push(
            await stage.draw(scene, walk(root, step)),
          );
        }
      }
      pictures.forEach((picture, index) => assertImagesMatch(picture, pictures[index % 4], 1));
      assert.ok(compareImages(pictures[0], pictures[1]).differingPixels > 1000);
    }
  },
  128,
);

pixelTest("the GPU subtracts positions of any size and sign", async (stage) => {
  const scene = darkScene();
  const camera = flatCamera();
  crowd(scene);
  const object = scene.add(planeMesh(), RED);
  const pairs = [[0, 1e-300], [1e-9, -3e-9], [-0, 5], [1e-3, 7e9], [-1e15, -1e15 + 1], [
    3e-7,
    1e-20,
  ]];
  for (const [a, b] of pairs.flatMap(([a, b]) => [[a, b], [b, a]])) {
    // The view is scaled so that the object must stand 16 pixels from the middle.
    const gap = Math.abs(a - b) < 1e-30 ? 0 : a - b;
    const height = Math.abs(gap) * 65 / 16 || 1;
    camera.projection = { type: "orthographic", height, near: -1, far: 1 };
    camera.position = [b, 0, 0];
    object.setPosition(a, 0, 0);
    object.setScale(height / 65);
    const image = await stage.draw(scene, camera);
    const x = MIDDLE + 16 * Math.sign(gap);
    assertPixel(image, x, MIDDLE, [255, 0, 0]);
    assertPixel(image, x + 1, MIDDLE, BACKGROUND);
  }
});

pixelTest("culling changes no pixel", async (stage) => {
  for (const count of [60, 700]) {
    const scene = boxes([0, 0, 0], count);
    for (let step = 0; step < 8; step++) {
      const camera = walk([0, 0, 0], step);
      if (step % 2) camera.projection = { type: "orthographic", height: 4, near: -1, far: 3 };
      const culled = await stage.draw(scene, camera);
      assertImagesMatch(culled, await stage.draw(scene, camera, { culling: false }));
    }
  }
}, 128);

pixelTest("each view has its own camera, area, aspect and depth", async (stage) => {
  for (const [samples, crowded] of [[1, true], [4, false]] as const) {
    const scene = darkScene();
    const mesh = planeMesh();
    if (crowded) crowd(scene);
    scene.add(mesh, RED, { position: [0, 0, 5] });
    scene.add(mesh, BLUE, { position: [10, 0, -5], scale: 0.5 });
    const [first, second] = [flatCamera(), flatCamera()];
    second.position = [10, 0, 0];
    const left = { x: 0, y: 0, width: 0.5, height: 1 };
    const views = [
      { camera: first, area: left },
      { camera: second, area: left },
      { camera: first, area: { x: 0.5, y: 0.5, width: 0.5, height: 0.25 } },
    ];
    const image = await stage.draw(scene, first, { views, samples });
    assertPixel(image, 16, 32, [0, 0, 255]);
    assertPixel(image, 16, 20, [255, 0, 0]);
    // A metre is 8 pixels each way in the last view, which is 32 by 16.
    const red = Array.from({ length: 32 * 64 }, (_, at) => pixelAt(image, 32 + at % 32, at >> 5))
      .filter((pixel) => isNear(pixel, [255, 0, 0]));
    assert.equal(red.length, 64);
    assertPixel(image, 48, 40, [255, 0, 0]);
  }
}, 64);

pixelTest("an overlay copies its atlas texel for texel, and blends round quads", async (stage) => {
  const pixels = new Uint8Array([0, 0, 0, 0, 255, 0, 0, 255, 0, 255, 0, 255]);
  const atlas = new Texture({ width: 3, height: 1, pixels, mipFilter: "none" });
  const scene = new Scene();
  scene.background = [0, 0, 0];
  const quads = [
    { x: 10, y: 10, width: 20, height: 20, color: [1, 1, 1, 0.25], radius: 8 },
    { x: 40, y: 3, width: 2, height: 1, color: [1, 1, 1, 1], source: [1, 0] },
  ] as const;
  const image = await stage.draw(scene, flatCamera(), { overlay: { atlas, quads }, samples: 4 });
  assertPixel(image, 10, 20, Array(3).fill(level(0.25)), 1);
  for (const [x, y] of [[10, 10], [9, 20], [39, 3], [42, 3]]) assertPixel(image, x, y, [0, 0, 0]);
  assertPixel(image, 40, 3, [255, 0, 0]);
  assertPixel(image, 41, 3, [0, 255, 0]);
});

pixelTest("of two triangles at the same depth, the later one shows", async (stage) => {
  const corners = [-1, -1, 0, 1, -1, 0, 0, 1, 0];
  const colors = [[1, 0, 0], [0, 0, 1]].flatMap((color) => [...color, ...color, ...color]);
  const mesh = new Mesh({
    positions: new Float32Array([...corners, ...corners]),
    colors: new Float32Array(colors),
  });
  const scene = darkScene();
  scene.add(mesh, unlitMaterial());
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [0, 0, 255]);
});

pixelTest("the near and far planes cut through an object", async (stage) => {
  // A wall that recedes to the right: at x, it is 2 + x metres away.
  const scene = darkScene();
  const rotation = axisAngle([0, 1, 0], Math.PI / 4);
  scene.add(planeMesh(20), RED, { position: [0, 0, -2], rotation });
  const columnsShown = async (projection: Camera["projection"]) => {
    const image = await stage.draw(scene, new Camera({ projection }));
    const row = Array.from({ length: 64 }, (_, x) => isNear(pixelAt(image, x, 32), [255, 0, 0]));
    return [row.indexOf(true), row.lastIndexOf(true)];
  };
  const parallel = { type: "orthographic", height: 4, near: 1, far: 2.5 } as const;
  assert.deepEqual(await columnsShown(parallel), [16, 39]);
  // The wall is 1.6 m away where x is -0.4, which is a quarter of the way to the left edge.
  const perspective = { type: "perspective", fovY: Math.PI / 2, near: 1.6 } as const;
  assert.equal((await columnsShown(perspective))[0], 24);
}, 64);

// Culling changes no pixel, so these tests read back what the GPU was told to draw.
import { type FrameOptions, Renderer } from "../../renderer/mod.ts";
import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  planeMesh,
  type Scene,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel } from "../support/image.ts";
import { DrawCounter } from "./draw_counter.ts";
import { crowd, darkScene, flatCamera, level, MIDDLE, pixelTest, type Stage } from "./stage.ts";

const BOX = boxMesh(0.1);
/** A blended surface that may be solid is drawn twice, so this one is plainly not. */
const ALPHA = { opaque: 1, mask: 1, blend: 0.75 };
const MATERIALS = (["opaque", "mask", "blend"] as const).map((alphaMode) =>
  unlitMaterial({ alphaMode, baseColor: [1, 1, 1, ALPHA[alphaMode]] })
);

const boxes = (count: number) => ({ instances: count, triangles: 12 * count });

/** A renderer whose `draw` says how much of a frame survived culling. */
function counting({ device, target }: Stage) {
  const counter = new DrawCounter(device);
  const renderer = new Renderer(counter.device);
  return {
    draw(scene: Scene, camera: Camera, options: Partial<FrameOptions> = {}) {
      renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: 1, ...options });
      return counter.take();
    },
    [Symbol.dispose]: () => renderer.close(),
  };
}

function addBoxes(scene: Scene, count: number, position: Vec3) {
  return Array.from({ length: count }, (_, i) => scene.add(BOX, MATERIALS[i % 3], { position }));
}

pixelTest("only what is in view is drawn, on every side and in any number", async (stage) => {
  using frames = counting(stage);
  const perspective = { type: "perspective", fovY: Math.PI / 2, near: 2 } as const;
  const orthographic = { type: "orthographic", height: 20, near: 2, far: 30 } as const;
  // At a depth of 10 m, both see 10 m to each side.
  const inside: Vec3[] = [[-9, 0, -10], [9, 0, -10], [0, -9, -10], [0, 9, -10], [0, 0, -3]];
  const outside: Vec3[] = [[-11, 0, -10], [11, 0, -10], [0, -11, -10], [0, 11, -10], [0, 0, -1]];
  for (const [each, root] of [[3, 0], [100, 1e9]]) {
    const scene = darkScene();
    for (const [x, y, z] of [...inside, ...outside, [0, 0, 10], [0, 0, -1e6]]) {
      addBoxes(scene, each, [root + x, y, z]);
    }
    const camera = new Camera({ position: [root, 0, 0], projection: perspective });
    assert.deepEqual(await frames.draw(scene, camera), boxes(6 * each), "there is no far plane");
    assert.deepEqual(await frames.draw(scene, camera, { culling: false }), boxes(12 * each));
    camera.projection = orthographic;
    assert.deepEqual(await frames.draw(scene, camera), boxes(5 * each));
    camera.rotation = axisAngle([0, 1, 0], Math.PI);
    assert.deepEqual(await frames.draw(scene, camera), boxes(each));
  }
});

pixelTest("culling follows objects that move, grow, hide and leave", async (stage) => {
  using frames = counting(stage);
  for (const count of [6, 600]) {
    const scene = darkScene();
    const objects = addBoxes(scene, count, [3, 0, 0]);
    const drawn = () => frames.draw(scene, flatCamera());
    assert.deepEqual(await drawn(), boxes(0));
    for (const object of objects.slice(0, count / 2)) object.setPosition(0, 0, 0);
    assert.deepEqual(await drawn(), boxes(count / 2));
    for (const object of objects.slice(count / 2)) object.setScale(50, 1, 1);
    assert.deepEqual(await drawn(), boxes(count));
    objects[0].visible = false;
    objects[2].visible = false;
    objects[1].remove();
    assert.deepEqual(await drawn(), boxes(count - 3));
  }
});

pixelTest("each view culls for its own camera and shape", async (stage) => {
  using frames = counting(stage);
  for (const each of [3, 90]) {
    const scene = darkScene();
    addBoxes(scene, each, [0, 0, 0]);
    addBoxes(scene, 2 * each, [3, 0, 0]);
    addBoxes(scene, 4 * each, [0, 3, 0]);
    const camera = flatCamera();
    const strip = { camera, area: { x: 0, y: 0, width: 1, height: 0.25 } };
    const views = [strip, { camera }];
    assert.deepEqual(await frames.draw(scene, camera, { views }), boxes(3 * each + each));
  }
});

pixelTest("a submesh is culled by its own bounds, wherever its object stands", async (stage) => {
  using frames = counting(stage);
  // One triangle at the origin, and a square of two 10 m along X.
  const square = planeMesh();
  const mesh = new Mesh({
    positions: new Float32Array([
      ...square.positions,
      ...square.positions.map((value, at) => at % 3 === 0 ? value + 10 : value),
    ]),
    indices: new Uint16Array([0, 2, 1, 4, 6, 5, 5, 6, 7]),
    submeshes: [{ start: 0, count: 3 }, { start: 3, count: 6 }],
  });
  for (const material of MATERIALS) {
    for (const crowded of [false, true]) {
      const scene = darkScene();
      if (crowded) crowd(scene);
      const object = scene.add(mesh, material);
      assert.deepEqual(await frames.draw(scene, flatCamera()), { instances: 1, triangles: 1 });
      object.setPosition(0, -20, 0);
      object.setRotation(...axisAngle([0, 0, 1], Math.PI / 2));
      object.setScale(2);
      assert.deepEqual(await frames.draw(scene, flatCamera()), { instances: 1, triangles: 2 });
      object.setMatrix([1, 0, 0, 0, 40, 1, 0, 0, 0, 0, 1, 0, -26, -0.4, 0, 1]);
      const grey = Math.round(level(ALPHA[material.alphaMode]));
      assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [grey, grey, grey]);
    }
  }
});

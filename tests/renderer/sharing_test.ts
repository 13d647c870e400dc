// Scenes, materials and renderers that are used in more than one place.
import { planeMesh, standardMaterial, unlitMaterial } from "../../scene/mod.ts";
import { assertPixel } from "../support/image.ts";
import { BACKGROUND, crowd, darkScene, flatCamera, MIDDLE, pixelTest, Stage } from "./stage.ts";

const RED = [255, 0, 0];
const WHITE = [255, 255, 255];

/** Another renderer and target on the same device. */
function secondStage({ device }: Stage) {
  const stage = new Stage(device);
  return Object.assign(stage, {
    [Symbol.dispose]() {
      stage.renderer.close();
      device.release(stage.target);
    },
  });
}

pixelTest(
  "every scene that uses a material shows its edits, even between two uses",
  async (stage) => {
    using other = secondStage(stage);
    const material = unlitMaterial();
    const mesh = planeMesh();
    const scenes = [darkScene(), darkScene()];
    const [object] = scenes.map((scene) => scene.add(mesh, material));
    const bothShow = async (color: number[]) => {
      assertPixel(await stage.draw(scenes[0], flatCamera()), MIDDLE, MIDDLE, color);
      assertPixel(await other.draw(scenes[1], flatCamera()), MIDDLE, MIDDLE, color);
    };
    await bothShow(WHITE);
    object.remove();
    material.set("baseColor", [1, 0, 0]);
    scenes[0].add(mesh, material);
    await bothShow(RED);
  },
);

pixelTest("a renderer that missed frames of a scene catches up", async (stage) => {
  using other = secondStage(stage);
  const scene = darkScene();
  crowd(scene);
  const material = unlitMaterial();
  const object = scene.add(planeMesh(0.2), material, { position: [0.6, 0, 0] });
  await other.draw(scene, flatCamera());
  for (
    const edit of [
      () => object.setPosition(0, 0, 0),
      () => material.set("baseColor", [1, 0, 0]),
      () => object.setScale(1, 9, 1),
    ]
  ) {
    edit();
    await stage.draw(scene, flatCamera());
  }
  for (const each of [other, stage]) {
    assertPixel(await each.draw(scene, flatCamera()), MIDDLE, 9, RED);
  }
});

pixelTest("a renderer draws two scenes in turn", async (stage) => {
  const mesh = planeMesh();
  const scenes = [darkScene(), darkScene()];
  scenes[0].add(mesh, unlitMaterial());
  crowd(scenes[1]);
  scenes[1].add(mesh, unlitMaterial({ baseColor: [1, 0, 0] }));
  for (const turn of [0, 1, 0, 1]) {
    assertPixel(await stage.draw(scenes[turn], flatCamera()), MIDDLE, MIDDLE, [WHITE, RED][turn]);
  }
  assertPixel(await stage.draw(darkScene(), flatCamera()), MIDDLE, MIDDLE, BACKGROUND);
});

pixelTest("a model's lights shine while it is visible and in the scene", async (stage) => {
  const scene = darkScene();
  scene.add(planeMesh(), standardMaterial());
  const lights = [{ type: "directional", intensity: 10 }] as const;
  const lamp = { name: "lamp", parts: [], lights, cameras: [], bounds: undefined, warnings: [] };
  const placed = scene.addModel(lamp);
  for (const visible of [true, false, true]) {
    placed.visible = visible;
    assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, visible ? WHITE : [0, 0, 0]);
  }
  placed.remove();
  assertPixel(await stage.draw(scene, flatCamera()), MIDDLE, MIDDLE, [0, 0, 0]);
});

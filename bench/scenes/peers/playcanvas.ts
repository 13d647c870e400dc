/** PlayCanvas. When tuned, it has one layer, and clustered lighting is off. */
import * as pc from "playcanvas";
import { compete } from "../contenders/harness.ts";
import { isCrowd } from "../stages/crowd.ts";
import { BACKGROUND, type Lens, SHADOW_MAP_SIZE, type Stage, SUN } from "../stages/stage.ts";
import { onCanvas } from "./canvas.ts";
import { addPlainCrowd, addTunedCrowd } from "./playcanvas_crowd.ts";
import { TECHNIQUES } from "./playcanvas_techniques.ts";

/** One map, fitted by hand. Where nothing moves it is drawn once, which no cascades could beat. */
function shadowSettings({ shadows, allMove }: Stage): object {
  if (!shadows) return {};
  const { center, radius } = shadows;
  const halfExtents = new pc.Vec3(1, 1, 1).normalize().mulScalar(radius);
  return {
    castShadows: true,
    shadowResolution: SHADOW_MAP_SIZE,
    shadowBounds: new pc.BoundingBox(new pc.Vec3(...center), halfExtents),
    shadowBias: 0.02,
    normalOffsetBias: 2 * radius / SHADOW_MAP_SIZE,
    shadowUpdateMode: allMove ? pc.SHADOWUPDATE_REALTIME : pc.SHADOWUPDATE_THISFRAME,
  };
}

function addSun(app: pc.AppBase, stage: Stage): void {
  const sun = new pc.Entity();
  // Its unit of intensity is π lux, and a light shines down its entity's Y axis.
  sun.addComponent("light", {
    type: "directional",
    intensity: SUN.intensity / Math.PI,
    ...shadowSettings(stage),
  });
  sun.setRotation(new pc.Quat().setFromDirections(pc.Vec3.DOWN, new pc.Vec3(...SUN.direction)));
  app.root.addChild(sun);
}

function addCamera(app: pc.AppBase, lens: Lens, settings: object): pc.Entity {
  const camera = new pc.Entity();
  camera.addComponent("camera", {
    fov: lens.fovY * pc.math.RAD_TO_DEG,
    nearClip: lens.near,
    farClip: lens.far,
    clearColor: new pc.Color(...BACKGROUND),
    toneMapping: pc.TONEMAP_NEUTRAL,
    ...settings,
  });
  app.root.addChild(camera);
  return camera;
}

await compete(async (job) => {
  const canvas = new OffscreenCanvas(job.width, job.height);
  const options = new pc.AppOptions();
  // Its types ask for an element here, though it supports an OffscreenCanvas.
  const element = canvas as unknown as Parameters<typeof pc.createGraphicsDevice>[0];
  options.graphicsDevice = await pc.createGraphicsDevice(element, {
    deviceTypes: [pc.DEVICETYPE_WEBGPU],
    antialias: false,
    stencil: false,
    powerPreference: "high-performance",
  });
  options.componentSystems = [
    pc.RenderComponentSystem,
    pc.CameraComponentSystem,
    pc.LightComponentSystem,
  ];
  const app = new pc.AppBase(canvas);
  app.init(options);

  return (stage) => {
    const { add, culls } = TECHNIQUES[job.technique];
    const tuned = job.technique !== "plain";
    if (tuned) app.scene.clusteredLightingEnabled = false;
    const update = isCrowd(stage)
      ? (tuned ? addTunedCrowd : addPlainCrowd)(app, stage)
      : add(app, stage);
    addSun(app, stage);
    for (const render of stage.shadows ? app.root.findComponents("render") : []) {
      Object.assign(render, { castShadows: true, receiveShadows: true });
    }
    const settings = tuned ? { layers: [pc.LAYERID_WORLD], frustumCulling: culls } : {};
    const camera = addCamera(app, stage.lens, settings);
    app.start();
    return onCanvas(canvas, (seconds) => {
      const { eye, target } = stage.pose(seconds);
      camera.setPosition(...eye);
      camera.lookAt(...target);
      update(seconds);
      app.update(1 / 60);
      app.render();
    });
  };
});

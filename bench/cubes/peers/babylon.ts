/** Babylon.js: a mesh per object, or thin instances with fast snapshot rendering. */
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import {
  bobHeights,
  BOX_SIZES,
  CubeGrid,
  FINISHES,
  FOV_Y,
  materialOf,
  meshOf,
  phaseOf,
  SUN,
} from "../../../host/scenes/cubes_layout.ts";
import { compete } from "../contenders/harness.ts";
import { Instances, MATRIX_Y } from "../contenders/instances.ts";
import { BACKGROUND } from "../contenders/layout.ts";
import { onCanvas } from "./canvas.ts";

/** Makes the PBR material read its metalness and roughness from the instance. */
class FinishPlugin extends MaterialPluginBase {
  constructor(material: PBRMaterial) {
    super(material, "Finish", 200, undefined, true, true);
  }

  override isCompatible(): boolean {
    return true;
  }

  override getAttributes(attributes: string[]): void {
    attributes.push("finish");
  }

  override getCustomCode(stage: string): Record<string, string> {
    return stage === "vertex"
      ? {
        CUSTOM_VERTEX_DEFINITIONS: "attribute finish: vec2f;\nvarying vFinish: vec2f;",
        CUSTOM_VERTEX_MAIN_END: "vertexOutputs.vFinish = vertexInputs.finish;",
      }
      : {
        CUSTOM_FRAGMENT_DEFINITIONS: "varying vFinish: vec2f;",
        CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: "metallicRoughness = fragmentInputs.vFinish;",
      };
  }
}

function metallicRoughness(scene: Scene, metallic: number, roughness: number): PBRMaterial {
  const material = new PBRMaterial("finish", scene);
  material.metallic = metallic;
  material.roughness = roughness;
  material.environmentBRDFTexture = null;
  return material;
}

function addPlain(scene: Scene, { count, positions }: CubeGrid): (seconds: number) => void {
  const boxes = BOX_SIZES.map(([width, height, depth]) =>
    CreateBox("box", { width, height, depth }, scene)
  );
  const materials = FINISHES.map(({ baseColor, metallic, roughness }) => {
    const material = metallicRoughness(scene, metallic, roughness);
    material.albedoColor = new Color3(...baseColor);
    return material;
  });
  const meshes = Array.from({ length: count }, (_, index) => {
    const mesh = new Mesh("cube", scene);
    boxes[meshOf(index)].geometry!.applyToMesh(mesh);
    mesh.material = materials[materialOf(index)];
    mesh.position.fromArray(positions, index * 3);
    return mesh;
  });
  for (const box of boxes) scene.removeMesh(box);
  return (seconds) => {
    const heights = bobHeights(seconds);
    for (let index = 0; index < count; index++) {
      meshes[index].position.y = positions[index * 3 + 1] + heights[phaseOf(index)];
    }
  };
}

function addTuned(scene: Scene, grid: CubeGrid): (seconds: number) => void {
  const instances = new Instances(grid), matrices = instances.matrices();
  const mesh = CreateBox("cubes", {}, scene), material = metallicRoughness(scene, 0, 1);
  new FinishPlugin(material);
  mesh.material = material;
  mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = true;
  mesh.thinInstanceSetBuffer("matrix", matrices, 16, false);
  mesh.thinInstanceSetBuffer("color", instances.colors(), 3);
  mesh.thinInstanceSetBuffer("finish", instances.finishes(), 2);
  mesh.freezeWorldMatrix();
  return (seconds) => {
    instances.bob(seconds, matrices, MATRIX_Y);
    mesh.thinInstanceBufferUpdated("matrix");
  };
}

await compete(async (job) => {
  const canvas = new OffscreenCanvas(job.width, job.height);
  // Babylon listens for input on its canvas, which in Deno is no event target.
  Object.assign(canvas, { addEventListener(): void {} });
  const engine = new WebGPUEngine(canvas, {
    antialias: false,
    stencil: false,
    powerPreference: "high-performance",
  });
  await engine.initAsync();

  const grid = new CubeGrid(job.count), scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(...BACKGROUND, 1);
  scene.imageProcessingConfiguration.toneMappingEnabled = true;
  scene.imageProcessingConfiguration.toneMappingType =
    ImageProcessingConfiguration.TONEMAPPING_KHR_PBR_NEUTRAL;
  // With no environment light, this spares it the decoding of a table that nothing would read.
  scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
  new DirectionalLight("sun", new Vector3(...SUN.direction), scene).intensity = SUN.intensity;
  const camera = new TargetCamera("camera", Vector3.Zero(), scene);
  camera.fov = FOV_Y;
  camera.minZ = grid.distance / 10;
  camera.maxZ = grid.distance * 2;
  const orbit = (seconds: number): void => {
    camera.position.set(...grid.eye(seconds));
    camera.setTarget(Vector3.ZeroReadOnly);
  };
  orbit(0);

  const bobAll = (job.tuned ? addTuned : addPlain)(scene, grid);
  const update = job.activity === "moving" ? bobAll : orbit;
  // `whenReadyAsync` looks only every 100 ms, which would delay the first frame.
  while (!scene.isReady()) await new Promise((resolve) => setTimeout(resolve));

  let frames = 0;
  return onCanvas(canvas, (seconds) => {
    // A snapshot may be recorded only once a whole frame has been drawn.
    if (job.tuned && frames++ === 1) {
      engine.snapshotRenderingMode = Constants.SNAPSHOTRENDERING_FAST;
      engine.snapshotRendering = true;
    }
    update(seconds);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  });
});

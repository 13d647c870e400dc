/** Babylon.js, for the cubes: a mesh per object, or thin instances with fast snapshot rendering. */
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
import { compete, type Contender } from "../contenders/harness.ts";
import { instancesOf, MATRIX_Y } from "../contenders/instances.ts";
import { BACKGROUND, bobHeights, phaseOf, type Stage, SUN } from "../stages/stage.ts";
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

function addPlain(scene: Scene, stage: Stage): (seconds: number) => void {
  const { count, positions, shapeOf, surfaceOf } = stage;
  const boxes = stage.boxSizes!.map(([width, height, depth]) =>
    CreateBox("box", { width, height, depth }, scene)
  );
  const materials = stage.surfaces.map(({ baseColor, metallic, roughness }) => {
    const material = metallicRoughness(scene, metallic, roughness);
    material.albedoColor = new Color3(...baseColor);
    return material;
  });
  const meshes = Array.from({ length: count }, (_, index) => {
    const mesh = new Mesh("cube", scene);
    boxes[shapeOf[index]].geometry!.applyToMesh(mesh);
    mesh.material = materials[surfaceOf[index]];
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

function addTuned(scene: Scene, stage: Stage): (seconds: number) => void {
  const [instances] = instancesOf(stage);
  const matrices = instances.matrices();
  const mesh = CreateBox("cubes", {}, scene);
  const material = metallicRoughness(scene, 0, 1);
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

async function build(
  engine: WebGPUEngine,
  canvas: OffscreenCanvas,
  stage: Stage,
  tuned: boolean,
): Promise<Contender> {
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(...BACKGROUND, 1);
  scene.imageProcessingConfiguration.toneMappingEnabled = true;
  scene.imageProcessingConfiguration.toneMappingType =
    ImageProcessingConfiguration.TONEMAPPING_KHR_PBR_NEUTRAL;
  // With no environment light, this spares it the decoding of a table that nothing would read.
  scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
  new DirectionalLight("sun", new Vector3(...SUN.direction), scene).intensity = SUN.intensity;
  const camera = new TargetCamera("camera", Vector3.Zero(), scene);
  camera.fov = stage.lens.fovY;
  camera.minZ = stage.lens.near;
  camera.maxZ = stage.lens.far;
  const orbit = (seconds: number): void => {
    camera.position.set(...stage.pose(seconds).eye);
    camera.setTarget(Vector3.ZeroReadOnly);
  };
  orbit(0);

  const bobAll = (tuned ? addTuned : addPlain)(scene, stage);
  const update = stage.allMove ? bobAll : orbit;
  // `whenReadyAsync` looks only every 100 ms, which would delay the first frame.
  while (!scene.isReady()) await new Promise((resolve) => setTimeout(resolve));

  let frames = 0;
  return onCanvas(canvas, (seconds) => {
    // A snapshot may be recorded only once a whole frame has been drawn.
    if (tuned && frames++ === 1) {
      engine.snapshotRenderingMode = Constants.SNAPSHOTRENDERING_FAST;
      engine.snapshotRendering = true;
    }
    update(seconds);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  });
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
  return (stage) => build(engine, canvas, stage, job.technique !== "plain");
});

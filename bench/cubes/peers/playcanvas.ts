/** PlayCanvas: an entity per object, or hardware instancing with clustered lighting off. */
import * as pc from "playcanvas";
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
import { Instances } from "../contenders/instances.ts";
import { BACKGROUND } from "../contenders/layout.ts";
import { onCanvas } from "./canvas.ts";

/** An instance's record. There can be only one instance buffer, so it is kept small. */
const ATTRIBUTES = [
  { name: "place", semantic: pc.SEMANTIC_ATTR11, components: 3, type: pc.TYPE_FLOAT32 },
  { name: "size", semantic: pc.SEMANTIC_ATTR12, components: 3, type: pc.TYPE_FLOAT32 },
  { name: "color", semantic: pc.SEMANTIC_ATTR14, components: 3, type: pc.TYPE_FLOAT32 },
  { name: "finish", semantic: pc.SEMANTIC_ATTR15, components: 2, type: pc.TYPE_FLOAT32 },
];
const RECORD_LENGTH = 11;

/** The standard material's hooks, reading that record. */
const INSTANCE_CHUNKS = {
  transformInstancingVS: `
    attribute place: vec3f;
    attribute size: vec3f;
    fn getModelMatrix() -> mat4x4f {
      return mat4x4f(size.x, 0, 0, 0, 0, size.y, 0, 0, 0, 0, size.z, 0, place.x, place.y, place.z, 1);
    }`,
  litUserDeclarationVS: `
    attribute color: vec3f;
    attribute finish: vec2f;
    varying vColor: vec3f;
    varying vFinish: vec2f;`,
  litUserMainEndVS: "output.vColor = color; output.vFinish = finish;",
  litUserDeclarationPS: `
    varying vColor: vec3f;
    varying vFinish: vec2f;`,
  diffusePS: "fn getAlbedo() { dAlbedo = vColor; }",
  metalnessPS: "fn getMetalness() { dMetalness = vFinish.x; }",
  glossPS: "fn getGlossiness() { dGlossiness = 1.0 - vFinish.y; }",
};

function metallicRoughness(): pc.StandardMaterial {
  const material = new pc.StandardMaterial();
  material.useMetalness = material.enableGGXSpecular = true;
  material.useSkybox = material.useFog = false;
  return material;
}

function box(app: pc.AppBase, size: readonly number[]): pc.Mesh {
  const halfExtents = new pc.Vec3([...size]).mulScalar(0.5);
  return pc.Mesh.fromGeometry(app.graphicsDevice, new pc.BoxGeometry({ halfExtents }));
}

function addEntity(app: pc.AppBase, meshInstance: pc.MeshInstance): pc.Entity {
  const entity = new pc.Entity();
  entity.addComponent("render", {
    meshInstances: [meshInstance],
    castShadows: false,
    receiveShadows: false,
  });
  app.root.addChild(entity);
  return entity;
}

function addPlain(app: pc.AppBase, { count, positions }: CubeGrid): (seconds: number) => void {
  const meshes = BOX_SIZES.map((size) => box(app, size));
  const materials = FINISHES.map(({ baseColor, metallic, roughness }) => {
    const material = metallicRoughness();
    material.diffuse = new pc.Color(...baseColor).gamma();
    material.metalness = metallic;
    material.gloss = 1 - roughness;
    material.update();
    return material;
  });
  const entities = Array.from({ length: count }, (_, index) => {
    const meshInstance = new pc.MeshInstance(meshes[meshOf(index)], materials[materialOf(index)]);
    const entity = addEntity(app, meshInstance), at = index * 3;
    entity.setLocalPosition(positions[at], positions[at + 1], positions[at + 2]);
    return entity;
  });
  return (seconds) => {
    const heights = bobHeights(seconds);
    for (let index = 0, at = 0; index < count; index++, at += 3) {
      const y = positions[at + 1] + heights[phaseOf(index)];
      entities[index].setLocalPosition(positions[at], y, positions[at + 2]);
    }
  };
}

function addTuned(app: pc.AppBase, grid: CubeGrid): (seconds: number) => void {
  app.scene.clusteredLightingEnabled = false;
  const material = metallicRoughness();
  material.shaderChunksVersion = "2.24";
  material.getShaderChunks(pc.SHADERLANGUAGE_WGSL).add(INSTANCE_CHUNKS);
  for (const { name, semantic } of ATTRIBUTES) material.setAttribute(name, semantic);
  material.update();

  const instances = new Instances(grid);
  const records = instances.pack(RECORD_LENGTH, ({ position, size, finish }) => [
    ...position,
    ...size,
    ...finish.baseColor,
    finish.metallic,
    finish.roughness,
  ]);
  const format = new pc.VertexFormat(app.graphicsDevice, ATTRIBUTES);
  const buffer = new pc.VertexBuffer(app.graphicsDevice, format, grid.count, {
    data: records.buffer,
  });
  const meshInstance = new pc.MeshInstance(box(app, [1, 1, 1]), material);
  meshInstance.setInstancing(buffer);
  addEntity(app, meshInstance);
  return (seconds) => {
    instances.bob(seconds, records, 1);
    buffer.unlock();
  };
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

  const grid = new CubeGrid(job.count);
  const bobAll = (job.tuned ? addTuned : addPlain)(app, grid);

  const sun = new pc.Entity();
  // Its unit of intensity is π lux, and a light shines down its entity's Y axis.
  sun.addComponent("light", { type: "directional", intensity: SUN.intensity / Math.PI });
  sun.setRotation(new pc.Quat().setFromDirections(pc.Vec3.DOWN, new pc.Vec3(...SUN.direction)));
  app.root.addChild(sun);
  const camera = new pc.Entity();
  camera.addComponent("camera", {
    fov: FOV_Y * pc.math.RAD_TO_DEG,
    nearClip: grid.distance / 10,
    farClip: grid.distance * 2,
    clearColor: new pc.Color(...BACKGROUND),
    toneMapping: pc.TONEMAP_NEUTRAL,
    ...job.tuned && { layers: [pc.LAYERID_WORLD], frustumCulling: false },
  });
  app.root.addChild(camera);
  const orbit = (seconds: number): void => {
    camera.setPosition(...grid.eye(seconds));
    camera.lookAt(0, 0, 0);
  };
  orbit(0);

  const update = job.activity === "moving" ? bobAll : orbit;
  app.start();
  return onCanvas(canvas, (seconds) => {
    update(seconds);
    app.update(1 / 60);
    app.render();
  });
});

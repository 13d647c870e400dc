/** The ways to give a stage to PlayCanvas. */
import * as pc from "playcanvas";
import { instancesOf } from "../contenders/instances.ts";
import { Merged, VERTEX_LENGTH } from "../contenders/merged.ts";
import type { Technique } from "../job.ts";
import {
  bobHeights,
  phaseOf,
  positionOf,
  type Shape,
  type Stage,
  type Surface,
} from "../stages/stage.ts";

/** Adds a stage's objects, and returns what brings them to a time. */
type Add = (app: pc.AppBase, stage: Stage) => (seconds: number) => void;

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

export function materialOf(app: pc.AppBase, surface: Surface): pc.StandardMaterial {
  const { baseColor, metallic, roughness, opacity, image } = surface;
  const material = new pc.StandardMaterial();
  material.useMetalness = material.enableGGXSpecular = true;
  material.useSkybox = material.useFog = false;
  material.diffuse = new pc.Color(...baseColor).gamma();
  material.metalness = metallic;
  material.gloss = 1 - roughness;
  if (opacity !== undefined) {
    material.opacity = opacity;
    material.blendType = pc.BLEND_NORMAL;
    material.depthWrite = false;
  }
  if (image) {
    material.diffuseMap = new pc.Texture(app.graphicsDevice, {
      width: image.edge,
      height: image.edge,
      format: pc.PIXELFORMAT_SRGBA8,
      anisotropy: 16,
      levels: [image.pixels],
    });
  }
  material.update();
  return material;
}

function meshOf(app: pc.AppBase, { positions, normals, uvs, indices }: Shape): pc.Mesh {
  const mesh = new pc.Mesh(app.graphicsDevice);
  mesh.setPositions(positions);
  mesh.setNormals(normals);
  if (uvs) mesh.setUvs(0, uvs);
  mesh.setIndices(indices);
  mesh.update();
  return mesh;
}

export function addEntity(app: pc.AppBase, meshInstance: pc.MeshInstance): pc.Entity {
  const entity = new pc.Entity();
  entity.addComponent("render", {
    meshInstances: [meshInstance],
    castShadows: false,
    receiveShadows: false,
  });
  app.root.addChild(entity);
  return entity;
}

const addPlain: Add = (app, stage) => {
  const { count, positions, shapeOf, surfaceOf, headings } = stage;
  const meshes = stage.shapes.map((shape) => meshOf(app, shape));
  const materials = stage.surfaces.map((surface) => materialOf(app, surface));
  const entities = Array.from({ length: count }, (_, index) => {
    const meshInstance = new pc.MeshInstance(meshes[shapeOf[index]], materials[surfaceOf[index]]);
    const entity = addEntity(app, meshInstance);
    entity.setLocalPosition(...positionOf(stage, index));
    if (headings) entity.setLocalEulerAngles(0, headings[index] * pc.math.RAD_TO_DEG, 0);
    return entity;
  });
  return (seconds) => {
    if (!stage.allMove) return;
    const heights = bobHeights(seconds);
    for (let index = 0, at = 0; index < count; index++, at += 3) {
      const y = positions[at + 1] + heights[phaseOf(index)];
      entities[index].setLocalPosition(positions[at], y, positions[at + 2]);
    }
  };
};

const addInstanced: Add = (app, stage) => {
  const material = materialOf(app, stage.surfaces[0]);
  material.shaderChunksVersion = "2.24";
  material.getShaderChunks(pc.SHADERLANGUAGE_WGSL).add(INSTANCE_CHUNKS);
  for (const { name, semantic } of ATTRIBUTES) material.setAttribute(name, semantic);
  material.update();

  const format = new pc.VertexFormat(app.graphicsDevice, ATTRIBUTES);
  const draws = instancesOf(stage).map((instances) => {
    const records = instances.pack(RECORD_LENGTH, ({ position, size, surface }) => [
      ...position,
      ...size,
      ...surface.baseColor,
      surface.metallic,
      surface.roughness,
    ]);
    const buffer = new pc.VertexBuffer(app.graphicsDevice, format, instances.count, {
      data: records.buffer,
    });
    const meshInstance = new pc.MeshInstance(meshOf(app, instances.shape), material);
    meshInstance.setInstancing(buffer);
    addEntity(app, meshInstance);
    return { instances, records, buffer };
  });
  return (seconds) => {
    if (!stage.allMove) return;
    for (const { instances, records, buffer } of draws) {
      instances.bob(seconds, records, 1);
      buffer.unlock();
    }
  };
};

const addMerged: Add = (app, stage) => {
  const device = app.graphicsDevice;
  const format = new pc.VertexFormat(device, [
    { semantic: pc.SEMANTIC_POSITION, components: 3, type: pc.TYPE_FLOAT32 },
    { semantic: pc.SEMANTIC_NORMAL, components: 3, type: pc.TYPE_FLOAT32 },
  ]);
  const merged = new Merged(stage);
  const buffers = merged.meshes.map(({ surface, vertices, indices }) => {
    const mesh = new pc.Mesh(device);
    const count = indices.length;
    mesh.vertexBuffer = new pc.VertexBuffer(device, format, vertices.length / VERTEX_LENGTH, {
      data: vertices.buffer,
    });
    mesh.indexBuffer[0] = new pc.IndexBuffer(
      device,
      pc.INDEXFORMAT_UINT32,
      count,
      pc.BUFFER_STATIC,
      indices.buffer,
    );
    Object.assign(mesh.primitive[0], { type: pc.PRIMITIVE_TRIANGLES, count, indexed: true });
    addEntity(app, new pc.MeshInstance(mesh, materialOf(app, stage.surfaces[surface])));
    return mesh.vertexBuffer;
  });
  return (seconds) =>
    merged.edit(seconds, (mesh, start, length) => buffers[mesh].unlock(start * 4, length * 4));
};

/** It has no bundles, and its own batcher merges, which would copy a shape for each object. */
export const TECHNIQUES: Record<Technique, { add: Add; culls: boolean }> = {
  plain: { add: addPlain, culls: true },
  separate: { add: addPlain, culls: false },
  batched: { add: addPlain, culls: true },
  instanced: { add: addInstanced, culls: false },
  merged: { add: addMerged, culls: false },
};

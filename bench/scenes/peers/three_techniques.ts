/** The ways to give a stage to three.js. */
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { instancesOf, MATRIX_Y } from "../contenders/instances.ts";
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
type Add = (parent: THREE.Object3D, stage: Stage) => (seconds: number) => void;

/** Sampled as Gantry's are by default. */
function asColorMap<Map extends THREE.Texture>(texture: Map): Map {
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.anisotropy = 16;
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

function blendingOf({ opacity }: Surface): THREE.MaterialParameters {
  return opacity === undefined ? {} : { opacity, transparent: true, depthWrite: false };
}

function materialOf(surface: Surface): THREE.Material {
  const { baseColor, metallic, roughness, image } = surface;
  return new THREE.MeshStandardMaterial({
    color: new THREE.Color(...baseColor),
    metalness: metallic,
    roughness,
    map: image ? asColorMap(new THREE.DataTexture(image.pixels, image.edge, image.edge)) : null,
    ...blendingOf(surface),
  });
}

function geometryOf({ positions, normals, uvs, indices }: Shape): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(normals, 3));
  if (uvs) geometry.setAttribute("uv", new THREE.BufferAttribute(uvs, 2));
  return geometry.setIndex(new THREE.BufferAttribute(indices, 1));
}

/** Its draws are recorded once, and nothing in it is culled or has its matrix worked out again. */
function inBundle(add: Add): Add {
  return (parent, stage) => {
    const bundle = new THREE.BundleGroup();
    const update = add(bundle, stage);
    bundle.updateMatrixWorld();
    bundle.traverse((object) => {
      object.frustumCulled = object.matrixAutoUpdate = object.matrixWorldAutoUpdate = false;
    });
    parent.add(bundle);
    return update;
  };
}

const addPlain: Add = (parent, stage) => {
  const { count, positions, shapeOf, surfaceOf, headings } = stage;
  const geometries = stage.shapes.map(geometryOf);
  const materials = stage.surfaces.map(materialOf);
  const meshes = Array.from({ length: count }, (_, index) => {
    const mesh = new THREE.Mesh(geometries[shapeOf[index]], materials[surfaceOf[index]]);
    mesh.position.fromArray(positions, index * 3);
    if (headings) mesh.rotation.y = headings[index];
    parent.add(mesh);
    return mesh;
  });
  return (seconds) => {
    if (!stage.allMove) return;
    const heights = bobHeights(seconds);
    for (let index = 0; index < count; index++) {
      meshes[index].position.y = positions[index * 3 + 1] + heights[phaseOf(index)];
    }
  };
};

const addInstanced: Add = (parent, stage) => {
  const finish = THREE.TSL.attribute<"vec2">("finish", "vec2");
  const material = new THREE.MeshStandardNodeMaterial(blendingOf(stage.surfaces[0]));
  material.metalnessNode = finish.x;
  material.roughnessNode = finish.y;
  const draws = instancesOf(stage).map((instances) => {
    const matrices = instances.matrices();
    const geometry = geometryOf(instances.shape);
    geometry.setAttribute("finish", new THREE.InstancedBufferAttribute(instances.finishes(), 2));
    const mesh = new THREE.InstancedMesh(geometry, material, 0);
    mesh.count = instances.count;
    mesh.instanceMatrix = new THREE.InstancedBufferAttribute(matrices, 16);
    mesh.instanceColor = new THREE.InstancedBufferAttribute(instances.colors(), 3);
    parent.add(mesh);
    return { instances, matrices, mesh };
  });
  return (seconds) => {
    if (!stage.allMove) return;
    for (const { instances, matrices, mesh } of draws) {
      instances.bob(seconds, matrices, MATRIX_Y);
      mesh.instanceMatrix.needsUpdate = true;
    }
  };
};

const addMerged: Add = (parent, stage) => {
  const merged = new Merged(stage);
  const buffers = merged.meshes.map(({ surface, vertices, indices }) => {
    const buffer = new THREE.InterleavedBuffer(vertices, VERTEX_LENGTH);
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.InterleavedBufferAttribute(buffer, 3, 0));
    geometry.setAttribute("normal", new THREE.InterleavedBufferAttribute(buffer, 3, 3));
    geometry.setIndex(new THREE.BufferAttribute(indices, 1));
    const mesh = new THREE.Mesh(geometry, materialOf(stage.surfaces[surface]));
    mesh.frustumCulled = false;
    parent.add(mesh);
    return buffer;
  });
  return (seconds) =>
    merged.edit(seconds, (mesh, start, length) => {
      buffers[mesh].addUpdateRange(start, length);
      buffers[mesh].needsUpdate = true;
    });
};

/** One material for every object of a `BatchedMesh`. Its surfaces have images of one size. */
function batchMaterialOf({ surfaces, surfaceOf, count }: Stage): THREE.Material {
  const { edge, pixels: { length } } = surfaces[0].image!;
  const layers = new Uint8Array(length * surfaces.length);
  surfaces.forEach(({ image }, layer) => layers.set(image!.pixels, layer * length));
  const images = asColorMap(new THREE.DataArrayTexture(layers, edge, edge, surfaces.length));

  const records = new THREE.StorageBufferAttribute(count, 4);
  surfaceOf.forEach((layer, object) => {
    records.setXYZ(object, surfaces[layer].metallic, surfaces[layer].roughness, layer);
  });
  const { storage, texture, varyingProperty } = THREE.TSL;
  const object = varyingProperty("uint", "vBatchIndirectId");
  const record = storage(records, "vec4").toReadOnly().element(object);
  const material = new THREE.MeshStandardNodeMaterial();
  material.metalnessNode = record.x;
  material.roughnessNode = record.y;
  material.colorNode = texture(images).depth(record.z.toInt());
  return material;
}

const addBatched: Add = (parent, stage) => {
  const total = (array: "positions" | "indices"): number =>
    stage.shapes.reduce((sum, shape) => sum + shape[array].length, 0);
  const batch = new THREE.BatchedMesh(
    stage.count,
    total("positions") / 3,
    total("indices"),
    batchMaterialOf(stage),
  );
  const geometries = stage.shapes.map((shape) => batch.addGeometry(geometryOf(shape)));
  const matrix = new THREE.Matrix4();
  stage.shapeOf.forEach((shape, object) => {
    matrix.makeRotationY(stage.headings?.[object] ?? 0).setPosition(...positionOf(stage, object));
    batch.setMatrixAt(batch.addInstance(geometries[shape]), matrix);
  });
  batch.frustumCulled = false;
  parent.add(batch);
  return () => {};
};

export const TECHNIQUES: Record<Technique, Add> = {
  plain: addPlain,
  separate: inBundle(addPlain),
  instanced: inBundle(addInstanced),
  // A bundle would not notice edits to the vertices.
  merged: (parent, stage) => (stage.nextEdits ? addMerged : inBundle(addMerged))(parent, stage),
  batched: addBatched,
};

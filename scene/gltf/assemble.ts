import { type Bounds, transformBounds, unionBounds } from "../bounds.ts";
import type { Camera } from "../camera.ts";
import type { LightOptions } from "../light.ts";
import type { Material } from "../material/material.ts";
import type { Model, ModelPart } from "../model.ts";
import { type Affine, compose, matrixAffine } from "../transform.ts";
import type { Job } from "./job.ts";
import type { Document, GLTF, MaterialSource, Node, Skin } from "./library.ts";
import type { LightSource } from "./library_extensions.ts";
import { LIMITS } from "./limits.ts";
import { convertMaterial } from "./materials.ts";
import { MeshLibrary } from "./meshes.ts";
import { causeOf, quote, tooLarge } from "./messages.ts";
import { convertCamera, convertLight, instancesOf, shownNodes, worldTransforms } from "./nodes.ts";
import { poseSkeleton, type Skeleton } from "./pose.ts";
import type { TextureLibrary } from "./textures.ts";

const IDENTITY: Affine = { basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], position: [0, 0, 0] };

type Materials = ReadonlyMap<MaterialSource | null, Material[]>;
type Worlds = ReadonlyMap<Node, Affine>;

/** Flattens the document's scene into a model. */
export async function assembleModel(
  document: Document,
  json: GLTF.IGLTF,
  textures: TextureLibrary,
  job: Job,
): Promise<Model> {
  const nodes = shownNodes(document), worlds = worldTransforms(document, json);
  const drawn = nodes.filter((node) => node.getMesh());
  const partCount = drawn.reduce((sum, node) => sum + countParts(node), 0);
  if (partCount > LIMITS.parts) tooLarge(`it draws ${partCount} objects`, LIMITS.parts);

  const materials = await convertMaterials(drawn, textures, job);
  const { parts, bounds } = await placeParts(document, drawn, worlds, materials, partCount, job);
  if (parts.length === 0) job.warn("its scene has nothing to draw");

  const lights: LightOptions[] = [], cameras: Camera[] = [];
  for (const node of nodes) {
    const light = node.getExtension<LightSource>("KHR_lights_punctual"), camera = node.getCamera();
    try {
      if (light) lights.push(convertLight(light, worlds.get(node)!));
      if (camera) cameras.push(convertCamera(camera, worlds.get(node)!));
    } catch (error) {
      const what = `the ${light ? "light" : "camera"} of node ${quote(node.getName())}`;
      job.warn(`${what} is left out. ${causeOf(error)}`);
    }
  }
  await job.advance("meshes", 1);
  return { name: job.options.name, parts, lights, cameras, bounds, warnings: job.warnings };
}

function countParts(node: Node): number {
  return node.getMesh()!.listPrimitives().length * (instancesOf(node)?.count ?? 1);
}

async function convertMaterials(
  nodes: readonly Node[],
  textures: TextureLibrary,
  job: Job,
): Promise<Materials> {
  const primitives = [...new Set(nodes.map((node) => node.getMesh()!))]
    .flatMap((mesh) => mesh.listPrimitives());
  const materials = new Map<MaterialSource | null, Material[]>();
  for (const source of new Set(primitives.map((primitive) => primitive.getMaterial()))) {
    if (job.overdue) await job.advance("textures", textures.done);
    materials.set(source, await convertMaterial(source, textures));
  }
  return materials;
}

async function placeParts(
  document: Document,
  nodes: readonly Node[],
  worlds: Worlds,
  materials: Materials,
  partCount: number,
  job: Job,
): Promise<Pick<Model, "parts" | "bounds">> {
  const meshNumbers = new Map(document.getRoot().listMeshes().map((mesh, index) => [mesh, index]));
  const meshes = new MeshLibrary(job), skeletons = new Map<Skin, Skeleton>();
  const parts: ModelPart[] = [];
  let bounds: Bounds | undefined, placed = 0;
  await job.advance("meshes", 0);
  for (const node of nodes) {
    const source = node.getMesh()!, skin = node.getSkin(), instances = instancesOf(node);
    if (skin && !skeletons.has(skin)) skeletons.set(skin, poseSkeleton(skin, worlds));
    const weights = node.getWeights().length > 0 ? node.getWeights() : source.getWeights();
    const name = String(source.getName() || `mesh ${meshNumbers.get(source)}`);
    const label = source.getName() ? `mesh ${quote(name)}` : name;
    const partName = String(node.getName() || name);
    for (const primitive of source.listPrimitives()) {
      const skeleton = skin && primitive.getAttribute("JOINTS_0") ? skeletons.get(skin) : undefined;
      const mesh = meshes.get(primitive, { weights, skeleton }, name, label);
      if (!mesh) continue;
      const layers = materials.get(primitive.getMaterial())!;
      const world = skeleton?.origin ?? worlds.get(node)!;
      for (let copy = 0; copy < (instances?.count ?? 1); copy++) {
        const matrix = compose(world, instances?.at(copy) ?? IDENTITY);
        for (const material of layers) parts.push({ name: partName, mesh, material, matrix });
        const box = transformBounds(mesh.submeshes[0].bounds, matrixAffine(matrix));
        bounds = unionBounds(bounds, box);
        placed++;
        if (job.overdue) await job.advance("meshes", placed / partCount);
      }
    }
  }
  return { parts, bounds };
}

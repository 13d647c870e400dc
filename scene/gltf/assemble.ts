import { type Bounds, transformBounds, unionBounds } from "../bounds.ts";
import type { Camera } from "../camera.ts";
import type { Material } from "../material/material.ts";
import type { Model, ModelLight, ModelPart } from "../model.ts";
import { flattenedOffsets } from "../model_tree.ts";
import {
  type Affine,
  affineMatrix,
  IDENTITY,
  matrixAffine,
  multiplyAffines,
} from "../transform.ts";
import { invertBasis } from "../vector.ts";
import type { Job } from "./job.ts";
import type {
  Document,
  GLTF,
  MaterialSource,
  MeshSource,
  Node,
  Primitive,
  Skin,
} from "./library.ts";
import type { LightSource } from "./library_extensions.ts";
import { LIMITS } from "./limits.ts";
import { convertMaterial, imagesOf } from "./materials.ts";
import { type DefaultPose, MeshLibrary } from "./meshes.ts";
import { causeOf, quote, tooLarge } from "./messages.ts";
import {
  convertCamera,
  convertLight,
  convertNodes,
  countInstances,
  defaultWeights,
  instancesOf,
  keptNodes,
  showableNodes,
  shownNodes,
  worldTransforms,
} from "./nodes.ts";
import { poseSkeleton, type Skeleton } from "./pose.ts";
import type { TextureLibrary } from "./textures.ts";
import { VariantLibrary } from "./variants.ts";

type Materials = ReadonlyMap<MaterialSource | null, Material>;
type Look = Pick<ModelPart, "material" | "variants">;
type Worlds = ReadonlyMap<Node, Affine>;

/** Where each node is: in the model's space, and in its list of nodes. */
interface Layout {
  readonly worlds: Worlds;
  readonly indices: ReadonlyMap<Node, number>;
}

/** Makes a model of the document's scene. */
export async function assembleModel(
  document: Document,
  json: GLTF.IGLTF,
  textures: TextureLibrary,
  job: Job,
): Promise<Model> {
  const shown = showableNodes(document, json);
  const worlds = worldTransforms(document, json);
  const indices = new Map(keptNodes(document).map((node, index) => [node, index]));
  const layout = { worlds, indices };
  const drawn = shown.filter((node) => node.getMesh());
  const partCount = countParts(drawn);
  if (partCount > LIMITS.parts) tooLarge(`it draws ${partCount} objects`, LIMITS.parts);

  const variants = new VariantLibrary(document);
  const materials = await convertMaterials(drawn, variants, textures, job);
  const looks = (primitive: Primitive): Look => lookOf(primitive, variants, materials);
  const { parts, bounds } = await placeParts(document, drawn, layout, looks, partCount, job);
  if (parts.length === 0) job.warn("its scene has nothing to draw");

  const lights: ModelLight[] = [];
  const cameras: Camera[] = [];
  const cameraIndices = new Map<Node, number>();
  for (const node of shown) {
    const light = node.getExtension<LightSource>("KHR_lights_punctual");
    const camera = node.getCamera();
    const world = worlds.get(node)!;
    const ownLight = light && orLeaveOut("light", node, job, () => convertLight(light, world));
    if (ownLight) lights.push({ ...ownLight, node: indices.get(node) });
    const ownCamera = camera && orLeaveOut("camera", node, job, () => convertCamera(camera, world));
    if (!ownCamera) continue;
    cameraIndices.set(node, cameras.length);
    cameras.push(ownCamera);
  }
  const nodes = convertNodes(document, json, indices, cameraIndices);
  const made = { document, json, indices, nodes, lights, materials };
  const animations = json.animations
    ? await (await import("./animations.ts")).readAnimations(made, job)
    : [];
  await job.advance("meshes", 1);
  const { options: { name }, warnings } = job;
  return {
    name,
    nodes,
    parts,
    lights,
    cameras,
    animations,
    variants: variants.names,
    bounds,
    warnings,
  };
}

/** Converts what a node carries, or warns that it has impossible values. */
function orLeaveOut<T>(what: string, node: Node, job: Job, convert: () => T): T | undefined {
  try {
    return convert();
  } catch (error) {
    job.warn(`the ${what} of node ${quote(node.getName())} is left out. ${causeOf(error)}`);
  }
}

/** An empty mesh or batch counts as one, since visiting it takes time too. */
function countParts(nodes: readonly Node[]): number {
  const sizes = new Map(meshesOf(nodes).map((mesh) => [mesh, mesh.listPrimitives().length]));
  return nodes.reduce(
    (sum, node) => sum + (sizes.get(node.getMesh()!) || 1) * (countInstances(node) || 1),
    0,
  );
}

function meshesOf(nodes: readonly Node[]): MeshSource[] {
  return [...new Set(nodes.map((node) => node.getMesh()!))];
}

/** Gives how a node deforms each of its primitives. A skin is posed once. */
function poser({ worlds, indices }: Layout): (node: Node, primitive: Primitive) => DefaultPose {
  const skeletons = new Map<Skin, Skeleton>();
  return (node, primitive) => {
    const skin = primitive.getAttribute("JOINTS_0") && node.getSkin();
    if (skin && !skeletons.has(skin)) skeletons.set(skin, poseSkeleton(skin, worlds, indices));
    return { weights: defaultWeights(node), skeleton: skin ? skeletons.get(skin) : undefined };
  };
}

async function convertMaterials(
  nodes: readonly Node[],
  variants: VariantLibrary,
  textures: TextureLibrary,
  job: Job,
): Promise<Materials> {
  const primitives = meshesOf(nodes).flatMap((mesh) => mesh.listPrimitives());
  const sources = new Set(primitives.flatMap((primitive) => {
    const others = variants.materialsOf(primitive).map(([, source]) => source);
    return [primitive.getMaterial(), ...others];
  }));
  const materials = new Map<MaterialSource | null, Material>();
  try {
    await textures.prepare([...sources].flatMap(imagesOf));
    for (const source of sources) {
      if (job.overdue) await job.advance("textures", textures.done);
      materials.set(source, await convertMaterial(source, textures));
    }
  } finally {
    textures.stopDecoding();
  }
  return materials;
}

function lookOf(primitive: Primitive, library: VariantLibrary, materials: Materials): Look {
  const material = materials.get(primitive.getMaterial())!;
  const variants = library.materialsOf(primitive)
    .map(([name, source]) => [name, materials.get(source)!] as const);
  return variants.length > 0 ? { material, variants: new Map(variants) } : { material };
}

async function placeParts(
  document: Document,
  nodes: readonly Node[],
  { worlds, indices }: Layout,
  looks: (primitive: Primitive) => Look,
  partCount: number,
  job: Job,
): Promise<Pick<Model, "parts" | "bounds">> {
  const meshNumbers = new Map(document.getRoot().listMeshes().map((mesh, index) => [mesh, index]));
  const meshes = new MeshLibrary(job);
  const poseOf = poser({ worlds, indices });
  const visible = new Set(shownNodes(document));
  const parts: ModelPart[] = [];
  let bounds: Bounds | undefined;
  let placed = 0;
  await job.advance("meshes", 0);
  // Too much geometry is refused before any is built.
  for (const node of nodes) {
    for (const primitive of node.getMesh()!.listPrimitives()) {
      meshes.reserve(primitive, poseOf(node, primitive));
    }
    if (job.overdue) await job.advance("meshes", 0);
  }
  for (const node of nodes) {
    const source = node.getMesh()!;
    const instances = instancesOf(node);
    const name = String(source.getName() || `mesh ${meshNumbers.get(source)}`);
    const label = source.getName() ? `mesh ${quote(name)}` : name;
    const partName = String(node.getName() || name);
    for (const primitive of source.listPrimitives()) {
      const pose = poseOf(node, primitive);
      const mesh = meshes.get(primitive, pose, name, label);
      if (!mesh) continue;
      const look = looks(primitive);
      const world = pose.skeleton?.origin ?? worlds.get(node)!;
      const isFlattened = !invertBasis(world.basis);
      for (let copy = 0; copy < (instances?.count ?? 1); copy++) {
        const offset = instances?.at(copy) ?? IDENTITY;
        const matrix = meshes.matrixOf(mesh, multiplyAffines(world, offset));
        if (isFlattened) {
          flattenedOffsets.set(matrix, matrixAffine(meshes.matrixOf(mesh, affineMatrix(offset))));
        }
        parts.push({ name: partName, mesh, ...look, matrix, node: indices.get(node) });
        const box = transformBounds(mesh.submeshes[0].bounds, matrixAffine(matrix));
        if (visible.has(node)) bounds = unionBounds(bounds, box);
        placed++;
        if (job.overdue) await job.advance("meshes", placed / partCount);
      }
    }
  }
  return { parts, bounds };
}

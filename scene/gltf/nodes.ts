import { Camera } from "../camera.ts";
import { findNonFinite } from "../geometry.ts";
import type { LightOptions } from "../light.ts";
import { changeLight } from "../light_state.ts";
import type { ModelNode } from "../model.ts";
import type { Projection } from "../projection.ts";
import {
  type Affine,
  basisShape,
  checkMatrix,
  checkPlacement,
  matrixAffine,
  multiplyAffines,
  shapeBasis,
} from "../transform.ts";
import { cross, direction, type Quaternion, scale, type Vec3 } from "../vector.ts";
import { readFloats } from "./accessors.ts";
import { animatedPointers } from "./channels.ts";
import type { CameraSource, Document, GLTF, MeshSource, Node } from "./library.ts";
import type { InstancedMesh, LightSource, Visibility } from "./library_extensions.ts";
import { causeOf, invalid, quote } from "./messages.ts";

/** Nodes and all below them, each before its children, with no recursion to overflow. */
function descend(roots: readonly Node[], enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const pending = roots.toReversed();
  while (pending.length > 0) {
    const node = pending.pop()!;
    if (!enter(node)) continue;
    found.push(node);
    for (const child of node.listChildren().reverse()) pending.push(child);
  }
  return found;
}

function rootNodes(document: Document): Node[] {
  return document.getRoot().listNodes().filter((node) => !node.getParentNode());
}

/** The roots of the default scene, or else of the first, or else of the whole file. */
function sceneRoots(document: Document): Node[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  return scene?.listChildren() ?? rootNodes(document);
}

function isVisible(node: Node): boolean {
  return node.getExtension<Visibility>("KHR_node_visibility")?.getVisible() ?? true;
}

/** The visible nodes of the scene. */
export function shownNodes(document: Document): Node[] {
  return descend(sceneRoots(document), isVisible);
}

/** The nodes of the scene that are visible, or that an animation may show. */
export function showableNodes(document: Document, json: GLTF.IGLTF): Node[] {
  const animated = animatedPointers(json);
  const switched = new Set(
    document.getRoot().listNodes().filter((_, index) =>
      animated.has(`/nodes/${index}/extensions/KHR_node_visibility/visible`)
    ),
  );
  return descend(sceneRoots(document), (node) => isVisible(node) || switched.has(node));
}

/** The scene's nodes, hidden ones too, and its joints wherever they are. Parents come first. */
export function keptNodes(document: Document): Node[] {
  const inScene = descend(sceneRoots(document));
  const skins = new Set(inScene.map((node) => node.getSkin()));
  const joints = [...skins].flatMap((skin) => skin?.listJoints() ?? []);
  const kept = new Set<Node>();
  for (const wanted of [...inScene, ...joints]) {
    const missing: Node[] = [];
    for (let node: Node | null = wanted; node && !kept.has(node); node = node.getParentNode()) {
      missing.push(node);
    }
    for (const node of missing.reverse()) kept.add(node);
  }
  return [...kept];
}

/** Gives the matrix that the file has for a node. The library's own loses shear and zero scales. */
function matrixReader(document: Document, json: GLTF.IGLTF): (node: Node) => number[] | undefined {
  const numbers = new Map(document.getRoot().listNodes().map((node, index) => [node, index]));
  return (node) => json.nodes![numbers.get(node)!].matrix;
}

/** The model's nodes, given the index of each and of the camera that it carries. */
export function convertNodes(
  document: Document,
  json: GLTF.IGLTF,
  indices: ReadonlyMap<Node, number>,
  cameras: ReadonlyMap<Node, number>,
): ModelNode[] {
  const matrixOf = matrixReader(document, json);
  return [...indices.keys()].map((node) => {
    const matrix = matrixOf(node);
    const parent = node.getParentNode();
    const transform = matrix ? { matrix } : {
      position: node.getTranslation(),
      rotation: unitOrNone(node.getRotation()),
      scale: node.getScale(),
    };
    return {
      name: String(node.getName()),
      parent: parent ? indices.get(parent) : undefined,
      ...transform,
      visible: isVisible(node),
      camera: cameras.get(node),
      ...morphsOf(node),
    };
  });
}

const targetCounts = new WeakMap<MeshSource, number>();

function countTargets(mesh: MeshSource): number {
  const count = targetCounts.get(mesh) ??
    mesh.listPrimitives().reduce((most, it) => Math.max(most, it.listTargets().length), 0);
  targetCounts.set(mesh, count);
  return count;
}

/** The morph weights of a node that has a mesh: its own, or else the mesh's. */
export function defaultWeights(node: Node): number[] {
  return node.getWeights().length > 0 ? node.getWeights() : node.getMesh()!.getWeights();
}

/** Exporters keep the targets' names in the mesh's extras. */
function morphsOf(node: Node): Pick<ModelNode, "weights" | "morphTargets"> {
  const mesh = node.getMesh();
  const length = mesh ? countTargets(mesh) : 0;
  if (length === 0) return {};
  const given = defaultWeights(node);
  const names = mesh!.getExtras()?.targetNames;
  return {
    weights: Array.from({ length }, (_, index) => given[index] ?? 0),
    morphTargets: Array.isArray(names) ? names.slice(0, length).map(String) : undefined,
  };
}

function unitOrNone([x, y, z, w]: Quaternion): Quaternion {
  const size = Math.hypot(x, y, z, w);
  return size > 0 ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
}

function placed(position: Vec3, turn: Quaternion, scale: Vec3): Affine {
  return { basis: shapeBasis({ rotation: unitOrNone(turn), scale, shear: [0, 0, 0] }), position };
}

/** Every node's transform to the model's space. */
export function worldTransforms(document: Document, json: GLTF.IGLTF): Map<Node, Affine> {
  const matrixOf = matrixReader(document, json);
  const worlds = new Map<Node, Affine>();
  for (const node of descend(rootNodes(document))) {
    const matrix = matrixOf(node);
    const parent = node.getParentNode();
    try {
      const position = node.getTranslation();
      const scale = node.getScale();
      if (matrix) checkMatrix(matrix);
      else checkPlacement({ position, scale });
      const local = matrix ? matrixAffine(matrix) : placed(position, node.getRotation(), scale);
      worlds.set(node, parent ? matrixAffine(multiplyAffines(worlds.get(parent)!, local)) : local);
    } catch (error) {
      invalid(`node ${quote(node.getName())} is too large or too far out. ${causeOf(error)}`);
    }
  }
  return worlds;
}

/** The copies of a node's mesh. */
interface Instances {
  readonly count: number;
  /** A copy's transform, which applies before the node's. */
  at(index: number): Affine;
}

function batchOf(node: Node): InstancedMesh | null {
  return node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
}

/** How many instances a node claims, without reading them. */
export function countInstances(node: Node): number | undefined {
  return batchOf(node)?.listAttributes().at(0)?.getCount();
}

export function instancesOf(node: Node): Instances | undefined {
  const batch = batchOf(node);
  const count = countInstances(node);
  if (!batch || count === undefined) return undefined;
  const reader = <T extends readonly number[]>(semantic: string, absent: T): (i: number) => T => {
    const accessor = batch.getAttribute(semantic);
    const width = absent.length;
    if (!accessor) return () => absent;
    const values = readFloats(accessor);
    if (values.length !== count * width || findNonFinite(values) >= 0) {
      const what = `the ${count} instances of node ${quote(node.getName())}`;
      invalid(`${what} do not each have a finite ${semantic}`);
    }
    return (i) => absent.map((_, part) => values[i * width + part]) as readonly number[] as T;
  };
  const position = reader<Vec3>("TRANSLATION", [0, 0, 0]);
  const rotation = reader<Quaternion>("ROTATION", [0, 0, 0, 1]);
  const size = reader<Vec3>("SCALE", [1, 1, 1]);
  return { count, at: (i) => placed(position(i), rotation(i), size(i)) };
}

export function convertLight(light: LightSource, { basis, position }: Affine): LightOptions {
  const outerCone = Math.min(light.getOuterConeAngle(), Math.PI / 2);
  return changeLight({
    type: light.getType(),
    color: light.getColor(),
    intensity: light.getIntensity(),
    position,
    direction: direction(scale(basis[2], -1)),
    // Exporters write 0 for no range.
    range: light.getRange() || Infinity,
    innerCone: Math.min(light.getInnerConeAngle(), outerCone),
    outerCone,
  });
}

export function convertCamera(camera: CameraSource, { basis, position }: Affine): Camera {
  const near = camera.getZNear();
  const projection: Projection = camera.getType() === "perspective"
    ? { type: "perspective", fovY: camera.getYFov(), near }
    : { type: "orthographic", height: 2 * Math.abs(camera.getYMag()), near, far: camera.getZFar() };
  // Scale and mirroring are ignored: only the way that it looks and its up count.
  const [, up, back] = basis;
  const { rotation } = basisShape([cross(up, back), up, back]);
  return new Camera({ position, rotation, projection });
}

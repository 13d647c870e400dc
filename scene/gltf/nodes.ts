import { Camera, type Projection } from "../camera.ts";
import type { LightOptions } from "../light.ts";
import { changeLight } from "../light_state.ts";
import { type Affine, basisShape, compose, matrixAffine, shapeBasis } from "../transform.ts";
import { cross, direction, type Quaternion, scale, type Vec3 } from "../vector.ts";
import { findNonFinite, readFloats } from "./accessors.ts";
import type { CameraSource, Document, GLTF, Node } from "./library.ts";
import type { InstancedMesh, LightSource, Visibility } from "./library_extensions.ts";
import { invalid, quote } from "./messages.ts";

/** Nodes and all below them, each before its children, with no recursion to overflow. */
function descend(roots: readonly Node[], enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [], pending = roots.toReversed();
  for (let node; (node = pending.pop());) {
    if (!enter(node)) continue;
    found.push(node);
    for (const child of node.listChildren().reverse()) pending.push(child);
  }
  return found;
}

function rootNodes(document: Document): Node[] {
  return document.getRoot().listNodes().filter((node) => !node.getParentNode());
}

/** The visible nodes of the default scene, or else of the first, or else of the whole file. */
export function shownNodes(document: Document): Node[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  return descend(
    scene?.listChildren() ?? rootNodes(document),
    (node) => node.getExtension<Visibility>("KHR_node_visibility")?.getVisible() ?? true,
  );
}

function placed(position: Vec3, [x, y, z, w]: Quaternion, scale: Vec3): Affine {
  const size = Math.hypot(x, y, z, w);
  const rotation: Quaternion = size > 0 ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
  return { basis: shapeBasis({ rotation, scale, shear: [0, 0, 0] }), position };
}

/** Every node's transform to the model's space. */
export function worldTransforms(document: Document, json: GLTF.IGLTF): Map<Node, Affine> {
  const numbers = new Map(document.getRoot().listNodes().map((node, index) => [node, index]));
  const worlds = new Map<Node, Affine>();
  for (const node of descend(rootNodes(document))) {
    // The library splits a matrix into parts, which loses shear and fails on a scale of zero.
    const { matrix } = json.nodes![numbers.get(node)!], parent = node.getParentNode();
    const local = matrix
      ? matrixAffine(matrix)
      : placed(node.getTranslation(), node.getRotation(), node.getScale());
    worlds.set(node, parent ? matrixAffine(compose(worlds.get(parent)!, local)) : local);
  }
  return worlds;
}

/** The copies of a node's mesh. */
export interface Instances {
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
  const batch = batchOf(node), count = countInstances(node);
  if (!batch || count === undefined) return undefined;
  const reader = <T extends readonly number[]>(semantic: string, absent: T): (i: number) => T => {
    const accessor = batch.getAttribute(semantic), width = absent.length;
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

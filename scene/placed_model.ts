import { materialsFor } from "./appearances.ts";
import { Camera } from "./camera.ts";
import type { CarriedNode, Mount } from "./carried_node.ts";
import { SceneError } from "./error.ts";
import type { Light } from "./light.ts";
import { changeLight, type LightState } from "./light_state.ts";
import type { Model, ModelNode, ModelPart } from "./model.ts";
import type { SceneNode } from "./node.ts";
import { checkName, NodeHandle } from "./node_handle.ts";
import type { SceneObject } from "./object.ts";
import {
  type Affine,
  checkMatrix,
  checkPlacement,
  IDENTITY,
  matrixAffine,
  place,
  relativeAffine,
} from "./transform.ts";
import { TREE_NODE } from "./tree_links.ts";
import { type NodeOwner, TreeNode } from "./tree_node.ts";
import { length, subtract, type Vec3 } from "./vector.ts";

/** A model in a scene: a node with the model's nodes below it. */
export interface PlacedModel extends SceneNode {
  /** One node for each of the model's nodes. Move these, or those from `find`, to pose it. */
  readonly nodes: readonly SceneNode[];
  /**
   * One object for each of the model's parts, carried by the part's node. Their transforms are in
   * the world's space, and moving the model or that node overwrites them. While the model is hidden
   * they report that they are too.
   */
  readonly objects: readonly SceneObject[];
  /** One light for each of the model's lights. Like the objects, they are in the world's space. */
  readonly lights: readonly Light[];
  /** One camera for each of the model's cameras, which moves with its node. */
  readonly cameras: readonly Camera[];
}

/** How a scene adds what a model carries. */
export interface ModelHost {
  readonly owner: NodeOwner;
  addPart(part: ModelPart, mount: Mount): SceneObject;
  addLight(settings: LightState): Light & NodeHandle;
}

/** Refuses a model before anything is added, so that a mistake leaves nothing behind. */
export function checkModel(model: Model): void {
  if (!Array.isArray(model?.parts)) {
    throw new SceneError("invalid-model", `Cannot add ${model}: give a model, and await its load`);
  }
  for (const light of model.lights) changeLight(light);
  for (const { mesh, material, matrix } of model.parts) {
    materialsFor(mesh, material);
    checkMatrix(matrix);
  }
  model.nodes?.forEach((node, index) => {
    checkName(node.name);
    checkPlacement(node);
    if (node.matrix) checkMatrix(node.matrix);
    const { parent } = node;
    if (parent === undefined || (Number.isInteger(parent) && parent >= 0 && parent < index)) return;
    throw new SceneError(
      "invalid-model",
      `Cannot add model "${model.name}": the parent of node ${index} is ${parent}, ` +
        "and must be an earlier node",
    );
  });
}

export class StoredModel extends NodeHandle implements PlacedModel {
  readonly #owner: NodeOwner;
  readonly #nodes: NodeHandle[] = [];
  readonly #objects: readonly SceneObject[];
  readonly #lights: readonly Light[];
  readonly #cameras: readonly Camera[];

  /** Builds a checked model at the origin, where the model's space is the world's. */
  constructor(model: Model, host: ModelHost) {
    super((handle) => new TreeNode(handle, host.owner));
    this.#owner = host.owner;
    this.name = String(model.name ?? "");
    const cameraNodes = new Map<number | undefined, SceneNode>();
    for (const source of model.nodes ?? []) {
      const node = this.#addNode(source);
      this.#nodes.push(node);
      cameraNodes.set(source.camera, node);
    }
    this.#objects = model.parts.map((part) => host.addPart(part, this.#mountPart(part)));
    this.#lights = model.lights.map((source) => {
      const settings = changeLight(source);
      const light = host.addLight(settings);
      const placed = { basis: IDENTITY.basis, position: settings.position };
      const mount = this.#mountOn(source.node, placed) ?? this.#mount(this, placed);
      (light[TREE_NODE]() as CarriedNode).mount(mount);
      light.name = String(source.name ?? "");
      return light;
    });
    this.#cameras = (model.cameras ?? []).map((source, index) => {
      const camera = new Camera(source);
      camera.parent = cameraNodes.get(index) ?? this;
      camera.worldPosition = source.worldPosition;
      camera.worldRotation = source.worldRotation;
      return camera;
    });
  }

  get nodes(): readonly SceneNode[] {
    return this.#nodes;
  }

  get objects(): readonly SceneObject[] {
    return this.#objects;
  }

  get lights(): readonly Light[] {
    return this.#lights;
  }

  get cameras(): readonly Camera[] {
    return this.#cameras;
  }

  #addNode(source: ModelNode): NodeHandle {
    const node = new NodeHandle((handle) => new TreeNode(handle, this.#owner));
    node.name = source.name;
    node.visible = source.visible ?? true;
    if (source.matrix) node.setMatrix(source.matrix);
    else place(node, source);
    node.parent = source.parent === undefined ? this : this.#nodes[source.parent];
    return node;
  }

  /** A part that none of the model's nodes can carry gets one of its own. */
  #mountPart({ name, matrix, node }: ModelPart): Mount {
    return this.#mountOn(node, matrixAffine(matrix)) ??
      this.#mount(this.#addNode({ name: String(name ?? ""), matrix }), undefined);
  }

  /** Hangs something on a node so that it stands at `placed`, if that can be done. */
  #mountOn(index: number | undefined, placed: Affine): Mount | undefined {
    const carrier = index === undefined ? undefined : this.#nodes[index];
    if (!carrier) return undefined;
    const { world } = carrier[TREE_NODE]();
    if (coincide(world, placed)) return this.#mount(carrier, undefined);
    const offset = relativeAffine(world, placed);
    return offset && this.#mount(carrier, offset);
  }

  #mount(carrier: NodeHandle, offset: Affine | undefined): Mount {
    return { model: this[TREE_NODE](), carrier: carrier[TREE_NODE](), offset };
  }
}

/** Whether two transforms differ by no more than rounding. */
function coincide(a: Affine, b: Affine): boolean {
  const near = (p: Vec3, q: Vec3): boolean => length(subtract(p, q)) <= length(p) * 1e-14;
  return near(a.position, b.position) && a.basis.every((axis, i) => near(axis, b.basis[i]));
}

import { Camera } from "./camera.ts";
import type { Mount } from "./carried_node.ts";
import type { ModelNode } from "./model.ts";
import type { SceneNode } from "./node.ts";
import { NodeHandle } from "./node_handle.ts";
import {
  type Affine,
  affineMatrix,
  IDENTITY,
  type Matrix,
  offsetFrom,
  place,
} from "./transform.ts";
import { TREE_NODE } from "./tree_links.ts";
import { type NodeOwner, TreeNode } from "./tree_node.ts";

/**
 * From a part's space to its node's, by the part's matrix, where the node has a scale of zero. The
 * matrix alone cannot tell then, and a clip may make the node grow.
 */
export const flattenedOffsets = new WeakMap<Matrix, Affine>();

/**
 * Builds the nodes of one placed model, and finds places on them for what the model carries. They
 * have no parent until `attach`, so until then their world is the model's space.
 */
export class ModelTree {
  /** One for each of the model's nodes. */
  readonly nodes: NodeHandle[] = [];
  /** Hears that one of them is about to be moved, or to get another parent. */
  onPosed: (() => void) | undefined;
  readonly #root: TreeNode;
  readonly #topNodes: SceneNode[] = [];
  readonly #cameraNodes = new Map<number | undefined, SceneNode>();

  constructor(root: TreeNode, sources: readonly ModelNode[]) {
    this.#root = root;
    for (const source of sources) {
      const node = this.#add(source);
      this.nodes.push(node);
      this.#cameraNodes.set(source.camera, node);
    }
  }

  /** A place at `placed` on the node at `index`, or on a new one if that cannot carry it. */
  mount(index: number | undefined, placed: Affine, name: string, knownOffset?: Affine): Mount {
    const model = this.#root;
    const carrier = index === undefined ? undefined : this.nodes[index]?.[TREE_NODE]();
    const offset = carrier && (knownOffset ?? offsetFrom(carrier.world, placed));
    if (offset) return { model, carrier, offset: offset === IDENTITY ? undefined : offset };
    return { model, carrier: this.#add({ name, matrix: affineMatrix(placed) })[TREE_NODE]() };
  }

  /** A place at `placed` for a skinned part, which its node shows and hides but does not move. */
  mountSkinned(index: number, placed: Affine): Mount {
    const carrier = this.nodes[index][TREE_NODE]();
    return { model: this.#root, carrier, offset: placed, isInModelSpace: true };
  }

  /** A copy of the model's camera at `index`, on that camera's node. */
  addCamera(source: Camera, index: number): Camera {
    const camera = new Camera(source);
    camera.parent = this.#cameraNodes.get(index);
    if (!camera.parent) this.#topNodes.push(camera);
    camera.worldPosition = source.worldPosition;
    camera.worldRotation = source.worldRotation;
    return camera;
  }

  attach(): void {
    for (const node of this.#topNodes) node.parent = this.#root.handle;
  }

  #add(source: ModelNode): NodeHandle {
    const node = new NodeHandle((handle) => new JointNode(handle, this.#root.owner, this));
    node.name = source.name;
    node.visible = source.visible ?? true;
    if (source.matrix) node.setMatrix(source.matrix);
    else place(node, source);
    if (source.parent === undefined) this.#topNodes.push(node);
    else node.parent = this.nodes[source.parent];
    return node;
  }
}

/** A node that reports when it is itself moved, as opposed to moving with its parent. */
class JointNode extends TreeNode {
  constructor(handle: SceneNode, owner: NodeOwner | undefined, private readonly tree: ModelTree) {
    super(handle, owner);
  }

  override beforeRelinking(): void {
    this.tree.onPosed?.();
  }

  protected override beforePlacing(): void {
    super.beforePlacing();
    this.tree.onPosed?.();
  }
}

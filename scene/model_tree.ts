import { Camera } from "./camera.ts";
import type { Mount } from "./carried_node.ts";
import type { ModelNode } from "./model.ts";
import type { SceneNode } from "./node.ts";
import { NodeHandle } from "./node_handle.ts";
import { type Affine, affineMatrix, place, relativeAffine } from "./transform.ts";
import { TREE_NODE } from "./tree_links.ts";
import { TreeNode } from "./tree_node.ts";
import { length, subtract, type Vec3 } from "./vector.ts";

/**
 * Builds the nodes of one placed model, and finds places on them for what the model carries. They
 * have no parent until `attach`, so until then their world is the model's space.
 */
export class ModelTree {
  /** One for each of the model's nodes. */
  readonly nodes: NodeHandle[] = [];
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
  mount(index: number | undefined, placed: Affine, name: string): Mount {
    const model = this.#root;
    const carrier = index === undefined ? undefined : this.nodes[index]?.[TREE_NODE]();
    if (carrier) {
      const { world } = carrier;
      if (coincide(world, placed)) return { model, carrier };
      const offset = relativeAffine(world, placed);
      if (offset) return { model, carrier, offset };
    }
    return { model, carrier: this.#add({ name, matrix: affineMatrix(placed) })[TREE_NODE]() };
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
    const node = new NodeHandle((handle) => new TreeNode(handle, this.#root.owner));
    node.name = source.name;
    node.visible = source.visible ?? true;
    if (source.matrix) node.setMatrix(source.matrix);
    else place(node, source);
    if (source.parent === undefined) this.#topNodes.push(node);
    else node.parent = this.nodes[source.parent];
    return node;
  }
}

/** Whether two transforms differ by no more than rounding. */
function coincide(a: Affine, b: Affine): boolean {
  const near = (p: Vec3, q: Vec3): boolean => length(subtract(p, q)) <= length(p) * 1e-14;
  return near(a.position, b.position) && a.basis.every((axis, i) => near(axis, b.basis[i]));
}

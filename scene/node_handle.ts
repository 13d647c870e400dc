import { requireKnown, SceneError } from "./error.ts";
import type { NodeLinks, NodeOptions, SceneNode } from "./node.ts";
import { rotationArguments, vectorArguments } from "./setter_arguments.ts";
import { affineMatrix, checkPlacement, type Matrix, place } from "./transform.ts";
import {
  childrenOf,
  findBelow,
  type Linkable,
  parentNode,
  removeSubtree,
  setParent,
  TREE_NODE,
} from "./tree_links.ts";
import type { NodeOwner, TreeNode } from "./tree_node.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

export const NODE_OPTIONS: readonly string[] = ["position", "rotation", "scale", "parent", "name"];

/** Refuses options before anything is added, so that a mistake leaves nothing behind. */
export function checkNodeOptions(
  options: NodeOptions,
  owner: NodeOwner,
  known: readonly string[] = NODE_OPTIONS,
): void {
  requireKnown("a placement", options, known);
  checkPlacement(options);
  checkLinks(options, owner);
}

export function checkLinks({ parent, name }: NodeLinks, owner: NodeOwner | undefined): void {
  if (name !== undefined) checkName(name);
  if (parent !== undefined && parent !== null) parentNode(parent, owner);
}

export function checkName(name: string): void {
  if (typeof name === "string") return;
  throw new SceneError("invalid-value", `Cannot set a name to ${name}: give a string`);
}

/** Gives a new node its checked options. */
export function applyNodeOptions(node: SceneNode, options: NodeOptions): void {
  // The parent comes first: a node in a hierarchy keeps its rotation and scale in f64.
  if (options.parent) node.parent = options.parent;
  if (options.name !== undefined) node.name = options.name;
  place(node, options);
}

/** What users hold of a group, and the common part of a light and a placed model. */
export class NodeHandle implements SceneNode, Linkable {
  readonly #node: TreeNode;
  #name = "";

  constructor(createNode: (handle: SceneNode) => TreeNode) {
    this.#node = createNode(this);
  }

  [TREE_NODE](): TreeNode {
    return this.#node;
  }

  get name(): string {
    return this.#name;
  }
  set name(name: string) {
    checkName(name);
    this.#name = name;
  }

  get parent(): SceneNode | undefined {
    return this.#node.parent?.handle;
  }
  set parent(parent: SceneNode | undefined) {
    setParent(this.#node, parent);
  }

  get children(): readonly SceneNode[] {
    return childrenOf(this.#node);
  }

  get position(): Vec3 {
    return this.#node.position;
  }

  get rotation(): Quaternion {
    return this.#node.shape.rotation;
  }

  get scale(): Vec3 {
    return this.#node.shape.scale;
  }

  get matrix(): readonly number[] {
    return affineMatrix(this.#node.local);
  }

  get worldPosition(): Vec3 {
    return this.#node.world.position;
  }

  get worldRotation(): Quaternion {
    return this.#node.worldRotation;
  }

  get worldMatrix(): readonly number[] {
    return affineMatrix(this.#node.world);
  }

  get visible(): boolean {
    return this.#node.visible;
  }
  set visible(visible: boolean) {
    this.#node.setVisible(visible);
  }

  get worldVisible(): boolean {
    return this.#node.worldVisible;
  }

  setPosition(x: number, y: number, z: number): void {
    this.#node.setPosition(vectorArguments("a position", x, y, z));
  }

  setRotation(x: number, y: number, z: number, w: number): void {
    this.#node.setRotation(rotationArguments(x, y, z, w));
  }

  setScale(x: number, y: number = x, z: number = x): void {
    this.#node.setScale(vectorArguments("a scale", x, y, z));
  }

  setMatrix(matrix: Matrix): void {
    this.#node.setMatrix(matrix);
  }

  find(name: string): SceneNode | undefined {
    return findBelow(this.#node, name);
  }

  remove(): void {
    removeSubtree(this.#node);
  }
}

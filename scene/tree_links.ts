/** Joins, searches and removes the nodes of a hierarchy. Nothing here recurses. */

import { SceneError } from "./error.ts";
import type { SceneNode } from "./node.ts";
import type { NodeOwner, TreeNode } from "./tree_node.ts";

/** The method by which each kind of {@link SceneNode} gives its place in a hierarchy. */
export const TREE_NODE: unique symbol = Symbol("tree node");

export interface Linkable {
  [TREE_NODE](): TreeNode;
}

/** The node behind a parent that a user gave, if it can have a child from `owner`'s scene. */
export function parentNode(parent: SceneNode, owner: NodeOwner | undefined): TreeNode {
  const node = (parent as Partial<Linkable>)?.[TREE_NODE]?.();
  if (!node) refuse(`${parent} is no node. Give an object, group, light, camera or placed model`);
  node.requirePresent();
  if (owner && (ownerAround(node) ?? owner) !== owner) refuse("it is in another scene");
  return node;
}

export function setParent(node: TreeNode, handle: SceneNode | undefined): void {
  node.requirePresent();
  const previous = node.parent;
  // A program in plain JavaScript may well give null.
  const parent = handle === undefined || handle === null
    ? undefined
    : parentNode(handle, ownerBelow(node));
  if (parent === previous) return;
  if (parent && contains(node, parent)) {
    refuse(`node "${node.handle.name}" would be its own ancestor`);
  }
  node.beforeRelinking();
  unlink(node);
  if (parent) link(node, parent);
  node.afterRelinking();
  reportIfIsolated(node);
  if (previous) reportIfIsolated(previous);
}

export function childrenOf(node: TreeNode): SceneNode[] {
  node.content?.unfold?.();
  const children: SceneNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child.handle);
  return children;
}

/** The first node below `root` with a name. A model's node comes before what it carries. */
export function findBelow(root: TreeNode, name: string): SceneNode | undefined {
  let carried: SceneNode | undefined;
  for (let node: TreeNode | undefined = root; node; node = node.next(root)) {
    if (node.content?.holdsFolded?.(name)) node.content.unfold!();
    if (node === root || node.handle.name !== name) continue;
    if (!node.isCarried) return node.handle;
    carried ??= node.handle;
  }
  return carried;
}

export function rootOf(node: TreeNode): TreeNode {
  let root = node;
  while (root.parent) root = root.parent;
  return root;
}

/** Removes a node and all below it. Cameras among them only lose their links. */
export function removeSubtree(root: TreeNode): void {
  if (root.removed) return;
  const { parent } = root;
  const nodes: TreeNode[] = [];
  for (let node: TreeNode | undefined = root; node; node = node.next(root)) nodes.push(node);
  const cameras = nodes.filter((node) => !node.owner).map((node) => {
    const { worldPosition, worldRotation } = node.handle;
    return { node, worldPosition, worldRotation };
  });
  for (const node of nodes) node.content?.release();
  for (const node of nodes) {
    unlink(node);
    node.owner?.forget(node);
  }
  for (const { node, worldPosition, worldRotation } of cameras) {
    node.afterRelinking();
    node.setPosition(worldPosition);
    node.setRotation(worldRotation);
  }
  if (parent) reportIfIsolated(parent);
}

function link(node: TreeNode, parent: TreeNode): void {
  node.parent = parent;
  node.previousSibling = parent.lastChild;
  if (parent.lastChild) parent.lastChild.nextSibling = node;
  else parent.firstChild = node;
  parent.lastChild = node;
}

function unlink(node: TreeNode): void {
  const { parent, previousSibling, nextSibling } = node;
  if (!parent) return;
  if (previousSibling) previousSibling.nextSibling = nextSibling;
  else parent.firstChild = nextSibling;
  if (nextSibling) nextSibling.previousSibling = previousSibling;
  else parent.lastChild = previousSibling;
  node.parent = undefined;
  node.previousSibling = undefined;
  node.nextSibling = undefined;
}

function reportIfIsolated(node: TreeNode): void {
  if (!node.parent && !node.firstChild) node.content?.isolate?.();
}

/**
 * Whether `inner` is `root` or below it. It walks up from `inner` and through `root`'s subtree in
 * step, and stops when either ends. So adding a node to either end of a long chain takes constant
 * time.
 */
function contains(root: TreeNode, inner: TreeNode): boolean {
  let above: TreeNode | undefined = inner;
  for (let below: TreeNode | undefined = root; above && below; below = below.next(root)) {
    if (above === root) return true;
    above = above.parent;
  }
  return false;
}

/** The scene of a node, or for a camera that of the nodes below it. */
function ownerBelow(root: TreeNode): NodeOwner | undefined {
  let node: TreeNode | undefined = root;
  while (node && !node.owner) node = node.next(root);
  return node?.owner;
}

/** The scene of a node, or for a camera that of the nodes that it is linked to. */
function ownerAround(node: TreeNode): NodeOwner | undefined {
  let top = node;
  while (!top.owner && top.parent) top = top.parent;
  return ownerBelow(top);
}

function refuse(cause: string): never {
  throw new SceneError("invalid-value", `Cannot set that parent: ${cause}`);
}

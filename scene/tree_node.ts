import { SceneError } from "./error.ts";
import type { SceneNode } from "./node.ts";
import { NodeTransform } from "./node_transform.ts";
import { type Affine, basisShape, checkMatrix, type Matrix, type Shape } from "./transform.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

/** What a node carries for a renderer: an object, a light, or a model's rigid parts. */
export interface NodeContent {
  /** Takes over the node's world transform and visibility, which are current. */
  publish(node: TreeNode): void;
  /** The node is about to be removed. */
  release(): void;
  /** The node has neither a parent nor children any more. */
  isolate?(): void;
  /** The node is no longer pinned in the world. */
  unpin?(): void;
  /** The node's children are about to be visited, so any that were put off must be made. */
  unfold?(): void;
  /** Whether one of those has this name. */
  holdsFolded?(name: string): boolean;
}

/** The scene that a node belongs to. */
export interface NodeOwner {
  adopt(node: TreeNode): void;
  /** Has the node's content published before the next snapshot. */
  enqueue(node: TreeNode): void;
  forget(node: TreeNode): void;
}

/** In {@link TreeNode.stale}. When a node has one of these, so has everything below it. */
const TRANSFORM = 1;
const VISIBILITY = 2;

/** The stale ancestors of the node that is being resolved. */
const path: (TreeNode | undefined)[] = [];

/**
 * A node of a hierarchy. A change marks its subtree as stale, and skips what is stale already. A
 * read resolves only its stale ancestors. So no order of edits and reads repeats work.
 */
export class TreeNode extends NodeTransform {
  /** The links are written by `tree_links.ts`. */
  parent: TreeNode | undefined;
  firstChild: TreeNode | undefined;
  nextSibling: TreeNode | undefined;
  private stale = 0;
  /** Whether its owner has it listed for publishing. */
  queued = false;
  /** Its local transform is in the world's space, until an ancestor moves. */
  protected pinned = false;
  private ownVisible = true;
  /** Whether it and its ancestors were visible when it was last resolved. */
  inheritedVisible = true;
  removed = false;
  readonly content: NodeContent | undefined;
  /** Undefined for a camera, which belongs to no scene. */
  readonly owner: NodeOwner | undefined;
  lastChild: TreeNode | undefined;
  previousSibling: TreeNode | undefined;
  /** Whether a node below is pinned. If so, even setting an unchanged transform must unpin it. */
  holdsPinned = false;
  /** What users know it by. */
  readonly handle: SceneNode;

  constructor(handle: SceneNode, owner?: NodeOwner, content?: NodeContent) {
    super();
    this.handle = handle;
    this.owner = owner;
    this.content = content;
    owner?.adopt(this);
    this.markStale(TRANSFORM);
  }

  /** Whether it is an object or light that came with a model; see `carried_node.ts`. */
  get isCarried(): boolean {
    return false;
  }

  get position(): Vec3 {
    return this.readPosition();
  }

  get shape(): Shape {
    return this.readShape();
  }

  get local(): Affine {
    return this.readLocal();
  }

  get world(): Affine {
    this.requirePresent();
    this.resolve();
    return this.readWorld();
  }

  get worldRotation(): Quaternion {
    const { basis } = this.world;
    return (this.parent && !this.pinned ? basisShape(basis) : this.readShape()).rotation;
  }

  get visible(): boolean {
    return this.ownVisible;
  }

  get worldVisible(): boolean {
    this.resolve();
    return this.inheritedVisible && !this.removed;
  }

  setVisible(visible: boolean): void {
    this.requirePresent();
    if (Boolean(visible) === this.ownVisible) return;
    this.ownVisible = Boolean(visible);
    this.invalidate(VISIBILITY);
  }

  /** Takes a checked position. */
  setPosition(position: ArrayLike<number>): void {
    this.beforePlacing();
    this.afterPlacing(this.writePosition(position, 0));
  }

  /** Takes a unit quaternion. */
  setRotation(rotation: ArrayLike<number>): void {
    this.beforePlacing();
    this.afterPlacing(this.writeRotation(rotation));
  }

  /** Takes a checked scale. */
  setScale(scale: ArrayLike<number>): void {
    this.beforePlacing();
    this.afterPlacing(this.writeScale(scale));
  }

  setShape(shape: Shape): void {
    this.beforePlacing();
    this.writeShape(shape);
    this.afterPlacing(true);
  }

  setMatrix(matrix: Matrix): void {
    checkMatrix(matrix);
    this.beforePlacing();
    this.afterPlacing(this.writeMatrix(matrix));
  }

  /** Called just before it gets another parent. */
  beforeRelinking(): void {}

  /** Called when it has got another parent. */
  afterRelinking(): void {
    // Resolving a transform also resolves the visibility.
    this.invalidate(TRANSFORM);
  }

  /** Brings its world transform and visibility up to date, parent first. */
  resolve(): void {
    if (this.stale === 0) return;
    const { parent } = this;
    if (parent && parent.stale !== 0) {
      if (parent.parent && parent.parent.stale !== 0) parent.resolveAncestors();
      parent.inherit();
    }
    this.inherit();
  }

  /** The node after this one in a depth-first walk of `root`'s subtree. */
  next(root: TreeNode): TreeNode | undefined {
    return this.firstChild ?? afterSubtree(this, root);
  }

  requirePresent(): void {
    if (!this.removed) return;
    throw new SceneError("removed", "Cannot use a node that was removed from its scene");
  }

  protected beforePlacing(): void {
    this.requirePresent();
  }

  /** Called when an ancestor of a pinned node moves. */
  protected unpin(): void {}

  private afterPlacing(changed: boolean): void {
    if (changed || this.holdsPinned) this.invalidate(TRANSFORM);
    this.holdsPinned = false;
  }

  private resolveAncestors(): void {
    let depth = 0;
    for (let above = this.parent; above && above.stale !== 0; above = above.parent) {
      path[depth++] = above;
    }
    while (depth > 0) {
      path[--depth]!.inherit();
      path[depth] = undefined;
    }
  }

  private inherit(): void {
    const { parent } = this;
    if (this.stale & TRANSFORM) this.writeWorld(this.pinned ? undefined : parent);
    this.inheritedVisible = this.ownVisible && (parent === undefined || parent.inheritedVisible);
    this.stale = 0;
  }

  private invalidate(what: number): void {
    if (this.stale & what) return;
    this.markStale(what);
    let node = this.firstChild;
    while (node) {
      if (node.pinned && what === TRANSFORM) node.unpin();
      if (node.stale & what) node = afterSubtree(node, this);
      else {
        node.markStale(what);
        node = node.next(this);
      }
    }
  }

  private markStale(what: number): void {
    this.stale |= what;
    if (this.content && !this.queued) this.owner!.enqueue(this);
  }
}

/** The node that follows everything below `last` in a depth-first walk of `root`'s subtree. */
function afterSubtree(last: TreeNode, root: TreeNode): TreeNode | undefined {
  for (let node = last; node !== root; node = node.parent!) {
    if (node.nextSibling) return node.nextSibling;
  }
  return undefined;
}

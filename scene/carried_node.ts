import type { NodeTransform } from "./node_transform.ts";
import { type Affine, affineMatrix, basisShape, type Shape } from "./transform.ts";
import { setParent } from "./tree_links.ts";
import { TreeNode } from "./tree_node.ts";
import type { Vec3 } from "./vector.ts";

/** Where a placed model has one of its objects or lights. */
export interface Mount {
  /** The placed model's own node. */
  readonly model: TreeNode;
  /** The node that carries it. */
  readonly carrier: TreeNode;
  /** From its space to the carrier's, unless they are the same. */
  readonly offset?: Affine;
  /** Whether `offset` leads to the model's space instead, so that the carrier does not move it. */
  readonly isInModelSpace?: boolean;
}

/**
 * The node of an object or light that came with a model. It follows its carrier, but its getters
 * and setters are in world terms. A setter pins it in the world until the model next moves. With
 * another parent it becomes an ordinary node.
 */
export class CarriedNode extends TreeNode {
  #model: TreeNode | undefined;
  /** Its local transform from before it was pinned. */
  #offset: Affine | undefined;
  #isInModelSpace = false;

  mount({ model, carrier, offset, isInModelSpace = false }: Mount): void {
    this.#isInModelSpace = isInModelSpace;
    if (offset) this.writeMatrix(affineMatrix(offset));
    setParent(this, carrier.handle);
    this.#model = model;
  }

  override get isCarried(): boolean {
    return this.#model !== undefined;
  }

  override get position(): Vec3 {
    return this.local.position;
  }

  override get shape(): Shape {
    return this.isCarried && !this.pinned ? basisShape(this.world.basis) : super.shape;
  }

  override get local(): Affine {
    return this.isCarried ? this.world : super.local;
  }

  override get visible(): boolean {
    return this.isCarried ? this.worldVisible : super.visible;
  }

  /** Holds it where it is in the world, until the model next moves. */
  pin(): void {
    if (!this.#model || this.pinned) return;
    const { world } = this;
    this.#offset = this.readLocal();
    this.writeMatrix(affineMatrix(world));
    this.pinned = true;
    this.#model.holdsPinned = true;
  }

  /** Gives it another position in what it is mounted on. */
  follow(position: Vec3): void {
    if (!this.#model) return;
    if (this.pinned) this.#offset = { ...this.#offset!, position };
    else if (this.writePosition(position, 0)) this.afterRelinking();
  }

  override beforeRelinking(): void {
    this.pin();
    this.pinned = false;
    this.content?.unpin?.();
    this.#model = undefined;
  }

  protected override beforePlacing(): void {
    super.beforePlacing();
    this.pin();
  }

  protected override writeWorld(parent: NodeTransform | undefined): void {
    super.writeWorld(parent && this.#isInModelSpace ? this.#model ?? parent : parent);
  }

  protected override unpin(): void {
    this.writeMatrix(affineMatrix(this.#offset!));
    this.pinned = false;
    this.content?.unpin?.();
  }
}

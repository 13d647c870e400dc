import type { ShadowRoles } from "./shadow_roles.ts";
import type { Matrix, Placeable, Placement } from "./transform.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

/** A new node's place in its scene's hierarchy. */
export interface NodeLinks {
  /** The node that it moves with, and whose space it is placed in; none by default. */
  readonly parent?: SceneNode;
  /** The name that `find` searches for; empty by default. */
  readonly name?: string;
}

/** A new node: where it stands in its parent's space, its parent and its name. */
export interface NodeOptions extends Placement, NodeLinks {}

/** A new object or placed model: a new node, and its part in shadows. */
export interface ObjectOptions extends NodeOptions, Readonly<Partial<ShadowRoles>> {}

/**
 * An object, group, light, camera or placed model. Its transform is in its parent's space, or in
 * the world's if it has none. The `world` getters are always current.
 */
export interface SceneNode extends Placeable {
  /** The name that `find` searches for. Names need not be unique. */
  name: string;
  /**
   * The node that it moves with. Changing it keeps `position`, `rotation` and `scale`, which then
   * count from the new parent. A cycle, or a parent from another scene, is refused.
   */
  parent: SceneNode | undefined;
  /** The nodes whose parent it is, in the order in which they came. */
  readonly children: readonly SceneNode[];
  /** Where it stands. */
  readonly position: Vec3;
  /** How it is turned. */
  readonly rotation: Quaternion;
  /** How it is scaled. */
  readonly scale: Vec3;
  /** From its own space to its parent's, as 16 numbers in column-major order. */
  readonly matrix: readonly number[];
  /** Where it stands in the world. */
  readonly worldPosition: Vec3;
  /** How it is turned in the world. */
  readonly worldRotation: Quaternion;
  /** From its own space to the world's, as 16 numbers in column-major order. */
  readonly worldMatrix: readonly number[];
  /** False hides it and all below it. Those keep their own settings for when it is shown again. */
  visible: boolean;
  /** Whether it and all of its ancestors are visible. */
  readonly worldVisible: boolean;
  /** Sets the whole transform, which may shear. */
  setMatrix(matrix: Matrix): void;
  /** The first node below it with that name, searching depth first. */
  find(name: string): SceneNode | undefined;
  /** Takes it and all below it out of the scene for good. A camera stays usable where it was. */
  remove(): void;
}

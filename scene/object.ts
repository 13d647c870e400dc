import { NO_SHEAR } from "./basis_columns.ts";
import { CarriedNode, type Mount } from "./carried_node.ts";
import { requireVector, SceneError } from "./error.ts";
import type { InstanceSet } from "./instances.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { SceneNode } from "./node.ts";
import { checkName } from "./node_handle.ts";
import type { ObjectPage } from "./object_page.ts";
import type { ObjectStore } from "./object_store.ts";
import { rotationArguments, vectorArguments } from "./setter_arguments.ts";
import { checkShadowRole, type ShadowRoles } from "./shadow_roles.ts";
import { CASTS_NO_SHADOW, HIDDEN, PAGE_MASK, RECEIVES_NO_SHADOW } from "./snapshot.ts";
import {
  affineMatrix,
  basisShape,
  checkMatrix,
  type Matrix,
  matrixAffine,
  shapeBasis,
} from "./transform.ts";
import {
  childrenOf,
  findBelow,
  type Linkable,
  removeSubtree,
  setParent,
  TREE_NODE,
} from "./tree_links.ts";
import { type NodeContent, TreeNode } from "./tree_node.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

/** One thing in a scene. Moving, turning and scaling it allocate nothing. */
export interface SceneObject extends SceneNode, ShadowRoles {
  /** Its geometry. */
  readonly mesh: Mesh;
  /** The material of each submesh. */
  readonly materials: readonly Material[];
  /** Whether it and all below it are drawn. A hidden object keeps its mesh and textures on the GPU. */
  visible: boolean;
  /** Changes the material: one for all submeshes, or one for each. */
  setMaterial(material: Material | readonly Material[]): void;
  /** Changes the geometry, and its material with it. */
  setMesh(mesh: Mesh, material: Material | readonly Material[]): void;
  /**
   * Takes it and all below it out of the scene for good. A mesh or texture leaves the GPU with its
   * last user.
   */
  remove(): void;
}

/** An object that is drawn once for each instance in a buffer. */
export interface InstancedObject extends SceneObject {
  /** How many instances are drawn, from 0 up to what the buffer holds. */
  count: number;
}

/** A placed model that makes its nodes when they are first needed. */
export interface FoldedModel {
  unfold(): void;
}

const REMOVED = -1;
/** V8 folds a module's own constants into its code, but reads an imported one at every use. */
const ROW_MASK = PAGE_MASK;

/**
 * A handle to a slot of the store. An object with no parent and no children is called flat: its
 * transform is a row of its page. Any other has a node, which holds the transform and writes it to
 * that row.
 */
export class StoredObject implements SceneObject, NodeContent, Linkable {
  readonly #page: ObjectPage<ObjectStore>;
  #index: number;
  /** Its node, or the placed model that has yet to make one for it. */
  #link: TreeNode | FoldedModel | undefined;

  constructor(store: ObjectStore, slot: number, model?: FoldedModel) {
    this.#page = store.pageOf(slot);
    this.#index = slot;
    this.#link = model;
    store.handles[slot] = this;
    if (model) this.#page.setLinked(this.row(), true);
  }

  get name(): string {
    return this.#page.name(this.row());
  }
  set name(name: string) {
    checkName(name);
    this.#page.setName(this.row(), name);
  }

  get parent(): SceneNode | undefined {
    return this.node()?.parent?.handle;
  }
  set parent(parent: SceneNode | undefined) {
    this.slot();
    if ((parent ?? undefined) !== this.parent) setParent(this[TREE_NODE](), parent);
  }

  get children(): readonly SceneNode[] {
    const node = this.node();
    return node ? childrenOf(node) : [];
  }

  get position(): Vec3 {
    return this.node()?.position ?? this.#page.position(this.row());
  }

  get rotation(): Quaternion {
    return this.node()?.shape.rotation ?? this.#page.rotation(this.row());
  }

  get scale(): Vec3 {
    return this.node()?.shape.scale ?? this.#page.scale(this.row());
  }

  get matrix(): readonly number[] {
    if (this.#link) return affineMatrix(this[TREE_NODE]().local);
    const basis = shapeBasis(this.#page.shape(this.row()));
    return affineMatrix({ basis, position: this.position });
  }

  get worldPosition(): Vec3 {
    return this.node()?.world.position ?? this.position;
  }

  get worldRotation(): Quaternion {
    return this.node()?.worldRotation ?? this.rotation;
  }

  get worldMatrix(): readonly number[] {
    return this.#link ? affineMatrix(this[TREE_NODE]().world) : this.matrix;
  }

  get mesh(): Mesh {
    return this.#page.store.appearances[this.slot()]!.mesh;
  }

  get materials(): readonly Material[] {
    return this.#page.store.appearances[this.slot()]!.materials;
  }

  get visible(): boolean {
    return this.node()?.visible ?? (this.#page.flags[this.row()] & HIDDEN) === 0;
  }
  set visible(visible: boolean) {
    if (this.#link) this[TREE_NODE]().setVisible(visible);
    else this.#page.setFlag(this.row(), HIDDEN, !visible);
  }

  get worldVisible(): boolean {
    return this.node()?.worldVisible ?? this.visible;
  }

  get castsShadow(): boolean {
    return (this.#page.flags[this.row()] & CASTS_NO_SHADOW) === 0;
  }
  set castsShadow(casts: boolean) {
    checkShadowRole("castsShadow", casts);
    this.#page.setFlag(this.row(), CASTS_NO_SHADOW, !casts);
  }

  get receivesShadow(): boolean {
    return (this.#page.flags[this.row()] & RECEIVES_NO_SHADOW) === 0;
  }
  set receivesShadow(receives: boolean) {
    checkShadowRole("receivesShadow", receives);
    this.#page.setFlag(this.row(), RECEIVES_NO_SHADOW, !receives);
  }

  get isRemoved(): boolean {
    return this.#index === REMOVED;
  }

  /** Whether it came with a model, and so gives its transform in the world's space. */
  get isCarried(): boolean {
    return this.node()?.isCarried ?? false;
  }

  setPosition(x: number, y: number, z: number): void {
    if (this.#link !== undefined) {
      return this[TREE_NODE]().setPosition(vectorArguments("a position", x, y, z));
    }
    requireVector("a position", x, y, z);
    this.#page.setPosition(this.row(), x, y, z);
  }

  setRotation(x: number, y: number, z: number, w: number): void {
    const rotation = rotationArguments(x, y, z, w);
    if (this.#link !== undefined) this[TREE_NODE]().setRotation(rotation);
    else this.#page.setRotation(this.row(), rotation);
  }

  setScale(x: number, y: number = x, z: number = x): void {
    const scale = vectorArguments("a scale", x, y, z);
    if (this.#link !== undefined) this[TREE_NODE]().setScale(scale);
    else this.#page.setScale(this.row(), scale, NO_SHEAR);
  }

  setMatrix(matrix: Matrix): void {
    if (this.#link !== undefined) return this[TREE_NODE]().setMatrix(matrix);
    checkMatrix(matrix);
    const { basis, position } = matrixAffine(matrix);
    this.#page.setPosition(this.row(), ...position);
    this.#page.setShape(this.row(), basisShape(basis));
  }

  setMaterial(material: Material | readonly Material[]): void {
    this.setMesh(this.mesh, material);
  }

  setMesh(mesh: Mesh, material: Material | readonly Material[]): void {
    this.#page.store.setAppearance(this.slot(), mesh, material);
  }

  find(name: string): SceneNode | undefined {
    return this.#link && findBelow(this[TREE_NODE](), name);
  }

  remove(): void {
    if (this.#link) removeSubtree(this[TREE_NODE]());
    else if (this.#index !== REMOVED) this.release();
  }

  /** Its node, which a flat object gets at this point. */
  [TREE_NODE](): TreeNode {
    if (this.#link instanceof TreeNode) return this.#link;
    if (this.#link) {
      this.#link.unfold();
      return this[TREE_NODE]();
    }
    const page = this.#page;
    const row = this.row();
    const node = new TreeNode(this, page.store.hierarchy, this);
    node.setPosition(page.position(row));
    node.setShape(page.shape(row));
    node.setVisible(this.visible);
    page.setLinked(row, true);
    return this.#link = node;
  }

  /** Where its transform is, if it is flat and still in its scene. */
  flatPlace(): { page: ObjectPage<ObjectStore>; row: number } | undefined {
    if (this.#link || this.#index === REMOVED) return undefined;
    return { page: this.#page, row: this.row() };
  }

  requirePresent(): void {
    this.slot();
  }

  /** Gives a model's object its node. */
  mount(mount: Mount): void {
    const node = new CarriedNode(this, this.#page.store.hierarchy, this);
    this.#link = node;
    node.mount(mount);
  }

  publish(node: TreeNode): void {
    this.#page.setWorld(this.row(), node.worldNumbers, node.worldAt, node.inheritedVisible);
  }

  /** Makes it flat again. */
  isolate(): void {
    const node = this[TREE_NODE]();
    const page = this.#page;
    const row = this.row();
    page.setLinked(row, false);
    page.setPosition(row, ...node.position);
    page.setShape(row, node.shape);
    page.setFlag(row, HIDDEN, !node.visible);
    node.owner!.forget(node);
    this.#link = undefined;
  }

  release(): void {
    this.#page.store.remove(this.#index);
    this.#index = REMOVED;
    this.#link = undefined;
  }

  // These are not #private, because that would add a brand to each of a million instances.

  protected slot(): number {
    if (this.#index !== REMOVED) return this.#index;
    throw new SceneError("removed", "Cannot use an object that was removed from its scene");
  }

  private node(): TreeNode | undefined {
    return this.#link && this[TREE_NODE]();
  }

  private row(): number {
    return this.slot() & ROW_MASK;
  }
}

/** Whether a node of any kind has been taken out of its scene. */
export function isRemoved(node: SceneNode): boolean {
  if (node instanceof StoredObject) return node.isRemoved;
  return (node as SceneNode & Linkable)[TREE_NODE]().removed;
}

export class StoredInstances extends StoredObject implements InstancedObject {
  readonly #instances: InstanceSet;

  constructor(store: ObjectStore, slot: number, instances: InstanceSet) {
    super(store, slot);
    this.#instances = instances;
  }

  get count(): number {
    return this.#instances.count;
  }
  set count(count: number) {
    this.slot();
    this.#instances.count = count;
  }
}

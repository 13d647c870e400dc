import { requireVector, SceneError } from "./error.ts";
import type { InstanceSet } from "./instances.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { ObjectPage } from "./object_page.ts";
import type { ObjectStore } from "./object_store.ts";
import { HIDDEN, PAGE_MASK } from "./snapshot.ts";
import { type Matrix, matrixParts, type Placeable, unitQuaternion } from "./transform.ts";
import type { Quaternion, Vec3 } from "./vector.ts";

/** One thing in a scene. Its setters allocate nothing, so call them as often as you like. */
export interface SceneObject extends Placeable {
  /** Where it stands. */
  readonly position: Vec3;
  /** How it is turned. */
  readonly rotation: Quaternion;
  /** How it is scaled. */
  readonly scale: Vec3;
  /** Its geometry. */
  readonly mesh: Mesh;
  /** The material of each submesh. */
  readonly materials: readonly Material[];
  /** Whether it is drawn. A hidden object keeps its mesh and textures on the GPU. */
  visible: boolean;
  /** Sets the whole transform, which may shear. */
  setMatrix(matrix: Matrix): void;
  /** Changes the material: one for all submeshes, or one for each. */
  setMaterial(material: Material | readonly Material[]): void;
  /** Changes the geometry, and its material with it. */
  setMesh(mesh: Mesh, material: Material | readonly Material[]): void;
  /** Takes it out of the scene for good. A mesh or texture leaves the GPU with its last user. */
  remove(): void;
}

/** An object that is drawn once for each instance in a buffer. */
export interface InstancedObject extends SceneObject {
  /** How many instances are drawn, from 0 up to what the buffer holds. */
  count: number;
}

const REMOVED = -1;

/** A handle to a slot of the store. */
export class StoredObject implements SceneObject {
  readonly #store: ObjectStore;
  readonly #page: ObjectPage;
  #index: number;

  constructor(store: ObjectStore, slot: number) {
    this.#store = store;
    this.#page = store.pageOf(slot);
    this.#index = slot;
  }

  get position(): Vec3 {
    return this.#page.position(this.row());
  }

  get rotation(): Quaternion {
    return this.#page.rotation(this.row());
  }

  get scale(): Vec3 {
    return this.#page.scale(this.row());
  }

  get mesh(): Mesh {
    return this.#store.appearances[this.slot()]!.mesh;
  }

  get materials(): readonly Material[] {
    return this.#store.appearances[this.slot()]!.materials;
  }

  get visible(): boolean {
    return (this.#page.flags[this.row()] & HIDDEN) === 0;
  }

  set visible(visible: boolean) {
    this.#page.setFlag(this.row(), HIDDEN, !visible);
  }

  setPosition(x: number, y: number, z: number): void {
    requireVector("a position", x, y, z);
    this.#page.setPosition(this.row(), x, y, z);
  }

  setRotation(x: number, y: number, z: number, w: number): void {
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    if (!(inverse > 0 && inverse < Infinity)) {
      return this.setRotation(...unitQuaternion([x, y, z, w]));
    }
    this.#page.setRotation(this.row(), x * inverse, y * inverse, z * inverse, w * inverse);
  }

  setScale(x: number, y: number = x, z: number = x): void {
    requireVector("a scale", x, y, z);
    this.#page.setScale(this.row(), x, y, z);
    this.#page.setShear(this.row(), 0, 0, 0);
  }

  setMatrix(matrix: Matrix): void {
    const { position, rotation, scale, shear } = matrixParts(matrix);
    this.setPosition(...position);
    this.setRotation(...rotation);
    this.#page.setScale(this.row(), ...scale);
    this.#page.setShear(this.row(), ...shear);
  }

  setMaterial(material: Material | readonly Material[]): void {
    this.setMesh(this.mesh, material);
  }

  setMesh(mesh: Mesh, material: Material | readonly Material[]): void {
    this.#store.setAppearance(this.slot(), mesh, material);
  }

  remove(): void {
    if (this.#index !== REMOVED) this.#store.remove(this.#index);
    this.#index = REMOVED;
  }

  // These are not #private, because that would add a brand to each of a million instances.

  protected slot(): number {
    if (this.#index !== REMOVED) return this.#index;
    throw new SceneError("removed", "Cannot use an object that was removed from its scene");
  }

  private row(): number {
    return this.slot() & PAGE_MASK;
  }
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

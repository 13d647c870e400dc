import { requireNumbers, SceneError } from "./error.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { ObjectStore } from "./object_store.ts";
import { HIDDEN, MIRRORED, POSITION_LENGTH, SHAPE_LENGTH } from "./snapshot.ts";
import {
  basisShape,
  type Matrix,
  matrixAffine,
  type Placeable,
  unitQuaternion,
} from "./transform.ts";
import { vectorAt } from "./typed_arrays.ts";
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

const REMOVED = -1;

/** A handle to a slot of the store. */
export class StoredObject implements SceneObject {
  readonly #store: ObjectStore;
  #index: number;

  constructor(store: ObjectStore, slot: number) {
    this.#store = store;
    this.#index = slot;
  }

  get position(): Vec3 {
    return vectorAt(this.#store.positions, this.slot() * POSITION_LENGTH);
  }

  get rotation(): Quaternion {
    const { shapes } = this.#store, at = this.slot() * SHAPE_LENGTH;
    return [...vectorAt(shapes, at), shapes[at + 3]];
  }

  get scale(): Vec3 {
    return vectorAt(this.#store.shapes, this.slot() * SHAPE_LENGTH + 4);
  }

  get mesh(): Mesh {
    return this.#store.appearances[this.slot()]!.mesh;
  }

  get materials(): readonly Material[] {
    return this.#store.appearances[this.slot()]!.materials;
  }

  get visible(): boolean {
    return (this.#store.flags[this.slot()] & HIDDEN) === 0;
  }

  set visible(visible: boolean) {
    this.#store.setFlag(this.slot(), HIDDEN, !visible);
  }

  setPosition(x: number, y: number, z: number): void {
    if (!Number.isFinite(x + y + z)) requireNumbers("a position", [x, y, z], 3);
    const slot = this.slot(), { positions, moved } = this.#store, at = slot * POSITION_LENGTH;
    if (!moved.full) {
      if (positions[at] === x && positions[at + 1] === y && positions[at + 2] === z) return;
      moved.mark(slot);
    }
    positions[at] = x;
    positions[at + 1] = y;
    positions[at + 2] = z;
  }

  setRotation(x: number, y: number, z: number, w: number): void {
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    if (!(inverse > 0 && inverse < Infinity)) {
      return this.setRotation(...unitQuaternion([x, y, z, w]));
    }
    this.reshape(0, x * inverse, y * inverse);
    this.reshape(2, z * inverse, w * inverse);
  }

  setScale(x: number, y: number = x, z: number = x): void {
    if (!Number.isFinite(x + y + z)) requireNumbers("a scale", [x, y, z], 3);
    this.stretch(x, y, z, 0, 0, 0);
  }

  setMatrix(matrix: Matrix): void {
    const { basis, position } = matrixAffine(matrix);
    const { rotation, scale, shear } = basisShape(basis);
    this.setPosition(...position);
    this.setRotation(...rotation);
    this.stretch(...scale, ...shear);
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

  private slot(): number {
    if (this.#index !== REMOVED) return this.#index;
    throw new SceneError("removed", "Cannot use an object that was removed from its scene");
  }

  private stretch(x: number, y: number, z: number, xy: number, xz: number, yz: number): void {
    this.reshape(4, x, y);
    this.reshape(6, z, xy);
    this.reshape(8, xz, yz);
    this.#store.setFlag(this.slot(), MIRRORED, x * y * z < 0);
  }

  /** Writes two neighbouring numbers of the shape, unless they are there already. */
  private reshape(offset: number, first: number, second: number): void {
    const slot = this.slot(), { shapes, reshaped } = this.#store, at = slot * SHAPE_LENGTH + offset;
    if (shapes[at] === Math.fround(first) && shapes[at + 1] === Math.fround(second)) return;
    shapes[at] = first;
    shapes[at + 1] = second;
    reshaped.mark(slot);
  }
}

import type { Bounds } from "./bounds.ts";
import type { Camera } from "./camera.ts";
import { requireNumbers, SceneError } from "./error.ts";
import type { Light, LightOptions } from "./light.ts";
import type { LightState } from "./light_state.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { SceneObject } from "./object.ts";
import {
  type Affine,
  applyAffine,
  compose,
  type Matrix,
  matrixAffine,
  type Placeable,
  shapeBasis,
  unitQuaternion,
} from "./transform.ts";
import { applyBasis, direction, type Quaternion, type Vec3 } from "./vector.ts";

/** One mesh of a model, where the model has it. */
export interface ModelPart {
  /** The name of its node. */
  readonly name: string;
  /** Its geometry, which other parts may share. */
  readonly mesh: Mesh;
  /** One for all submeshes, or one for each. */
  readonly material: Material | readonly Material[];
  /** From the mesh's space to the model's. */
  readonly matrix: Matrix;
}

/** A loaded model: plain data that any number of scenes can add, any number of times. */
export interface Model {
  /** The name of its file. */
  readonly name: string;
  /** What it draws. */
  readonly parts: readonly ModelPart[];
  /** Its lights, in the model's space. */
  readonly lights: readonly LightOptions[];
  /** Its cameras, in the model's space. */
  readonly cameras: readonly Camera[];
  /** The box around its parts; undefined when it has none. */
  readonly bounds: Bounds | undefined;
  /** What was wrong with the file or is not rendered, for people to read. */
  readonly warnings: readonly string[];
}

/** A model in a scene, whose objects and lights move as one. */
export interface PlacedModel extends Placeable {
  /** One object for each of the model's parts. Moving the model overwrites their transforms. */
  readonly objects: readonly SceneObject[];
  /** One light for each of the model's lights. */
  readonly lights: readonly Light[];
  /** Whether its objects are drawn and its lights shine. */
  visible: boolean;
  /** Takes its objects and lights out of the scene for good. */
  remove(): void;
}

export class ModelGroup implements PlacedModel {
  readonly #partTransforms: readonly Affine[];
  readonly #lightStates: readonly LightState[];
  #position: Vec3 = [0, 0, 0];
  #rotation: Quaternion = [0, 0, 0, 1];
  #scale: Vec3 = [1, 1, 1];
  #visible = true;
  #removed = false;

  constructor(model: Model, readonly objects: SceneObject[], readonly lights: Light[]) {
    this.#partTransforms = model.parts.map(({ matrix }) => matrixAffine(matrix));
    this.#lightStates = lights.map(({ state }) => state);
    this.#update();
  }

  get visible(): boolean {
    return this.#visible;
  }

  set visible(visible: boolean) {
    this.#requirePresent();
    this.#visible = visible;
    for (const object of this.objects) ifPresent(() => object.visible = visible);
    for (const light of this.lights) ifPresent(() => light.set({ visible }));
  }

  setPosition(x: number, y: number, z: number): void {
    requireNumbers("a position", [x, y, z], 3);
    this.#position = [x, y, z];
    this.#update();
  }

  setRotation(x: number, y: number, z: number, w: number): void {
    this.#rotation = unitQuaternion([x, y, z, w]);
    this.#update();
  }

  setScale(x: number, y: number = x, z: number = x): void {
    requireNumbers("a scale", [x, y, z], 3);
    this.#scale = [x, y, z];
    this.#update();
  }

  remove(): void {
    for (const member of [...this.objects, ...this.lights]) member.remove();
    this.#removed = true;
  }

  #update(): void {
    this.#requirePresent();
    const basis = shapeBasis({ rotation: this.#rotation, scale: this.#scale, shear: [0, 0, 0] });
    const root = { basis, position: this.#position };
    this.#partTransforms.forEach((part, index) => {
      ifPresent(() => this.objects[index].setMatrix(compose(root, part)));
    });
    this.#lightStates.forEach((local, index) => {
      const position = applyAffine(root, local.position);
      const along = direction(applyBasis(basis, local.direction));
      ifPresent(() => this.lights[index].set({ position, direction: along }));
    });
  }

  #requirePresent(): void {
    if (!this.#removed) return;
    throw new SceneError("removed", "Cannot use a model that was removed from its scene");
  }
}

/** A model carries on without the members that were removed one by one. */
function ifPresent(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!(error instanceof SceneError && error.code === "removed")) throw error;
  }
}

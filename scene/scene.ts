import { materialsFor } from "./appearances.ts";
import { type Bounds, transformBounds, unionBounds } from "./bounds.ts";
import { type Color, srgb } from "./color.ts";
import { requireNumbers, requireRange, SceneError } from "./error.ts";
import { changeLight, type Light, type LightOptions, LightSet } from "./light.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import { type Model, ModelGroup, type PlacedModel } from "./model.ts";
import { type SceneObject, StoredObject } from "./object.ts";
import { ObjectStore, slotTransform } from "./object_store.ts";
import { HIDDEN, type SceneChanges, type SceneContents, type Snapshot } from "./snapshot.ts";
import { checkPlacement, matrixAffine, place, type Placement } from "./transform.ts";

const NO_SLOTS = new Uint32Array(0);
const NO_CHANGES: SceneChanges = {
  moved: NO_SLOTS,
  reshaped: NO_SLOTS,
  restyled: NO_SLOTS,
  materials: [],
};

let lastRevision = 0;

/**
 * Objects and lights. Add one object for each thing: the renderer batches them by itself, and a
 * frame costs what changed. A scene holds nothing of a GPU, so it outlives any device.
 *
 * ```ts
 * import { boxMesh, Scene, srgb, standardMaterial } from "@gantry/gantry/scene";
 *
 * const scene = new Scene();
 * const gold = standardMaterial({ baseColor: srgb("#d9a621"), metallic: 1, roughness: 0.3 });
 * const box = scene.add(boxMesh(), gold, { position: [0, 0, -3] });
 * scene.addLight({ type: "directional", direction: [-1, -2, -1], intensity: 2 });
 * box.setPosition(0, 1, -3);
 * ```
 */
export class Scene {
  readonly #objects = new ObjectStore();
  readonly #lights = new LightSet();
  #environment = 1;
  #background = srgb("#0d1724");
  #revision = ++lastRevision;
  #latest: { since: number; changes: SceneChanges } | undefined;

  /** The strength of the generated studio light that surrounds everything: 1 at first, 0 for none. */
  get environment(): number {
    return this.#environment;
  }
  set environment(strength: number) {
    requireRange("the environment's strength", strength, 0, Number.MAX_VALUE);
    this.#environment = strength;
  }

  /** The colour behind everything, untouched by exposure and tone mapping; `#0d1724` at first. */
  get background(): Color {
    return this.#background;
  }
  set background(color: Color) {
    requireNumbers("the background", color, 3);
    this.#background = [...color];
  }

  /** How many objects it has, hidden ones included. */
  get objectCount(): number {
    return this.#objects.count;
  }

  /** Adds an object, with one material for all submeshes or one for each. */
  add(mesh: Mesh, material: Material | readonly Material[], placement?: Placement): SceneObject {
    if (placement) checkPlacement(placement);
    const object = new StoredObject(this.#objects, this.#objects.add(mesh, material));
    if (placement) place(object, placement);
    return object;
  }

  /** Adds a light. */
  addLight(options: LightOptions): Light {
    return this.#lights.add(options);
  }

  /** Adds a model's objects and lights. */
  addModel(model: Model, placement: Placement = {}): PlacedModel {
    if (!Array.isArray(model?.parts)) {
      throw new SceneError(
        "invalid-model",
        `Cannot add ${model}: give a model, and await its load`,
      );
    }
    // All checks come first, so that a refused model leaves nothing behind.
    checkPlacement(placement);
    for (const light of model.lights) changeLight(light);
    for (const { mesh, material, matrix } of model.parts) {
      materialsFor(mesh, material);
      matrixAffine(matrix);
    }
    const objects = model.parts.map(({ mesh, material }) => this.add(mesh, material));
    const group = new ModelGroup(model, objects, model.lights.map((light) => this.addLight(light)));
    place(group, placement);
    return group;
  }

  /** The box around the visible objects, if there are any. It visits every one. */
  bounds(): Bounds | undefined {
    const objects = this.#objects;
    let all: Bounds | undefined;
    objects.appearances.forEach((appearance, slot) => {
      if (!appearance || objects.flags[slot] & HIDDEN) return;
      const transform = slotTransform(objects, slot);
      for (const { bounds } of appearance.mesh.submeshes) {
        all = unionBounds(all, transformBounds(bounds, transform));
      }
    });
    return all;
  }

  /** The scene as a renderer reads it. */
  snapshot(): Snapshot {
    const changes = this.#objects.takeChanges();
    if (changes) {
      this.#latest = { since: this.#revision, changes };
      this.#revision = ++lastRevision;
    }
    const { positions, shapes, flags, appearances } = this.#objects;
    const revision = this.#revision;
    const contents: SceneContents = {
      revision,
      slotCount: appearances.length,
      positions,
      shapes,
      flags,
      appearances,
      lights: this.#lights.shining,
      environment: this.#environment,
      background: this.#background,
      changesSince: (earlier: number): SceneChanges | undefined => {
        if (earlier === revision) return NO_CHANGES;
        const current = revision === this.#revision && earlier === this.#latest?.since;
        return current ? this.#latest!.changes : undefined;
      },
    };
    return contents;
  }
}

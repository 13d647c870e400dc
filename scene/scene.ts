import { materialsFor } from "./appearances.ts";
import type { Bounds } from "./bounds.ts";
import { type Color, srgb } from "./color.ts";
import { editClock } from "./edits.ts";
import { requireAtLeast, requireFloats, requireKnown, SceneError } from "./error.ts";
import { INSTANCES_OPTIONS, InstanceSet, type InstancesOptions } from "./instances.ts";
import { type Light, type LightOptions, LightSet } from "./light.ts";
import { changeLight } from "./light_state.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import { type Model, ModelGroup, type PlacedModel } from "./model.ts";
import { type InstancedObject, type SceneObject, StoredInstances, StoredObject } from "./object.ts";
import { ObjectStore } from "./object_store.ts";
import type { SceneContents, Snapshot } from "./snapshot.ts";
import { checkPlacement, matrixAffine, place, type Placement } from "./transform.ts";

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
  #time = 0;
  #editsSeen = editClock();

  /** The strength of the generated studio light that surrounds everything: 1 at first, 0 for none. */
  get environment(): number {
    return this.#environment;
  }
  set environment(strength: number) {
    requireAtLeast("the environment's strength", strength, 0);
    this.#environment = strength;
  }

  /** The colour behind everything, untouched by exposure and tone mapping; `#0d1724` at first. */
  get background(): Color {
    return this.#background;
  }
  set background(color: Color) {
    requireFloats("the background", color, 3);
    this.#background = [...color];
  }

  /** The clock that materials read, in seconds; 0 at first. */
  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    requireFloats("a scene's time", [seconds], 1);
    this.#time = seconds;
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

  /** Adds an object that is drawn once for each instance in a buffer, which shaders can write. */
  addInstances(
    mesh: Mesh,
    material: Material | readonly Material[],
    options: InstancesOptions,
  ): InstancedObject {
    requireKnown("instances", options, INSTANCES_OPTIONS);
    const instances = new InstanceSet(options);
    const { position, rotation, scale } = options;
    checkPlacement({ position, rotation, scale });
    const slot = this.#objects.add(mesh, material, instances);
    const object = new StoredInstances(this.#objects, slot, instances);
    place(object, options);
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

  /**
   * The box around the visible objects, if there are any. It visits every one. Instances count only
   * if they were given `bounds`.
   */
  bounds(): Bounds | undefined {
    return this.#objects.bounds();
  }

  /** The scene as a renderer reads it. */
  snapshot(): Snapshot {
    const objects = this.#objects;
    const { changes } = objects;
    objects.resolveBases();
    if (!changes.isEmpty || this.#editsSeen !== editClock()) changes.closeRevision();
    this.#editsSeen = editClock();
    const { revision } = changes;
    const slotCount = objects.appearances.length;
    const contents: SceneContents = {
      revision,
      identity: this,
      slotCount,
      pages: objects.pages,
      appearances: objects.appearances,
      lights: this.#lights.shining,
      environment: this.#environment,
      background: this.#background,
      time: this.#time,
      changesSince: (earlier) => changes.between(earlier, revision, slotCount),
    };
    return contents;
  }
}

import { materialsFor } from "./appearances.ts";
import { SceneError } from "./error.ts";
import type { Model, ModelPart } from "./model.ts";
import type { SceneObject } from "./object.ts";

interface VaryingPart extends Required<Pick<ModelPart, "material" | "variants">> {
  readonly object: SceneObject;
}

/** Which of its variants one placement of a model shows. */
export class ModelVariants {
  readonly names: readonly string[];
  readonly #parts: readonly VaryingPart[];
  #current: string | undefined;

  constructor({ variants = [], parts }: Model, objects: readonly SceneObject[]) {
    this.names = Object.freeze([...variants]);
    this.#parts = parts.flatMap(({ material, variants }, index) =>
      variants ? [{ material, variants, object: objects[index] }] : []
    );
  }

  get current(): string | undefined {
    return this.#current;
  }

  show(name: string | undefined, model: string): void {
    if (name !== undefined && !this.names.includes(name)) {
      const known = this.names.map((it) => JSON.stringify(it)).join(", ") || "none";
      throw new SceneError(
        "invalid-value",
        `Model "${model}" has no variant ${JSON.stringify(name)}; it has ${known}`,
      );
    }
    const changes = this.#parts.filter(({ object }) => !object.removed).map((part) => {
      const material = (name === undefined ? undefined : part.variants.get(name)) ?? part.material;
      return { object: part.object, materials: materialsFor(part.object.mesh, material) };
    });
    for (const { object, materials } of changes) object.setMaterial(materials);
    this.#current = name;
  }
}

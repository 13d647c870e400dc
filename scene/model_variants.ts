import { SceneError } from "./error.ts";
import type { Material } from "./material/material.ts";
import type { Model } from "./model.ts";
import { isRemoved, type SceneObject } from "./object.ts";

/**
 * Gives the objects of a placed model the materials of a variant, or with no name their defaults.
 * `own` gives the copy that its animation has made of a material, or else the material.
 */
export function showVariant(
  { name: modelName, variants = [], parts }: Model,
  objects: readonly SceneObject[],
  name: string | undefined,
  own: (material: Material) => Material,
): void {
  if (name !== undefined && !variants.includes(name)) {
    const known = variants.map((it) => JSON.stringify(it)).join(", ") || "none";
    throw new SceneError(
      "invalid-value",
      `Cannot show variant ${JSON.stringify(name)}: model ${
        JSON.stringify(modelName)
      } has ${known}`,
    );
  }
  parts.forEach((part, index) => {
    if (!part.variants || isRemoved(objects[index])) return;
    const shown = (name === undefined ? undefined : part.variants.get(name)) ?? part.material;
    objects[index].setMaterial(Array.isArray(shown) ? shown.map(own) : own(shown as Material));
  });
}

/** Reads `KHR_materials_variants`. */

import type { Document, MaterialSource, Primitive } from "./library.ts";
import type { MappingList, Variant, VariantsExtension } from "./library_extensions.ts";

const VARIANTS = "KHR_materials_variants";

/** A file's variants, and the materials that they give to its primitives. */
export class VariantLibrary {
  readonly #names = new Map<Variant, string>();

  constructor(document: Document) {
    const extension = document.getRoot().listExtensionsUsed()
      .find(({ extensionName }) => extensionName === VARIANTS) as VariantsExtension | undefined;
    const taken = new Set<string>();
    extension?.listVariants().forEach((variant, index) => {
      // A variant is chosen by its name, so each needs one of its own.
      let name = String(variant.getName() || `variant ${index}`);
      while (taken.has(name)) name += ` (${index})`;
      taken.add(name);
      this.#names.set(variant, name);
    });
  }

  get names(): string[] {
    return [...this.#names.values()];
  }

  /** By name, for the variants that change the primitive. */
  materialsOf(primitive: Primitive): [name: string, source: MaterialSource | null][] {
    const mappings = primitive.getExtension<MappingList>(VARIANTS)?.listMappings() ?? [];
    return mappings.flatMap((mapping) =>
      mapping.listVariants().map((variant): [string, MaterialSource | null] => [
        this.#names.get(variant)!,
        mapping.getMaterial(),
      ])
    );
  }
}

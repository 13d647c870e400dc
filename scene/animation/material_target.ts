import { mappingRows } from "../material/mapping.ts";
import { bindingsOf, Material, materialEdits } from "../material/material.ts";
import { type Changes, refuseProperty, type Target } from "./targets.ts";

/**
 * What a file gave for the properties that share a parameter, such as `emissive` and
 * `emissiveStrength`. The parameter alone would not tell them apart.
 */
export const authoredValues = new WeakMap<Material, Changes>();

/** A material that can change without the one that it was made from. They share their textures. */
export function copyMaterial(source: Material): Material {
  const { program } = source;
  const copy = new Material(program, {
    ...source,
    parameters: Object.fromEntries(
      [...program.parameters.keys()].map((it) => [it, source.get(it)]),
    ),
    textures: Object.fromEntries(program.textures.map((name, at) => [name, source.textures[at]])),
    bindings: Object.fromEntries(bindingsOf(source).map(({ name, resource }) => [name, resource])),
  });
  authoredValues.set(copy, authoredValues.get(source) ?? {});
  return copy;
}

/** The properties of a material, and how each becomes its parameters. */
export class MaterialTarget implements Target {
  /** The properties that are no parameter of their own. */
  readonly #factors: Record<string, number[]> = {};
  /** The textures that have a transform. */
  readonly #mapped: string[];

  constructor(readonly material: Material) {
    const { parameters } = material.program;
    this.#mapped = [...parameters.keys()].filter((name) => name.endsWith("TextureU"))
      .map((name) => name.slice(0, -1)).filter((name) => parameters.has(`${name}V`));
    for (const name of this.#mapped) {
      const u = material.get(`${name}U`);
      const v = material.get(`${name}V`);
      const rotation = Math.atan2(-v[0], u[0]);
      const height = Math.sin(rotation) * u[1] + Math.cos(rotation) * v[1];
      this.#factors[`${name}.offset`] = [u[2], v[2]];
      this.#factors[`${name}.rotation`] = [rotation];
      this.#factors[`${name}.scale`] = [Math.hypot(u[0], v[0]), height];
    }
    if (parameters.has("emissive")) {
      this.#factors.emissive = [...material.get("emissive")];
      this.#factors.emissiveStrength = [1];
    }
    for (const [name, value] of Object.entries(authoredValues.get(material) ?? {})) {
      if (value && name in this.#factors) this.#factors[name] = value;
    }
  }

  get properties(): string[] {
    const parameters = this.material.program.parameters.keys();
    return [...new Set([...parameters, ...Object.keys(this.#factors), "alphaCutoff"])];
  }

  read(property: string): readonly number[] {
    const { material } = this;
    if (Object.hasOwn(this.#factors, property)) return this.#factors[property];
    if (material.program.parameters.has(property)) return material.get(property);
    if (property === "alphaCutoff") return [material.alphaCutoff];
    refuseProperty(`material "${material.name}"`, property, this.properties);
  }

  write(changes: Changes): void {
    const { material } = this;
    const factors = this.#factors;
    for (const [property, value] of Object.entries(changes) as [string, number[]][]) {
      if (Object.hasOwn(factors, property)) factors[property] = value;
      else if (material.program.parameters.has(property)) material.set(property, value);
      else this.#setCutoff(Math.max(value[0], 0));
    }
    if (factors.emissive && (changes.emissive || changes.emissiveStrength)) {
      material.set("emissive", factors.emissive.map((part) => part * factors.emissiveStrength[0]));
    }
    for (const name of this.#mapped) {
      if (!Object.keys(changes).some((property) => property.startsWith(`${name}.`))) continue;
      const [u, v] = mappingRows(
        factors[`${name}.offset`],
        factors[`${name}.rotation`][0],
        factors[`${name}.scale`],
      );
      material.set(`${name}U`, u);
      material.set(`${name}V`, v);
    }
  }

  /** It is read-only to users, but it lies in the material's record like a parameter. */
  #setCutoff(alphaCutoff: number): void {
    if (alphaCutoff === this.material.alphaCutoff) return;
    Object.assign(this.material, { alphaCutoff });
    materialEdits.record(this.material);
  }
}

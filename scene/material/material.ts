import { requireChoice, requireNumbers, requireRange, SceneError } from "../error.ts";
import { Texture } from "../texture.ts";
import type { MaterialProgram } from "./program.ts";

/** What alpha does: nothing, cut holes, or blend with what lies behind. */
export type AlphaMode = "opaque" | "mask" | "blend";

/** The settings that every material has, fixed when it is made. */
export interface SurfaceOptions {
  /** Shown in errors. */
  readonly name?: string;
  /** `"opaque"` by default. */
  readonly alphaMode?: AlphaMode;
  /** With `"mask"`, the least alpha that is drawn; 0.5 by default. */
  readonly alphaCutoff?: number;
  /** Also draws back faces, lit from their own side. */
  readonly doubleSided?: boolean;
}

/** What a {@link Material} gives to its program. */
export interface MaterialOptions extends SurfaceOptions {
  /** Values in place of the program's defaults. */
  readonly parameters?: Readonly<Record<string, number | readonly number[] | undefined>>;
  /** A texture for each name that the program samples. */
  readonly textures?: Readonly<Record<string, Texture>>;
}

/** For each material in use, the sets in which its scenes collect edits. Scenes may be dropped. */
const watchers = new WeakMap<Material, WeakRef<Set<Material>>[]>();

export function watchMaterial(material: Material, edits: Set<Material>): void {
  const living = watchers.get(material)?.filter((watcher) => watcher.deref()) ?? [];
  watchers.set(material, [...living, new WeakRef(edits)]);
}

export function unwatchMaterial(material: Material, edits: Set<Material>): void {
  watchers.set(material, watchers.get(material)!.filter((watcher) => watcher.deref() !== edits));
}

/** A program with values for its parameters and textures. Any number of objects can share one. */
export class Material {
  /** Shown in errors. */
  readonly name: string;
  /** The graph that shades it. */
  readonly program: MaterialProgram;
  /** Its textures, in the order of the program's names. */
  readonly textures: readonly Texture[];
  /** What alpha does. */
  readonly alphaMode: AlphaMode;
  /** With `"mask"`, the least alpha that is drawn. */
  readonly alphaCutoff: number;
  /** Whether back faces are drawn. */
  readonly doubleSided: boolean;
  readonly #values: Map<string, readonly number[]>;

  /** Throws a {@link SceneError} when the options do not fit the program. */
  constructor(program: MaterialProgram, options: MaterialOptions = {}) {
    this.name = options.name ?? program.name;
    this.program = program;
    this.alphaMode = options.alphaMode ?? "opaque";
    this.alphaCutoff = options.alphaCutoff ?? 0.5;
    this.doubleSided = Boolean(options.doubleSided);
    requireChoice(`the alpha mode of "${this.name}"`, this.alphaMode, ["opaque", "mask", "blend"]);
    requireRange(`the alpha cutoff of "${this.name}"`, this.alphaCutoff, 0, Number.MAX_VALUE);
    this.textures = program.textures.map((name) => {
      const texture = options.textures?.[name];
      if (texture instanceof Texture) return texture;
      throw new SceneError(
        "invalid-material",
        `Cannot create material "${this.name}": it samples "${name}"; give it that texture`,
      );
    });
    this.#values = new Map(program.parameters);
    for (const [name, value] of Object.entries(options.parameters ?? {})) {
      if (value !== undefined) this.set(name, value);
    }
  }

  /** A parameter's components. */
  get(parameter: string): readonly number[] {
    const value = this.#values.get(parameter);
    if (value) return value;
    const known = [...this.#values.keys()].join(", ") || "none";
    throw new SceneError(
      "invalid-material",
      `Material "${this.name}" has no parameter "${parameter}"; it has ${known}`,
    );
  }

  /** Changes a parameter, which compiles nothing. Three numbers for an RGBA one keep its alpha. */
  set(parameter: string, value: number | readonly number[]): void {
    const current = this.get(parameter);
    if (typeof value === "string") {
      const cause = `give numbers, such as srgb("${value}")`;
      throw new SceneError("invalid-value", `Cannot set "${parameter}" to a string: ${cause}`);
    }
    const next = typeof value === "number" ? [value] : [...value];
    if (next.length === 3 && current.length === 4) next.push(current[3]);
    requireNumbers(`"${parameter}" of material "${this.name}"`, next, current.length);
    if (next.every((part, index) => part === current[index])) return;
    this.#values.set(parameter, next);
    for (const watcher of watchers.get(this) ?? []) watcher.deref()?.add(this);
  }
}

import { EditLog } from "../edits.ts";
import {
  requireAtLeast,
  requireChoice,
  requireFloats,
  requireRange,
  SceneError,
} from "../error.ts";
import { GpuBuffer } from "../gpu_buffer.ts";
import { warnOfUnknown } from "../options.ts";
import { Texture } from "../texture.ts";
import { graphOf, type MaterialProgram } from "./program.ts";
import type { UserBinding } from "./user_code.ts";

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
  /** How many pixels wide a mesh of lines is drawn; 1 by default. */
  readonly lineWidth?: number;
  /** How many pixels across a mesh's points are drawn, as squares; 1 by default. */
  readonly pointSize?: number;
}

/** What a {@link Material} gives to its program. */
export interface MaterialOptions extends SurfaceOptions {
  /** Values in place of the program's defaults. */
  readonly parameters?: Readonly<Record<string, number | readonly number[] | undefined>>;
  /** A texture for each name that the program samples. */
  readonly textures?: Readonly<Record<string, Texture>>;
  /**
   * What the program's own WGSL declares in bind group 3, by the variables' names: a buffer, or a
   * texture. A `sampler` takes a texture too, and samples as that does.
   */
  readonly bindings?: Readonly<Record<string, GpuBuffer | Texture>>;
}

export const SURFACE_OPTIONS: readonly string[] = [
  "name",
  "alphaMode",
  "alphaCutoff",
  "doubleSided",
  "lineWidth",
  "pointSize",
];
const OPTIONS = [...SURFACE_OPTIONS, "parameters", "textures", "bindings"];
/** A material can serve as the options of another. */
const DERIVED_MEMBERS = ["program"];

/** Only a material's latest values matter, so its log is short. */
export const materialEdits = new EditLog<Material>(1);

/** What a material supplies to one of its WGSL's bindings. */
export interface SuppliedBinding extends UserBinding {
  readonly resource: GpuBuffer | Texture;
}

const suppliedBindings = new WeakMap<Material, readonly SuppliedBinding[]>();

export function bindingsOf(material: Material): readonly SuppliedBinding[] {
  return suppliedBindings.get(material) ?? [];
}

/** What a material had to leave out. A renderer says so when it first draws the material. */
export const materialWarnings = new WeakMap<Material, string>();

/** The widest line and the largest point, in pixels. */
const MAX_PIXEL_SIZE = 4096;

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
  /** How many pixels wide lines are. */
  readonly lineWidth: number;
  /** How many pixels across points are. */
  readonly pointSize: number;
  readonly #values: Map<string, readonly number[]>;

  /** Throws a {@link SceneError} when the options do not fit the program. */
  constructor(program: MaterialProgram, options: MaterialOptions = {}) {
    warnOfUnknown("a material", options, OPTIONS, DERIVED_MEMBERS);
    this.name = options.name ?? program.name;
    this.program = program;
    this.alphaMode = options.alphaMode ?? "opaque";
    this.alphaCutoff = options.alphaCutoff ?? 0.5;
    this.doubleSided = Boolean(options.doubleSided);
    this.lineWidth = options.lineWidth ?? 1;
    this.pointSize = options.pointSize ?? 1;
    requireChoice(`the alpha mode of "${this.name}"`, this.alphaMode, ["opaque", "mask", "blend"]);
    requireAtLeast(`the alpha cutoff of "${this.name}"`, this.alphaCutoff, 0);
    requireRange(`the line width of "${this.name}"`, this.lineWidth, 0, MAX_PIXEL_SIZE);
    requireRange(`the point size of "${this.name}"`, this.pointSize, 0, MAX_PIXEL_SIZE);
    this.textures = program.textures.map((name) => {
      const texture = options.textures?.[name];
      if (texture instanceof Texture) return texture;
      throw new SceneError(
        "invalid-material",
        `Cannot create material "${this.name}": it samples "${name}"; give it that texture`,
      );
    });
    const bindings = graphOf(program).bindings.map((binding) => this.#supply(binding, options));
    if (bindings.length > 0) suppliedBindings.set(this, bindings);
    this.#values = new Map(program.parameters);
    for (const [name, value] of Object.entries(options.parameters ?? {})) {
      if (value !== undefined) this.#values.set(name, this.#checked(name, value));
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
    const next = this.#checked(parameter, value);
    if (this.get(parameter).every((part, index) => part === next[index])) return;
    this.#values.set(parameter, next);
    materialEdits.record(this);
  }

  #checked(parameter: string, value: number | readonly number[]): number[] {
    const current = this.get(parameter);
    if (typeof value === "string") {
      const cause = `give numbers, such as srgb("${value}")`;
      throw new SceneError("invalid-value", `Cannot set "${parameter}" to a string: ${cause}`);
    }
    const next = typeof value === "number" ? [value] : [...value];
    if (next.length === 3 && current.length === 4) next.push(current[3]);
    requireFloats(`"${parameter}" of material "${this.name}"`, next, current.length);
    return next;
  }

  #supply(binding: UserBinding, { bindings }: MaterialOptions): SuppliedBinding {
    const resource = bindings?.[binding.name];
    const isBuffer = binding.kind === "uniform" || binding.kind === "read-only-storage";
    if (resource instanceof (isBuffer ? GpuBuffer : Texture)) return { ...binding, resource };
    throw new SceneError(
      "invalid-material",
      `Cannot create material "${this.name}": its WGSL declares "${binding.name}"; give it a ` +
        `${isBuffer ? "GpuBuffer" : "Texture"} of that name in its bindings`,
    );
  }
}

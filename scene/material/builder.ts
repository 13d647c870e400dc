import { SceneError } from "../error.ts";
import { warnOfUnknown } from "../options.ts";
import { Texture } from "../texture.ts";
import * as graph from "./graph.ts";
import { mappingRows, type TextureMapping } from "./mapping.ts";
import { Material, materialWarnings, SURFACE_OPTIONS, type SurfaceOptions } from "./material.ts";
import type { GraphNode } from "./node.ts";
import { MaterialProgram, type MetallicRoughnessGraph, type UnlitGraph } from "./program.ts";
import {
  describeDropped,
  type FittedTextures,
  fitTextures,
  takesSrgb,
  type TextureSlot,
} from "./texture_slots.ts";

type Options = SurfaceOptions & Partial<Record<TextureSlot, Texture | TextureMapping>>;

/** A texture's texel and the UVs that it was read at. */
interface Lookup {
  readonly texel: GraphNode<4>;
  readonly at: GraphNode<2>;
}

const MAPPING_OPTIONS = ["texture", "uvSet", "offset", "rotation", "scale"];

const programs = new Map<string, MaterialProgram>();

/** Collects a built-in material's textures, and finds the program that materials like it share. */
export class MaterialBuilder {
  readonly #options: Options;
  readonly #fitted: FittedTextures;
  readonly #textures: Record<string, Texture> = {};
  readonly #transforms: Record<string, number[]> = {};
  /** Says how the textures are read. Materials with the same one can share a program. */
  #structure = "";

  constructor(options: Options) {
    this.#options = options;
    this.#fitted = fitTextures((slot) => options[slot] && (this.#mapping(slot).texture ?? slot));
  }

  /** Undefined if the material has no such texture, or no room for it. */
  lookUp(slot: TextureSlot): Lookup | undefined {
    const name = this.#fitted.boundAs.get(slot);
    if (!name) return undefined;
    const mapping = this.#mapping(slot);
    const { texture, uvSet = 0, offset, rotation, scale } = mapping;
    // Without a texture it is no mapping at all, and the material is refused.
    if (texture) warnOfUnknown("a texture's mapping", mapping, MAPPING_OPTIONS);
    if (texture?.colorSpace === "srgb" && !takesSrgb(slot)) {
      throw new SceneError(
        "invalid-material",
        `Cannot use "${texture.name}" as ${slot}: it holds data, so give it colorSpace: "linear"`,
      );
    }
    this.#textures[name] = texture;
    this.#structure += ` ${slot}=${name}${uvSet}`;
    let at = graph.uv(uvSet);
    if (offset || rotation || scale) {
      const [rowU, rowV] = mappingRows(offset ?? [0, 0], rotation ?? 0, scale ?? [1, 1]);
      this.#transforms[`${slot}U`] = rowU;
      this.#transforms[`${slot}V`] = rowV;
      this.#structure += "*";
      const point = graph.combine(3, at, 1);
      const u = graph.dot(point, graph.parameter(`${slot}U`, [1, 0, 0]));
      const v = graph.dot(point, graph.parameter(`${slot}V`, [0, 1, 0]));
      at = graph.combine(2, u, v);
    }
    return { texel: graph.sample(name, at), at };
  }

  material(outputs: UnlitGraph | MetallicRoughnessGraph): Material {
    const options = this.#options;
    const key = [outputs.model, Object.keys(outputs), this.#structure].join();
    const program = programs.get(key) ?? new MaterialProgram(outputs);
    programs.set(key, program);
    const given = Object.entries(options);
    const surface = Object.fromEntries(given.filter(([name]) => SURFACE_OPTIONS.includes(name)));
    const values = Object.fromEntries(given.filter(([name]) => program.parameters.has(name)));
    const parameters = { ...values, ...this.#transforms };
    const material = new Material(program, { ...surface, parameters, textures: this.#textures });
    const { dropped } = this.#fitted;
    if (dropped.length > 0) {
      materialWarnings.set(material, `Material "${material.name}" ${describeDropped(dropped)}`);
    }
    return material;
  }

  #mapping(slot: TextureSlot): TextureMapping {
    const given = this.#options[slot]!;
    return given instanceof Texture ? { texture: given } : given;
  }
}

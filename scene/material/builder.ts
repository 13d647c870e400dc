import { SceneError } from "../error.ts";
import { Texture } from "../texture.ts";
import * as graph from "./graph.ts";
import { mappingRows, type TextureMapping } from "./mapping.ts";
import { Material, materialWarnings, type SurfaceOptions } from "./material.ts";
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
export interface Lookup {
  readonly texel: GraphNode<4>;
  readonly at: GraphNode<2>;
}

const programs = new Map<string, MaterialProgram>();

/** Collects a built-in material's textures, and finds the program that materials like it share. */
export class MaterialBuilder {
  readonly #options: Options;
  readonly #fitted: FittedTextures;
  readonly #textures: Record<string, Texture> = {};
  readonly #transforms: Record<string, number[]> = {};
  #structure = "";

  constructor(options: Options) {
    this.#options = options;
    this.#fitted = fitTextures((slot) => options[slot] && (this.#mapping(slot).texture ?? slot));
  }

  /** Undefined if the material has no such texture, or no room for it. */
  lookUp(slot: TextureSlot): Lookup | undefined {
    const name = this.#fitted.boundAs.get(slot);
    if (!name) return undefined;
    const { texture, uvSet = 0, offset, rotation, scale } = this.#mapping(slot);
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
      const rows = mappingRows(offset ?? [0, 0], rotation ?? 0, scale ?? [1, 1]);
      [this.#transforms[`${slot}U`], this.#transforms[`${slot}V`]] = rows;
      this.#structure += "*";
      const point = graph.combine(3, at, 1);
      const u = graph.dot(point, graph.parameter(`${slot}U`, [1, 0, 0]));
      at = graph.combine(2, u, graph.dot(point, graph.parameter(`${slot}V`, [0, 1, 0])));
    }
    return { texel: graph.sample(name, at), at };
  }

  material(outputs: UnlitGraph | MetallicRoughnessGraph): Material {
    const options = this.#options;
    const key = [outputs.model, Object.keys(outputs), this.#structure].join();
    const program = programs.get(key) ?? new MaterialProgram(outputs);
    programs.set(key, program);
    const given = Object.entries(options).filter(([name]) => program.parameters.has(name));
    const parameters = { ...Object.fromEntries(given), ...this.#transforms };
    const material = new Material(program, { ...options, parameters, textures: this.#textures });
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

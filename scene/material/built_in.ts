import type { Color, ColorWithAlpha } from "../color.ts";
import { requireKnown, SceneError } from "../error.ts";
import { Texture } from "../texture.ts";
import * as graph from "./graph.ts";
import { Material, type SurfaceOptions } from "./material.ts";
import type { GraphNode } from "./node.ts";
import { MaterialProgram, type MetallicRoughnessGraph, type UnlitGraph } from "./program.ts";

/** A texture, the UV set that it follows, and a transform as in `KHR_texture_transform`. */
export interface TextureMapping {
  /** What is sampled. */
  readonly texture: Texture;
  /** 0 by default. */
  readonly uvSet?: number;
  /** Added to the UVs last. */
  readonly offset?: readonly [number, number];
  /** In radians, counter-clockwise. */
  readonly rotation?: number;
  /** Multiplies the UVs first. */
  readonly scale?: readonly [number, number];
}

/** The options of {@link unlitMaterial}. `baseColor` is also its parameter. */
export interface UnlitOptions extends SurfaceOptions {
  /** White by default. It multiplies the vertex colour and the texture. */
  readonly baseColor?: Color | ColorWithAlpha;
  /** An sRGB texture. */
  readonly baseColorTexture?: Texture | TextureMapping;
}

/** The options of {@link standardMaterial}. Each number and colour is also a parameter. */
export interface StandardOptions extends UnlitOptions {
  /** 0 by default. */
  readonly metallic?: number;
  /** 0.5 by default. */
  readonly roughness?: number;
  /** A linear texture whose green multiplies the roughness and whose blue the metalness. */
  readonly metallicRoughnessTexture?: Texture | TextureMapping;
  /** A linear texture of tangent-space normals. */
  readonly normalTexture?: Texture | TextureMapping;
  /** How far the normal texture bends the normal; 1 by default. */
  readonly normalScale?: number;
  /** A linear texture whose red shades the environment's light. */
  readonly occlusionTexture?: Texture | TextureMapping;
  /** How much of the occlusion texture applies; 1 by default. */
  readonly occlusionStrength?: number;
  /** Black by default; it may exceed 1. */
  readonly emissive?: Color;
  /** An sRGB texture that multiplies `emissive`. */
  readonly emissiveTexture?: Texture | TextureMapping;
}

const COLOR_TEXTURES = ["baseColorTexture", "emissiveTexture"];
const UNLIT_OPTIONS = [
  ..."name alphaMode alphaCutoff doubleSided lineWidth pointSize".split(" "),
  ..."baseColor baseColorTexture".split(" "),
];
const STANDARD_OPTIONS = [
  ...UNLIT_OPTIONS,
  ..."metallic roughness metallicRoughnessTexture normalTexture normalScale".split(" "),
  ..."occlusionTexture occlusionStrength emissive emissiveTexture".split(" "),
];

/** A texture's texel and the UVs that it was read at. */
interface Lookup {
  texel: GraphNode<4>;
  at: GraphNode<2>;
}

/** Collects a material's textures, and finds the program that materials like it share. */
class MaterialBuilder {
  static readonly #programs = new Map<string, MaterialProgram>();
  readonly #textures: Record<string, Texture> = {};
  readonly #transforms: Record<string, number[]> = {};
  #structure = "";

  lookUp(name: string, given: Texture | TextureMapping | undefined): Lookup | undefined {
    if (!given) return undefined;
    const { texture, uvSet = 0, offset, rotation, scale }: TextureMapping = given instanceof Texture
      ? { texture: given }
      : given;
    if (texture?.colorSpace === "srgb" && !COLOR_TEXTURES.includes(name)) {
      throw new SceneError(
        "invalid-material",
        `Cannot use "${texture.name}" as ${name}: it holds data, so give it colorSpace: "linear"`,
      );
    }
    this.#textures[name] = texture;
    this.#structure += ` ${name}${uvSet}`;
    let at = graph.uv(uvSet);
    if (offset || rotation || scale) {
      const [x, y] = scale ?? [1, 1];
      const cos = Math.cos(rotation ?? 0);
      const sin = Math.sin(rotation ?? 0);
      this.#transforms[`${name}U`] = [cos * x, sin * y, offset?.[0] ?? 0];
      this.#transforms[`${name}V`] = [-sin * x, cos * y, offset?.[1] ?? 0];
      this.#structure += "*";
      const point = graph.combine(3, at, 1);
      const u = graph.dot(point, graph.parameter(`${name}U`, [1, 0, 0]));
      at = graph.combine(2, u, graph.dot(point, graph.parameter(`${name}V`, [0, 1, 0])));
    }
    return { texel: graph.sample(name, at), at };
  }

  baseColor(options: UnlitOptions): GraphNode<4> {
    const color = graph.multiply(graph.parameter("baseColor", [1, 1, 1, 1]), graph.vertexColor());
    const map = this.lookUp("baseColorTexture", options.baseColorTexture);
    return map ? graph.multiply(color, map.texel) : color;
  }

  material(outputs: UnlitGraph | MetallicRoughnessGraph, options: StandardOptions): Material {
    const key = outputs.model + this.#structure;
    const program = MaterialBuilder.#programs.get(key) ?? new MaterialProgram(outputs);
    MaterialBuilder.#programs.set(key, program);
    const given = Object.entries(options).filter(([name]) => program.parameters.has(name));
    const parameters = { ...Object.fromEntries(given), ...this.#transforms };
    return new Material(program, { ...options, parameters, textures: this.#textures });
  }
}

/** A material that shows its colour as it is, whatever the lights and the exposure. */
export function unlitMaterial(options: UnlitOptions = {}): Material {
  requireKnown("an unlit material", options, UNLIT_OPTIONS);
  const builder = new MaterialBuilder();
  return builder.material({ model: "unlit", baseColor: builder.baseColor(options) }, options);
}

/** glTF's metallic-roughness material. */
export function standardMaterial(options: StandardOptions = {}): Material {
  requireKnown("a standard material", options, STANDARD_OPTIONS);
  const { mix, multiply, normalMap, parameter, swizzle } = graph;
  const builder = new MaterialBuilder();
  const finish = builder.lookUp("metallicRoughnessTexture", options.metallicRoughnessTexture);
  const bumps = builder.lookUp("normalTexture", options.normalTexture);
  const shade = builder.lookUp("occlusionTexture", options.occlusionTexture);
  const glow = builder.lookUp("emissiveTexture", options.emissiveTexture);
  const metallic = parameter("metallic", 0);
  const roughness = parameter("roughness", 0.5);
  const emissive = parameter("emissive", [0, 0, 0]);
  return builder.material({
    model: "metallic-roughness",
    baseColor: builder.baseColor(options),
    metallic: finish ? multiply(metallic, swizzle(finish.texel, "b")) : metallic,
    roughness: finish ? multiply(roughness, swizzle(finish.texel, "g")) : roughness,
    normal: bumps && normalMap(swizzle(bumps.texel, "rgb"), parameter("normalScale", 1), bumps.at),
    occlusion: shade && mix(1, swizzle(shade.texel, "r"), parameter("occlusionStrength", 1)),
    emissive: glow ? multiply(emissive, swizzle(glow.texel, "rgb")) : emissive,
  }, options);
}

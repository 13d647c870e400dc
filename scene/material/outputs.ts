/** What a graph can give. The checks, the compiler and the shader's `Surface` all follow this table. */

import type { Literal, Width } from "./node.ts";

export const SHADING_MODELS = ["unlit", "metallic-roughness"] as const;

/** What a lit material may have beyond metallic-roughness. Its shader has only those that it uses. */
export type Layer =
  | "specular"
  | "clearcoat"
  | "sheen"
  | "iridescence"
  | "anisotropy"
  | "transmission"
  | "volume"
  | "dispersion"
  | "diffuseTransmission";

interface Output {
  readonly width: Width;
  /** Whether the unlit model has it too. */
  readonly unlit?: boolean;
  /** The WGSL of its value when the graph leaves it out. */
  readonly otherwise: string;
  /** A WGSL function that its value passes through. */
  readonly through?: string;
  /** The layer that a graph gets by setting it. */
  readonly layer?: Layer;
  /** `otherwise` as numbers, for the parameter that `standardMaterial` makes of it. */
  readonly initial?: Literal;
}

const OWN_NORMAL: Output = {
  width: 3,
  otherwise: "point.normal * point.side",
  through: "normalize",
};

function numberIn(layer: Layer, initial: number): Output {
  return { width: 1, layer, initial, otherwise: initial.toExponential() };
}

function greyIn(layer: Layer, level: number): Output {
  return { width: 3, layer, initial: [level, level, level], otherwise: `vec3f(${level})` };
}

/** Worked out for each pixel. */
export const SURFACE_OUTPUTS = {
  baseColor: { width: 4, unlit: true, otherwise: "vec4f(1.0)" },
  metallic: { width: 1, otherwise: "0.0" },
  roughness: { width: 1, otherwise: "0.5" },
  normal: OWN_NORMAL,
  emissive: { width: 3, otherwise: "vec3f(0.0)" },
  occlusion: { width: 1, otherwise: "1.0" },
  ior: numberIn("specular", 1.5),
  specular: numberIn("specular", 1),
  specularColor: greyIn("specular", 1),
  clearcoat: numberIn("clearcoat", 0),
  clearcoatRoughness: numberIn("clearcoat", 0),
  clearcoatNormal: { ...OWN_NORMAL, layer: "clearcoat" },
  sheenColor: greyIn("sheen", 0),
  sheenRoughness: numberIn("sheen", 0),
  iridescence: numberIn("iridescence", 0),
  iridescenceIor: numberIn("iridescence", 1.3),
  iridescenceThickness: numberIn("iridescence", 400),
  anisotropy: numberIn("anisotropy", 0),
  anisotropyDirection: { width: 3, layer: "anisotropy", otherwise: "vec3f(0.0)", through: "unit" },
  transmission: numberIn("transmission", 0),
  thickness: numberIn("volume", 0),
  attenuationColor: greyIn("volume", 1),
  attenuationDistance: numberIn("volume", 1e30),
  dispersion: numberIn("dispersion", 0),
  diffuseTransmission: numberIn("diffuseTransmission", 0),
  diffuseTransmissionColor: greyIn("diffuseTransmission", 1),
} satisfies Record<string, Output>;

export type SurfaceOutput = keyof typeof SURFACE_OUTPUTS;
export type GraphOutput = SurfaceOutput | "vertexOffset";

export const OUTPUTS: Readonly<Record<GraphOutput, Output>> = {
  ...SURFACE_OUTPUTS,
  vertexOffset: { width: 3, unlit: true, otherwise: "vec3f(0.0)" },
};

export function outputsOf(model: typeof SHADING_MODELS[number]): GraphOutput[] {
  const names = Object.keys(OUTPUTS) as GraphOutput[];
  return names.filter((name) => model !== "unlit" || OUTPUTS[name].unlit);
}

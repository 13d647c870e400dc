/** What a graph can give. The checks, the compiler and the shader's `Surface` all follow this table. */

import type { Width } from "./node.ts";

export const SHADING_MODELS = ["unlit", "metallic-roughness"] as const;

interface Output {
  readonly width: Width;
  /** Whether the unlit model has it too. */
  readonly unlit?: boolean;
  /** The WGSL of its value when the graph leaves it out. */
  readonly otherwise: string;
  /** A WGSL function that its value passes through. */
  readonly through?: string;
}

/** Worked out for each pixel. */
export const SURFACE_OUTPUTS = {
  baseColor: { width: 4, unlit: true, otherwise: "vec4f(1.0)" },
  metallic: { width: 1, otherwise: "0.0" },
  roughness: { width: 1, otherwise: "0.5" },
  normal: { width: 3, otherwise: "point.normal * point.side", through: "normalize" },
  emissive: { width: 3, otherwise: "vec3f(0.0)" },
  occlusion: { width: 1, otherwise: "1.0" },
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

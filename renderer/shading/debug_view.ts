/** The hooks that show what a surface is made of, in place of its light. */

import type { DebugView } from "../../scene/mod.ts";
import { block } from "./text.ts";
import type { ShaderVariant } from "./variant.ts";
import debugView from "./wgsl/debug_view.wgsl" with { type: "text" };
import wireframe from "./wgsl/wireframe.wgsl" with { type: "text" };

const SHOWN_VALUES: Readonly<Record<Exclude<DebugView, "wireframe">, string>> = {
  "normals": "as_stored(surface.normal * 0.5 + 0.5)",
  "base-color": "surface.baseColor.rgb",
  "roughness": "as_stored(vec3f(surface.roughness))",
  "metalness": "as_stored(vec3f(surface.metallic))",
};

/** The wireframe has stages of its own. */
export const WIREFRAME_ENTRIES = {
  vertexEntry: "vertex_wireframe",
  fragmentEntry: "fragment_wireframe",
} as const;

export function wireframeStages({ topology }: ShaderVariant): string {
  return `const HAS_FACES = ${topology === "triangles"};\n${wireframe}`;
}

/** Declares `shade`. */
export function debugViewHook(view: keyof typeof SHOWN_VALUES): string {
  const head = "fn shown_value(surface: Surface) -> vec3f";
  return debugView + block(head, [`return ${SHOWN_VALUES[view]};`]);
}

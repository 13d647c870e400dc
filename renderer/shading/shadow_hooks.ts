/** The part of a material's shader that reads shadow maps. */

import { SHADOWS_WGSL } from "./shadow_structs.ts";
import { LIGHTS_WGSL } from "./structs.ts";
import type { ShaderVariant } from "./variant.ts";
import lightList from "./wgsl/light_list.wgsl" with { type: "text" };
import shadowCatcher from "./wgsl/shadow_catcher.wgsl" with { type: "text" };
import shadows from "./wgsl/shadows.wgsl" with { type: "text" };

export function shadowHooks({ ir }: ShaderVariant): string {
  const catcher = ir.catchesShadow ? LIGHTS_WGSL + lightList + shadowCatcher : "";
  return SHADOWS_WGSL + shadows + catcher;
}

/** Shadow maps: fitting, drawing and reading them. */

export { shadows as drawMaps } from "../passes/shadows.ts";
export { shadowHooks } from "../shading/shadow_hooks.ts";
export { Shadows } from "../shadows/shadows.ts";
export { shadowBindings } from "../shadows/view_shadows.ts";

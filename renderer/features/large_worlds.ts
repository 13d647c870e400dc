/** Placing and culling objects on the GPU, with the pool's passes and occlusion culling. */

export { bundled, newlySeen } from "../passes/bundled.ts";
export { cull } from "../passes/cull.ts";
export { upload } from "../passes/upload.ts";

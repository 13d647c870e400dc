/** Skinning and morphing. */

export { deform } from "../passes/deform.ts";
export { pose } from "../passes/pose.ts";

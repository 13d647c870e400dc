/** Lit materials, lights, the environment and the sky. */

export { environmentsOf } from "../environment/environments.ts";
export { cluster } from "../passes/cluster.ts";
export { sky } from "../passes/sky.ts";
export { litShading } from "../shading/lit_shading.ts";

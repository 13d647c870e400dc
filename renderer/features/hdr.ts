/** What draws on the HDR target, or reads it. */

export { bloom } from "../passes/bloom.ts";
export { toneMap } from "../passes/tone_map.ts";
export { transmission } from "../passes/transmission.ts";

/** How a fragment reaches its target. */

import type { ColorTarget } from "../../rhi/mod.ts";
import { TONE_MAPPINGS } from "../../scene/camera_modes.ts";
import { colorFormatsOf, type TargetFormat } from "../gpu/pipelines.ts";
import { constants } from "../gpu/struct.ts";
import toHdr from "./wgsl/to_hdr.wgsl" with { type: "text" };
import toneMapping from "./wgsl/tone_mapping.wgsl" with { type: "text" };

/** Half floats end at 65504. */
export const MAX_HALF_FLOAT = "65000.0";

/** Declares `tone_map` and `develop`. It needs `view`, and an {@link outputHook}. */
export const TONE_MAPPING_WGSL: string = toneMapping +
  constants({ NEUTRAL: TONE_MAPPINGS.indexOf("neutral"), ACES: TONE_MAPPINGS.indexOf("aces") });

/** A fragment that goes straight to the output. Its light has been tone mapped. */
const TO_OUTPUT = `
const HDR = false;
struct Fragment { @location(0) color: vec4f }
fn fragment_of(color: vec3f, alpha: f32) -> Fragment { return Fragment(vec4f(color, alpha)); }
`;

/** Declares `Fragment` and `fragment_of`. Light is exposed and tone mapped; other colour is not. */
export function outputHook(isHdr: boolean, isLight: boolean): string {
  if (!isHdr) return TO_OUTPUT;
  return `const IS_LIGHT = ${isLight};\nconst BRIGHTEST_STORED = ${MAX_HALF_FLOAT};\n${toHdr}`;
}

export function colorTargets(format: TargetFormat, blend?: ColorTarget["blend"]): ColorTarget[] {
  return colorFormatsOf(format).map((format) => ({ format, blend }));
}

/** How a fragment reaches its target. */

import type { ColorTarget } from "../../rhi/mod.ts";
import { colorFormatsOf, type TargetFormat } from "../gpu/pipelines.ts";
import toHdr from "./wgsl/to_hdr.wgsl" with { type: "text" };
import toOutput from "./wgsl/to_output.wgsl" with { type: "text" };

/** Declares `Fragment` and `fragment_of`. Light is exposed and tone mapped; other colour is not. */
export function outputHook(isHdr: boolean, isLight: boolean): string {
  return isHdr ? `const IS_LIGHT = ${isLight};\n${toHdr}` : toOutput;
}

export function colorTargets(format: TargetFormat, blend?: ColorTarget["blend"]): ColorTarget[] {
  return colorFormatsOf(format).map((format) => ({ format, blend }));
}

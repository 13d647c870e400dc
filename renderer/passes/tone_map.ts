/**
 * Tone maps a view's HDR target onto its output. Without that target, materials tone map their own
 * light.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { drawFullScreen } from "../gpu/full_screen.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { imagesOf } from "../gpu/image_pass.ts";
import { OVER, renderPipeline } from "../gpu/pipelines.ts";
import { outputHook } from "../shading/output.ts";
import toneMapping from "../shading/wgsl/tone_mapping.wgsl" with { type: "text" };
import { bloomFrom } from "./bloom.ts";
import { hdrReader } from "./hdr_source.ts";
import code from "./tone_map.wgsl" with { type: "text" };
import copyCode from "./tone_map_copy.wgsl" with { type: "text" };
import withBloom from "./with_bloom.wgsl" with { type: "text" };

const label = "tone mapping";
const NO_BLOOM = "fn with_bloom(exposed: vec3f, uv: vec2f) -> vec3f { return exposed; }\n";

/** Each sample is limited as the output would limit it. */
const [toUnit, toFloat] = ["1.0", "65000.0"].map((brightest) => {
  const head = `const BRIGHTEST = ${brightest};\n${outputHook(false, true)}${toneMapping}`;
  return {
    plain: hdrReader(label, head + NO_BLOOM + code),
    blooming: hdrReader(label, head + withBloom + code),
  };
});

const copy = renderPipeline(label, fullScreen + copyCode, (format) => ({
  colors: [{ format: format.colorFormat!, blend: OVER }],
  depth: { format: format.depthFormat!, write: false, compare: "always" },
}));

export function toneMap({ scope, commands }: Frame, view: ViewState): void {
  const { output, viewport, textures } = view.settings;
  if (!textures.developed) return;
  const [image] = imagesOf(textures.developed);
  const { plain, blooming } = output.format.colorFormat!.endsWith("float") ? toFloat : toUnit;
  commands.compute(
    textures.bloom ? blooming(view, image, [bloomFrom(textures, 0).input]) : plain(view, image),
  );
  const groups = [image.input];
  commands.draw(output, viewport, drawFullScreen(copy(scope, groups, output.format), groups));
}

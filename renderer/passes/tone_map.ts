/**
 * Tone maps a view's HDR target onto its output. Without that target, materials tone map their own
 * light.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import { drawFullScreen } from "../gpu/full_screen.ts";
import { OVER } from "../gpu/pipelines.ts";
import { outputHook } from "../shading/output.ts";
import toneMapping from "../shading/wgsl/tone_mapping.wgsl" with { type: "text" };
import { bloomGroup } from "./bloom.ts";
import { hdrReader } from "./hdr_source.ts";
import code from "./tone_map.wgsl" with { type: "text" };
import withBloom from "./with_bloom.wgsl" with { type: "text" };

const NO_BLOOM = "fn with_bloom(exposed: vec3f, uv: vec2f) -> vec3f { return exposed; }\n";

const [plain, blooming] = [NO_BLOOM, withBloom].map((hook) =>
  hdrReader("tone mapping", outputHook(false, true) + toneMapping + hook + code, (format) => ({
    colors: [{ format: format.colorFormat!, blend: OVER }],
    depth: { format: format.depthFormat!, write: false, compare: "always" },
  }))
);

export function toneMap({ commands }: Frame, view: ViewState): void {
  const { target, output, viewport, textures: { bloom } } = view.settings;
  if (target === output) return;
  const { pipeline, groups } = bloom
    ? blooming(view, output.format, [bloomGroup(bloom)])
    : plain(view, output.format);
  commands.draw(output, viewport, drawFullScreen(pipeline, groups));
}

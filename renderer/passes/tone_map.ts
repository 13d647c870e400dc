/**
 * Tone maps a view's HDR target onto its output. Without that target, materials tone map their own
 * light.
 */

import type { Frame } from "../frame/state.ts";
import type { ViewState } from "../frame/view.ts";
import type { BindGroup } from "../gpu/bind_group.ts";
import fullScreen from "../gpu/full_screen.wgsl" with { type: "text" };
import { imagesOf } from "../gpu/image_pass.ts";
import { OVER, renderPipeline } from "../gpu/pipelines.ts";
import { drawFullScreen } from "../gpu/steps.ts";
import { MAX_HALF_FLOAT, outputHook, TONE_MAPPING_WGSL } from "../shading/output.ts";
import { bloomFrom } from "./bloom.ts";
import { hdrGroups, hdrReader, hdrSource } from "./hdr_source.ts";
import code from "./tone_map.wgsl" with { type: "text" };
import withBloom from "./with_bloom.wgsl" with { type: "text" };

const label = "tone mapping";
const NO_BLOOM = "fn with_bloom(exposed: vec3f, uv: vec2f) -> vec3f { return exposed; }\n";
/** Lays the tone-mapped picture over the view's part of the output. */
const COPY = `
@group(0) @binding(0) var developed: texture_2d<f32>;
@fragment fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    return textureLoad(developed, vec2u(in.uv * vec2f(textureDimensions(developed))), 0);
}
`;

const overOutput: Parameters<typeof renderPipeline>[2] = (format) => ({
  colors: [{ format: format.colorFormat!, blend: OVER }],
  depth: { format: format.depthFormat!, write: false, compare: "always" },
});

const [plain, blooming] = [NO_BLOOM, withBloom].map((hook) => {
  const shader = outputHook(false, true) + fullScreen + TONE_MAPPING_WGSL + hook + code;
  // Before they are averaged, samples are limited as the output would limit them.
  const upTo = (brightest: string): string => `const BRIGHTEST = ${brightest};\n${shader}`;
  return {
    toUnit: hdrReader(label, upTo("1.0")),
    toFloat: hdrReader(label, upTo(MAX_HALF_FLOAT)),
    bySample: renderPipeline(label, hdrSource(4) + upTo("1.0"), overOutput),
  };
});

const copy = renderPipeline(label, fullScreen + COPY, overOutput);

export function toneMap(frame: Frame, view: ViewState): void {
  const { output, viewport, textures } = view.settings;
  if (!textures.developed) return;
  const { toUnit, toFloat, bySample } = textures.bloom ? blooming : plain;
  const bloom = textures.bloom ? [bloomFrom(textures, 0).input] : [];
  const draw = (pipelineFor: typeof copy, groups: readonly BindGroup[]): void => {
    const pipeline = pipelineFor(frame.scope, groups, output.format);
    frame.commands.draw(output, viewport, drawFullScreen(pipeline, groups));
  };
  if (output.format.samples > 1 && sharesEdges(frame)) {
    return draw(bySample, [...hdrGroups(view), ...bloom]);
  }
  const [image] = imagesOf(textures.developed);
  const develop = output.format.colorFormat!.endsWith("float") ? toFloat : toUnit;
  frame.commands.compute(develop(view, image, bloom));
  draw(copy, [image.input]);
}

/** Whether other drawing may cover part of a pixel on an edge, so that its samples must stay apart. */
function sharesEdges({ views, userPasses }: Frame): boolean {
  return views.length > 1 || userPasses.some(({ at }) => at === "scene");
}

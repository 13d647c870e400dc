/** What the passes that read the HDR target share. */

import type { ViewState } from "../frame/view.ts";
import { type BindGroup, changingGroup, texture } from "../gpu/bind_group.ts";
import { type Image, imagePass } from "../gpu/image_pass.ts";
import type { ComputeStep } from "../gpu/steps.ts";
import { MAX_HALF_FLOAT } from "../shading/output.ts";
import { VIEW } from "../shading/structs.ts";
import code from "./hdr_source.wgsl" with { type: "text" };

const PICTURE_TYPES = { 1: "texture_2d", 4: "texture_multisampled_2d" } as const;

const sourceGroup = changingGroup<ViewState>("HDR target", ["compute", "fragment"]);

/** Declares `light_at` and `paint_at`, over the groups of {@link hdrGroups}. */
export function hdrSource(samples: 1 | 4): string {
  return `alias Picture = ${PICTURE_TYPES[samples]}<f32>;\nconst SAMPLES = ${samples}u;\n` +
    `const BRIGHTEST_READ = ${MAX_HALF_FLOAT};\n` + VIEW.wgsl + code;
}

/** The view, and its HDR target. */
export function hdrGroups(view: ViewState): BindGroup[] {
  const { target: { format: { samples } }, textures: { paint, light } } = view.settings;
  const how = { sampleType: "unfilterable-float", multisampled: samples > 1 } as const;
  return [view.group, sourceGroup(view, [texture(paint!.view, how), texture(light!.view, how)])];
}

/** Fills an image from the HDR target. `more` are groups 2 and up. */
export function hdrReader(
  label: string,
  body: string,
): (view: ViewState, image: Image, more?: readonly BindGroup[]) => ComputeStep {
  const passes = {
    1: imagePass(label, hdrSource(1) + body),
    4: imagePass(label, hdrSource(4) + body),
  };
  return (view, image, more = []) =>
    passes[view.settings.target.format.samples](view.scope, [...hdrGroups(view), ...more], image);
}

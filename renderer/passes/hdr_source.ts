/** What the passes that read the HDR target share. */

import type { ViewState } from "../frame/view.ts";
import { type BindGroup, texture } from "../gpu/bind_group.ts";
import { changingGroup } from "../gpu/changing_group.ts";
import { type Image, type ImagePass, imagePass } from "../gpu/image_pass.ts";
import type { ComputeStep } from "../gpu/steps.ts";
import { VIEW } from "../shading/structs.ts";
import code from "./hdr_source.wgsl" with { type: "text" };

const PICTURE_TYPES = { 1: "texture_2d", 4: "texture_multisampled_2d" } as const;

const sourceGroup = changingGroup<ViewState>("HDR target", ["compute"]);

/** Fills an image, with the view in group 0, the HDR target in group 1, and then `more`. */
export function hdrReader(
  label: string,
  body: string,
): (view: ViewState, image: Image, more?: readonly BindGroup[]) => ComputeStep {
  const passFor = (samples: 1 | 4): ImagePass => {
    const head = `alias Picture = ${PICTURE_TYPES[samples]}<f32>;\nconst SAMPLES = ${samples}u;\n`;
    return imagePass(label, head + VIEW.wgsl + code + body);
  };
  const passes = { 1: passFor(1), 4: passFor(4) };
  return (view, image, more = []) => {
    const { target: { format: { samples } }, textures: { paint, light } } = view.settings;
    const how = { sampleType: "unfilterable-float", multisampled: samples > 1 } as const;
    const source = sourceGroup(view, [texture(paint!.view, how), texture(light!.view, how)]);
    return passes[samples](view.scope, [view.group, source, ...more], image);
  };
}

import type { Rectangle, RenderPass, RenderPassDescriptor, Rgba } from "../encoder.ts";
import type { BundleHandle, TextureViewHandle } from "../handles.ts";
import type { Attachments, BackendRenderPass } from "./backend.ts";
import {
  type Action,
  checkFloat,
  checkInteger,
  checkList,
  quote,
  refuse,
  refuseEnded,
} from "./check.ts";
import { CheckedDraws, type DrawState } from "./draws.ts";
import { checkTargets } from "./pipelines.ts";
import type { Registry } from "./registry.ts";
import type { Resource } from "./resource.ts";
import { checkTextureUsage, mipExtent } from "./textures.ts";
import { ACCESS, type UsageScope } from "./usage_scope.ts";

type View = Resource<"textureView">;

function widthOf({ info }: View): number {
  return mipExtent(info.texture.info.width, info.baseMip);
}

function heightOf({ info }: View): number {
  return mipExtent(info.texture.info.height, info.baseMip);
}

function checkColor(action: Action, color: Rgba): void {
  if (color?.length !== 4) {
    refuse("invalid-argument", action, `a colour is [r, g, b, a], not ${quote(color)}`);
  }
  for (let channel = 0; channel < 4; channel++) {
    checkFloat(action, "a colour channel", color[channel]);
  }
}

export function checkAttachments(
  registry: Registry,
  action: Action,
  descriptor: RenderPassDescriptor,
  scope: UsageScope,
): Attachments {
  let first: View | undefined;
  const attach = (handle: TextureViewHandle, isResolve = false): View => {
    const view = registry.get(action, handle, "textureView");
    const { texture, kind, mipCount, depthOnly } = view.info;
    checkTextureUsage(action, texture, "attachment");
    if (kind !== "2d" || mipCount !== 1 || depthOnly) {
      refuse(
        "incompatible",
        action,
        `${view} cannot be attached; make a "2d" view of one mip, without depthOnly`,
      );
    }
    first ??= view;
    if (widthOf(view) !== widthOf(first) || heightOf(view) !== heightOf(first)) {
      const sizes = [first, view].map((each) => `${each} is ${widthOf(each)}x${heightOf(each)}`);
      refuse("incompatible", action, `attachments must be one size, but ${sizes.join(" and ")}`);
    }
    const samples = isResolve ? 1 : first.info.texture.info.samples;
    if (texture.info.samples !== samples) {
      refuse(
        "incompatible",
        action,
        `${view} has ${texture.info.samples} samples where ${samples} are needed`,
      );
    }
    scope.add(action, view, ACCESS.attachment);
    return view;
  };

  checkList(action, "colors", descriptor.colors, registry.limits.maxColorAttachments);
  const colors: View[] = [];
  const resolves: (View | undefined)[] = [];
  for (const { view, resolve, clear } of descriptor.colors) {
    const color = attach(view);
    if (clear !== undefined) checkColor(action, clear);
    const target = resolve === undefined ? undefined : attach(resolve, true);
    if (target !== undefined) checkResolve(action, color, target);
    colors.push(color);
    resolves.push(target);
  }

  let depth: View | undefined;
  if (descriptor.depth !== undefined) {
    const { view, clear, stencilClear } = descriptor.depth;
    depth = attach(view);
    if (clear !== undefined) checkFloat(action, "depth.clear", clear, 0, 1);
    if (stencilClear !== undefined) {
      checkInteger(action, "depth.stencilClear", stencilClear, 0, 255);
      if (!depth.info.texture.info.traits.stencil) {
        refuse("incompatible", action, `${depth} has no stencil to clear`);
      }
    }
  }

  if (first === undefined) {
    refuse("invalid-argument", action, "it needs a colour or depth attachment");
  }
  const formats = colors.map((color) => color.info.texture.info.format);
  const { samples } = first.info.texture.info;
  const targets = checkTargets(registry, action, formats, depth?.info.texture.info.format, samples);
  return { colors, resolves, depth, width: widthOf(first), height: heightOf(first), targets };
}

function checkResolve(action: Action, source: View, target: View): void {
  const { format, samples, traits } = source.info.texture.info;
  const targetFormat = target.info.texture.info.format;
  if (samples === 1) {
    refuse("incompatible", action, `${source} has one sample, so there is nothing to resolve`);
  }
  if (format !== targetFormat) {
    refuse(
      "incompatible",
      action,
      `${source} is ${format} and cannot resolve to ${target}, which is ${targetFormat}`,
    );
  }
  if (traits.sampleType !== "float") refuse("unsupported", action, `${format} cannot be resolved`);
}

export class CheckedRenderPass extends CheckedDraws implements RenderPass {
  readonly #state: DrawState;
  readonly #backend: BackendRenderPass;
  readonly #attachments: Attachments;

  constructor(state: DrawState, backend: BackendRenderPass, attachments: Attachments) {
    super(state, backend);
    this.#state = state;
    this.#backend = backend;
    this.#attachments = attachments;
  }

  setViewport(rectangle: Rectangle): void {
    this.#backend.setViewport(this.#checkRectangle("set the viewport", rectangle, Number.isFinite));
  }

  setScissor(rectangle: Rectangle): void {
    this.#backend.setScissor(this.#checkRectangle("set the scissor", rectangle, Number.isInteger));
  }

  setStencilReference(reference: number): void {
    const action = "set the stencil reference";
    if (!this.#state.open) refuseEnded(action);
    this.#backend.setStencilReference(checkInteger(action, "it", reference, 0, 255));
  }

  setBlendConstant(color: Rgba): void {
    const action = "set the blend constant";
    if (!this.#state.open) refuseEnded(action);
    checkColor(action, color);
    this.#backend.setBlendConstant(color);
  }

  drawBundle(handle: BundleHandle): void {
    const action = "draw a bundle";
    const state = this.#state;
    if (!state.open) refuseEnded(action);
    const bundle = state.registry.get(action, handle, "bundle");
    state.checkTargets(action, bundle);
    state.scope.merge(action, bundle);
    state.unbind();
    state.draws += bundle.info.draws;
    this.#backend.drawBundle(bundle);
  }

  #checkRectangle(
    action: string,
    rectangle: Rectangle,
    isNumber: (value: number) => boolean,
  ): Rectangle {
    if (!this.#state.open) refuseEnded(action);
    const { x, y, width, height } = rectangle;
    const bounds = this.#attachments;
    const valid = isNumber(x) && isNumber(y) && isNumber(width) && isNumber(height) && width > 0 &&
      height > 0;
    if (valid && x >= 0 && y >= 0 && x + width <= bounds.width && y + height <= bounds.height) {
      return rectangle;
    }
    const found = `${quote(width)}x${quote(height)} at (${quote(x)}, ${quote(y)})`;
    if (!valid) {
      refuse("invalid-argument", action, `${found} is empty, or not a rectangle of pixels`);
    }
    refuse(
      "out-of-range",
      action,
      `${found} leaves the ${bounds.width}x${bounds.height} attachment`,
    );
  }
}

import type {
  BufferCopy,
  BufferToTextureCopy,
  ComputePass,
  ComputePassDescriptor,
  Encoder,
  PassTimestamps,
  RenderPass,
  RenderPassDescriptor,
  TextureCopy,
  TextureToBufferCopy,
} from "../encoder.ts";
import type { BufferHandle, TextureHandle } from "../handles.ts";
import type { BackendEncoder } from "./backend.ts";
import { checkRange, checkWords, getBuffer } from "./buffers.ts";
import {
  type Action,
  checkAligned,
  checkInteger,
  checkSynchronous,
  refuse,
  refuseEnded,
} from "./check.ts";
import { CheckedComputePass } from "./compute_pass.ts";
import { DrawState } from "./draws.ts";
import { checkColorRegion, checkRegion } from "./regions.ts";
import type { Registry } from "./registry.ts";
import { checkAttachments, CheckedRenderPass } from "./render_pass.ts";
import { nameOf, type Resource } from "./resource.ts";
import { checkTextureUsage } from "./textures.ts";
import { UsageScope } from "./usage_scope.ts";

/** What an encoder has recorded. It takes effect only if the submission goes through. */
export class Submission {
  state: "open" | "in-pass" | "ended" = "open";
  draws = 0;
  dispatches = 0;
  /** The colour attachments drawn to. */
  readonly views: (Resource<"textureView"> | undefined)[] = [];
  readonly timestamps: { set: Resource<"timestamps">; index: number }[] = [];
}

export class CheckedEncoder implements Encoder {
  readonly #registry: Registry;
  readonly #submission: Submission;
  readonly #backend: BackendEncoder;

  constructor(registry: Registry, submission: Submission, backend: BackendEncoder) {
    this.#registry = registry;
    this.#submission = submission;
    this.#backend = backend;
  }

  renderPass(descriptor: RenderPassDescriptor, record: (pass: RenderPass) => void): void {
    const action = (): string => `begin ${nameOf("renderPass", descriptor.label)}`;
    this.#checkOpen(action);
    const scope = new UsageScope("pass");
    const attachments = checkAttachments(this.#registry, action, descriptor, scope);
    const set = this.#useTimestamps(action, descriptor.timestamps);
    const state = new DrawState(this.#registry, attachments.targets, scope);
    const pass = this.#backend.beginRenderPass(descriptor, attachments, set);
    const submission = this.#submission;
    submission.views.push(...attachments.colors, ...attachments.resolves);
    submission.state = "in-pass";
    try {
      checkSynchronous(action, record(new CheckedRenderPass(state, pass, attachments)));
    } finally {
      state.open = false;
      submission.state = "open";
      submission.draws += state.draws;
      pass.end();
    }
  }

  computePass(descriptor: ComputePassDescriptor, record: (pass: ComputePass) => void): void {
    const action = (): string => `begin ${nameOf("computePass", descriptor.label)}`;
    this.#checkOpen(action);
    const set = this.#useTimestamps(action, descriptor.timestamps);
    const state = { open: true, dispatches: 0 };
    const pass = this.#backend.beginComputePass(descriptor, set);
    const submission = this.#submission;
    submission.state = "in-pass";
    try {
      checkSynchronous(action, record(new CheckedComputePass(this.#registry, state, pass)));
    } finally {
      state.open = false;
      submission.state = "open";
      submission.dispatches += state.dispatches;
      pass.end();
    }
  }

  copyBuffer({ from, fromOffset = 0, to, toOffset = 0, size }: BufferCopy): void {
    const action = "copy between buffers";
    this.#checkOpen(action);
    const source = getBuffer(this.#registry, action, from, "copy-src");
    const target = getBuffer(this.#registry, action, to, "copy-dst");
    if (source === target) {
      refuse("usage-conflict", action, `${source} is at both ends; copy through another buffer`);
    }
    checkInteger(action, "size", size, 0, Infinity);
    checkWords(action, source, fromOffset, size);
    checkWords(action, target, toOffset, size);
    if (size > 0) this.#backend.copyBuffer(source, fromOffset, target, toOffset, size);
  }

  clearBuffer(handle: BufferHandle, offset = 0, size?: number): void {
    const action = "clear a buffer";
    this.#checkOpen(action);
    const buffer = getBuffer(this.#registry, action, handle, "copy-dst");
    const length = checkWords(action, buffer, offset, size);
    if (length > 0) this.#backend.clearBuffer(buffer, offset, length);
  }

  copyTexture({ from, fromRegion, to, toRegion }: TextureCopy): void {
    const action = "copy between textures";
    this.#checkOpen(action);
    const source = checkRegion(action, this.#getTexture(action, from, "copy-src"), fromRegion);
    const { width, height } = source;
    const texture = this.#getTexture(action, to, "copy-dst");
    const fromFormat = source.texture.info.format;
    const toFormat = texture.info.format;
    if (fromFormat.replace("-srgb", "") !== toFormat.replace("-srgb", "")) {
      const found = `${source.texture} is ${fromFormat} and ${texture} is ${toFormat}`;
      refuse("incompatible", action, found);
    }
    const target = checkRegion(action, texture, { ...toRegion, width, height });
    if (source.texture === texture && source.mip === target.mip && source.layer === target.layer) {
      refuse(
        "usage-conflict",
        action,
        `one mip and layer of ${texture} is at both ends; copy through another`,
      );
    }
    this.#backend.copyTexture(source, target);
  }

  copyBufferToTexture(copy: BufferToTextureCopy): void {
    const { from, fromOffset = 0, to, region } = copy;
    const action = "copy a buffer to a texture";
    this.#checkOpen(action);
    const buffer = getBuffer(this.#registry, action, from, "copy-src");
    const target = checkColorRegion(action, this.#getTexture(action, to, "copy-dst"), region);
    const { bytesPerRow = target.rowBytes } = copy;
    if (copy.bytesPerRow !== undefined) {
      checkInteger(action, "bytesPerRow", bytesPerRow, target.rowBytes, 2 ** 31);
      checkAligned(action, "bytesPerRow", bytesPerRow, 256);
    }
    checkRange(
      action,
      buffer,
      fromOffset,
      bytesPerRow * (target.rows - 1) + target.rowBytes,
      target.texture.info.traits.blockBytes,
    );
    this.#backend.copyBufferToTexture(buffer, fromOffset, target, bytesPerRow);
  }

  copyTextureToBuffer({ from, region, to, toOffset = 0 }: TextureToBufferCopy): void {
    const action = "copy a texture to a buffer";
    this.#checkOpen(action);
    const source = checkColorRegion(action, this.#getTexture(action, from, "copy-src"), region);
    const buffer = getBuffer(this.#registry, action, to, "copy-dst");
    checkRange(
      action,
      buffer,
      toOffset,
      source.rowBytes * source.rows,
      source.texture.info.traits.blockBytes,
    );
    this.#backend.copyTextureToBuffer(source, buffer, toOffset);
  }

  #checkOpen(action: Action): void {
    const { state } = this.#submission;
    if (state === "ended") refuseEnded(action);
    if (state === "in-pass") {
      refuse("invalid-state", action, "a pass is being recorded; do this after its callback");
    }
  }

  #getTexture(
    action: Action,
    handle: TextureHandle,
    usage: "copy-src" | "copy-dst",
  ): Resource<"texture"> {
    const texture = this.#registry.get(action, handle, "texture");
    checkTextureUsage(action, texture, usage);
    return texture;
  }

  #useTimestamps(
    action: Action,
    timestamps: PassTimestamps | undefined,
  ): Resource<"timestamps"> | undefined {
    if (timestamps === undefined) return undefined;
    const set = this.#registry.get(action, timestamps.set, "timestamps");
    const { begin, end } = timestamps;
    if (begin === end) {
      refuse(
        "invalid-argument",
        action,
        "timestamps need a begin or an end index, and the two must differ",
      );
    }
    const indices = [begin, end].filter((index) => index !== undefined);
    for (const index of indices) {
      checkInteger(action, "a timestamp index", index, 0, set.info.count - 1);
    }
    for (const index of indices) this.#submission.timestamps.push({ set, index });
    return set;
  }
}

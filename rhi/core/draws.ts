/** Validates draws. A call that passes allocates nothing: messages are built only to refuse. */

import type { DrawRecorder } from "../encoder.ts";
import type { IndexFormat } from "../formats.ts";
import type { BindGroupHandle, BufferHandle, RenderPipelineHandle } from "../handles.ts";
import type { BackendDraws } from "./backend.ts";
import { Binder } from "./binder.ts";
import { checkRange, refuseEmpty, refuseUsage } from "./buffers.ts";
import { checkChoice, checkInteger, MAX_UINT32, refuse, refuseEnded } from "./check.ts";
import type { Registry } from "./registry.ts";
import { BUFFER_USAGE, type Resource, type Targets } from "./resource.ts";
import { ACCESS, type UsageScope } from "./usage_scope.ts";

const DRAW = "draw";
/** The arguments of an indirect draw are four 32-bit integers, or five if it is indexed. */
const ARGUMENT_BYTES = 4 * 4;
const INDEXED_ARGUMENT_BYTES = 5 * 4;

/** What a pass or bundle has recorded, kept out of the callback's reach. */
export class DrawState {
  open = true;
  draws = 0;
  pipeline: Resource<"renderPipeline"> | undefined = undefined;
  /** Whether the pipeline has been checked against everything set. */
  ready = false;
  readonly binder: Binder;
  readonly vertexBuffers: (Resource<"buffer"> | undefined)[];
  readonly vertexBytes: number[];
  indexBuffer: Resource<"buffer"> | undefined = undefined;
  indexFormat: IndexFormat = "uint16";
  indexCount = 0;

  /** `used` collects what a bundle must hold. */
  constructor(
    readonly registry: Registry,
    readonly targets: Targets,
    readonly scope: UsageScope,
    readonly used?: Set<Resource>,
  ) {
    this.binder = new Binder(registry);
    this.vertexBuffers = new Array(registry.limits.maxVertexBuffers).fill(undefined);
    this.vertexBytes = new Array(registry.limits.maxVertexBuffers).fill(0);
  }

  unbind(): void {
    this.pipeline = undefined;
    this.indexBuffer = undefined;
    this.ready = false;
    this.binder.groups.fill(undefined);
    this.vertexBuffers.fill(undefined);
  }

  checkTargets(action: string, resource: Resource<"renderPipeline" | "bundle">): void {
    const { signature } = resource.info.targets;
    if (signature !== this.targets.signature) {
      refuse(
        "incompatible",
        action,
        `${resource} draws to ${signature}, and the ${this.scope.name} to ${this.targets.signature}`,
      );
    }
  }

  /** Checks what every draw needs, if anything has changed that could matter. */
  prepare(): Resource<"renderPipeline"> {
    if (!this.open) refuseEnded(DRAW);
    const { pipeline } = this;
    if (pipeline === undefined) {
      refuse("missing-binding", DRAW, "no pipeline is set; call setPipeline first");
    }
    if (this.ready) return pipeline;
    this.binder.check(DRAW, pipeline);
    for (let slot = 0; slot < pipeline.info.slots.length; slot++) {
      if (this.vertexBuffers[slot] === undefined) {
        refuse(
          "missing-binding",
          DRAW,
          `${pipeline} needs vertex slot ${slot}; call setVertexBuffer first`,
        );
      }
    }
    this.ready = true;
    return pipeline;
  }

  prepareIndexed(): Resource<"renderPipeline"> {
    const pipeline = this.prepare();
    if (this.indexBuffer === undefined) {
      refuse("missing-binding", DRAW, "no indices are set; call setIndexBuffer first");
    }
    const { strip } = pipeline.info;
    if (strip !== undefined && strip !== this.indexFormat) {
      refuse(
        "incompatible",
        DRAW,
        `${pipeline} draws strips; give it the stripIndexFormat "${this.indexFormat}"`,
      );
    }
    return pipeline;
  }

  /** Checks that the vertex buffers reach this many vertices and instances. */
  checkReach(pipeline: Resource<"renderPipeline">, vertices: number, instances: number): void {
    const { slots } = pipeline.info;
    for (let slot = 0; slot < slots.length; slot++) {
      const { stride, span, perInstance } = slots[slot];
      const count = perInstance ? instances : vertices;
      const needed = (count - 1) * stride + span;
      if (count > 0 && needed > this.vertexBytes[slot]) {
        this.#refuseReach(slot, count, perInstance, needed);
      }
    }
  }

  #refuseReach(slot: number, count: number, perInstance: boolean, needed: number): never {
    const things = perInstance ? "instances" : "vertices";
    const need = `${count} ${things} need ${needed} bytes in vertex slot ${slot}`;
    refuse(
      "out-of-range",
      DRAW,
      `${need}, where ${this.vertexBuffers[slot]} gives ${this.vertexBytes[slot]}`,
    );
  }

  useBuffer(action: string, buffer: Resource<"buffer">): void {
    this.scope.add(action, buffer, ACCESS.read);
    this.used?.add(buffer);
  }
}

/** Checks that `first` and `first + count` are 32-bit. */
function checkRun(noun: string, first: number, count: number): void {
  if (first >>> 0 === first && count >>> 0 === count && first + count <= MAX_UINT32) return;
  checkInteger(DRAW, `the first ${noun}`, first, 0, MAX_UINT32);
  checkInteger(DRAW, `the ${noun} count`, count, 0, MAX_UINT32 - first);
}

export class CheckedDraws implements DrawRecorder {
  readonly #state: DrawState;
  readonly #backend: BackendDraws;

  constructor(state: DrawState, backend: BackendDraws) {
    this.#state = state;
    this.#backend = backend;
  }

  setPipeline(handle: RenderPipelineHandle): void {
    const action = "set a pipeline";
    const state = this.#state;
    if (!state.open) refuseEnded(action);
    const pipeline = state.registry.get(action, handle, "renderPipeline");
    state.checkTargets(action, pipeline);
    state.used?.add(pipeline);
    if (state.pipeline !== pipeline) state.ready = false;
    state.pipeline = pipeline;
    this.#backend.setPipeline(pipeline);
  }

  setBindGroup(index: number, handle: BindGroupHandle, offsets?: ArrayLike<number>): void {
    const action = "set a bind group";
    const state = this.#state;
    if (!state.open) refuseEnded(action);
    const group = state.binder.resolve(index, handle, offsets);
    state.scope.merge(action, group);
    state.used?.add(group);
    const { groups } = state.binder;
    if (groups[index]?.info.layout !== group.info.layout) state.ready = false;
    groups[index] = group;
    this.#backend.setBindGroup(index, group, offsets);
  }

  setVertexBuffer(slot: number, handle: BufferHandle, offset = 0, size?: number): void {
    const action = "set a vertex buffer";
    const state = this.#state;
    if (!state.open) refuseEnded(action);
    checkInteger(action, "the slot", slot, 0, state.vertexBuffers.length - 1, "limit-exceeded");
    const buffer = state.registry.get(action, handle, "buffer");
    if ((buffer.info.usage & BUFFER_USAGE.vertex) === 0) refuseUsage(action, buffer, "vertex");
    const bytes = checkRange(action, buffer, offset, size, 4);
    if (bytes === 0) refuseEmpty(action, buffer, offset);
    state.useBuffer(action, buffer);
    state.vertexBuffers[slot] = buffer;
    state.vertexBytes[slot] = bytes;
    this.#backend.setVertexBuffer(slot, buffer, offset, bytes);
  }

  setIndexBuffer(handle: BufferHandle, format: IndexFormat, offset = 0): void {
    const action = "set an index buffer";
    const state = this.#state;
    if (!state.open) refuseEnded(action);
    if (format !== "uint16" && format !== "uint32") {
      checkChoice(action, "the format", format, ["uint16", "uint32"]);
    }
    const width = format === "uint16" ? 2 : 4;
    const buffer = state.registry.get(action, handle, "buffer");
    if ((buffer.info.usage & BUFFER_USAGE.index) === 0) refuseUsage(action, buffer, "index");
    const bytes = checkRange(action, buffer, offset, undefined, width);
    if (bytes < width) refuseEmpty(action, buffer, offset);
    state.useBuffer(action, buffer);
    state.indexBuffer = buffer;
    state.indexFormat = format;
    state.indexCount = Math.floor(bytes / width);
    this.#backend.setIndexBuffer(buffer, format, offset);
  }

  draw(vertexCount: number, instanceCount = 1, firstVertex = 0, firstInstance = 0): void {
    const state = this.#state;
    const pipeline = state.prepare();
    checkRun("vertex", firstVertex, vertexCount);
    checkRun("instance", firstInstance, instanceCount);
    state.checkReach(pipeline, firstVertex + vertexCount, firstInstance + instanceCount);
    state.draws++;
    this.#backend.draw(vertexCount, instanceCount, firstVertex, firstInstance);
  }

  drawIndexed(
    indexCount: number,
    instanceCount = 1,
    firstIndex = 0,
    baseVertex = 0,
    firstInstance = 0,
  ): void {
    const state = this.#state;
    const pipeline = state.prepareIndexed();
    checkRun("index", firstIndex, indexCount);
    checkRun("instance", firstInstance, instanceCount);
    if ((baseVertex | 0) !== baseVertex) {
      checkInteger(DRAW, "the base vertex", baseVertex, -(2 ** 31), 2 ** 31 - 1);
    }
    if (firstIndex + indexCount > state.indexCount) {
      const run = `indices ${firstIndex} to ${firstIndex + indexCount}`;
      refuse(
        "out-of-range",
        DRAW,
        `${run} lie outside ${state.indexBuffer}, which gives ${state.indexCount}`,
      );
    }
    state.checkReach(pipeline, 0, firstInstance + instanceCount);
    state.draws++;
    this.#backend.drawIndexed(indexCount, instanceCount, firstIndex, baseVertex, firstInstance);
  }

  drawIndirect(handle: BufferHandle, offset: number): void {
    this.#state.prepare();
    const buffer = this.#useArguments(handle, offset, ARGUMENT_BYTES);
    this.#backend.drawIndirect(buffer, offset);
  }

  drawIndexedIndirect(handle: BufferHandle, offset: number): void {
    this.#state.prepareIndexed();
    const buffer = this.#useArguments(handle, offset, INDEXED_ARGUMENT_BYTES);
    this.#backend.drawIndexedIndirect(buffer, offset);
  }

  #useArguments(handle: BufferHandle, offset: number, bytes: number): Resource<"buffer"> {
    const state = this.#state;
    const buffer = state.registry.get(DRAW, handle, "buffer");
    if ((buffer.info.usage & BUFFER_USAGE.indirect) === 0) refuseUsage(DRAW, buffer, "indirect");
    checkRange(DRAW, buffer, offset, bytes, 4);
    state.useBuffer(DRAW, buffer);
    state.draws++;
    return buffer;
  }
}

import type { DeviceLimits, Feature } from "../capabilities.ts";
import type * as descriptors from "../descriptors.ts";
import type { Device, DeviceStats, Leak, ResourceName } from "../device.ts";
import type { DrawRecorder, Encoder } from "../encoder.ts";
import type { RhiError } from "../errors.ts";
import type * as handles from "../handles.ts";
import type { Handle, ResourceKind } from "../handles.ts";
import type {
  ComputePipelineDescriptor,
  RenderPipelineDescriptor,
} from "../pipeline_descriptors.ts";
import type { Backend, Described } from "./backend.ts";
import { defineBindGroup, defineLayout } from "./bindings.ts";
import { checkRange, checkWords, defineBuffer } from "./buffers.ts";
import { recordBundle } from "./bundles.ts";
import { checkBytes, checkInteger, checkSynchronous, refuse } from "./check.ts";
import { CheckedEncoder, Submission } from "./checked_encoder.ts";
import { Counters } from "./counters.ts";
import { Lifecycle } from "./lifecycle.ts";
import { defineComputePipeline, defineRenderPipeline } from "./pipelines.ts";
import { checkColorRegion, checkRegion } from "./regions.ts";
import type { Registry } from "./registry.ts";
import { nameOf, Resource } from "./resource.ts";
import { defineSampler } from "./samplers.ts";
import { defineShader } from "./shaders.ts";
import { checkTextureUsage, defineTexture, defineView } from "./textures.ts";

const MAX_TIMESTAMPS = 4096;

/** The device that callers get: it validates, counts and owns lifetimes, above any backend. */
export class CheckedDevice implements Device {
  readonly limits: DeviceLimits;
  readonly features: ReadonlySet<Feature>;
  readonly lost: Promise<RhiError>;
  readonly #life: Lifecycle;
  readonly #registry: Registry;
  readonly #counters = new Counters();

  constructor(backend: Backend) {
    this.#life = new Lifecycle(backend);
    this.#registry = this.#life.registry;
    this.limits = this.#registry.limits;
    this.features = this.#registry.features;
    this.lost = this.#life.lost;
  }

  /** A device's internals, for a backend's surface factory. The device must be of that backend. */
  static internals<B extends Backend>(
    device: Device,
    type: abstract new (...parameters: never[]) => B,
  ): { life: Lifecycle; backend: B } {
    if (#life in device) {
      const life = device.#life;
      life.checkUsable("create a surface");
      if (life.backend instanceof type) return { life, backend: life.backend };
    }
    refuse("incompatible", "create a surface", "the device is not of the same backend");
  }

  get #backend(): Backend {
    return this.#life.backend;
  }

  get isLost(): boolean {
    return this.#life.loss !== undefined;
  }

  createBuffer(descriptor: descriptors.BufferDescriptor): handles.BufferHandle {
    this.#life.checkUsable("create a buffer");
    const buffer = defineBuffer(this.#registry, descriptor);
    const handle = this.#create(buffer);
    if (descriptor.data === undefined) return handle;
    try {
      this.#upload(buffer, 0, checkBytes("create a buffer", descriptor.data));
    } catch (error) {
      this.#retire(buffer);
      throw error;
    }
    return handle;
  }

  createTexture(descriptor: descriptors.TextureDescriptor): handles.TextureHandle {
    this.#life.checkUsable("create a texture");
    return this.#create(defineTexture(this.#registry, descriptor));
  }

  createTextureView(
    texture: handles.TextureHandle,
    descriptor: descriptors.TextureViewDescriptor = {},
  ): handles.TextureViewHandle {
    const action = "create a texture view";
    this.#life.checkUsable(action);
    return this.#create(defineView(this.#registry.get(action, texture, "texture"), descriptor));
  }

  createSampler(descriptor: descriptors.SamplerDescriptor = {}): handles.SamplerHandle {
    this.#life.checkUsable("create a sampler");
    return this.#create(defineSampler(descriptor));
  }

  createShader(descriptor: descriptors.ShaderDescriptor): handles.ShaderHandle {
    this.#life.checkUsable("create a shader");
    return this.#create(defineShader(descriptor));
  }

  createBindGroupLayout(
    descriptor: descriptors.BindGroupLayoutDescriptor,
  ): handles.BindGroupLayoutHandle {
    this.#life.checkUsable("create a bind group layout");
    return this.#create(defineLayout(this.#registry, descriptor));
  }

  createBindGroup(descriptor: descriptors.BindGroupDescriptor): handles.BindGroupHandle {
    this.#life.checkUsable("create a bind group");
    return this.#create(defineBindGroup(this.#registry, descriptor));
  }

  createRenderPipeline(descriptor: RenderPipelineDescriptor): handles.RenderPipelineHandle {
    this.#life.checkUsable("create a render pipeline");
    return this.#create(defineRenderPipeline(this.#registry, descriptor));
  }

  createComputePipeline(descriptor: ComputePipelineDescriptor): handles.ComputePipelineHandle {
    this.#life.checkUsable("create a compute pipeline");
    return this.#create(defineComputePipeline(this.#registry, descriptor));
  }

  createTimestamps(
    { label = "", count }: descriptors.TimestampsDescriptor,
  ): handles.TimestampsHandle {
    const action = `create ${nameOf("timestamps", label)}`;
    this.#life.checkUsable(action);
    this.#registry.require(action, "timestamp-query", "timing passes");
    checkInteger(action, "count", count, 1, MAX_TIMESTAMPS, "limit-exceeded");
    return this.#create(
      new Resource("timestamps", label, { count, written: new Array(count).fill(false) }),
    );
  }

  createBundle(
    descriptor: descriptors.BundleDescriptor,
    record: (draws: DrawRecorder) => void,
  ): handles.BundleHandle {
    this.#life.checkUsable("create a bundle");
    return this.#life.record(() =>
      this.#register(recordBundle(this.#registry, this.#backend, descriptor, record))
    );
  }

  release(handle: handles.AnyHandle): void {
    const resource = this.#getAny("release a resource", handle);
    if (resource.borrowed) {
      refuse("in-use", `release ${resource}`, "its surface owns it; present the surface instead");
    }
    if (resource.holders > 0) {
      const [holder, ...others] = this.#registry.holdersOf(resource);
      const problem = others.length === 0
        ? `${holder} holds it; release that first`
        : `${holder} and ${others.length} more hold it; release those first`;
      refuse("in-use", `release ${resource}`, problem);
    }
    this.#retire(resource);
  }

  isLive(handle: handles.AnyHandle): boolean {
    return this.#registry.find(handle) !== undefined;
  }

  dependants(handle: handles.AnyHandle): ResourceName[] {
    const holders = this.#registry.holdersOf(this.#getAny("list dependants", handle));
    return holders.map(({ kind, label }) => ({ kind, label }));
  }

  describeTexture(texture: handles.TextureHandle): Required<descriptors.TextureDescriptor> {
    const { traits: _, bytes: __, ...descriptor } =
      this.#registry.get("describe a texture", texture, "texture").info;
    return { ...descriptor, usage: [...descriptor.usage] };
  }

  writeBuffer(handle: handles.BufferHandle, offset: number, data: ArrayBufferView): void {
    const action = "write to a buffer";
    this.#life.checkUsable(action);
    const buffer = this.#registry.get(action, handle, "buffer");
    const bytes = checkBytes(action, data);
    checkWords(action, buffer, offset, bytes.length);
    this.#upload(buffer, offset, bytes);
  }

  writeTexture(
    handle: handles.TextureHandle,
    data: ArrayBufferView,
    region?: descriptors.TextureRegion,
  ): void {
    const action = "write to a texture";
    this.#life.checkUsable(action);
    const target = checkColorRegion(action, this.#registry.get(action, handle, "texture"), region);
    const { texture, width, height, rowBytes, rows } = target;
    const bytes = checkBytes(action, data);
    const size = rowBytes * rows;
    if (bytes.length !== size) {
      const { format } = texture.info;
      const need = `${width}x${height} texels of ${texture} (${format}) take ${size} bytes`;
      refuse("out-of-range", action, `${need} in unpadded rows, and the data has ${bytes.length}`);
    }
    this.#backend.writeTexture(target, bytes);
    this.#counters.countUpload(bytes.length);
  }

  readBuffer(handle: handles.BufferHandle, offset = 0, size?: number): Promise<Uint8Array> {
    return this.#wait("read a buffer", (action) => {
      const buffer = this.#registry.get(action, handle, "buffer");
      const length = checkRange(action, buffer, offset, size, 1);
      return length === 0
        ? Promise.resolve(new Uint8Array())
        : this.#backend.readBuffer(buffer, offset, length);
    });
  }

  readTexture(
    handle: handles.TextureHandle,
    region?: descriptors.TextureRead,
  ): Promise<Uint8Array> {
    return this.#wait("read a texture", (action) => {
      const texture = this.#registry.get(action, handle, "texture");
      checkTextureUsage(action, texture, "copy-src");
      if (texture.info.traits.blockBytes === 0) {
        refuse(
          "unsupported",
          action,
          `${texture} is ${texture.info.format}, which has no defined bytes; use depth32float`,
        );
      }
      return this.#backend.readTexture(checkRegion(action, texture, region), !!region?.repeated);
    });
  }

  readTimestamps(handle: handles.TimestampsHandle): Promise<BigUint64Array> {
    return this.#wait(
      "read timestamps",
      (action) => this.#backend.readTimestamps(this.#registry.get(action, handle, "timestamps")),
    );
  }

  submit(record: (encoder: Encoder) => void): void {
    const life = this.#life;
    life.checkUsable("submit");
    life.checkNotRecording("submit");
    life.throwUnreported();
    const submission = new Submission();
    life.record(() => {
      const commands = this.#backend.beginCommands();
      try {
        checkSynchronous(
          "submit",
          record(new CheckedEncoder(this.#registry, submission, commands)),
        );
      } finally {
        submission.state = "ended";
      }
      commands.submit();
    });
    for (const view of submission.views) if (view?.borrowed) life.frames.set(view, true);
    for (const { set, index } of submission.timestamps) set.info.written[index] = true;
    this.#counters.countSubmit(submission.draws, submission.dispatches);
  }

  throttle(): Promise<void> {
    return this.#life.closed || this.isLost ? Promise.resolve() : this.#backend.throttle();
  }

  flush(): Promise<void> {
    return this.#wait("flush", () => this.#backend.flush());
  }

  stats(): DeviceStats {
    return this.#counters.snapshot();
  }

  async close(): Promise<Leak[]> {
    const life = this.#life;
    if (life.closed) return [];
    life.checkNotRecording("close the device");
    const surfaces = [...life.surfaces];
    for (const [surface] of surfaces) surface.close();
    const resources = [...this.#registry.live];
    for (const resource of resources) this.#retire(resource);
    life.closed = true;
    await life.closeBackend();
    if (!this.isLost) life.throwUnreported();
    return [
      ...resources.map(({ kind, label }): Leak => ({ kind, label })),
      ...surfaces.map(([, label]): Leak => ({ kind: "surface", label })),
    ];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  #create<Kind extends Described["kind"]>(resource: Resource<Kind>): Handle<Kind> {
    resource.native = this.#backend.create(resource as Resource as Described);
    return this.#register(resource);
  }

  #register<Kind extends ResourceKind>(resource: Resource<Kind>): Handle<Kind> {
    const handle = this.#registry.add(resource);
    this.#counters.countCreate(resource);
    return handle;
  }

  #retire(resource: Resource): void {
    this.#counters.countRelease(resource);
    this.#life.retire(resource);
  }

  /** A live resource of any kind. It works on a lost device, but not on a closed one. */
  #getAny(action: string, handle: handles.AnyHandle): Resource {
    if (this.#life.closed) this.#life.checkUsable(action);
    return this.#registry.find(handle) ?? this.#registry.reject(action, handle);
  }

  #upload(buffer: Resource<"buffer">, offset: number, bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#backend.writeBuffer(buffer, offset, bytes);
    this.#counters.countUpload(bytes.length);
  }

  /** Waits for the GPU. A result counts only if nothing went wrong before it. */
  async #wait<T>(action: string, start: (action: string) => Promise<T>): Promise<T> {
    this.#life.checkUsable(action);
    this.#life.checkNotRecording(action);
    const result = await start(action);
    if (this.isLost) this.#life.checkUsable(action);
    this.#life.throwUnreported();
    return result;
  }
}

import type { DeviceLimits, Feature } from "./capabilities.ts";
import type {
  BindGroupDescriptor,
  BindGroupLayoutDescriptor,
  BufferDescriptor,
  BundleDescriptor,
  SamplerDescriptor,
  ShaderDescriptor,
  TextureDescriptor,
  TextureRead,
  TextureRegion,
  TextureViewDescriptor,
  TimestampsDescriptor,
} from "./descriptors.ts";
import type { DrawRecorder, Encoder } from "./encoder.ts";
import type { RhiError } from "./errors.ts";
import type { TextureFormat } from "./formats.ts";
import type {
  AnyHandle,
  BindGroupHandle,
  BindGroupLayoutHandle,
  BufferHandle,
  BundleHandle,
  ComputePipelineHandle,
  RenderPipelineHandle,
  ResourceKind,
  SamplerHandle,
  ShaderHandle,
  TextureHandle,
  TextureViewHandle,
  TimestampsHandle,
} from "./handles.ts";
import type {
  ComputePipelineDescriptor,
  RenderPipelineDescriptor,
} from "./pipeline_descriptors.ts";

/** A resource as people know it. */
export interface ResourceName {
  /** What it is. */
  readonly kind: ResourceKind | "surface";
  /** Its label, or "" if it was given none. */
  readonly label: string;
}

/** A resource that was still live when its device closed. */
export type Leak = ResourceName;

/** A device's counters. All but `live` and the two sizes only ever rise. */
export interface DeviceStats {
  /** Draws submitted, with indirect ones and those in bundles. */
  readonly draws: number;
  /** Dispatches submitted. */
  readonly dispatches: number;
  /** Calls of `submit` that succeeded. */
  readonly submits: number;
  /** Writes to buffers and textures, with buffers' initial data. */
  readonly uploads: number;
  /** The bytes in those writes. */
  readonly bytesWritten: number;
  /** Resources created so far. A surface's frames do not count. */
  readonly created: Readonly<Record<ResourceKind, number>>;
  /** Resources not yet released. */
  readonly live: Readonly<Record<ResourceKind, number>>;
  /** The logical size of all live buffers. */
  readonly bufferBytes: number;
  /** The size of all live textures, without the driver's padding. */
  readonly textureBytes: number;
}

/**
 * One GPU. A wrong call throws an {@linkcode RhiError} and changes nothing.
 *
 * Once the device is lost, calls that need the GPU throw "device-lost"; `release`, `close` and the
 * queries keep working, so that owners can clean up as usual.
 */
export interface Device extends AsyncDisposable {
  /** How much the device can take. */
  readonly limits: DeviceLimits;
  /** Its optional abilities. */
  readonly features: ReadonlySet<Feature>;
  /**
   * Resolves when the device is lost. Closing it is not a loss. If the runtime gave the device up for
   * lack of memory, the error's `cause` is that "out-of-memory" error.
   */
  readonly lost: Promise<RhiError>;
  /** Whether the device is known to be lost. */
  readonly isLost: boolean;

  /** Creates a buffer. */
  createBuffer(descriptor: BufferDescriptor): BufferHandle;
  /** Creates a texture. */
  createTexture(descriptor: TextureDescriptor): TextureHandle;
  /** Creates a view, which holds its texture. */
  createTextureView(texture: TextureHandle, descriptor?: TextureViewDescriptor): TextureViewHandle;
  /** Creates a sampler. */
  createSampler(descriptor?: SamplerDescriptor): SamplerHandle;
  /**
   * Compiles a shader. A mistake is a "shader-invalid" error with a `location`: thrown here under
   * Deno, and by the next `submit` or `flush` in a browser, which compiles in the background.
   */
  createShader(descriptor: ShaderDescriptor): ShaderHandle;
  /** Creates a bind group layout. */
  createBindGroupLayout(descriptor: BindGroupLayoutDescriptor): BindGroupLayoutHandle;
  /** Creates a bind group. */
  createBindGroup(descriptor: BindGroupDescriptor): BindGroupHandle;
  /** Creates a render pipeline. */
  createRenderPipeline(descriptor: RenderPipelineDescriptor): RenderPipelineHandle;
  /** Creates a compute pipeline. */
  createComputePipeline(descriptor: ComputePipelineDescriptor): ComputePipelineHandle;
  /** Records draws once, to be replayed by `drawBundle`. The bundle holds what they use. */
  createBundle(descriptor: BundleDescriptor, record: (draws: DrawRecorder) => void): BundleHandle;
  /** Creates a set of timestamps for passes to write. */
  createTimestamps(descriptor: TimestampsDescriptor): TimestampsHandle;

  /** Retires a handle at once; the object goes when the GPU has finished with it. */
  release(handle: AnyHandle): void;
  /** Whether a handle names a live resource of this device. */
  isLive(handle: AnyHandle): boolean;
  /** The live resources that hold this one, and so block its release. */
  dependants(handle: AnyHandle): ResourceName[];
  /** A texture's descriptor, with the defaults filled in. */
  describeTexture(texture: TextureHandle): Required<TextureDescriptor>;

  /**
   * Writes bytes, ahead of all work in the next submission. The offset is a multiple of 4, and so
   * is the length unless the write reaches the buffer's end.
   */
  writeBuffer(buffer: BufferHandle, offset: number, data: ArrayBufferView): void;
  /** Fills a region of a single-sampled colour texture from unpadded rows, top row first. */
  writeTexture(texture: TextureHandle, data: ArrayBufferView, region?: TextureRegion): void;
  /** Reads bytes as the work submitted so far leaves them. It waits for the GPU. */
  readBuffer(buffer: BufferHandle, offset?: number, size?: number): Promise<Uint8Array>;
  /** Reads a region of a "copy-src" texture as unpadded rows. It waits for the GPU. */
  readTexture(texture: TextureHandle, region?: TextureRead): Promise<Uint8Array>;
  /** Reads a set in nanoseconds, with 0 for an index never written. It waits for the GPU. */
  readTimestamps(timestamps: TimestampsHandle): Promise<BigUint64Array>;

  /** Records work and sends it to the GPU. If `record` throws, nothing is sent. */
  submit(record: (encoder: Encoder) => void): void;
  /**
   * Keeps a frame loop from running ahead of the GPU: await it once per frame, and only a few
   * frames are ever queued. Most calls cost nothing. It never rejects.
   */
  throttle(): Promise<void>;
  /** Waits for all submitted work, frees what was released, and throws any error still unreported. */
  flush(): Promise<void>;
  /** A snapshot of the counters. */
  stats(): DeviceStats;
  /**
   * Frees everything and lists what had not been released. It throws, after freeing, if a backend
   * error is still unreported. Later calls return an empty list.
   */
  close(): Promise<Leak[]>;
}

/** Something to present frames to. A device can have several. */
export interface Surface extends Disposable {
  /** Pixels across; may be 0. */
  readonly width: number;
  /** Pixels down; may be 0. */
  readonly height: number;
  /** The format of the view that `acquire` gives. */
  readonly format: TextureFormat;
  /** What was asked for and could not be had, such as a present mode. */
  readonly notices: readonly string[];
  /** Whether the surface or its device has been closed. */
  readonly closed: boolean;
  /** Sets the size of the frames acquired from now on. */
  resize(width: number, height: number): void;
  /**
   * Gives the next frame's attachment, which the surface owns and `present` retires. After
   * "surface-outdated" or "surface-timeout", skip the frame and try again; after "surface-lost",
   * make a new surface. A zero size is refused with "surface-empty". With `transparent`, a browser's
   * canvas shows the page through the frame, whose colours must be multiplied by its alpha.
   */
  acquire(options?: { readonly transparent?: boolean }): TextureViewHandle;
  /** Shows the acquired frame. It can fail as `acquire` does; either way the frame is over. */
  present(): void;
  /** Lets go of the window, which stays its owner's. Closing twice is harmless. */
  close(): void;
}

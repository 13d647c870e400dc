import {
  DEFAULT_LIMITS,
  type DeviceLimits,
  type Feature,
  FEATURES,
  type LimitName,
} from "../capabilities.ts";
import type { Backend, BackendBundle, BackendEncoder, Described } from "../core/backend.ts";
import { alignUp, printable } from "../core/check.ts";
import { nameOf, type Region, type Resource, type Targets } from "../core/resource.ts";
import { RhiError } from "../errors.ts";
import { ShaderRefusedError } from "../shader_refused.ts";
import { BufferPool } from "./buffer_pool.ts";
import { ROW_ALIGNMENT, texelOrigin, WebGpuEncoder } from "./encoder.ts";
import { Memory } from "./memory.ts";
import { Monitor } from "./monitor.ts";
import { WebGpuBundle } from "./passes.ts";
import { Queue } from "./queue.ts";
import { compilerMessageFor, createNative, native } from "./resources.ts";
import { SpareStaging } from "./spare_staging.ts";

export class WebGpuBackend implements Backend {
  readonly limits: DeviceLimits;
  readonly features: ReadonlySet<Feature>;
  readonly monitor: Monitor;
  readonly queue: Queue;
  readonly #memory: Memory;
  readonly #pool: BufferPool;
  readonly #spare = new SpareStaging();
  readonly #reads = new Set<Promise<unknown>>();

  constructor(
    device: GPUDevice,
    readonly timestampPeriod: number,
    safeWait?: () => boolean,
  ) {
    const limits = { ...DEFAULT_LIMITS };
    for (const name of Object.keys(limits) as LimitName[]) {
      limits[name] = device.limits[name] ?? limits[name];
    }
    this.limits = { ...limits, maxBindGroups: DEFAULT_LIMITS.maxBindGroups };
    this.features = new Set(FEATURES.filter((feature) => device.features.has(feature)));
    this.monitor = new Monitor(device);
    this.queue = new Queue(this.monitor, safeWait);
    this.#memory = new Memory(this.monitor, this.queue);
    this.#pool = new BufferPool(this.queue, this.#memory);
  }

  get device(): GPUDevice {
    return this.monitor.device;
  }

  connect(report: (error: RhiError) => void): void {
    this.monitor.report = report;
  }

  create(resource: Described): unknown {
    if (resource.kind === "shader") return this.monitor.compile(resource);
    // A view needs no error scope: validation has checked all of it, and frames make many.
    if (resource.kind === "textureView") return createNative(this.device, resource);
    const spare = resource.kind === "buffer" && this.#pool.take(resource.info);
    if (spare) return spare;
    const { device, monitor } = this;
    const action = (): string => `create ${resource}`;
    const create = (): unknown => createNative(device, resource);
    if (resource.kind === "buffer") {
      return this.#memory.allocate(action, resource.info.size, create);
    }
    if (resource.kind === "texture") {
      return this.#memory.allocate(action, resource.info.bytes, create);
    }
    if (resource.kind !== "renderPipeline" && resource.kind !== "computePipeline") {
      return monitor.guard(action, create);
    }
    // Validation has checked everything except whether the shader agrees with the pipeline.
    const pipeline = monitor.unlessRefused(() => monitor.guard(action, create, "incompatible"));
    if (pipeline) return pipeline;
    throw new ShaderRefusedError(`${resource}`, compilerMessageFor(device, resource));
  }

  destroy(resource: Resource): void {
    // WebGPU keeps the memory until submitted work is done. Other kinds go with their wrappers.
    if (resource.is("buffer")) this.#pool.give(native(resource), resource.info);
    if (resource.is("texture") || resource.is("timestamps")) native(resource).destroy();
    this.#spare.drop(resource);
  }

  beginBundle(label: string, { colors, depth, samples }: Targets): BackendBundle {
    const encoder = this.device.createRenderBundleEncoder({
      label,
      colorFormats: [...colors],
      depthStencilFormat: depth,
      sampleCount: samples,
    });
    return new WebGpuBundle(
      encoder,
      () =>
        this.monitor.guard(`create ${nameOf("bundle", label)}`, () => encoder.finish({ label })),
    );
  }

  beginCommands(): BackendEncoder {
    const encoder = this.device.createCommandEncoder();
    return new WebGpuEncoder(
      encoder,
      () => this.monitor.guard("submit", () => this.queue.submit([encoder.finish()])),
    );
  }

  writeBuffer(buffer: Resource<"buffer">, offset: number, data: Uint8Array): void {
    if (data.length % 4 !== 0) {
      const padded = new Uint8Array(alignUp(data.length, 4));
      padded.set(data);
      data = padded;
    }
    const write = (first: number, words: number): void => {
      const part = words * 4 === data.length ? data : data.subarray(first * 4, (first + words) * 4);
      this.queue.writeBuffer(native(buffer), offset + first * 4, part);
    };
    this.#memory.upload(() => `write to ${buffer}`, data.length / 4, 4, write);
  }

  writeTexture(region: Region, data: Uint8Array): void {
    const { texture, width, height, rowBytes, rows } = region;
    // A row of a compressed format is several texels high.
    const rowHeight = Math.ceil(height / rows);
    const write = (first: number, count: number): void => {
      const top = first * rowHeight;
      const origin = texelOrigin({ ...region, y: region.y + top });
      const size = [width, Math.min(count * rowHeight, height - top), 1];
      this.queue.writeTexture(origin, data.subarray(first * rowBytes), rowBytes, size);
    };
    this.#memory.upload(() => `write to ${texture}`, rows, alignUp(rowBytes, ROW_ALIGNMENT), write);
  }

  async readBuffer(buffer: Resource<"buffer">, offset: number, size: number): Promise<Uint8Array> {
    const skipped = offset % 4;
    const length = alignUp(skipped + size, 4);
    const bytes = await this.#read(buffer, length, (encoder, staging) => {
      encoder.copyBufferToBuffer(native(buffer), offset - skipped, staging, 0, length);
    });
    return length === size ? bytes : bytes.slice(skipped, skipped + size);
  }

  async readTexture(region: Region, repeated: boolean): Promise<Uint8Array> {
    const { texture, width, height, rowBytes, rows } = region;
    const bytesPerRow = alignUp(rowBytes, ROW_ALIGNMENT);
    const copy = (encoder: GPUCommandEncoder, buffer: GPUBuffer): void =>
      encoder.copyTextureToBuffer(texelOrigin(region), { buffer, bytesPerRow }, [width, height, 1]);
    const reusesStaging = repeated && this.monitor.immediate;
    const padded = await this.#read(texture, bytesPerRow * rows, copy, reusesStaging);
    if (bytesPerRow === rowBytes) return padded;
    const bytes = new Uint8Array(rowBytes * rows);
    for (let row = 0; row < rows; row++) {
      bytes.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
    }
    return bytes;
  }

  async readTimestamps(set: Resource<"timestamps">): Promise<BigUint64Array> {
    const { count, written } = set.info;
    const size = count * 8;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    const resolved = this.#createScratch(`read ${set}`, size, usage);
    const reading = this.#read(set, size, (encoder, staging) => {
      // Vulkan waits for ever on a query that was never written, so only written runs are resolved.
      for (let first = written.indexOf(true), end; first >= 0; first = written.indexOf(true, end)) {
        end = written.includes(false, first) ? written.indexOf(false, first) : count;
        encoder.resolveQuerySet(native(set), first, end - first, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, staging, first * 8, (end - first) * 8);
      }
    });
    resolved.destroy();
    const ticks = new BigUint64Array((await reading).buffer);
    const scale = BigInt(Math.round(this.timestampPeriod * 2 ** 24));
    return ticks.map((tick) => tick * scale >> 24n);
  }

  throttle(): Promise<void> {
    return this.queue.throttle();
  }

  async flush(): Promise<void> {
    this.#pool.empty();
    await Promise.allSettled([this.queue.idle(), ...this.#reads]);
    await this.monitor.drained();
  }

  async close(): Promise<void> {
    this.#pool.empty();
    if (!this.monitor.lost) {
      // Sends staged writes, which hold their memory until then.
      this.queue.submit([]);
      await Promise.allSettled(this.#reads);
      await this.monitor.drained();
    }
    this.monitor.close();
  }

  #createScratch(action: string, size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    return this.#memory.allocate(action, size, () => this.device.createBuffer({ size, usage }));
  }

  /** Submits a copy into a staging buffer at once, and resolves with the buffer's bytes. */
  #read(
    source: Resource,
    size: number,
    copy: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
    reusesStaging = false,
  ): Promise<Uint8Array> {
    return this.#track(this.#stage(source, size, copy, reusesStaging));
  }

  /** Has `flush` and `close` wait for it. */
  #track<T>(read: Promise<T>): Promise<T> {
    const tracked = read.finally(() => this.#reads.delete(tracked));
    this.#reads.add(tracked);
    return tracked;
  }

  async #stage(
    source: Resource,
    size: number,
    copy: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
    reusesStaging: boolean,
  ): Promise<Uint8Array> {
    const { device, monitor } = this;
    const action = `read ${source}`;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const spare = reusesStaging ? this.#spare.take(source, size) : undefined;
    const staging = spare ?? this.#createScratch(action, size, usage);
    let bytes: Uint8Array | undefined;
    try {
      monitor.guard(action, () => {
        const encoder = device.createCommandEncoder();
        copy(encoder, staging);
        this.queue.submit([encoder.finish()]);
      });
      // Deno waits again in `mapAsync`, but then for a GPU that is already idle.
      this.queue.waitSafely();
      monitor.throwIfLost(action);
      const mapping = staging.mapAsync(GPUMapMode.READ);
      if (spare) this.#track(mapping.catch(() => {}));
      else await mapping.then(() => monitor.settled());
      return bytes = new Uint8Array(staging.getMappedRange().slice(0));
    } catch (cause) {
      if (cause instanceof RhiError) throw cause;
      monitor.throwIfLost(action);
      throw new RhiError(
        "backend-error",
        `Cannot ${action}: ${printable((cause as Error).message)}`,
        { cause },
      );
    } finally {
      if (bytes && reusesStaging) this.#spare.give(source, staging);
      else staging.destroy();
    }
  }
}

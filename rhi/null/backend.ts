import type { DeviceLimits, Feature } from "../capabilities.ts";
import type { Backend, BackendBundle, BackendEncoder, Described } from "../core/backend.ts";
import type { Region, Resource } from "../core/resource.ts";
import { RhiError } from "../errors.ts";
import type { Command } from "./commands.ts";
import { NullEncoder, NullRecorder } from "./encoder.ts";
import { bytesOf, plainRegion, readRegion, writeRegion } from "./memory.ts";

/** A failure that a null device can be told to have. */
export type Failure =
  | "surface-outdated"
  | "surface-lost"
  | "surface-timeout"
  | "out-of-memory"
  | "device-lost";

/** A call that can be made to fail. "allocate" is the creation of a buffer or texture. */
export type FailurePoint = "allocate" | "submit" | "acquire" | "present";

export class NullBackend implements Backend {
  commands: Command[] = [];
  readonly failures: { code: Failure; at: FailurePoint; after: number }[] = [];
  #report: (error: RhiError) => void = () => {};

  constructor(
    readonly limits: DeviceLimits,
    readonly features: ReadonlySet<Feature>,
    readonly recording: boolean,
  ) {}

  connect(report: (error: RhiError) => void): void {
    this.#report = report;
  }

  log(command: Command): void {
    if (this.recording) this.commands.push(command);
  }

  lose(): void {
    this.#report(new RhiError("device-lost", "the null device was told to be lost"));
  }

  /** Throws the failure that is due at this call, if there is one. */
  reach(point: FailurePoint): void {
    const index = this.failures.findIndex(({ at }) => at === point);
    if (index < 0 || this.failures[index].after-- > 0) return;
    const [{ code }] = this.failures.splice(index, 1);
    if (code === "device-lost") this.lose();
    throw new RhiError(code, `Cannot ${point}: the null device was told to fail with ${code}`);
  }

  create({ kind }: Described): undefined {
    if (kind === "buffer" || kind === "texture") this.reach("allocate");
  }

  destroy(): void {}

  beginBundle(): BackendBundle {
    return new NullRecorder();
  }

  beginCommands(): BackendEncoder {
    return new NullEncoder((commands) => {
      this.reach("submit");
      for (const command of commands) this.log(command);
    });
  }

  writeBuffer(buffer: Resource<"buffer">, offset: number, data: Uint8Array): void {
    bytesOf(buffer).set(data, offset);
    this.log({ op: "writeBuffer", buffer: buffer.handle, offset, size: data.length });
  }

  writeTexture(region: Region, data: Uint8Array): void {
    writeRegion(region, data);
    this.log({ op: "writeTexture", texture: region.texture.handle, region: plainRegion(region) });
  }

  readBuffer(buffer: Resource<"buffer">, offset: number, size: number): Promise<Uint8Array> {
    return Promise.resolve(bytesOf(buffer).slice(offset, offset + size));
  }

  readTexture(region: Region): Promise<Uint8Array> {
    return Promise.resolve(readRegion(region));
  }

  readTimestamps(set: Resource<"timestamps">): Promise<BigUint64Array> {
    return Promise.resolve(new BigUint64Array(set.info.count));
  }

  throttle(): Promise<void> {
    return Promise.resolve();
  }

  flush(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}

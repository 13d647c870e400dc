import { EditLog } from "./edits.ts";
import { requireKnown, SceneError } from "./error.ts";

/** The size and first contents of a {@link GpuBuffer}. Give `size`, `data` or both. */
export interface GpuBufferOptions {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** In bytes, a multiple of 4; that of `data` by default. */
  readonly size?: number;
  /** Copied to its start. The rest is zero. */
  readonly data?: ArrayBufferView;
}

/** A run of bytes. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** It is long, because uploading a whole buffer instead would undo what shaders wrote to it. */
export const bufferEdits = new EditLog<GpuBuffer, ByteRange>(16384);

const contents = new WeakMap<GpuBuffer, Uint8Array>();

/** What the program has written to a buffer, if anything. Shaders' writes are not in it. */
export function writtenBytes(buffer: GpuBuffer): Uint8Array | undefined {
  return contents.get(buffer);
}

/**
 * Memory that your own shaders read and write: instances, or data for a material's WGSL. It holds
 * no GPU object. Each renderer makes its copy on first use, so after a device loss it holds what
 * the program wrote, and not what shaders did.
 */
export class GpuBuffer {
  /** Shown in errors and GPU debuggers. */
  readonly name: string;
  /** In bytes. */
  readonly size: number;

  /** Throws a {@link SceneError} if the size is wrong. */
  constructor(options: GpuBufferOptions) {
    requireKnown("a buffer", options, ["name", "size", "data"]);
    this.name = options.name ?? "buffer";
    this.size = options.size ?? options.data?.byteLength ?? 0;
    if (!(this.size > 0 && this.size % 4 === 0 && this.size < 2 ** 32)) {
      throw new SceneError(
        "invalid-value",
        `Cannot create buffer "${this.name}" of ${this.size} bytes: give a size that is a ` +
          "multiple of 4, above 0 and below 4 GiB",
      );
    }
    if (options.data !== undefined) this.update(options.data);
  }

  /**
   * Writes bytes, which reach the GPU before the next frame. Only those bytes are uploaded, unless
   * there are more than 16,384 updates between two frames.
   */
  update(data: ArrayBufferView, byteOffset = 0): void {
    const action = `Cannot write to buffer "${this.name}"`;
    if (!ArrayBuffer.isView(data)) {
      throw new SceneError("invalid-value", `${action}: give a typed array`);
    }
    const end = byteOffset + data.byteLength;
    if (!(byteOffset >= 0 && byteOffset % 4 === 0 && end % 4 === 0 && end <= this.size)) {
      throw new SceneError(
        "invalid-value",
        `${action} from byte ${byteOffset} to ${end}: give multiples of 4 from 0 to ${this.size}`,
      );
    }
    const bytes = contents.get(this) ?? new Uint8Array(this.size);
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), byteOffset);
    contents.set(this, bytes);
    bufferEdits.record(this, { start: byteOffset, end });
  }
}

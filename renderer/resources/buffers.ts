import type { BufferHandle } from "../../rhi/mod.ts";
import {
  bufferEdits,
  type ByteRange,
  type GpuBuffer,
  writtenBytes,
} from "../../scene/gpu_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { mergeSpans, Residents } from "./residents.ts";

/** The GPU's copies of the program's own buffers. */
export type Buffers = Residents<GpuBuffer, BufferHandle, ByteRange>;

/** The program's shaders may use a buffer in any way. */
const USAGE = [
  "storage",
  "uniform",
  "vertex",
  "index",
  "indirect",
  "copy-src",
  "copy-dst",
] as const;

export function createBuffers(scope: Scope): Buffers {
  return new Residents(scope, {
    edits: bufferEdits,
    upload: (buffer, scope) =>
      scope.createBuffer({
        label: buffer.name,
        usage: USAGE,
        size: buffer.size,
        data: writtenBytes(buffer),
      }),
    update(buffer, handle, edits): boolean {
      for (const { start, end } of mergeSpans(edits ?? [{ start: 0, end: buffer.size }])) {
        scope.device.writeBuffer(handle, start, writtenBytes(buffer)!.subarray(start, end));
      }
      return true;
    },
  });
}

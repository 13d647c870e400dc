import type { BufferDescriptor, BufferUsage } from "../descriptors.ts";
import type { BufferHandle } from "../handles.ts";
import {
  type Action,
  checkAligned,
  checkBytes,
  checkFlags,
  checkInteger,
  refuse,
} from "./check.ts";
import type { Registry } from "./registry.ts";
import { BUFFER_USAGE, nameOf, Resource } from "./resource.ts";

const USAGES = Object.keys(BUFFER_USAGE) as BufferUsage[];

export function defineBuffer(registry: Registry, descriptor: BufferDescriptor): Resource<"buffer"> {
  const { label = "", usage, data } = descriptor;
  const action = (): string => `create ${nameOf("buffer", label)}`;
  checkFlags(action, "usage", usage, USAGES);
  const given = data === undefined ? 0 : checkBytes(action, data).length;
  const size = descriptor.size ?? given;
  const { maxBufferSize } = registry.limits;
  checkInteger(action, "size", size, 1, maxBufferSize - maxBufferSize % 4, "limit-exceeded");
  if (given > size) {
    refuse("out-of-range", action, `its ${given} bytes of data exceed its size of ${size}`);
  }
  return new Resource("buffer", label, {
    size,
    usage: usage.reduce((bits, name) => bits | BUFFER_USAGE[name], 0),
    writable: usage.includes("storage"),
  });
}

export function refuseUsage(action: Action, resource: Resource, usage: string): never {
  refuse(
    "missing-usage",
    action,
    `${resource} lacks the usage "${usage}"; add it to its descriptor`,
  );
}

export function getBuffer(
  registry: Registry,
  action: Action,
  handle: BufferHandle,
  usage: BufferUsage,
): Resource<"buffer"> {
  const buffer = registry.get(action, handle, "buffer");
  if ((buffer.info.usage & BUFFER_USAGE[usage]) === 0) refuseUsage(action, buffer, usage);
  return buffer;
}

/** Checks a range against the logical size, and returns its length: by default, to the end. */
export function checkRange(
  action: Action,
  buffer: Resource<"buffer">,
  offset: number,
  size: number | undefined,
  alignment: number,
): number {
  const total = buffer.info.size;
  const length = size ?? Math.max(total - offset, 0);
  if (Number.isInteger(offset) && Number.isInteger(length) && offset >= 0 && length >= 0) {
    if (offset + length <= total && offset % alignment === 0) return length;
  }
  refuseRange(action, buffer, offset, length, alignment);
}

function refuseRange(
  action: Action,
  buffer: Resource<"buffer">,
  offset: number,
  size: number,
  alignment: number,
): never {
  checkInteger(action, `the offset into ${buffer}`, offset, 0, Infinity);
  checkInteger(action, `the size within ${buffer}`, size, 0, Infinity);
  checkAligned(action, `the offset into ${buffer}`, offset, alignment);
  refuse(
    "out-of-range",
    action,
    `bytes ${offset} to ${offset + size} lie outside ${buffer}, which has ${buffer.info.size}`,
  );
}

/**
 * Checks a range that the GPU moves in 4-byte words. Its length may be uneven only if it reaches
 * the buffer's end, where there is padding.
 */
export function checkWords(
  action: Action,
  buffer: Resource<"buffer">,
  offset: number,
  size: number | undefined,
): number {
  const length = checkRange(action, buffer, offset, size, 4);
  if (length % 4 !== 0 && offset + length !== buffer.info.size) {
    checkAligned(action, `the size of a range that stops short of the end of ${buffer}`, length, 4);
  }
  return length;
}

export function refuseEmpty(action: Action, buffer: Resource<"buffer">, offset: number): never {
  refuse("out-of-range", action, `the range at byte ${offset} of ${buffer} is empty`);
}

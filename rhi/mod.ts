/**
 * The hardware interface: handles, plain descriptors and one typed error, over a WebGPU backend
 * and a null backend that refuse the same calls.
 *
 * ```ts
 * import { createNullDevice } from "@gantry/gantry/rhi/null";
 *
 * await using device = createNullDevice();
 * const from = device.createBuffer({ usage: ["copy-src"], data: new Uint8Array([1, 2, 3, 4]) });
 * const to = device.createBuffer({ usage: ["copy-dst"], size: 4 });
 * device.submit((encoder) => encoder.copyBuffer({ from, to, size: 4 }));
 * console.log(await device.readBuffer(to));
 * device.release(from);
 * device.release(to);
 * ```
 *
 * @module
 */

export type { DeviceLimits, Feature, LimitName } from "./capabilities.ts";
export type * from "./descriptors.ts";
export type * from "./device.ts";
export type * from "./encoder.ts";
export * from "./errors.ts";
export type { IndexFormat, SampleType, TextureFormat, VertexFormat } from "./formats.ts";
export type * from "./handles.ts";
export * from "./heap.ts";
export type * from "./pipeline_descriptors.ts";

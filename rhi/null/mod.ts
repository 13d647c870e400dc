/**
 * The null backend. It validates like a real device, keeps what is written or copied to buffers and
 * textures, and records commands as data. It runs no shader and needs no permission.
 *
 * ```ts
 * import { createNullDevice, createNullSurface } from "@gantry/gantry/rhi/null";
 *
 * await using device = createNullDevice();
 * using surface = createNullSurface(device, { width: 640, height: 360 });
 * const view = surface.acquire();
 * device.submit((encoder) => encoder.renderPass({ colors: [{ view, clear: [0, 0, 0, 1] }] }, () => {}));
 * surface.present();
 * console.log(device.commands.map((command) => command.op)); // acquire, renderPass, endPass, submit, present
 * ```
 *
 * @module
 */

import { DEFAULT_LIMITS, type DeviceLimits, type Feature, FEATURES } from "../capabilities.ts";
import { checkChoice, checkInteger } from "../core/check.ts";
import { CheckedDevice } from "../core/checked_device.ts";
import { CheckedSurface } from "../core/checked_surface.ts";
import type { Labelled } from "../descriptors.ts";
import type { Device, Surface } from "../device.ts";
import type { TextureFormat } from "../formats.ts";
import { type Failure, type FailurePoint, NullBackend } from "./backend.ts";
import type { Command } from "./commands.ts";

export type { Command, Failure, FailurePoint };

/** What a null device pretends to be. */
export interface NullDeviceOptions {
  /** Limits that differ from WebGPU's defaults. */
  readonly limits?: Partial<DeviceLimits>;
  /** The default is every feature. */
  readonly features?: Iterable<Feature>;
  /** False keeps `commands` empty, for a long run. The default is true. */
  readonly record?: boolean;
}

/** When a failure strikes. */
export interface FailureOptions {
  /** The default is "acquire" for surface errors, "allocate" for memory and "submit" for a loss. */
  readonly at?: FailurePoint;
  /** How many such calls succeed first. The default is 0. */
  readonly after?: number;
}

/** A device that records instead of drawing. */
export interface NullDevice extends Device {
  /** Everything written, submitted, acquired and presented, in the order a GPU would see it. */
  readonly commands: readonly Command[];
  /** Starts a new list of commands, and returns the old one. */
  clearCommands(): readonly Command[];
  /** Makes one later call throw. Failures at the same point strike in the order they were asked for. */
  failNext(code: Failure, options?: FailureOptions): void;
  /** Loses the device now. */
  lose(): void;
}

/** Describes a null surface. */
export interface NullSurfaceOptions extends Labelled {
  /** Pixels across; may be 0. */
  readonly width: number;
  /** Pixels down; may be 0. */
  readonly height: number;
  /** The default is "bgra8unorm-srgb". */
  readonly format?: TextureFormat;
}

const USUAL_POINTS: Readonly<Record<Failure, FailurePoint>> = {
  "surface-outdated": "acquire",
  "surface-lost": "acquire",
  "surface-timeout": "acquire",
  "out-of-memory": "allocate",
  "device-lost": "submit",
};

class RecordingDevice extends CheckedDevice implements NullDevice {
  readonly #backend: NullBackend;

  constructor(backend: NullBackend) {
    super(backend);
    this.#backend = backend;
  }

  get commands(): readonly Command[] {
    return this.#backend.commands;
  }

  clearCommands(): readonly Command[] {
    const { commands } = this.#backend;
    this.#backend.commands = [];
    return commands;
  }

  failNext(code: Failure, { at = USUAL_POINTS[code], after = 0 }: FailureOptions = {}): void {
    const action = "plan a failure";
    checkChoice<string>(action, "the code", code, Object.keys(USUAL_POINTS));
    checkChoice(action, "at", at, ["allocate", "submit", "acquire", "present"]);
    this.#backend.failures.push({
      code,
      at,
      after: checkInteger(action, "after", after, 0, Infinity),
    });
  }

  lose(): void {
    this.#backend.lose();
  }
}

/** Creates a device that records instead of drawing. */
export function createNullDevice(options: NullDeviceOptions = {}): NullDevice {
  const { limits, features = FEATURES, record = true } = options;
  return new RecordingDevice(
    new NullBackend({ ...DEFAULT_LIMITS, ...limits }, new Set(features), record),
  );
}

/** Creates a surface on a null device. Its frames appear in the device's commands. */
export function createNullSurface(device: Device, options: NullSurfaceOptions): Surface {
  const { label = "", format = "bgra8unorm-srgb" } = options;
  const { life, backend } = CheckedDevice.internals(device, NullBackend);
  return new CheckedSurface(life, label, options.width, options.height, () => ({
    format,
    notices: [],
    acquire(width, height): void {
      backend.reach("acquire");
      backend.log({ op: "acquire", surface: label, width, height });
    },
    present(view): void {
      backend.reach("present");
      backend.log({ op: "present", surface: label, view: view.handle });
    },
    close(): void {},
  }));
}

import { CheckedDevice } from "../core/checked_device.ts";
import type { Device } from "../device.ts";
import { NullBackend } from "./backend.ts";

class ForgetfulBackend extends NullBackend {
  override writeBuffer(): void {}
  override writeTexture(): void {}
}

/** A device like another that keeps no contents, so that `stats` can size what fits in no memory. */
export function createMeasuringDevice({ limits, features }: Device): Device {
  return new CheckedDevice(new ForgetfulBackend(limits, features, false));
}

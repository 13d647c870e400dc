/** Lends out a raw device that will be reused, and must look new to its next user. */

/** `end` resolves the user's `device.lost`, and removes the listeners that the user added. */
export class DeviceLoan {
  readonly #device: GPUDevice;
  readonly #lost = Promise.withResolvers<GPUDeviceLostInfo>();
  readonly #listeners: Parameters<GPUDevice["addEventListener"]>[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
    const native: GPUDevice = Object.getPrototypeOf(device);
    Reflect.get(native, "lost", device).then(this.#lost.resolve);
    Object.defineProperty(device, "lost", { value: this.#lost.promise, configurable: true });
    // The first function assigned adds the listener behind this property, which must stay for good.
    for (const handler of [(): void => {}, null]) Reflect.set(device, "onuncapturederror", handler);
    device.addEventListener = (...listener: Parameters<GPUDevice["addEventListener"]>): void => {
      this.#listeners.push(listener);
      native.addEventListener.apply(device, listener);
    };
  }

  end(): void {
    const device = this.#device;
    for (const listener of this.#listeners.splice(0)) device.removeEventListener(...listener);
    Reflect.set(device, "onuncapturederror", null);
    this.#lost.resolve({ reason: "destroyed", message: "the device was disposed of" });
  }
}

/** Pops the error scopes that a working device's last holder left open. */
export async function closeErrorScopes(device: GPUDevice): Promise<void> {
  try {
    while (true) await device.popErrorScope();
  } catch {
    // None is left.
  }
}

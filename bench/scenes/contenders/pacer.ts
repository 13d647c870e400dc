/**
 * Keeps Deno's way of waiting for the GPU out of the timings.
 *
 * `onSubmittedWorkDone` and `mapAsync` block the caller until all submitted work is done, and their
 * promises settle only after a further 10 ms of sleep. So the return of the call marks the end of
 * the GPU's work exactly, and the sleep can be left until no clock runs.
 */
export class Pacer {
  readonly #queue: GPUQueue;
  readonly #postponed: (() => Promise<void>)[] = [];
  readonly #unsettled: Promise<unknown>[] = [];

  constructor(device: GPUDevice) {
    this.#queue = device.queue;
  }

  /** Blocks until the GPU is idle. */
  finish(): void {
    this.#unsettled.push(this.#queue.onSubmittedWorkDone());
  }

  /** Lets the event loop, and whatever the contender has left in it, run. */
  async settle(): Promise<void> {
    const maps = this.#postponed.splice(0).map((map) => map());
    await Promise.all([...this.#unsettled.splice(0), ...maps]);
  }

  /**
   * Postpones every `mapAsync` during `work` to the next `settle`. PlayCanvas maps its staging
   * buffers in each frame, which costs a browser nothing but here would stall it for the GPU.
   */
  async withoutBlockingMaps<T>(work: () => Promise<T>): Promise<T> {
    const { mapAsync } = GPUBuffer.prototype;
    const postponed = this.#postponed;
    GPUBuffer.prototype.mapAsync = function (...range): Promise<undefined> {
      return new Promise((resolve, reject) => {
        postponed.push(() => mapAsync.apply(this, range).then(resolve, reject));
      });
    };
    try {
      return await work();
    } finally {
      GPUBuffer.prototype.mapAsync = mapAsync;
      await this.settle();
    }
  }
}

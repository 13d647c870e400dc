import type { Monitor } from "./monitor.ts";

/** Frames between two waits of `throttle`. */
const FRAMES_PER_WAIT = 4;
/**
 * Deno resolves a wait's promise 10 ms after the wait. One that is this old costs nothing to await.
 */
const RESOLVED_AFTER_MS = 15;
/** Uploads hold staging memory until the next submission, so this many bytes force one. */
const MAX_STAGED_BYTES = 64 * 2 ** 20;
const MAX_STAGED_WRITES = 1024;

/**
 * Submits and waits. In Deno a wait blocks the thread, inside the call, until the GPU is idle, and
 * panics if the driver answers that the device is lost. So no wait starts on a lost device, and the
 * owner's safe wait, if there is one, does the waiting.
 */
export class Queue {
  readonly #monitor: Monitor;
  readonly #safeWait: (() => boolean) | undefined;
  #stagedBytes = 0;
  #stagedWrites = 0;
  #frames = 0;
  #paced = false;
  #checkpoint: { done: Promise<void>; time: number } | undefined;

  constructor(monitor: Monitor, safeWait?: () => boolean) {
    this.#monitor = monitor;
    this.#safeWait = safeWait;
  }

  get #queue(): GPUQueue {
    return this.#monitor.device.queue;
  }

  /** Each submission also frees whatever the GPU has finished with, without waiting. */
  submit(commands: GPUCommandBuffer[]): void {
    this.#stagedBytes = this.#stagedWrites = 0;
    this.#queue.submit(commands);
  }

  writeBuffer(buffer: GPUBuffer, offset: number, data: Uint8Array): void {
    this.#queue.writeBuffer(buffer, offset, data as Uint8Array<ArrayBuffer>);
  }

  writeTexture(
    target: GPUTexelCopyTextureInfo,
    data: Uint8Array,
    bytesPerRow: number,
    size: GPUExtent3D,
  ): void {
    this.#queue.writeTexture(target, data as Uint8Array<ArrayBuffer>, { bytesPerRow }, size);
  }

  /** Call it after each write. */
  noteUpload(bytes: number): void {
    this.#stagedBytes += bytes;
    if (++this.#stagedWrites > MAX_STAGED_WRITES || this.#stagedBytes > MAX_STAGED_BYTES) {
      this.submit([]);
    }
  }

  /**
   * A swapchain bounds the frames in flight in any present mode: acquiring an image waits for the
   * work that last drew to it. That wait, unlike ours, survives the loss of the device.
   */
  notePacedFrame(): void {
    this.#paced = true;
  }

  /** Resolves when the GPU is idle or lost, without the sleep that Deno adds after its wait. */
  async idle(): Promise<void> {
    const done = this.wait();
    if (!this.#monitor.immediate) await done;
  }

  /** Waits until the GPU is idle or lost. In Deno that is so by the time the call returns. */
  async wait(): Promise<void> {
    if (this.#monitor.lost) return;
    // Sends staged writes, and has the driver say whether the device still works.
    this.submit([]);
    if (this.waitSafely() || this.#monitor.lost) return;
    await this.#queue.onSubmittedWorkDone().catch(() => {});
  }

  /**
   * Waits for the submitted work if that cannot make Deno panic, and detects a lost device. True if
   * the GPU is idle.
   */
  waitSafely(): boolean {
    if (this.#monitor.checkLost() || !this.#safeWait) return false;
    const isIdle = this.#safeWait();
    return !this.#monitor.checkLost() && isIdle;
  }

  async throttle(): Promise<void> {
    const paced = this.#paced;
    this.#paced = false;
    if (paced || ++this.#frames < FRAMES_PER_WAIT) return;
    this.#frames = 0;
    const previous = this.#checkpoint;
    const checkpoint = { done: this.wait(), time: performance.now() };
    // Deno has already waited by now. Awaiting an old promise only lets its event loop turn.
    if (
      previous !== undefined && this.#monitor.immediate &&
      checkpoint.time - previous.time < RESOLVED_AFTER_MS
    ) return;
    this.#checkpoint = checkpoint;
    await previous?.done;
  }
}

import type { WindowSize } from "../../platform/window/mod.ts";
import { RhiError } from "../../rhi/errors.ts";
import type { Surface } from "../../rhi/mod.ts";
import { isOutOfMemory } from "../../rhi/out_of_memory.ts";
import type { Link, Source } from "../sources/source.ts";
import { pause } from "./pause.ts";
import type { DeviceEvent } from "./types.ts";

/**
 * The pauses before each new try, when memory runs out just after a recovery. A program's own code
 * may hold the lost device a little longer, as across an `await`.
 */
const RECLAIM_PAUSES_MS = [20, 100, 400, 1500];

/** A source's current link and its surface. The link is replaced when it is lost or unwanted. */
export class LastingLink {
  recoveries = 0;
  /** Resolves when the replacements under way have ended. It never rejects. */
  replacing: Promise<void> | undefined;
  readonly #source: Source;
  readonly #onReplaced: (event: DeviceEvent) => void;
  #current!: Link;
  #surface: Surface | undefined;
  /** The size of a surface that has no screen to follow. */
  #size: WindowSize;
  /** Set when recovery has failed, after which there is no device. */
  #failure: { readonly error: unknown } | undefined;
  /** The pauses that are left. */
  #reclaimPausesMs: number[] = [];
  #isClosed = false;

  constructor(
    source: Source,
    first: Link,
    size: WindowSize,
    onReplaced: (event: DeviceEvent) => void,
  ) {
    this.#source = source;
    this.#size = size;
    this.#onReplaced = onReplaced;
    this.#adopt(first);
  }

  get current(): Link {
    return this.#current;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Made on first use, so that the frame loop meets a fault in making it. */
  get surface(): Surface {
    return this.#surface ??= this.#current.createSurface(this.#size);
  }

  /** Closes the surface. Its next use makes a new one. */
  dropSurface(): void {
    const surface = this.#surface;
    if (!surface) return;
    this.#surface = undefined;
    this.#size = { width: surface.width, height: surface.height };
    surface.close();
  }

  /** Hands back a frame that a failed draw left acquired, so that another can be drawn. */
  endFrame(): void {
    try {
      this.#surface?.present();
    } catch {
      // There was none, or it has been dropped.
    }
  }

  throwIfClosed(action: string): void {
    if (this.#isClosed) throw new RhiError("device-closed", `Cannot ${action}: it has been closed`);
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Resolves once the device works. */
  async ready(): Promise<void> {
    while (true) {
      this.throwIfClosed("wait for the GPU");
      this.throwIfFailed();
      if (this.#current.device.isLost && !this.replacing) this.recover(this.#current);
      if (!this.replacing) return;
      await this.replacing;
    }
  }

  /** Starts to replace a link, unless an earlier replacement in the queue has done so. */
  recover(link: Link): void {
    this.#inTurn(async () => {
      if (link !== this.#current || this.#failure || this.#isClosed) return;
      const what = link.device.isLost ? "The GPU device was lost" : "The window's surface failed";
      try {
        // The old device goes first: the GPU may not have room for two.
        this.dropSurface();
        link.destroy();
        const { cause } = await link.device.lost;
        await this.#source.reclaim?.();
        const next = await this.#source.recover({ outOfMemory: isOutOfMemory(cause) });
        this.recoveries++;
        this.#reclaimPausesMs = this.#source.reclaim ? [...RECLAIM_PAUSES_MS] : [];
        this.#replace(next, "lost", next.change ?? `${what}; recovered on ${this.#adapterName()}.`);
      } catch (error) {
        this.#failure = { error };
      }
    });
  }

  switchTo(index: number): Promise<void> {
    return this.#inTurn(async () => {
      if (index === this.#source.selection.selected) return;
      const link = await this.#source.switchTo(index);
      this.#leaveFor(link, `Switched to ${this.#adapterName()}.`);
    });
  }

  /** Rejects the adapter for a cause and moves to the next best, where the source has a choice. */
  abandon(cause: string): Promise<void> {
    const old = this.#current;
    return this.#inTurn(async () => {
      const link = old === this.#current && !this.#isClosed && await this.#source.abandon?.(cause);
      if (link) this.#leaveFor(link, link.change ?? cause);
    });
  }

  /** Whether an error says only that a link's device has gone. */
  isOutlived(link: Link, error: unknown): boolean {
    // What did not fit on that device would not fit on the next.
    if (isOutOfMemory(error)) return false;
    return error instanceof RhiError && (link.device.isLost || link !== this.#current);
  }

  /** Whether memory ran out while a lost device may still hold some. */
  mayFitSoon(link: Link, error: unknown): boolean {
    return isOutOfMemory(error) && !link.device.isLost && this.#reclaimPausesMs.length > 0;
  }

  /** Pauses, and tries again to free a lost device's memory. */
  async reclaim(): Promise<void> {
    await pause(this.#reclaimPausesMs.shift()!);
    await this.#source.reclaim?.();
  }

  /** A frame that fits shows that the lost device's memory has come back. */
  noteFrameFitted(): void {
    this.#reclaimPausesMs.length = 0;
  }

  /** Lets the replacement under way end, starts no other, and closes the surface. */
  async close(): Promise<void> {
    this.#isClosed = true;
    while (this.replacing) await this.replacing;
    this.#surface?.close();
  }

  #adopt(link: Link): void {
    this.#current = link;
    link.device.lost.then(() => this.recover(link));
  }

  /** Replaces a link that still works. Freeing it takes the next turn, which nobody need await. */
  #leaveFor(link: Link, message: string): void {
    this.#replace(link, "switched", message);
    this.#inTurn(async () => await this.#source.reclaim?.());
  }

  #replace(link: Link, cause: DeviceEvent["cause"], message: string): void {
    const old = this.#current;
    this.dropSurface();
    this.#adopt(link);
    // The old device stays unclosed, so that its handles answer "device-lost".
    old.destroy();
    if (!this.#isClosed) this.#onReplaced({ type: "device", cause, device: link.device, message });
  }

  /** Runs replacements one after another. No frame is drawn meanwhile. */
  #inTurn(replace: () => Promise<void>): Promise<void> {
    const result = (this.replacing ?? Promise.resolve()).then(replace);
    const settled: Promise<void> = result.catch(() => {}).then(() => {
      if (this.replacing === settled) this.replacing = undefined;
    });
    this.replacing = settled;
    return result;
  }

  #adapterName(): string {
    const { adapters, selected } = this.#source.selection;
    return adapters.find(({ index }) => index === selected)?.name ?? "a new device";
  }
}

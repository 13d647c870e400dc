/** How many losses within {@link LOSS_WINDOW_MS} make Gantry give up on an adapter. */
export const LOSSES_TO_GIVE_UP = 3;

const LOSS_WINDOW_MS = 60_000;

/** The recent device losses of each adapter. */
export class LossHistory<Adapter> {
  readonly #times = new Map<Adapter, number[]>();

  /** Notes a loss, and says whether the adapter deserves another try. */
  record(adapter: Adapter, now: number = performance.now()): boolean {
    const recent = (this.#times.get(adapter) ?? []).filter((time) => now - time < LOSS_WINDOW_MS);
    this.#times.set(adapter, [...recent, now]);
    return !this.isExhausted(adapter);
  }

  /** Whether its latest loss was one too many. */
  isExhausted(adapter: Adapter): boolean {
    return (this.#times.get(adapter)?.length ?? 0) >= LOSSES_TO_GIVE_UP;
  }
}

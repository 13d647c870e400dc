/** How many losses within {@link LOSS_WINDOW_MS} make Gantry give up on an adapter. */
export const LOSSES_TO_GIVE_UP = 3;

const LOSS_WINDOW_MS = 60_000;

/** The recent device losses of each adapter. */
export class LossHistory<Adapter> {
  readonly #times = new Map<Adapter, number[]>();

  /** Records a loss, and says whether the adapter should be tried again. */
  record(adapter: Adapter, now: number = performance.now()): boolean {
    const recent = (this.#times.get(adapter) ?? []).filter((time) => now - time < LOSS_WINDOW_MS);
    this.#times.set(adapter, [...recent, now]);
    return !this.isExhausted(adapter);
  }

  /** Whether it has been lost too often to be tried again. */
  isExhausted(adapter: Adapter): boolean {
    return (this.#times.get(adapter)?.length ?? 0) >= LOSSES_TO_GIVE_UP;
  }
}

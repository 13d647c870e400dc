import { pause } from "./pause.ts";

/**
 * Nothing announces a change that a timer or a gamepad makes, so an idle loop polls: soon after a
 * frame, when another is likely, and then ever less often.
 */
const FIRST_MS = 4;
const LONGEST_MS = 100;
/** The longest sleep where a window's event cannot wake the loop. */
const LONGEST_UNWATCHED_MS = 25;

/** The rest between the turns of a loop that has nothing to draw. */
export class Sleep {
  #nextMs = FIRST_MS;
  #wake: (() => void) | undefined;

  /** `event` settles when the window has an event. */
  async rest(event: Promise<unknown> | undefined): Promise<void> {
    const woken = new Promise<void>((resolve) => this.#wake = resolve);
    const ms = Math.min(this.#nextMs, event ? LONGEST_MS : LONGEST_UNWATCHED_MS);
    this.#nextMs = 2 * ms;
    await pause(ms, event ? Promise.race([woken, event]) : woken);
  }

  /** Ends a rest, and keeps the next ones short. */
  wake(): void {
    this.#nextMs = FIRST_MS;
    this.#wake?.();
  }
}

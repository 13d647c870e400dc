import { requireAtLeast, requireFloats, requireKnown, SceneError } from "../error.ts";
import { isOptions } from "../options.ts";
import type { ClipBinding } from "./blend.ts";
import type { AnimationClip } from "./clip.ts";
import type { Playback, PlayOptions, StopOptions } from "./player.ts";

const PLAY_OPTIONS = ["fade", "loop", "speed", "time", "weight", "onEnd"];

/**
 * Sixty steps of 1/60 s add up to slightly more or less than a second, and must count as exactly
 * one.
 */
const ROUNDING = 1e-9;

export function checkPlayOptions(options: PlayOptions): void {
  checkFade(options, PLAY_OPTIONS);
  const { speed = 1, time = 0, weight = 1, loop = true, onEnd } = options;
  requireFloats("a clip's speed", [speed], 1);
  requireFloats("a clip's time", [time], 1);
  requireAtLeast("a clip's weight", weight, 0);
  if (typeof loop !== "boolean") refuse(`Cannot set loop to ${loop}: give true or false`);
  if (onEnd !== undefined && typeof onEnd !== "function") {
    refuse(`Cannot set onEnd to ${onEnd}: give a function`);
  }
}

export function checkFade(options: StopOptions, known: readonly string[] = ["fade"]): void {
  if (!isOptions(options)) refuse(`Cannot use ${options} as options: write them as { fade: 0.2 }`);
  requireKnown("a clip's playing", options, known);
  requireAtLeast("a fade's seconds", options.fade ?? 0, 0);
}

function refuse(message: string): never {
  throw new SceneError("invalid-value", message);
}

/** A clip's clock and weight. It tells its player when a user changes them. */
export class StoredPlayback<Binding extends ClipBinding> implements Playback {
  onEnd: PlayOptions["onEnd"];
  /** It goes once its weight has reached 0. */
  isLeaving = false;
  #time = 0;
  #speed = 1;
  #weight = 0;
  #loop = true;
  #paused = false;
  #ended = false;
  /** The weight that it fades to, and the seconds left until then. */
  #goal = 0;
  #fadeLeft = 0;
  /** What `finished` resolves to, once that is known. */
  #outcome: boolean | undefined;
  #finished: Promise<boolean> | undefined;
  #resolveFinished: ((outcome: boolean) => void) | undefined;

  constructor(
    readonly clip: AnimationClip,
    readonly binding: Binding,
    private readonly player: { update(): void },
  ) {}

  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    requireFloats("a clip's time", [seconds], 1);
    this.#seek(seconds);
    this.player.update();
  }

  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    requireFloats("a clip's speed", [speed], 1);
    this.#speed = speed;
    if (!this.#isAtEnd()) this.#seek(this.#time);
    this.player.update();
  }

  get weight(): number {
    return this.#weight;
  }
  set weight(weight: number) {
    this.fadeTo(weight, 0);
  }

  get loop(): boolean {
    return this.#loop;
  }
  set loop(loop: boolean) {
    this.#loop = Boolean(loop);
    if (loop) this.#seek(this.#time);
    this.player.update();
  }

  get paused(): boolean {
    return this.#paused;
  }
  set paused(paused: boolean) {
    this.#paused = Boolean(paused);
    this.player.update();
  }

  get ended(): boolean {
    return this.#ended;
  }

  get finished(): Promise<boolean> {
    this.#finished ??= new Promise((resolve) => this.#resolveFinished = resolve);
    if (this.#outcome !== undefined) this.#resolveFinished?.(this.#outcome);
    return this.#finished;
  }

  /** Whether the next moment changes it. */
  get isChanging(): boolean {
    return this.#fadeLeft > 0 || this.#isRunning();
  }

  /** The weight that it has once its fade is over. */
  get goal(): number {
    return this.#goal;
  }

  get isGone(): boolean {
    return this.isLeaving && this.#fadeLeft === 0;
  }

  fadeTo(weight: number, seconds: number): void {
    requireAtLeast("a clip's weight", weight, 0);
    requireAtLeast("a fade's seconds", seconds, 0);
    if (this.isLeaving) return;
    this.#aim(weight, seconds);
    this.player.update();
  }

  stop(options: StopOptions = {}): void {
    checkFade(options);
    this.leave(options.fade ?? 0);
    this.player.update();
  }

  /** Takes checked options. What they leave out stays as it is. */
  start({ fade = 0, loop, speed, time, weight = 1, onEnd }: PlayOptions, isNew: boolean): void {
    this.#loop = loop ?? this.#loop;
    this.#speed = speed ?? this.#speed;
    this.onEnd = onEnd ?? this.onEnd;
    this.#paused = false;
    this.isLeaving = false;
    const beginning = this.#speed < 0 ? this.clip.duration : 0;
    this.#seek(time ?? (isNew || this.#ended ? beginning : this.#time));
    this.#aim(weight, fade);
  }

  /** If it is fading out already, it keeps the earlier end unless it `restarts`. */
  leave(fade: number, restarts = false): void {
    if (restarts) this.#fadeLeft = fade;
    this.#aim(0, fade);
    this.isLeaving = true;
    this.#settle(false);
  }

  /** Moves on, and says whether `onEnd` is due. */
  step(seconds: number): boolean {
    if (this.#fadeLeft > seconds + ROUNDING) {
      this.#weight += (this.#goal - this.#weight) * seconds / this.#fadeLeft;
      this.#fadeLeft -= seconds;
    } else {
      this.#weight = this.#goal;
      this.#fadeLeft = 0;
    }
    if (!this.#isRunning()) return false;
    this.#place(this.#time + seconds * this.#speed);
    if (this.#loop || !this.#isAtEnd()) return false;
    this.#time = this.#speed < 0 ? 0 : this.clip.duration;
    this.#ended = true;
    this.#settle(true);
    return !this.isLeaving;
  }

  #isRunning(): boolean {
    return !this.#paused && !this.#ended && this.#speed !== 0;
  }

  #isAtEnd(): boolean {
    return this.#speed < 0 ? this.#time <= ROUNDING : this.#time >= this.clip.duration - ROUNDING;
  }

  /** Seeking lets a clip that has ended end again. */
  #seek(seconds: number): void {
    const { duration } = this.clip;
    // Seeking to the very end shows it, even in a loop, and though a file's times are 32-bit
    // floats.
    if (Math.fround(seconds) === Math.fround(duration)) this.#time = duration;
    else this.#place(seconds);
    this.#ended = false;
    if (this.#outcome === undefined || this.isLeaving) return;
    this.#outcome = undefined;
    this.#finished = undefined;
  }

  #place(seconds: number): void {
    const { duration } = this.clip;
    if (!this.#loop || duration === 0) this.#time = Math.max(0, Math.min(seconds, duration));
    else if (seconds >= 0 && seconds < duration) this.#time = seconds;
    else this.#time = (seconds % duration + duration) % duration;
  }

  /** A fade that is under way to the same weight is not begun again. */
  #aim(weight: number, seconds: number): void {
    this.#fadeLeft = weight === this.#goal ? Math.min(this.#fadeLeft, seconds) : seconds;
    this.#goal = weight;
    if (this.#fadeLeft === 0) this.#weight = weight;
  }

  #settle(reachedEnd: boolean): void {
    this.#outcome ??= reachedEnd;
    this.#resolveFinished?.(this.#outcome);
  }
}

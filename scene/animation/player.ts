/** What users hold to play clips. */

import type { AnimationClip } from "./clip.ts";

/** How a clip starts, or how one that is playing goes on. */
export interface PlayOptions {
  /**
   * Seconds over which it reaches its weight, while those that it replaces lose theirs; 0 by
   * default.
   */
  readonly fade?: number;
  /** True by default. With false it plays once, and then holds its last pose. */
  readonly loop?: boolean;
  /** 1 by default. A negative speed plays backwards, from the end. */
  readonly speed?: number;
  /** The second of the clip at which it starts. */
  readonly time?: number;
  /** With a weight it is blended with the clips that are playing. Without, it replaces them. */
  readonly weight?: number;
  /** Called from `scene.advance` when a clip that does not loop reaches its end. */
  readonly onEnd?: (playback: Playback) => void;
}

/** How clips stop. */
export interface StopOptions {
  /** Seconds over which the weight falls to nothing; 0 by default. */
  readonly fade?: number;
}

/** One clip as one player plays it. A change shows in the pose at once. */
export interface Playback {
  /** What it plays. */
  readonly clip: AnimationClip;
  /** Its second within the clip. Set it to seek. */
  time: number;
  /** Seconds of the clip for each second of the scene. */
  speed: number;
  /** Its share of the pose. The default pose makes up a total below 1. Setting it ends a fade. */
  weight: number;
  /** Whether it starts again at its end. */
  loop: boolean;
  /** Whether its time stands still. A fade goes on. */
  paused: boolean;
  /** Whether it has played once and holds its last pose. */
  readonly ended: boolean;
  /** Resolves to true when it reaches its end, or to false if it is stopped or replaced before. */
  readonly finished: Promise<boolean>;
  /** Changes its weight evenly over some seconds, unless it has been stopped or replaced. */
  fadeTo(weight: number, seconds: number): void;
  /** Takes it out of the pose for good. */
  stop(options?: StopOptions): void;
}

/** Plays clips on a node and those below it. `scene.advance` moves them on. */
export interface AnimationPlayer {
  /** The clips that have a part in the pose, paused and ended ones included. */
  readonly playbacks: readonly Playback[];
  /**
   * Plays a clip: one of the model's by its name or index, or any other. One that is already
   * playing goes on from where it is, so this may be called in every frame.
   */
  play(clip: AnimationClip | string | number, options?: PlayOptions): Playback;
  /** Stops every clip. What they changed goes back to how it was. */
  stop(options?: StopOptions): void;
}

import { SceneError } from "../error.ts";
import { printable } from "../gltf/messages.ts";
import { blend, type ClipBinding, type Contribution, restore } from "./blend.ts";
import { type AnimationClip, type AnimationTrack, namedClips, widthOf } from "./clip.ts";
import { curvesOf } from "./curve.ts";
import type { DeferredPose } from "./deferred_pose.ts";
import { findClip, labelOf } from "./names.ts";
import { checkFade, checkPlayOptions, StoredPlayback } from "./playback.ts";
import type { AnimationPlayer, Playback, PlayOptions, StopOptions } from "./player.ts";
import type { Target } from "./targets.ts";
import type { Running, Timeline } from "./timeline.ts";
import type { Values } from "./values.ts";

/** In place of an offset: the track's value is no part of a model's pose, so it has a target. */
export const TARGETED = -1;

/**
 * What a mixer's clips act on: a placed model, or a node and those below it. Its methods throw a
 * `SceneError` for a track that does not fit.
 */
export interface Cast {
  readonly name: string;
  /** Those that can be played by name. */
  readonly clips: readonly AnimationClip[];
  readonly values: Values;
  readonly isRemoved: boolean;
  /** For each track, where its value is in the pose, or {@link TARGETED}. */
  offsetsOf(clip: AnimationClip): Int32Array;
  /** The same object for all tracks of one node, light, camera or material. */
  targetOf(track: AnimationTrack): Target;
  /** Takes over the values at these offsets, which have changed. */
  show(offsets: Int32Array): void;
  /**
   * Offers it these clips to sample only when their pose is needed. Undefined if it declines, and
   * the mixer must sample them now.
   */
  defer?(contributions: readonly Contribution[]): DeferredPose | undefined;
}

/** Where the value of a target's property is. */
interface Slot {
  readonly property: string;
  readonly at: number;
  readonly width: number;
}

interface Binding extends ClipBinding {
  /** The properties that it writes to each target. Most clips have none. */
  readonly slots: ReadonlyMap<Target, readonly Slot[]> | undefined;
}

/** Plays clips on a cast. It is on its scene's timeline only while one of them is changing. */
export class Mixer implements AnimationPlayer, Running {
  /** It is replaced and never changed, so the same array means the same clips. */
  #playbacks: readonly StoredPlayback<Binding>[] = [];
  #deferred: DeferredPose | undefined;
  #slots: Map<Target, Slot[]> | undefined;

  constructor(private readonly timeline: Timeline, private readonly cast: Cast) {}

  get playbacks(): readonly Playback[] {
    return [...this.#playbacks];
  }

  play(wanted: AnimationClip | string | number, options: PlayOptions = {}): Playback {
    const { cast } = this;
    if (cast.isRemoved) {
      throw new SceneError("removed", "Cannot play on a node that was removed from its scene");
    }
    const clip = findClip(cast.clips, wanted, cast.name);
    checkPlayOptions(options);
    const playing = this.#playbacks.find((playback) => playback.clip === clip);
    const playback = playing ?? new StoredPlayback(clip, this.#bind(clip), this);
    // Earlier fades end with a new one, or the weights would sink below 1 and show the default pose.
    const beginsFade = playback.goal !== 1;
    for (const other of options.weight === undefined ? this.#playbacks : []) {
      if (other !== playback) other.leave(options.fade ?? 0, beginsFade);
    }
    if (!playing) this.#playbacks = this.#playbacks.concat(playback);
    playback.start(options, !playing);
    this.update();
    return playback;
  }

  stop(options: StopOptions = {}): void {
    checkFade(options);
    for (const playback of this.#playbacks) playback.leave(options.fade ?? 0);
    this.update();
  }

  /** Ends every clip without posing, since the cast is leaving its scene. */
  abandon(): void {
    for (const playback of this.#playbacks) playback.leave(0);
    this.#playbacks = [];
    this.timeline.running.delete(this);
  }

  /** Follows a change to a playback. */
  update(): void {
    if (this.#mix()) this.timeline.running.add(this);
  }

  advance(seconds: number, calls: (() => void)[]): boolean {
    if (this.cast.isRemoved) this.abandon();
    let changes = false;
    for (const playback of this.#playbacks) {
      if (!playback.isChanging) continue;
      changes = true;
      if (playback.step(seconds)) calls.push(endCall(playback));
    }
    return changes && this.#mix();
  }

  /** Poses the cast, and says whether the next moment will change it again. */
  #mix(): boolean {
    const { cast } = this;
    const all = this.#playbacks;
    if (!all.some(isGone) && this.#deferred?.follow(all)) return all.some(isChanging);
    if (cast.isRemoved) {
      this.abandon();
      return false;
    }
    const { current, rest } = cast.values;
    if (all.some(isGone)) {
      for (const { binding } of all.filter(isGone)) restore(current, rest, binding);
      this.#playbacks = all.filter((playback) => !playback.isGone);
    }
    this.#deferred = cast.defer?.(this.#playbacks);
    if (!this.#deferred) blend(current, rest, this.#playbacks);
    for (const { binding } of all) {
      cast.show(binding.offsets);
      if (binding.slots) writeTargets(binding.slots, current);
    }
    return this.#playbacks.some(isChanging);
  }

  #bind(given: AnimationClip): Binding {
    const clip = this.cast.clips.includes(given) ? given : namedClips.get(given)?.() ?? given;
    try {
      const offsets = this.cast.offsetsOf(clip);
      if (offsets.includes(TARGETED)) return this.#bindTargets(clip, offsets.slice());
      return { curves: curvesOf(clip), offsets, slots: undefined };
    } catch (error) {
      if (!(error instanceof SceneError)) throw error;
      const action = `Cannot play ${labelOf("clip", clip.name)} on ${
        labelOf("node", this.cast.name)
      }`;
      throw new SceneError(error.code, printable(`${action}: ${error.message}`), { cause: error });
    }
  }

  #bindTargets(clip: AnimationClip, offsets: Int32Array): Binding {
    const slots = new Map<Target, Slot[]>();
    clip.tracks.forEach((track, index) => {
      if (offsets[index] !== TARGETED) return;
      const target = this.cast.targetOf(track);
      const slot = this.#slotFor(target, track);
      slots.set(target, [...slots.get(target) ?? [], slot]);
      offsets[index] = slot.at;
    });
    return { curves: curvesOf(clip), offsets, slots };
  }

  /** A property rests at the value that it had before the clips that now change it. */
  #slotFor(target: Target, track: AnimationTrack): Slot {
    const { values } = this.cast;
    const { property } = track;
    const present = target.read(property);
    const width = present.length;
    requireWidth(track, width);
    this.#slots ??= new Map();
    const known = this.#slots.get(target) ?? [];
    this.#slots.set(target, known);
    let slot = known.find((slot) => slot.property === property);
    if (!slot) {
      slot = { property, at: values.add(width), width };
      known.push(slot);
    }
    const { at } = slot;
    const isInUse = this.#playbacks.some(({ binding }) => binding.offsets.includes(at));
    if (!isInUse) values.rest.set(present, at);
    return slot;
  }
}

export function requireWidth(track: AnimationTrack, width: number): void {
  if (widthOf(track) === width) return;
  const found = `its track for "${track.property}" has ${widthOf(track)} numbers for each value`;
  throw new SceneError("invalid-value", `${found}, and needs ${width}`);
}

function writeTargets(slots: ReadonlyMap<Target, readonly Slot[]>, values: Float64Array): void {
  for (const [target, own] of slots) {
    const entries = own.map(({ property, at, width }) => [
      property,
      Array.from(values.subarray(at, at + width)),
    ]);
    target.write(Object.fromEntries(entries));
  }
}

function endCall(playback: StoredPlayback<Binding>): () => void {
  return () => playback.onEnd?.(playback);
}

function isGone(playback: StoredPlayback<Binding>): boolean {
  return playback.isGone;
}

function isChanging(playback: StoredPlayback<Binding>): boolean {
  return playback.isChanging;
}

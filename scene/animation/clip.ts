import { requireKnown, SceneError } from "../error.ts";
import type { Material } from "../material/material.ts";
import { isOptions } from "../options.ts";

/** How a value goes from one key to the next, as in glTF. Rotations turn the shorter way. */
export type Interpolation = "step" | "linear" | "cubic";

/** The keys of one property. */
export interface AnimationTrack {
  /**
   * The name of a node, or its index among its model's `nodes`. Without this or `material`, the
   * track is for the node that plays it.
   */
  readonly node?: string | number;
  /** A material, or the name of one, in place of `node`. */
  readonly material?: Material | string;
  /**
   * Of a node: `position`, `rotation`, `scale`, `visible` or `weights`. Of its light: `color`,
   * `intensity`, `range`, `innerCone` or `outerCone`. Of its camera: `fovY`, `height`, `near` or
   * `far`. Of a material: a parameter, `alphaCutoff`, `emissiveStrength`, or a texture's `offset`,
   * `rotation` or `scale`, as in `baseColorTexture.offset`.
   */
  readonly property: string;
  /** With `weights`, the name or index of the one morph target that it is for. */
  readonly morphTarget?: string | number;
  /** Seconds, in order. */
  readonly times: ArrayLike<number>;
  /** The numbers of each key in turn. A cubic key has an in-tangent, a value and an out-tangent. */
  readonly values: ArrayLike<number>;
  /** `"linear"` by default. */
  readonly interpolation?: Interpolation;
}

/** The data of an {@link AnimationClip}. */
export interface AnimationClipOptions {
  /** The name that `play` finds it by; empty by default. */
  readonly name?: string;
  /** What it changes. */
  readonly tracks: readonly AnimationTrack[];
  /** In seconds; by default the time of the last key. */
  readonly duration?: number;
}

const TRACK_OPTIONS = "node material property morphTarget times values interpolation".split(" ");
const INTERPOLATIONS: readonly string[] = ["step", "linear", "cubic"];

/**
 * Keyed changes to nodes, lights, cameras and materials. Any number of players can share one.
 *
 * ```ts
 * import { AnimationClip, boxMesh, Scene, standardMaterial } from "@gantry/gantry/scene";
 *
 * const hop = new AnimationClip({
 *   tracks: [{ property: "position", times: [0, 0.5, 1], values: [0, 0, 0, 0, 1, 0, 0, 0, 0] }],
 * });
 * const scene = new Scene();
 * scene.animate(scene.add(boxMesh(), standardMaterial())).play(hop);
 * scene.advance(0.25);
 * ```
 */
export class AnimationClip {
  /** The name that `play` finds it by. */
  readonly name: string;
  /** What it changes. */
  readonly tracks: readonly AnimationTrack[];
  /** In seconds. */
  readonly duration: number;

  /** Throws a {@link SceneError} that names what is wrong. Do not change the arrays afterwards. */
  constructor(options: AnimationClipOptions) {
    this.name = String(options?.name ?? "");
    const refuse = (cause: string): never => {
      throw new SceneError("invalid-value", `Cannot create clip "${this.name}": ${cause}`);
    };
    if (!Array.isArray(options?.tracks)) refuse("give it a list of tracks");
    requireKnown("a clip", options, ["name", "tracks", "duration"]);
    this.tracks = options.tracks.map((track, index) => {
      if (!isOptions(track)) refuse(`track ${index} is no object`);
      requireKnown("a track", track, TRACK_OPTIONS);
      const fault = trackFault(track);
      return fault ? refuse(`track ${index} ${fault}`) : { ...track };
    });
    this.duration = options.duration ??
      this.tracks.reduce((end, { times }) => Math.max(end, times[times.length - 1]), 0);
    if (!(Number.isFinite(this.duration) && this.duration >= 0)) {
      refuse(`its duration is ${this.duration}; give seconds, at least 0`);
    }
  }
}

/**
 * For a file's clip, what gives the same clip with names in place of indices and materials. Those
 * mean something only in the file's own model.
 */
export const namedClips: WeakMap<AnimationClip, () => AnimationClip> = new WeakMap();

/** How many numbers a track's value has. It is a whole number if the track is valid. */
export function widthOf({ times, values, interpolation }: AnimationTrack): number {
  return values.length / times.length / (interpolation === "cubic" ? 3 : 1);
}

/** What is wrong with a track, whichever node plays it, as the end of a sentence about it. */
export function trackFault(track: AnimationTrack): string | undefined {
  const { node, material, property, times, values, interpolation = "linear" } = track;
  if (typeof property !== "string") return "names no property";
  if (node !== undefined && material !== undefined) return "names both a node and a material";
  if (node !== undefined && typeof node !== "string" && typeof node !== "number") {
    return "must give its node as a name or an index";
  }
  if (!INTERPOLATIONS.includes(interpolation)) {
    return `has the interpolation "${interpolation}", not step, linear or cubic`;
  }
  if (!(times?.length > 0 && values?.length > 0)) return "has no keys";
  const fault = timesFault(times) ?? valuesFault(values);
  if (fault || Number.isInteger(widthOf(track))) return fault;
  const keys = `${times.length} ${interpolation === "cubic" ? "cubic " : ""}keys`;
  return `has ${values.length} numbers, which do not divide among its ${keys}`;
}

/** Caches a search by array, since tracks often share their arrays. */
function remembered(
  search: (numbers: ArrayLike<number>) => string | undefined,
): (numbers: ArrayLike<number>) => string | undefined {
  const sound = new WeakSet<ArrayLike<number>>();
  return (numbers) => {
    if (sound.has(numbers)) return undefined;
    const fault = search(numbers);
    if (!fault) sound.add(numbers);
    return fault;
  };
}

const timesFault = remembered((times) => {
  for (let key = 0; key < times.length; key++) {
    if (!Number.isFinite(times[key])) return `has the time ${times[key]} at key ${key}`;
    if (key > 0 && times[key] < times[key - 1]) return `has times out of order at key ${key}`;
  }
  return undefined;
});

const valuesFault = remembered((values) => {
  for (let at = 0; at < values.length; at++) {
    const isFloat = typeof values[at] === "number" && Number.isFinite(Math.fround(values[at]));
    if (!isFloat) return `has the value ${values[at]} at number ${at}`;
  }
  return undefined;
});

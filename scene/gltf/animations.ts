/** Reads a file's animations. A faulty channel is left out, and the model still loads. */

import {
  AnimationClip,
  type AnimationTrack,
  type Interpolation,
  namedClips,
  trackFault,
  widthOf,
} from "../animation/clip.ts";
import { groupBy } from "../group_by.ts";
import type { Material } from "../material/material.ts";
import { readFloats } from "./accessors.ts";
import { type Animatable, type Destination, Destinations } from "./animation_targets.ts";
import { listOf, pointerOf } from "./channels.ts";
import type { Job } from "./job.ts";
import type { Accessor, GLTF } from "./library.ts";
import { quote } from "./messages.ts";

type Keys = Pick<AnimationTrack, "times" | "values" | "interpolation">;

interface Named {
  readonly name: string;
}

const INTERPOLATIONS = new Map<unknown, Interpolation>([
  ["STEP", "step"],
  ["LINEAR", "linear"],
  ["CUBICSPLINE", "cubic"],
]);

/** One clip for each of the file's animations, so that their indices agree. */
export async function readAnimations(from: Animatable, job: Job): Promise<AnimationClip[]> {
  const accessors = from.document.getRoot().listAccessors();
  const destinations = new Destinations(from);
  const materials = [...from.materials.values()];
  const clips: AnimationClip[] = [];
  for (const source of listOf(from.json.animations)) {
    const name = String(source?.name ?? "");
    const tracks: AnimationTrack[] = [];
    const faults: string[] = [];
    let duration = 0;
    for (const [index, channel] of listOf(source?.channels).entries()) {
      const keys = readKeys(listOf(source!.samplers)[channel?.sampler as number], accessors);
      const found = typeof keys === "string" ? keys : tracksOf(channel!, keys, destinations);
      if (typeof found === "string") faults.push(`channel ${index} ${found}`);
      else {
        for (const track of found) tracks.push(track);
        const { times } = keys as Keys;
        duration = Math.max(duration, times[times.length - 1]);
      }
      if (job.overdue) await job.advance("meshes", 1);
    }
    const label = `animation ${name ? quote(name) : clips.length}`;
    const more = faults.length > 1 ? `, like ${faults.length - 1} more` : "";
    if (faults.length > 0) job.warn(`${label}: ${faults[0]}, and is left out${more}`);
    else if (listOf(source?.channels).length === 0) job.warn(`${label} has no channels`);
    clips.push(lendable(new AnimationClip({ name, tracks, duration }), from.nodes, materials));
  }
  return clips;
}

/** Lets other models play a clip. What its name does not single out is referred to as before. */
function lendable(
  clip: AnimationClip,
  nodes: readonly Named[],
  materials: readonly Named[],
): AnimationClip {
  const withNames = (): AnimationClip => {
    const nodeNames = uniqueNames(nodes);
    const materialNames = uniqueNames(materials);
    const tracks = clip.tracks.map(({ node, material, ...keys }) =>
      material
        ? { ...keys, material: materialNames.get(material as Material) ?? material }
        : { ...keys, node: nodeNames.get(nodes[node as number]) ?? node }
    );
    return new AnimationClip({ ...clip, tracks });
  };
  let named: AnimationClip | undefined;
  namedClips.set(clip, () => named ??= withNames());
  return clip;
}

function uniqueNames(all: readonly Named[]): Map<Named, string> {
  const unique = [...groupBy(all, ({ name }) => name)]
    .filter(([name, owners]) => name !== "" && owners.length === 1);
  return new Map(unique.map(([name, [owner]]) => [owner, name]));
}

/** A sampler's keys, or what is wrong with them. */
function readKeys(
  sampler: Partial<GLTF.IAnimationSampler> | undefined,
  accessors: readonly Accessor[],
): Keys | string {
  if (!sampler) return "has no sampler";
  const [input, output] = [sampler.input, sampler.output].map((index) =>
    Number.isInteger(index) ? accessors[index!] : undefined
  );
  if (!input?.getArray() || !output?.getArray()) return "names an accessor that is missing";
  if (input.getCount() === 0 || output.getCount() === 0) {
    return "has a count of keys that is 0, or more than its buffer holds";
  }
  const interpolation = INTERPOLATIONS.get(sampler.interpolation ?? "LINEAR");
  if (!interpolation) return `has the unknown interpolation ${quote(sampler.interpolation)}`;
  const keys = { times: readFloats(input), values: readFloats(output), interpolation };
  return trackFault({ property: "", ...keys }) ?? keys;
}

function tracksOf(
  channel: Partial<GLTF.IAnimationChannel>,
  keys: Keys,
  destinations: Destinations,
): AnimationTrack[] | string {
  const found = destinations.find(pointerOf(channel));
  if (typeof found === "string") return found;
  const given = widthOf({ property: "", ...keys });
  const misfit = found.find(({ width }) => width !== given);
  if (!misfit) return found.map((destination) => trackTo(destination, keys));
  const needed = keys.values.length / given * misfit.width;
  return `has ${keys.values.length} numbers for ${keys.times.length} keys, which need ${needed}`;
}

function trackTo({ width: _, factor, ...target }: Destination, keys: Keys): AnimationTrack {
  const values = factor ? Float32Array.from(keys.values, (value) => value * factor) : keys.values;
  return { ...target, ...keys, values };
}

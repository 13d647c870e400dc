/** Finds things by what users call them, and lists the right names after a wrong one. */

import { SceneError } from "../error.ts";
import { printable, quote } from "../gltf/messages.ts";
import { AnimationClip } from "./clip.ts";

const MAX_LISTED = 100;

/** Names as a message gives them. One that is empty is known by its index. */
export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, MAX_LISTED).map((name, index) => name ? quote(name) : index);
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  return printable(shown.join(", ") + more) || "none";
}

/** What a message calls a clip or a node, which need not have a name. */
export function labelOf(kind: string, name: string): string {
  return name ? `${kind} ${quote(name)}` : `an unnamed ${kind}`;
}

/** The index of a name, or the index itself if it is one; otherwise -1. */
export function indexAmong(names: readonly string[], wanted: string | number): number {
  if (typeof wanted !== "number") return names.indexOf(wanted);
  return names[wanted] === undefined ? -1 : wanted;
}

export function findClip(
  clips: readonly AnimationClip[],
  wanted: AnimationClip | string | number,
  owner: string,
): AnimationClip {
  if (wanted instanceof AnimationClip) return wanted;
  const names = clips.map(({ name }) => name);
  const clip = clips[indexAmong(names, wanted)];
  if (clip) return clip;
  const known = clips.length > 0 ? `its clips are ${listNames(names)}` : "it has no clips";
  const asked = wanted === undefined ? "without a clip" : quote(wanted);
  const action = printable(`Cannot play ${asked} on ${owner ? quote(owner) : labelOf("node", "")}`);
  throw new SceneError("invalid-value", `${action}: ${known}`);
}

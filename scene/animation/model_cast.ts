import { SceneError } from "../error.ts";
import { Material } from "../material/material.ts";
import type { Model } from "../model.ts";
import type { SceneNode } from "../node.ts";
import { isRemoved, type SceneObject } from "../object.ts";
import type { Contribution } from "./blend.ts";
import type { AnimationClip, AnimationTrack } from "./clip.ts";
import type { DeferredPose } from "./deferred_pose.ts";
import { copyMaterial, MaterialTarget } from "./material_target.ts";
import { type Cast, requireWidth, TARGETED } from "./mixer.ts";
import { indexAmong, listNames } from "./names.ts";
import { findMaterial, findNode } from "./node_cast.ts";
import type { Pose } from "./pose.ts";
import { NODE_AT, NODE_LENGTH, type Rig } from "./rig.ts";
import { LIGHT_PROPERTIES, nodeTarget, type Target } from "./targets.ts";
import type { Values } from "./values.ts";

/** What a cast needs of its placed model. */
interface Placed extends SceneNode {
  readonly nodes: readonly SceneNode[];
  readonly objects: readonly SceneObject[];
  readonly lights: readonly SceneNode[];
}

const offsetsByRig = new WeakMap<Rig, WeakMap<AnimationClip, Int32Array>>();

/**
 * A placed model. Its nodes' transforms and weights are in its pose, and need no node to be made.
 */
export class ModelCast implements Cast {
  readonly values: Values;
  /** Its own copy of each material that a clip changes, by the copy and by its source. */
  #materials: Map<Material, MaterialTarget> | undefined;

  constructor(
    private readonly placed: Placed,
    private readonly pose: Pose,
    private readonly model: Model,
  ) {
    this.values = pose.values;
  }

  get clips(): readonly AnimationClip[] {
    return this.model.animations ?? [];
  }

  get name(): string {
    return this.placed.name;
  }

  get isRemoved(): boolean {
    return isRemoved(this.placed);
  }

  offsetsOf(clip: AnimationClip): Int32Array {
    const { rig } = this.pose;
    const known = offsetsByRig.get(rig) ?? new WeakMap<AnimationClip, Int32Array>();
    offsetsByRig.set(rig, known);
    if (!known.has(clip)) {
      const names = rig.nodes.map(({ name }) => name);
      known.set(clip, Int32Array.from(clip.tracks, (track) => offsetOf(track, rig, names)));
    }
    return known.get(clip)!;
  }

  targetOf({ node, material, property }: AnimationTrack): Target {
    const { placed } = this;
    if (material !== undefined) return this.#ownMaterial(material);
    if (typeof node !== "number") return nodeTarget(findNode(placed, node), property);
    // A light whose node has a scale of zero is not among that node's children.
    const light = placed.lights[this.model.lights.findIndex((it) => it.node === node)];
    const isLight = light !== undefined && LIGHT_PROPERTIES.includes(property);
    return nodeTarget(isLight ? light : placed.nodes[node] ?? findNode(placed, node), property);
  }

  show(offsets: Int32Array): void {
    this.pose.show(offsets);
  }

  defer(contributions: readonly Contribution[]): DeferredPose | undefined {
    return this.pose.defer(contributions);
  }

  /** The placed model's own copy of a material, if a clip has needed one, or else the material. */
  copyOf(material: Material): Material {
    return this.#materials?.get(material)?.material ?? material;
  }

  /** Other copies of the model share its materials, and must not change with this one. */
  #ownMaterial(wanted: Material | string): Target {
    const objects = this.placed.objects.filter((object) => !isRemoved(object));
    const source = wanted instanceof Material ? wanted : findMaterial(objects, wanted);
    const targets = this.#materials ??= new Map<Material, MaterialTarget>();
    const target = targets.get(source) ?? new MaterialTarget(copyMaterial(source));
    targets.set(source, target).set(target.material, target);
    for (const object of objects) {
      if (!object.materials.includes(source)) continue;
      object.setMaterial(object.materials.map((it) => it === source ? target.material : it));
    }
    return target;
  }
}

function offsetOf(track: AnimationTrack, rig: Rig, names: readonly string[]): number {
  const { property, morphTarget } = track;
  const node = track.node === undefined ? -1 : indexAmong(names, track.node);
  if (node < 0) return TARGETED;
  if (Object.hasOwn(NODE_AT, property)) {
    requireWidth(track, property === "rotation" ? 4 : 3);
    return node * NODE_LENGTH + NODE_AT[property as keyof typeof NODE_AT];
  }
  if (property !== "weights") return TARGETED;
  const targets = morphTargetsOf(rig, node);
  const index = indexAmong(targets, morphTarget ?? 0);
  if (index < 0) {
    const found = `node "${names[node]}" has no morph target ${JSON.stringify(morphTarget ?? 0)}`;
    throw new SceneError("invalid-value", `${found}; it has ${listNames(targets)}`);
  }
  requireWidth(track, morphTarget === undefined ? targets.length : 1);
  return rig.weightsAt[node] + index;
}

/** The name of each, which may be empty. */
function morphTargetsOf({ nodes }: Rig, node: number): string[] {
  const { weights = [], morphTargets = [] } = nodes[node];
  return weights.map((_, index) => morphTargets[index] ?? "");
}

/** Where a morph target's weight is in a pose: for each node that has it, or for the one given. */
export function weightOffsets(
  rig: Rig,
  target: string | number,
  node: string | number | undefined,
): number[] {
  const morphed = [...rig.nodes.keys()].filter((index) => rig.nodes[index].weights?.length);
  const chosen = morphed.filter((it) =>
    node === undefined || [it, rig.nodes[it].name].includes(node)
  );
  const offsets = chosen.flatMap((index) => {
    const at = indexAmong(morphTargetsOf(rig, index), target);
    return at < 0 ? [] : rig.weightsAt[index] + at;
  });
  if (offsets.length > 0) return offsets;
  const known = morphed.slice(0, 20).map((index) =>
    `node ${rig.nodes[index].name ? listNames([rig.nodes[index].name]) : index} has ` +
    listNames(morphTargetsOf(rig, index))
  );
  const where = node === undefined ? "" : ` on node ${JSON.stringify(node)}`;
  throw new SceneError(
    "invalid-value",
    `Cannot find morph target ${JSON.stringify(target)}${where}: ` +
      (known.join("; ") || "the model has none"),
  );
}

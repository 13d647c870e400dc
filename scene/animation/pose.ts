import { AFFINE_LENGTH, AFFINE_POSITION, multiplyAt } from "../basis_columns.ts";
import type { CarriedNode } from "../carried_node.ts";
import type { StoredObject } from "../object.ts";
import type { ObjectStore } from "../object_store.ts";
import type { RigidParts } from "../rigid_parts.ts";
import { affineNumbers, relativeAffine } from "../transform.ts";
import { TREE_NODE } from "../tree_links.ts";
import type { TreeNode } from "../tree_node.ts";
import { vectorAt } from "../typed_arrays.ts";
import { blend, type Contribution } from "./blend.ts";
import { DeferrableClips } from "./deferrable.ts";
import { DeferredPose } from "./deferred_pose.ts";
import { Deformation } from "./deformation.ts";
import { writePalette } from "./palette.ts";
import { NODE_AT, NODE_LENGTH, type Rig, type RiggedMesh } from "./rig.ts";
import type { Crowd, Stale } from "./timeline.ts";
import { Values } from "./values.ts";
import { mirroredJoints, woundMesh } from "./winding.ts";

/** What a pose moves: one placed model. */
interface Body {
  readonly store: ObjectStore;
  readonly root: TreeNode;
  readonly objects: readonly StoredObject[];
  readonly parts: RigidParts;
}

/** Fewer copies of a model cost the CPU too little to be worth a pipeline and a dispatch. */
const MIN_DEFERRED = 64;
/** Carries a position, rotation or scale to a node's setter. */
const vector = new Float64Array(4);

/**
 * A placed model's pose, which its objects take on before the next snapshot. While the model is
 * folded (has made no nodes), `values` holds the whole pose, unless its joints are deferred. Once
 * it has nodes, they hold the transforms, since users may move them.
 */
export class Pose implements Stale {
  readonly values: Values;
  #nodes: readonly TreeNode[] | undefined;
  #isQueued = false;
  readonly #crowd: Crowd;
  #deferred: DeferredPose | undefined;
  /** The one that the objects had at the last refresh. */
  #shownDeferred: DeferredPose | undefined;
  /** The clips that were last considered for deferring. */
  #considered: readonly Contribution[] | undefined;
  /**
   * For each of the rig's skins: its palette, whether that just changed, and its mirrored joints.
   */
  readonly #skins: { palette: Float32Array; changed: boolean; mirrored: number[] | undefined }[];
  /** For each of the rig's meshes. There is none until it first leaves its default pose. */
  readonly #deformations: (Deformation | undefined)[];

  constructor(readonly rig: Rig, private readonly body: Body) {
    this.values = new Values(rig.rest);
    this.#skins = rig.skins.map(({ restPalette }) => (
      { palette: restPalette.slice(), changed: false, mirrored: undefined }
    ));
    this.#deformations = rig.meshes.map(() => undefined);
    this.#crowd = body.store.timeline.crowdOf(rig);
    this.#crowd.size++;
  }

  get isRemoved(): boolean {
    return this.body.root.removed;
  }

  /** Notes that its placed model has left the scene. */
  release(): void {
    this.#crowd.size--;
  }

  /** Leaves these clips for the GPU to sample, if that is possible and worthwhile. */
  defer(contributions: readonly Contribution[]): DeferredPose | undefined {
    if (contributions === this.#considered) return this.#deferred;
    this.#setDeferred(undefined);
    if (this.#nodes || this.#crowd.size < MIN_DEFERRED) return undefined;
    this.#considered = contributions;
    const { rig, body: { store } } = this;
    const clips = DeferrableClips.of(rig).setOf(contributions.map(({ binding }) => binding));
    this.#setDeferred(clips && new DeferredPose(rig, contributions, clips, store.changes));
    return this.#deferred;
  }

  /** Hands the transforms over to the model's nodes, which are in the default pose. */
  useNodes(nodes: readonly TreeNode[]): void {
    this.#nodes = nodes;
    const { current, rest } = this.values;
    if (this.#deferred) blend(current, rest, this.#deferred.contributions);
    this.#setDeferred(undefined);
    const moved: number[] = [];
    for (let at = 0; at < nodes.length * NODE_LENGTH; at++) {
      if (current[at] === rest[at]) continue;
      const start = Object.values(NODE_AT).findLast((start) => start <= at % NODE_LENGTH)!;
      moved.push(at - at % NODE_LENGTH + start);
    }
    if (moved.length > 0) this.show(Int32Array.from(moved));
  }

  /** Takes over the values at these offsets. */
  show(offsets: Int32Array): void {
    this.invalidate();
    const nodes = this.#nodes;
    if (!nodes) return;
    const { current } = this.values;
    for (let index = 0; index < offsets.length; index++) {
      const at = offsets[index];
      if (at >= nodes.length * NODE_LENGTH) continue;
      const node = nodes[Math.floor(at / NODE_LENGTH)];
      if (node.removed) continue;
      const part = at % NODE_LENGTH;
      for (let i = part === NODE_AT.rotation ? 3 : 2; i >= 0; i--) vector[i] = current[at + i];
      if (part === NODE_AT.position) node.setPosition(vector);
      else if (part === NODE_AT.rotation) node.setRotation(vector);
      else node.setScale(vector);
    }
  }

  invalidate(): void {
    if (!this.#isQueued) this.body.store.timeline.enqueue(this);
    this.#isQueued = true;
  }

  refresh(): void {
    const { rig, body: { root, parts } } = this;
    this.#isQueued = false;
    if (root.removed) return;
    if (this.#nodes) this.#readNodes(this.#nodes);
    else {
      rig.evaluate(this.#deferred ? rig.rest : this.values.current);
      rig.placeParts(parts.posed);
      if (!root.queued) root.owner!.enqueue(root);
    }
    for (let index = 0; index < rig.skins.length; index++) this.#poseSkin(index);
    for (let index = 0; index < rig.meshes.length; index++) this.#poseMesh(index);
    this.#shownDeferred = this.#deferred;
  }

  #setDeferred(deferred: DeferredPose | undefined): void {
    if (deferred === this.#deferred) return;
    if (this.#deferred) this.#deferred.isInUse = false;
    this.#deferred = deferred;
    this.invalidate();
  }

  /** Works in the model's space, so that moving the whole model changes no palette. */
  #readNodes(nodes: readonly TreeNode[]): void {
    const { skeleton, parents, worlds } = this.rig;
    const { root } = this.body;
    for (let index = 0; index < skeleton.length; index++) {
      const node = nodes[skeleton[index]];
      const parent = parents[skeleton[index]];
      const at = skeleton[index] * AFFINE_LENGTH;
      node.copyLocal(worlds, at);
      if (node.removed || node.parent === (parent < 0 ? root : nodes[parent])) {
        if (parent >= 0) multiplyAt(worlds, at, worlds, parent * AFFINE_LENGTH, at);
        continue;
      }
      // The user gave it another parent. Nothing reports when that moves, so check every time.
      const strayed = relativeAffine(root.world, node.world);
      if (strayed) worlds.set(affineNumbers([strayed]), at);
      this.invalidate();
    }
  }

  #poseSkin(index: number): void {
    const { worlds, skins } = this.rig;
    const { skin, nextPalette, parts } = skins[index];
    const own = this.#skins[index];
    const mirroredCount = writePalette(nextPalette, skin, worlds);
    own.changed = this.#deferred !== this.#shownDeferred || differs(nextPalette, own.palette);
    if (own.changed) own.palette.set(nextPalette);
    own.mirrored = mirroredCount > 0 ? mirroredJoints(nextPalette) : undefined;
    const origin = skin.joints[0] * AFFINE_LENGTH + AFFINE_POSITION;
    for (let i = 0; i < parts.length; i++) this.#moveSkinned(parts[i], worlds, origin);
  }

  #moveSkinned(part: number, worlds: Float64Array, origin: number): void {
    const { objects, parts } = this.body;
    if (!this.#nodes) {
      const { posed } = parts;
      const to = part * AFFINE_LENGTH + AFFINE_POSITION;
      for (let i = 0; i < 3; i++) posed[to + i] = worlds[origin + i];
    } else if (this.#isPresent(part)) {
      const node = objects[part][TREE_NODE]() as Partial<CarriedNode>;
      node.follow?.(vectorAt(worlds, origin));
    }
  }

  #poseMesh(index: number): void {
    const rigged = this.rig.meshes[index];
    const { mesh, deformer, weightsAt, weightCount } = rigged;
    const { current, rest } = this.values;
    const skin = rigged.skin < 0 ? undefined : this.#skins[rigged.skin];
    let deformation = this.#deformations[index];
    let changed = skin !== undefined && skin.changed;
    for (let i = 0; i < weightCount && !changed; i++) {
      const shown = deformation ? deformation.weights[i] : Math.fround(rest[weightsAt + i]);
      changed = Math.fround(current[weightsAt + i]) !== shown;
    }
    if (!changed) return;

    if (!deformation) {
      const weights = new Float32Array(deformer.targets.length);
      deformation = new Deformation(mesh, this.rig, deformer, weights, skin?.palette);
      this.#deformations[index] = deformation;
    }
    for (let i = 0; i < weightCount; i++) deformation.weights[i] = current[weightsAt + i];
    deformation.update(skin && this.#deferred);
    const wound = skin && (skin.mirrored || deformer.isMirroredByDefault)
      ? woundMesh(mesh, deformer, skin.mirrored ?? [])
      : mesh;
    const isRewound = wound !== deformation.mesh;
    deformation.mesh = wound;
    this.#publish(rigged, deformation, isRewound);
  }

  #publish({ parts }: RiggedMesh, deformation: Deformation, isRewound: boolean): void {
    const { store, parts: { slots } } = this.body;
    for (let index = 0; index < parts.length; index++) {
      const slot = slots[parts[index]];
      const appearance = store.appearances[slot];
      // The user may have removed the object.
      if (!this.#isPresent(parts[index])) continue;
      if (isRewound || appearance!.deformation !== deformation) store.deform(slot, deformation);
      store.changes.moved.mark(slot);
    }
  }

  #isPresent(part: number): boolean {
    const { store, objects, parts } = this.body;
    return store.handles[parts.slots[part]] === objects[part];
  }
}

/** The last joints are the likeliest to have moved. */
function differs(a: Float32Array, b: Float32Array): boolean {
  for (let at = a.length - 1; at >= 0; at--) if (a[at] !== b[at]) return true;
  return false;
}

import { AnimationClip } from "./animation/clip.ts";
import { Mixer } from "./animation/mixer.ts";
import { ModelCast, weightOffsets } from "./animation/model_cast.ts";
import type { AnimationPlayer, Playback, PlayOptions, StopOptions } from "./animation/player.ts";
import { Pose } from "./animation/pose.ts";
import { Rig, skinOf } from "./animation/rig.ts";
import { materialsFor } from "./appearances.ts";
import type { Camera } from "./camera.ts";
import type { CarriedNode } from "./carried_node.ts";
import { requireFloats, SceneError } from "./error.ts";
import { type Light, type LightSet, StoredLight } from "./light.ts";
import { changeLight } from "./light_state.ts";
import type { Model } from "./model.ts";
import { flattenedOffsets, ModelTree } from "./model_tree.ts";
import { showVariant } from "./model_variants.ts";
import type { SceneNode } from "./node.ts";
import { checkName, NodeHandle } from "./node_handle.ts";
import { type FoldedModel, type SceneObject, StoredObject } from "./object.ts";
import type { ObjectStore } from "./object_store.ts";
import { RigidParts } from "./rigid_parts.ts";
import { checkShadowRole, type ShadowRoles } from "./shadow_roles.ts";
import { checkMatrix, checkPlacement, IDENTITY } from "./transform.ts";
import { TREE_NODE } from "./tree_links.ts";
import { type NodeContent, TreeNode } from "./tree_node.ts";

/** A model in a scene: a node with the model's nodes below it. */
export interface PlacedModel extends SceneNode, AnimationPlayer, ShadowRoles {
  /** One node for each of the model's nodes. Move these, or those from `find`, to pose it. */
  readonly nodes: readonly SceneNode[];
  /**
   * One object for each of the model's parts, carried by the part's node. Their transforms are in
   * the world's space, and moving the model or that node overwrites them. While the model is hidden
   * they report that they are too.
   */
  readonly objects: readonly SceneObject[];
  /** One light for each of the model's lights. Like the objects, they are in the world's space. */
  readonly lights: readonly Light[];
  /** One camera for each of the model's cameras, which moves with its node. */
  readonly cameras: readonly Camera[];
  /** The names of the model's material variants. */
  readonly variants: readonly string[];
  /** The variant that this placed model shows, or undefined for the model's default materials. */
  variant: string | undefined;
  /** The model's clips. */
  readonly animations: readonly AnimationClip[];
  /** The weight of a morph target, by its name or index: on the first node with it, or on `node`. */
  getMorphWeight(target: string | number, node?: string | number): number;
  /** Sets that weight on every node with the target, or on the one with that name or index. */
  setMorphWeight(target: string | number, weight: number, node?: string | number): void;
}

/** A clip revisits every node and part of a folded model, so a larger one makes its nodes first. */
const MAX_FOLDED = 1000;

/** Refuses a model before anything is added, so that a mistake leaves nothing behind. */
export function checkModel(model: Model): void {
  if (!Array.isArray(model?.parts)) {
    throw new SceneError("invalid-model", `Cannot add ${model}: give a model, and await its load`);
  }
  if (model.animations?.some((clip) => !(clip instanceof AnimationClip))) {
    const cause = "make each of its animations with new AnimationClip()";
    throw new SceneError("invalid-model", `Cannot add model "${model.name}": ${cause}`);
  }
  for (const light of model.lights) changeLight(light);
  for (const { mesh, material, variants, matrix } of model.parts) {
    materialsFor(mesh, material);
    for (const other of variants?.values() ?? []) materialsFor(mesh, other);
    checkMatrix(matrix);
  }
  model.nodes?.forEach((node, index) => {
    checkName(node.name);
    checkPlacement(node);
    if (node.matrix) checkMatrix(node.matrix);
    const { parent } = node;
    if (parent === undefined || (Number.isInteger(parent) && parent >= 0 && parent < index)) return;
    throw new SceneError(
      "invalid-model",
      `Cannot add model "${model.name}": the parent of node ${index} is ${parent}, ` +
        "and must be an earlier node",
    );
  });
}

/** What a placed model keeps until it makes its nodes. */
interface Folded extends Required<Pick<Model, "nodes" | "lights" | "cameras">> {
  /** For each part, the index of the node that carries it. */
  readonly carriers: readonly (number | undefined)[];
}

/**
 * A placed model starts folded: its parts hang on its own node, and the nodes between are made when
 * something first asks for them. Most models only ever move as a whole, which is faster this way.
 */
export class StoredModel extends NodeHandle implements PlacedModel, FoldedModel, NodeContent {
  readonly #model: Model;
  readonly #store: ObjectStore;
  readonly #parts: RigidParts;
  readonly #objects: readonly StoredObject[];
  readonly #lights: readonly StoredLight[];
  #nodes: readonly NodeHandle[] = [];
  #cameras: readonly Camera[] = [];
  #folded: Folded | undefined;
  /** Made when it is first posed. */
  #pose: Pose | undefined;
  /** These two are made when it first plays a clip. */
  #mixer: Mixer | undefined;
  #cast: ModelCast | undefined;
  #variant: string | undefined;

  /** Takes a checked model. */
  constructor(model: Model, store: ObjectStore, lightSet: LightSet) {
    super((handle) => new TreeNode(handle, store.hierarchy, handle as StoredModel));
    this.name = String(model.name ?? "");
    const { nodes = [], lights, cameras = [] } = model;
    this.#model = model;
    this.#store = store;
    this.#parts = new RigidParts(store, model.parts);
    this.#folded = { nodes, lights, cameras, carriers: model.parts.map(({ node }) => node) };
    this.#objects = model.parts.map(({ name }, index) => {
      const object = new StoredObject(store, this.#parts.slots[index], this);
      object.name = String(name ?? "");
      return object;
    });
    this.#lights = lights.map((source) => {
      const light = new StoredLight(lightSet, store.hierarchy, changeLight(source));
      light.name = String(source.name ?? "");
      return light;
    });
    // Lights and hidden nodes have no folded form.
    if (lights.length > 0 || nodes.some(({ visible }) => visible === false)) this.unfold();
  }

  get nodes(): readonly SceneNode[] {
    this.unfold();
    return this.#nodes;
  }

  get objects(): readonly SceneObject[] {
    return this.#objects;
  }

  get lights(): readonly Light[] {
    return this.#lights;
  }

  get cameras(): readonly Camera[] {
    this.unfold();
    return this.#cameras;
  }

  get variants(): readonly string[] {
    return this.#model.variants ?? [];
  }

  get variant(): string | undefined {
    return this.#variant;
  }
  set variant(name: string | undefined) {
    this[TREE_NODE]().requirePresent();
    showVariant(this.#model, this.#objects, name, (it) => this.#cast?.copyOf(it) ?? it);
    this.#variant = name;
  }

  get animations(): readonly AnimationClip[] {
    return this.#model.animations ?? [];
  }

  get playbacks(): readonly Playback[] {
    return this.#mixer?.playbacks ?? [];
  }

  play(clip: AnimationClip | string | number, options?: PlayOptions): Playback {
    this.#cast ??= new ModelCast(this, this.#ownPose(), this.#model);
    this.#mixer ??= new Mixer(this.#store.timeline, this.#cast);
    return this.#mixer.play(clip, options);
  }

  stop(options?: StopOptions): void {
    this.#mixer?.stop(options);
  }

  getMorphWeight(target: string | number, node?: string | number): number {
    const rig = Rig.of(this.#model);
    return (this.#pose?.values.current ?? rig.rest)[weightOffsets(rig, target, node)[0]];
  }

  setMorphWeight(target: string | number, weight: number, node?: string | number): void {
    this[TREE_NODE]().requirePresent();
    requireFloats("a morph weight", [weight], 1);
    const pose = this.#ownPose();
    for (const at of weightOffsets(pose.rig, target, node)) pose.values.current[at] = weight;
    pose.invalidate();
  }

  get castsShadow(): boolean {
    return this.#present().some((object) => object.castsShadow);
  }
  set castsShadow(casts: boolean) {
    checkShadowRole("castsShadow", casts);
    for (const object of this.#present()) object.castsShadow = casts;
  }

  get receivesShadow(): boolean {
    return this.#present().some((object) => object.receivesShadow);
  }
  set receivesShadow(receives: boolean) {
    checkShadowRole("receivesShadow", receives);
    for (const object of this.#present()) object.receivesShadow = receives;
  }

  #present(): StoredObject[] {
    return this.#objects.filter((object) => !object.isRemoved);
  }

  holdsFolded(name: string): boolean {
    if (!this.#folded) return false;
    const { nodes, cameras } = this.#folded;
    return [nodes, cameras, this.#objects].some((all) => all.some((it) => it.name === name));
  }

  unfold(): void {
    if (!this.#folded) return;
    const { nodes, lights, cameras, carriers } = this.#folded;
    this.#folded = undefined;
    const tree = new ModelTree(this[TREE_NODE](), nodes);
    let hasSkin = false;
    this.#objects.forEach((object, index) => {
      const carrier = carriers[index];
      const placed = this.#parts.transformOf(index);
      const { mesh, matrix } = this.#model.parts[index];
      const isSkinned = carrier !== undefined && carrier < nodes.length &&
        skinOf(mesh, nodes) !== undefined;
      hasSkin ||= isSkinned;
      object.mount(
        isSkinned
          ? tree.mountSkinned(carrier, placed)
          : tree.mount(carrier, placed, object.name, flattenedOffsets.get(matrix)),
      );
    });
    this.#lights.forEach((light, index) => {
      const { node, position = IDENTITY.position } = lights[index];
      const mount = tree.mount(node, { basis: IDENTITY.basis, position }, light.name);
      (light[TREE_NODE]() as CarriedNode).mount(mount);
    });
    this.#cameras = cameras.map((source, index) => tree.addCamera(source, index));
    this.#nodes = tree.nodes;
    tree.attach();
    this.#pose?.useNodes(this.#treeNodes());
    if (hasSkin) tree.onPosed = () => this.#ownPose().invalidate();
  }

  publish(node: TreeNode): void {
    if (this.#folded) this.#parts.publish(node);
  }

  release(): void {
    if (this.#folded) {
      for (const object of this.#objects) object.release();
    }
    this.#folded = undefined;
    this.#mixer?.abandon();
    this.#pose?.release();
  }

  #ownPose(): Pose {
    if (this.#pose) return this.#pose;
    const rig = Rig.of(this.#model);
    const objects = this.#objects;
    if (rig.nodes.length + objects.length > MAX_FOLDED) this.unfold();
    const body = { store: this.#store, root: this[TREE_NODE](), objects, parts: this.#parts };
    const pose = this.#pose = new Pose(rig, body);
    if (!this.#folded) pose.useNodes(this.#treeNodes());
    return pose;
  }

  #treeNodes(): TreeNode[] {
    return this.#nodes.map((node) => node[TREE_NODE]());
  }
}

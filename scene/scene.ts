import { Mixer } from "./animation/mixer.ts";
import { NodeCast, requireNode } from "./animation/node_cast.ts";
import type { AnimationPlayer } from "./animation/player.ts";
import type { Bounds } from "./bounds.ts";
import { type Color, srgb } from "./color.ts";
import { editClock } from "./edits.ts";
import { Environment } from "./environment/environment.ts";
import { requireAtLeast, requireFloats, requireRange, SceneError } from "./error.ts";
import { createGround, GROUND_LIGHT, type GroundOptions } from "./ground.ts";
import { INSTANCES_OPTIONS, InstanceSet, type InstancesOptions } from "./instances.ts";
import {
  checkLightOptions,
  type Light,
  type LightOptions,
  LightSet,
  StoredLight,
} from "./light.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { Model } from "./model.ts";
import type { NodeOptions, ObjectOptions, SceneNode } from "./node.ts";
import {
  applyNodeOptions,
  checkLinks,
  checkNodeOptions,
  NODE_OPTIONS,
  NodeHandle,
} from "./node_handle.ts";
import { type InstancedObject, type SceneObject, StoredInstances, StoredObject } from "./object.ts";
import { ObjectStore } from "./object_store.ts";
import { type Hit, Raycaster, type RaycastOptions } from "./picking/raycast.ts";
import { checkModel, type PlacedModel, StoredModel } from "./placed_model.ts";
import { applyShadowRoles, checkShadowRoles, SHADOW_ROLES } from "./shadow_roles.ts";
import type { SceneContents, Snapshot } from "./snapshot.ts";
import { unitQuaternion } from "./transform.ts";
import { TreeNode } from "./tree_node.ts";
import type { Quaternion } from "./vector.ts";
import type { Ray } from "./view_space.ts";

const OBJECT_OPTIONS = [...NODE_OPTIONS, ...SHADOW_ROLES];

/**
 * Objects and lights. Add one object for each thing: the renderer batches them by itself, and a
 * frame costs what changed. A scene holds nothing of a GPU, so it outlives any device.
 *
 * ```ts
 * import { boxMesh, Scene, srgb, standardMaterial } from "@gantry/gantry/scene";
 *
 * const scene = new Scene();
 * const gold = standardMaterial({ baseColor: srgb("#d9a621"), metallic: 1, roughness: 0.3 });
 * const box = scene.add(boxMesh(), gold, { position: [0, 0, -3] });
 * scene.addLight({ type: "directional", direction: [-1, -2, -1], intensity: 2 });
 * box.setPosition(0, 1, -3);
 * ```
 */
export class Scene {
  readonly #objects = new ObjectStore();
  readonly #hierarchy = this.#objects.hierarchy;
  readonly #lights = new LightSet();
  readonly #players = new WeakMap<SceneNode, AnimationPlayer>();
  #environment = 1;
  #environmentMap: Environment | undefined;
  #environmentRotation: Quaternion = [0, 0, 0, 1];
  #skyBlur = 0;
  #background = srgb("#0d1724");
  #backgroundAlpha = 1;
  #time = 0;
  #editsSeen = editClock();
  #raycaster: Raycaster | undefined;

  /** Whether the environment shows behind everything, in place of the background; false at first. */
  sky = false;

  // Setters are named in brackets because `deno doc` leaves out a getter and a setter of one name.

  /** The strength of the light that surrounds everything: 1 at first, 0 for none. */
  get environment(): number {
    return this.#environment;
  }
  /** It scales the sky too. */
  set ["environment"](strength: number) {
    requireAtLeast("the environment's strength", strength, 0);
    this.#environment = strength;
  }

  /** The light that surrounds everything. Undefined, as at first, is a generated studio. */
  get environmentMap(): Environment | undefined {
    return this.#environmentMap;
  }
  /** The next frame filters a new one. */
  set ["environmentMap"](map: Environment | undefined) {
    if (map !== undefined && !(map instanceof Environment)) {
      const advice = "give an Environment, such as that of await loadEnvironment(path)";
      throw new SceneError("invalid-value", `Cannot set the environment map: ${advice}`);
    }
    this.#environmentMap = map;
  }

  /** How the environment is turned, both its light and the sky. */
  get environmentRotation(): Quaternion {
    return this.#environmentRotation;
  }
  /** The quaternion may have any length but 0. */
  set ["environmentRotation"](rotation: Quaternion) {
    this.#environmentRotation = unitQuaternion(rotation);
  }

  /** Blurs the sky as a surface of this roughness would, from 0 (at first) to 1. */
  get skyBlur(): number {
    return this.#skyBlur;
  }
  /** It leaves the lighting as it is. */
  set ["skyBlur"](roughness: number) {
    requireRange("the sky's blur", roughness, 0, 1);
    this.#skyBlur = roughness;
  }

  /** The colour behind everything, untouched by exposure and tone mapping; `#0d1724` at first. */
  get background(): Color {
    return this.#background;
  }
  /** Takes a linear colour, as from `srgb`. */
  set ["background"](color: Color) {
    requireFloats("the background", color, 3);
    this.#background = [...color];
  }

  /** The background's opacity: 1 at first, and 0 for a picture with a transparent background. */
  get backgroundAlpha(): number {
    return this.#backgroundAlpha;
  }
  /** From 0 to 1. */
  set ["backgroundAlpha"](alpha: number) {
    requireRange("the background's alpha", alpha, 0, 1);
    this.#backgroundAlpha = alpha;
  }

  /** The clock that materials read, in seconds; 0 at first. */
  get time(): number {
    return this.#time;
  }
  /** Sets the clock without moving any clip. */
  set ["time"](seconds: number) {
    requireFloats("a scene's time", [seconds], 1);
    this.#time = seconds;
  }

  /** How many objects it has, hidden ones included. */
  get objectCount(): number {
    return this.#objects.count;
  }

  /** Adds an object, with one material for all submeshes or one for each. */
  add(
    mesh: Mesh,
    material: Material | readonly Material[],
    placement?: ObjectOptions,
  ): SceneObject {
    const options = placement && this.#checked(placement, OBJECT_OPTIONS);
    const object = new StoredObject(this.#objects, this.#objects.add(mesh, material));
    if (!options) return object;
    applyNodeOptions(object, options);
    applyShadowRoles(object, options);
    return object;
  }

  /** Adds a node that draws nothing, for others to have as their parent. */
  addGroup(placement: NodeOptions = {}): SceneNode {
    const options = this.#checked(placement);
    const group = new NodeHandle((handle) => new TreeNode(handle, this.#hierarchy));
    applyNodeOptions(group, options);
    return group;
  }

  /** Adds an object that is drawn once for each instance in a buffer, which shaders can write. */
  addInstances(
    mesh: Mesh,
    material: Material | readonly Material[],
    options: InstancesOptions,
  ): InstancedObject {
    const instances = new InstanceSet(options);
    checkNodeOptions(options, this.#hierarchy, [...INSTANCES_OPTIONS, ...OBJECT_OPTIONS]);
    checkShadowRoles(options);
    const slot = this.#objects.add(mesh, material, instances);
    const object = new StoredInstances(this.#objects, slot, instances);
    applyNodeOptions(object, options);
    applyShadowRoles(object, options);
    return object;
  }

  /** Adds a light. */
  addLight(options: LightOptions): Light {
    const settings = checkLightOptions(options);
    checkLinks(options, this.#hierarchy);
    const light = new StoredLight(this.#lights, this.#hierarchy, settings);
    const { parent, name } = options;
    applyNodeOptions(light, { parent, name, position: settings.position });
    return light;
  }

  /** Adds a model's nodes, objects and lights, below one node that has the model's name. */
  addModel(model: Model, placement: ObjectOptions = {}): PlacedModel {
    checkModel(model);
    const options = this.#checked(placement, OBJECT_OPTIONS);
    const placed = new StoredModel(model, this.#objects, this.#lights);
    applyNodeOptions(placed, options);
    applyShadowRoles(placed, options);
    return placed;
  }

  /**
   * Adds an invisible floor under what the scene holds, which shows the shadows that fall on it. If
   * no light has shadows, it brings one that casts them and is too faint to light anything.
   */
  addGround(options: GroundOptions = {}): SceneObject {
    const { mesh, material, position } = createGround(options, () => this.bounds());
    const ground = this.add(mesh, material, { position, name: mesh.name });
    this.#objects.resolve();
    const hasShadows = this.#lights.shining.some(({ shadows }) => shadows);
    if (!hasShadows) this.addLight({ ...GROUND_LIGHT, parent: ground });
    return ground;
  }

  /** The player of clips for any node and those below it. A placed model is its own. */
  animate(node: SceneNode): AnimationPlayer {
    requireNode(node);
    if (node instanceof StoredModel) return node;
    if (!this.#players.has(node)) {
      this.#players.set(node, new Mixer(this.#objects.timeline, new NodeCast(node)));
    }
    return this.#players.get(node)!;
  }

  /** Moves `time` and every playing clip on. An app does this before each frame's update. */
  advance(seconds: number): void {
    requireAtLeast("the seconds to advance by", seconds, 0);
    this.time += seconds;
    this.#objects.timeline.advance(seconds);
  }

  /** The first node with that name. It may visit every one, so keep what it finds. */
  find(name: string): SceneNode | undefined {
    return this.#hierarchy.find(name) ??
      this.#objects.handles.find((object) => object?.name === name);
  }

  /**
   * The box around the visible objects, if there are any. It visits every one. Instances count only
   * if they were given `bounds`, and what only catches shadow does not.
   */
  bounds(): Bounds | undefined {
    return this.#objects.bounds();
  }

  /**
   * Where a ray first meets the triangles of a visible object, as the scene is now. It needs no GPU.
   * The first ray builds an index of the objects, and the first that comes near a mesh builds one of
   * its triangles.
   */
  raycast(ray: Ray, options: RaycastOptions = {}): Hit | undefined {
    const contents = this.snapshot() as SceneContents;
    this.#raycaster ??= new Raycaster(this.#objects, contents);
    return this.#raycaster.cast(contents, ray, options);
  }

  /** The scene as a renderer reads it. */
  snapshot(): Snapshot {
    const objects = this.#objects;
    const { changes } = objects;
    objects.resolve();
    if (!changes.isEmpty || this.#editsSeen !== editClock()) changes.closeRevision();
    this.#editsSeen = editClock();
    const { revision } = changes;
    const slotCount = objects.appearances.length;
    const contents: SceneContents = {
      revision,
      identity: this,
      slotCount,
      pages: objects.pages,
      appearances: objects.appearances,
      lights: this.#lights.shining,
      environment: this.#environment,
      environmentMap: this.#environmentMap,
      environmentRotation: this.#environmentRotation,
      sky: this.sky,
      skyBlur: this.#skyBlur,
      background: this.#background,
      backgroundAlpha: this.#backgroundAlpha,
      time: this.#time,
      changesSince: (earlier) => changes.between(earlier, revision, slotCount),
    };
    return contents;
  }

  #checked(options: ObjectOptions, known = NODE_OPTIONS): ObjectOptions {
    // An object can serve as a placement. A model's gives one in the world, not in its parent.
    if (options instanceof StoredObject && options.isCarried) {
      return { position: options.position, rotation: options.rotation, scale: options.scale };
    }
    checkNodeOptions(options, this.#hierarchy, known);
    checkShadowRoles(options);
    return options;
  }
}

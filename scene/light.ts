import { CarriedNode } from "./carried_node.ts";
import { SceneError } from "./error.ts";
import { changeLight, LIGHT_SETTINGS, type LightState, sameLight } from "./light_state.ts";
import type { NodeLinks, SceneNode } from "./node.ts";
import { NodeHandle } from "./node_handle.ts";
import { warnOfUnknown } from "./options.ts";
import { TREE_NODE } from "./tree_links.ts";
import type { NodeContent, NodeOwner } from "./tree_node.ts";
import { applyBasis, direction, fitsFloats, type Vec3 } from "./vector.ts";

/** A new light: its type, and whatever differs from the defaults. */
export type LightOptions = Pick<LightState, "type"> & Partial<LightState> & NodeLinks;

const OPTIONS = [...LIGHT_SETTINGS, "parent", "name"];
/** One of a model's `lights` can serve as the options. */
const MODEL_LIGHT_MEMBERS = ["node"];

/** The state of a new light. */
export function checkLightOptions(options: LightOptions): LightState {
  warnOfUnknown("a light", options, OPTIONS, MODEL_LIGHT_MEMBERS);
  return changeLight(options);
}

/** A light in a scene. */
export interface Light extends SceneNode {
  /**
   * Its present settings. The position is in its parent's space, and its rotation turns the
   * direction further. A placed model's own lights give both in the world's space.
   */
  readonly state: LightState;
  /** The way that it shines in the world. */
  readonly worldDirection: Vec3;
  /** Changes some settings, such as its position or whether it is visible. */
  set(changes: Partial<LightState>): void;
}

/** A scene's lights, as a renderer sees them. */
export class LightSet {
  /** Each light's state in world space, while it shines. */
  readonly #states = new Map<Light, LightState | undefined>();
  #shining: readonly LightState[] | undefined;

  /** The lights that shine. It is the same array until one of them changes. */
  get shining(): readonly LightState[] {
    return this.#shining ??= [...this.#states.values()].filter((state) => state !== undefined);
  }

  update(light: Light, state: LightState | undefined): void {
    const old = this.#states.get(light);
    if (old && state && sameLight(old, state)) return;
    this.#states.set(light, state);
    if (old || state) this.#shining = undefined;
  }

  delete(light: Light): void {
    this.update(light, undefined);
    this.#states.delete(light);
  }
}

export class StoredLight extends NodeHandle implements Light, NodeContent {
  readonly #lights: LightSet;
  readonly #node: CarriedNode;
  /** Its position and visibility are not read from here, but from the node. */
  #settings: LightState;
  /** The world direction that a model's light was given, which lasts while it is pinned. */
  #aim: Vec3 | undefined;
  /** What `state` last gave, so that it stays the same object until something changes. */
  #state: LightState;

  constructor(lights: LightSet, owner: NodeOwner, settings: LightState) {
    super((handle) => new CarriedNode(handle, owner, handle as StoredLight));
    this.#lights = lights;
    this.#node = this[TREE_NODE]() as CarriedNode;
    this.#settings = settings;
    this.#state = settings;
    this.#node.setVisible(settings.visible);
    lights.update(this, undefined);
  }

  get state(): LightState {
    const node = this.#node;
    if (node.removed) return this.#state;
    const direction = node.isCarried ? this.worldDirection : this.#settings.direction;
    const state = { ...this.#settings, position: node.position, direction, visible: node.visible };
    if (!sameLight(state, this.#state)) this.#state = state;
    return this.#state;
  }

  get worldDirection(): Vec3 {
    if (this.#aim) return this.#aim;
    const own = this.#settings.direction;
    const turned = applyBasis(this.#node.world.basis, own);
    return turned.every((part, axis) => part === own[axis]) ? own : direction(turned) ?? own;
  }

  set(changes: Partial<LightState>): void {
    const node = this.#node;
    if (node.removed) {
      throw new SceneError("removed", "Cannot change a light that was removed from its scene");
    }
    warnOfUnknown("a light's set()", changes, LIGHT_SETTINGS);
    const next = changeLight(changes, this.#settings);
    if (changes.position !== undefined) node.setPosition(next.position);
    if (changes.visible !== undefined) node.setVisible(next.visible);
    const aimsInWorld = node.isCarried && changes.direction !== undefined;
    if (aimsInWorld) {
      node.pin();
      this.#aim = next.direction;
    }
    const keepsDirection = aimsInWorld || changes.direction === undefined;
    this.#settings = keepsDirection ? { ...next, direction: this.#settings.direction } : next;
    if (!node.queued) node.owner!.enqueue(node);
  }

  publish(): void {
    const { position } = this.#node.world;
    const shines = this.#node.worldVisible && fitsFloats(position);
    const state = { ...this.#settings, position, direction: this.worldDirection, visible: true };
    this.#lights.update(this, shines ? state : undefined);
  }

  unpin(): void {
    this.#aim = undefined;
  }

  release(): void {
    this.#state = this.state;
    this.#lights.delete(this);
  }
}

/** What tracks change beside a model's pose: any node, a light or a camera. */

import { Camera } from "../camera.ts";
import { SceneError } from "../error.ts";
import { StoredLight } from "../light.ts";
import type { SceneNode } from "../node.ts";
import { isRemoved } from "../object.ts";
import { MAX_FOV, MIN_FOV, MIN_SIZE } from "../projection.ts";
import { labelOf } from "./names.ts";

/** New values, by property. */
export type Changes = Readonly<Partial<Record<string, number[]>>>;

export interface Target {
  /** A property's present value. It throws a `SceneError` if there is no such property. */
  read(property: string): readonly number[];
  /** Takes finite values. Those out of range, as a curve may overshoot, are brought into it. */
  write(changes: Changes): void;
}

const NODE_PROPERTIES = ["position", "rotation", "scale", "visible"];
export const LIGHT_PROPERTIES = ["color", "intensity", "range", "innerCone", "outerCone"];
const CAMERA_PROPERTIES = ["fovY", "height", "near", "far"];

/** Stands for a light's endless range, which could not be blended. */
const ENDLESS = 1e18;

export function refuseProperty(owner: string, property: string, known: readonly string[]): never {
  const found = `${owner} has no property "${property}"`;
  throw new SceneError("invalid-value", `${found}; it has ${known.join(", ")}`);
}

const targets = new WeakMap<SceneNode, Target>();

/**
 * The target that has a property: the node's own, or that of the light or camera that it carries.
 */
export function nodeTarget(node: SceneNode, property: string): Target {
  const isOwner = (candidate: SceneNode): boolean => propertiesOf(candidate).includes(property);
  const owner = isOwner(node) ? node : node.children.find(isOwner) ?? node;
  if (!targets.has(owner)) targets.set(owner, new NodeTarget(owner));
  return targets.get(owner)!;
}

function propertiesOf(node: SceneNode): string[] {
  if (node instanceof StoredLight) return [...NODE_PROPERTIES, ...LIGHT_PROPERTIES];
  return node instanceof Camera ? [...NODE_PROPERTIES, ...CAMERA_PROPERTIES] : NODE_PROPERTIES;
}

class NodeTarget implements Target {
  /** A spot's own inner cone, kept while a narrower outer cone limits it. */
  #innerCone: number | undefined;

  constructor(private readonly node: SceneNode) {}

  read(property: string): readonly number[] {
    const { node } = this;
    const { position, rotation, scale, visible } = node;
    const all: Record<string, unknown> = {
      ...node instanceof StoredLight && node.state,
      ...node instanceof Camera && node.projection,
      ...{ position, rotation, scale, visible },
    };
    const known = propertiesOf(node).filter((name) => name in all);
    if (!known.includes(property)) refuseProperty(labelOf("node", node.name), property, known);
    return [all[property]].flat().map((part) => Math.min(Number(part), ENDLESS));
  }

  write(changes: Changes): void {
    const { node } = this;
    if (isRemoved(node)) return;
    const { position, rotation, scale, visible } = changes;
    if (position) node.setPosition(position[0], position[1], position[2]);
    if (rotation) node.setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
    if (scale) node.setScale(scale[0], scale[1], scale[2]);
    if (visible) node.visible = visible[0] >= 0.5;
    if (node instanceof StoredLight) this.#writeLight(node, changes);
    if (node instanceof Camera) writeProjection(node, changes);
  }

  #writeLight(light: StoredLight, changes: Changes): void {
    const { state } = light;
    const [red, green, blue] = (changes.color ?? state.color).map((part) => Math.max(part, 0));
    const range = Math.max(changes.range?.[0] ?? state.range, 0);
    const outerCone = clamp(changes.outerCone?.[0] ?? state.outerCone, 0, Math.PI / 2);
    const innerCone = changes.innerCone?.[0] ?? this.#innerCone ?? state.innerCone;
    this.#innerCone = innerCone > outerCone ? innerCone : undefined;
    light.set({
      color: [red, green, blue],
      intensity: Math.max(changes.intensity?.[0] ?? state.intensity, 0),
      range: range < ENDLESS ? range : Infinity,
      innerCone: clamp(innerCone, 0, outerCone),
      outerCone,
    });
  }
}

function writeProjection(camera: Camera, changes: Changes): void {
  const { projection } = camera;
  const near = changes.near?.[0] ?? projection.near;
  if (projection.type === "perspective") {
    const fovY = clamp(changes.fovY?.[0] ?? projection.fovY, MIN_FOV, MAX_FOV);
    camera.projection = { ...projection, fovY, near: Math.max(near, MIN_SIZE) };
    return;
  }
  const height = Math.max(Math.abs(changes.height?.[0] ?? projection.height), MIN_SIZE);
  const far = Math.max(changes.far?.[0] ?? projection.far, near + 1e-6 * (1 + Math.abs(near)));
  camera.projection = { ...projection, height, near, far };
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

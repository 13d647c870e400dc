import { SceneError } from "../error.ts";
import { Material } from "../material/material.ts";
import type { SceneNode } from "../node.ts";
import { isRemoved, StoredObject } from "../object.ts";
import { type Linkable, TREE_NODE } from "../tree_links.ts";
import type { AnimationClip, AnimationTrack } from "./clip.ts";
import { MaterialTarget } from "./material_target.ts";
import { type Cast, TARGETED } from "./mixer.ts";
import { listNames } from "./names.ts";
import { nodeTarget, type Target } from "./targets.ts";
import { Values } from "./values.ts";

/** Any node and those below it. Every track has a target, and materials change in place. */
export class NodeCast implements Cast {
  readonly clips: readonly AnimationClip[] = [];
  readonly values: Values = new Values(new Float64Array(0));
  readonly #materials = new Map<Material, Target>();

  constructor(private readonly root: SceneNode) {}

  get name(): string {
    return isRemoved(this.root) ? "" : this.root.name;
  }

  get isRemoved(): boolean {
    return isRemoved(this.root);
  }

  offsetsOf(clip: AnimationClip): Int32Array {
    return new Int32Array(clip.tracks.length).fill(TARGETED);
  }

  targetOf({ node, material, property }: AnimationTrack): Target {
    if (material === undefined) return nodeTarget(findNode(this.root, node), property);
    const found = material instanceof Material
      ? material
      : findMaterial(subtree(this.root), material);
    if (!this.#materials.has(found)) this.#materials.set(found, new MaterialTarget(found));
    return this.#materials.get(found)!;
  }

  show(): void {}
}

export function requireNode(node: SceneNode): void {
  if (typeof (node as Partial<Linkable>)?.[TREE_NODE] === "function") return;
  const cause = "give an object, group, light, camera or placed model";
  throw new SceneError("invalid-value", `Cannot animate ${node}: ${cause}`);
}

/** The node with a name, or without one the root itself. */
export function findNode(root: SceneNode, name: string | number | undefined): SceneNode {
  if (name === undefined) return root;
  const found = typeof name === "string" && (root.find(name) ?? (root.name === name && root));
  if (found) return found;
  const names = [...new Set(subtree(root).map((node) => node.name))].filter(Boolean);
  const wanted = JSON.stringify(name);
  throw new SceneError("invalid-value", `it has no node ${wanted}; it has ${listNames(names)}`);
}

export function findMaterial(nodes: readonly SceneNode[], name: string): Material {
  const materials = nodes.flatMap((node) => node instanceof StoredObject ? node.materials : []);
  const found = materials.find((material) => material.name === name);
  if (found) return found;
  const known = listNames([...new Set(materials.map((material) => material.name))]);
  throw new SceneError("invalid-value", `it has no material "${name}"; it has ${known}`);
}

function subtree(root: SceneNode): SceneNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  return nodes;
}

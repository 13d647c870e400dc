import { AFFINE_LENGTH, AFFINE_POSITION, multiplyAt, writeBasis } from "../basis_columns.ts";
import type { Mesh } from "../mesh.ts";
import type { Model, ModelNode } from "../model.ts";
import { flattenedOffsets } from "../model_tree.ts";
import {
  affineAt,
  affineNumbers,
  basisShape,
  matrixAffine,
  offsetFrom,
  unitQuaternion,
} from "../transform.ts";
import { vectorAt } from "../typed_arrays.ts";
import type { Vec3 } from "../vector.ts";
import { type Deformer, deformers, type Skin } from "./deformer.ts";
import { writePalette } from "./palette.ts";

/** Where a node's parts are among its numbers in a pose. */
export const NODE_AT = { position: 0, rotation: 3, scale: 7 } as const;
export const NODE_LENGTH = 10;

// V8 folds a module's own constants into its code, but reads an imported one at every use.
const AFFINE = AFFINE_LENGTH;
const POSITION = AFFINE_POSITION;
const NODE = NODE_LENGTH;
const { rotation: ROTATION, scale: SCALE } = NODE_AT;

/** The parent of a node that has none. */
const ROOT = -1;

interface RiggedSkin {
  readonly skin: Skin;
  readonly restPalette: Float32Array;
  /** Where its first joint is in the default pose. */
  readonly restOrigin: Vec3;
  /** Where a pose's palette is worked out, to be compared with the one before. */
  readonly nextPalette: Float32Array;
  /** The parts that it moves. They stand at its first joint. */
  readonly parts: number[];
}

/** A mesh on one node. The parts that show it there have one pose. */
export interface RiggedMesh {
  readonly mesh: Mesh;
  readonly deformer: Deformer;
  /** Its index among the skins, or -1. */
  readonly skin: number;
  readonly weightsAt: number;
  readonly weightCount: number;
  readonly parts: number[];
}

const rigs = new WeakMap<Model, Rig>();

/**
 * How the numbers of a pose move one model, wherever it is placed. A pose has each node's
 * position, rotation and scale, and then each node's morph weights.
 */
export class Rig {
  readonly nodes: readonly ModelNode[];
  readonly parents: Int32Array;
  /** Where each node's weights start in a pose. One more entry gives the pose's length. */
  readonly weightsAt: number[];
  /** The default pose. */
  readonly rest: Float64Array;
  /** Each node's transform to the model's space, in the pose that was last worked out. */
  readonly worlds: Float64Array;
  readonly skins: RiggedSkin[] = [];
  readonly meshes: RiggedMesh[] = [];
  /** The joints and their ancestors, parents first. */
  readonly skeleton: Uint32Array;
  /** The nodes whose movement moves a part that has no skin. */
  readonly carriers: ReadonlySet<number>;
  /** Three numbers for each node. No clip changes them. */
  readonly shears: Float64Array;
  /** Each part that moves with a node, and that node. */
  readonly #carried: { readonly part: number; readonly node: number }[] = [];
  /** For each of those, from the part's space to the node's. */
  readonly #offsets: Float64Array;

  static of(model: Model): Rig {
    if (!rigs.has(model)) rigs.set(model, new Rig(model));
    return rigs.get(model)!;
  }

  private constructor(model: Model) {
    const nodes = model.nodes ?? [];
    this.nodes = nodes;
    this.parents = Int32Array.from(nodes, ({ parent }) => parent ?? ROOT);
    this.weightsAt = [nodes.length * NODE_LENGTH];
    for (const { weights = [] } of nodes) {
      this.weightsAt.push(this.weightsAt.at(-1)! + weights.length);
    }
    this.rest = new Float64Array(this.weightsAt.at(-1)!);
    this.shears = new Float64Array(nodes.length * 3);
    nodes.forEach((node, index) => this.#readNode(node, index));
    this.worlds = new Float64Array(nodes.length * AFFINE);
    this.evaluate(this.rest);
    this.#findDeformed(model);
    const joints = this.skins.flatMap(({ skin }) => skin.joints);
    this.skeleton = Uint32Array.from(this.#withAncestors(joints)).sort();
    this.#offsets = affineNumbers(model.parts.flatMap(({ mesh, matrix, node }, part) => {
      if (node === undefined || !nodes[node] || skinOf(mesh, nodes)) return [];
      const offset = flattenedOffsets.get(matrix) ??
        offsetFrom(affineAt(this.worlds, node * AFFINE), matrixAffine(matrix));
      if (offset) this.#carried.push({ part, node });
      return offset ?? [];
    }));
    this.carriers = this.#withAncestors(this.#carried.map(({ node }) => node));
  }

  /** Works out `worlds` for a pose. */
  evaluate(pose: Float64Array): void {
    const { parents, worlds, shears } = this;
    for (let node = 0; node < parents.length; node++) {
      const from = node * NODE;
      const to = node * AFFINE;
      writeBasis(worlds, to, pose, from + ROTATION, pose, from + SCALE, shears, node * 3);
      worlds[to + POSITION] = pose[from];
      worlds[to + POSITION + 1] = pose[from + 1];
      worlds[to + POSITION + 2] = pose[from + 2];
      if (parents[node] !== ROOT) multiplyAt(worlds, to, worlds, parents[node] * AFFINE, to);
    }
  }

  /** Puts each part that has no skin where `worlds` has its node. */
  placeParts(transforms: Float64Array): void {
    const carried = this.#carried;
    for (let index = 0; index < carried.length; index++) {
      const to = carried[index].part * AFFINE;
      for (let i = 0; i < AFFINE; i++) transforms[to + i] = this.#offsets[index * AFFINE + i];
      multiplyAt(transforms, to, this.worlds, carried[index].node * AFFINE, to);
    }
  }

  #readNode(node: ModelNode, index: number): void {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = 1, weights = [] } = node;
    const at = index * NODE_LENGTH;
    this.rest.set(weights, this.weightsAt[index]);
    if (node.matrix) {
      const { basis, position } = matrixAffine(node.matrix);
      const { rotation, scale, shear } = basisShape(basis);
      this.rest.set([...position, ...rotation, ...scale], at);
      this.shears.set(shear, index * 3);
    } else {
      const size = typeof scale === "number" ? [scale, scale, scale] : scale;
      this.rest.set([...position, ...unitQuaternion(rotation), ...size], at);
    }
  }

  #findDeformed({ parts }: Model): void {
    const skins = new Map<Skin, number>();
    const meshes = new Map<number, Map<Mesh, RiggedMesh>>();
    parts.forEach(({ mesh, node }, part) => {
      const deformer = deformers.get(mesh);
      if (!deformer || node === undefined || !this.nodes[node]) return;
      const source = skinOf(mesh, this.nodes);
      if (deformer.skinning && !source) return;
      if (source && !skins.has(source)) skins.set(source, this.#addSkin(source));
      const skin = source ? skins.get(source)! : -1;
      this.skins[skin]?.parts.push(part);
      const onNode = meshes.get(node) ?? new Map<Mesh, RiggedMesh>();
      meshes.set(node, onNode);
      if (!onNode.has(mesh)) {
        const weightsAt = this.weightsAt[node];
        const weightCount = Math.min(this.weightsAt[node + 1] - weightsAt, deformer.targets.length);
        onNode.set(mesh, { mesh, deformer, skin, weightsAt, weightCount, parts: [] });
        this.meshes.push(onNode.get(mesh)!);
      }
      onNode.get(mesh)!.parts.push(part);
    });
  }

  #addSkin(skin: Skin): number {
    const restPalette = new Float32Array(skin.joints.length * AFFINE);
    writePalette(restPalette, skin, this.worlds);
    const restOrigin = vectorAt(this.worlds, skin.joints[0] * AFFINE + POSITION);
    const nextPalette = restPalette.slice();
    return this.skins.push({ skin, restPalette, restOrigin, nextPalette, parts: [] }) - 1;
  }

  #withAncestors(nodes: readonly number[]): Set<number> {
    const found = new Set<number>();
    for (const first of nodes) {
      for (let node = first; node !== ROOT && !found.has(node); node = this.parents[node]) {
        found.add(node);
      }
    }
    return found;
  }
}

/** A mesh's skin, unless it was put in a model that lacks the joints. */
export function skinOf(mesh: Mesh, nodes: readonly ModelNode[]): Skin | undefined {
  const skin = deformers.get(mesh)?.skinning?.skin;
  return skin?.joints.every((joint) => joint < nodes.length) ? skin : undefined;
}

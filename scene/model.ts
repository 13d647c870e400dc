import type { AnimationClip } from "./animation/clip.ts";
import type { Bounds } from "./bounds.ts";
import type { Camera } from "./camera.ts";
import type { LightOptions } from "./light.ts";
import type { Material } from "./material/material.ts";
import type { Mesh } from "./mesh.ts";
import type { Matrix, Placement } from "./transform.ts";

/** One node of a model's file, placed in its parent's space. */
export interface ModelNode extends Placement {
  /** Its name in the file, which may be empty. */
  readonly name: string;
  /** The index of its parent, which comes before it. Without one it is in the model's space. */
  readonly parent?: number;
  /** Its whole transform, in place of a position, rotation and scale. */
  readonly matrix?: Matrix;
  /** True by default. */
  readonly visible?: boolean;
  /** The index of the model's camera that it carries. */
  readonly camera?: number;
  /** The default weight of each of its mesh's morph targets. */
  readonly weights?: readonly number[];
  /** The names of those targets, where the file has any. */
  readonly morphTargets?: readonly string[];
}

/** One light of a model, in the model's space. */
export type ModelLight = LightOptions & {
  /** The index of the node that carries it. */
  readonly node?: number;
};

/** One mesh of a model, where the model has it. */
export interface ModelPart {
  /** The name of its node. */
  readonly name: string;
  /** Its geometry, which other parts may share. */
  readonly mesh: Mesh;
  /** One for all submeshes, or one for each. */
  readonly material: Material | readonly Material[];
  /** What it has in place of `material` in some of the model's variants, by their names. */
  readonly variants?: ReadonlyMap<string, Material | readonly Material[]>;
  /** From the mesh's space to the model's. */
  readonly matrix: Matrix;
  /** The index of the node that carries it. Without one it gets a node of its own when placed. */
  readonly node?: number;
}

/** A loaded model: plain data that any number of scenes can add, any number of times. */
export interface Model {
  /** The name of its file. */
  readonly name: string;
  /** Its nodes, joints and empty ones included, each after its parent. */
  readonly nodes?: readonly ModelNode[];
  /** What it draws. */
  readonly parts: readonly ModelPart[];
  /** Its lights, in the model's space. */
  readonly lights: readonly ModelLight[];
  /** Its cameras, in the model's space. */
  readonly cameras: readonly Camera[];
  /** Its clips, which each placed model can play. */
  readonly animations?: readonly AnimationClip[];
  /** The names of its sets of other materials, of which each placed model can show one. */
  readonly variants?: readonly string[];
  /** The box around its parts; undefined when it has none. */
  readonly bounds: Bounds | undefined;
  /** What was wrong with the file or is not rendered, for people to read. */
  readonly warnings: readonly string[];
}

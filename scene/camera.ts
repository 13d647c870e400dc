import { type Bounds, boundsCenter, boundsExtent } from "./bounds.ts";
import { DEBUG_VIEWS, type DebugView, TONE_MAPPINGS, type ToneMapping } from "./camera_modes.ts";
import {
  requireAtLeast,
  requireChoice,
  requireFloats,
  requireNumbers,
  requireRange,
} from "./error.ts";
import type { NodeLinks, SceneNode } from "./node.ts";
import { checkName } from "./node_handle.ts";
import { warnOfUnknown } from "./options.ts";
import { checkProjection, type Projection, projectionMatrix } from "./projection.ts";
import { rotationArguments, vectorArguments } from "./setter_arguments.ts";
import {
  affineMatrix,
  facingRotation,
  lookRotation,
  type Matrix,
  relativeAffine,
  unitDirection,
  unitQuaternion,
} from "./transform.ts";
import { childrenOf, findBelow, removeSubtree, setParent, TREE_NODE } from "./tree_links.ts";
import { TreeNode } from "./tree_node.ts";
import {
  add,
  applyBasis,
  length,
  multiplyBases,
  type Quaternion,
  rotationBasis,
  scale,
  subtract,
  transposeBasis,
  type Vec3,
} from "./vector.ts";
import {
  type ProjectedPoint,
  projectPoint,
  type Ray,
  rayThrough,
  type ViewSize,
} from "./view_space.ts";

/** The initial settings of a {@link Camera}. */
export interface CameraOptions extends NodeLinks {
  /** In its parent's space; the origin by default. */
  readonly position?: Vec3;
  /** By default it looks along -Z. */
  readonly rotation?: Quaternion;
  /** A point of the world to look at, in place of `rotation`. */
  readonly target?: Vec3;
  /** By default a 60 degree perspective from 1 cm. */
  readonly projection?: Projection;
  /** 1 by default. */
  readonly exposure?: number;
  /** `"neutral"` by default. */
  readonly toneMapping?: ToneMapping;
  /** False by default. */
  readonly ambientOcclusion?: boolean;
  /** 0 by default. */
  readonly bloom?: number;
  /** None by default. */
  readonly debugView?: DebugView;
}

const OPTIONS = [
  ..."position rotation target parent name projection".split(" "),
  ..."exposure toneMapping ambientOcclusion bloom debugView".split(" "),
];

/**
 * A point of view. It belongs to no scene and can show any, but it may have a parent or children in
 * one. Scale and mirroring, its own or its ancestors', do not distort what it sees.
 */
export class Camera implements SceneNode {
  readonly #node: TreeNode = new TreeNode(this);
  #name = "";
  #projection: Projection = { type: "perspective", fovY: Math.PI / 3, near: 0.01 };
  #exposure = 1;
  #toneMapping: ToneMapping = "neutral";
  #bloom = 0;
  #debugView: DebugView | undefined;
  /** A public field would be taken for an unknown option when a camera serves as a placement. */
  #ambientOcclusion = false;

  /** Makes a camera; a `Camera` as the options makes a copy, with the same parent. */
  constructor(options: CameraOptions = {}) {
    warnOfUnknown("a camera", options, OPTIONS);
    // Defined here, and not as a method, to keep it out of the public type.
    Object.defineProperty(this, TREE_NODE, { value: () => this.#node });
    if (options.position) this.position = options.position;
    if (options.rotation) this.rotation = options.rotation;
    if (options.projection) this.projection = options.projection;
    this.exposure = options.exposure ?? 1;
    this.toneMapping = options.toneMapping ?? "neutral";
    this.ambientOcclusion = options.ambientOcclusion ?? false;
    this.bloom = options.bloom ?? 0;
    this.debugView = options.debugView;
    this.name = options.name ?? "";
    this.parent = options.parent;
    try {
      if (options.target) this.lookAt(options.target);
    } catch (error) {
      this.parent = undefined;
      throw error;
    }
  }

  // Setters are named in brackets because `deno doc` leaves out a getter and a setter of one name.

  /** Where it stands in its parent's space, in metres. */
  get position(): Vec3 {
    return this.#node.position;
  }
  /** Moves it. */
  set ["position"](position: Vec3) {
    requireFloats("a camera's position", position, 3);
    this.#node.setPosition(position);
  }

  /** Its turn in its parent's space, from looking along -Z with +Y up. */
  get rotation(): Quaternion {
    return this.#node.shape.rotation;
  }
  /** Turns it. The quaternion may have any length but 0. */
  set ["rotation"](rotation: Quaternion) {
    this.#node.setRotation(unitQuaternion(rotation));
  }

  /** Where it stands in the world. Setting it does nothing below a parent with a scale of zero. */
  get worldPosition(): Vec3 {
    return this.#node.world.position;
  }
  /** Moves it to a point of the world. */
  set ["worldPosition"](position: Vec3) {
    requireFloats("a camera's position", position, 3);
    const { parent, world } = this.#node;
    const wanted = { basis: world.basis, position };
    const local = parent ? relativeAffine(parent.world, wanted) : wanted;
    if (local) this.position = local.position;
  }

  /** Its turn in the world. Setting it does nothing below a parent with a scale of zero. */
  get worldRotation(): Quaternion {
    const { parent } = this.#node;
    if (!parent) return this.rotation;
    return facingRotation(multiplyBases(parent.world.basis, rotationBasis(this.rotation)));
  }
  /** Turns it in the world. */
  set ["worldRotation"](rotation: Quaternion) {
    const { parent, world } = this.#node;
    const basis = rotationBasis(unitQuaternion(rotation));
    const local = parent && relativeAffine(parent.world, { basis, position: world.position });
    if (local) this.rotation = facingRotation(local.basis);
    else if (!parent) this.rotation = rotation;
  }

  /** Perspective or orthographic. */
  get projection(): Projection {
    return this.#projection;
  }
  /** Takes a copy of the lens. */
  set ["projection"](projection: Projection) {
    checkProjection(projection);
    this.#projection = { ...projection };
  }

  /** Multiplies lit colours before tone mapping. */
  get exposure(): number {
    return this.#exposure;
  }
  /** It must be at least 0. */
  set ["exposure"](exposure: number) {
    requireAtLeast("an exposure", exposure, 0);
    this.#exposure = exposure;
  }

  /** How light becomes colour. */
  get toneMapping(): ToneMapping {
    return this.#toneMapping;
  }
  /** It applies from the next frame. */
  set ["toneMapping"](toneMapping: ToneMapping) {
    requireChoice("the tone mapping", toneMapping, TONE_MAPPINGS);
    this.#toneMapping = toneMapping;
  }

  /** Whether the things that it sees shade each other from the environment's light. */
  get ambientOcclusion(): boolean {
    return this.#ambientOcclusion;
  }
  /** It applies from the next frame. */
  set ["ambientOcclusion"](isOn: boolean) {
    this.#ambientOcclusion = isOn;
  }

  /** The share of the light that its lens spreads into a glow, from 0 to 1. Try 0.05. */
  get bloom(): number {
    return this.#bloom;
  }
  /** 0 turns it off. */
  set ["bloom"](share: number) {
    requireRange("the bloom", share, 0, 1);
    this.#bloom = share;
  }

  /** What it shows of each surface in place of its light; undefined for the ordinary picture. */
  get debugView(): DebugView | undefined {
    return this.#debugView;
  }
  /** It applies from the next frame. */
  set ["debugView"](view: DebugView | undefined) {
    if (view !== undefined) requireChoice("the debug view", view, DEBUG_VIEWS);
    this.#debugView = view;
  }

  /** Turns it to face a point of the world. Looking straight up or down, it has +X on its right. */
  lookAt(target: Vec3, up: Vec3 = [0, 1, 0]): void {
    requireNumbers("a camera's target", target, 3);
    requireNumbers("a camera's up", up, 3);
    const back = subtract(this.worldPosition, target);
    this.worldRotation = lookRotation(unitDirection("the way to a camera's target", back), up);
  }

  /** Moves it, without turning, until `bounds` fit a view that is `aspect` times as wide as high. */
  frame(bounds: Bounds, aspect = 1): void {
    requireNumbers("the bounds to frame", bounds?.min, 3);
    const radius = length(boundsExtent(bounds)) || 1;
    const narrowing = Math.min(1, aspect);
    let distance = 2 * radius;
    if (this.#projection.type === "perspective") {
      const halfAngle = Math.atan(Math.tan(this.#projection.fovY / 2) * narrowing);
      distance = radius / Math.sin(halfAngle);
      this.projection = { ...this.#projection, near: radius / 1000 };
    } else {
      const height = 2 * radius / narrowing;
      this.projection = { type: "orthographic", height, near: 0, far: 2 * distance };
    }
    const [, , back] = rotationBasis(this.worldRotation);
    this.worldPosition = add(boundsCenter(bounds), scale(back, distance));
  }

  /** From the world to its own space, where it looks along -Z. Column-major, in f64. */
  viewMatrix(): number[] {
    const basis = transposeBasis(rotationBasis(this.worldRotation));
    return affineMatrix({ basis, position: applyBasis(basis, scale(this.worldPosition, -1)) });
  }

  /**
   * From its own space to WebGPU's clip space, for a view `aspect` times as wide as high. Depth is
   * reversed: 1 at the near plane, and 0 at infinity or at an orthographic far plane.
   */
  projectionMatrix(aspect: number): number[] {
    return projectionMatrix(this.#projection, aspect);
  }

  /** Where a point of the world appears, or undefined if it is before the near or past the far plane. */
  project(point: Vec3, view: ViewSize): ProjectedPoint | undefined {
    return projectPoint(this, point, view);
  }

  /**
   * The ray through a position in a view, counted from its top left corner; the centre of the first
   * pixel is at 0.5, 0.5. It starts at the camera, or on the near plane if that is orthographic.
   */
  ray(x: number, y: number, view: ViewSize): Ray {
    return rayThrough(this, x, y, view);
  }

  // The rest forwards to its node as `NodeHandle` does. It cannot inherit that, because the base of
  // a public class must be public too, and `NodeHandle` shows a hierarchy's internals.

  /** The name that `find` searches for. */
  get name(): string {
    return this.#name;
  }
  /** Renames it. */
  set ["name"](name: string) {
    checkName(name);
    this.#name = name;
  }

  /** The node that it moves with. If that is removed, the camera stays where it was. */
  get parent(): SceneNode | undefined {
    return this.#node.parent?.handle;
  }
  /** Keeps its `position` and `rotation`, now in the new parent's space. */
  set ["parent"](parent: SceneNode | undefined) {
    setParent(this.#node, parent);
  }

  /** The nodes that move with it, which must all be in one scene. */
  get children(): readonly SceneNode[] {
    return childrenOf(this.#node);
  }

  /** How its children are scaled. */
  get scale(): Vec3 {
    return this.#node.shape.scale;
  }

  /** From its own space to its parent's, column-major. */
  get matrix(): readonly number[] {
    return affineMatrix(this.#node.local);
  }

  /** From its children's space to the world's, column-major. */
  get worldMatrix(): readonly number[] {
    return affineMatrix(this.#node.world);
  }

  /** False hides its children. It does not affect what the camera sees. */
  get visible(): boolean {
    return this.#node.visible;
  }
  /** Shows or hides its children. */
  set ["visible"](visible: boolean) {
    this.#node.setVisible(visible);
  }

  /** Whether it and all of its ancestors are visible. */
  get worldVisible(): boolean {
    return this.#node.worldVisible;
  }

  /** Moves it in its parent's space, in metres. */
  setPosition(x: number, y: number, z: number): void {
    this.#node.setPosition(vectorArguments("a position", x, y, z));
  }

  /** Turns it in its parent's space. */
  setRotation(x: number, y: number, z: number, w: number): void {
    this.#node.setRotation(rotationArguments(x, y, z, w));
  }

  /** Scales its children. */
  setScale(x: number, y: number = x, z: number = x): void {
    this.#node.setScale(vectorArguments("a scale", x, y, z));
  }

  /** Sets its whole transform in its parent's space. */
  setMatrix(matrix: Matrix): void {
    this.#node.setMatrix(matrix);
  }

  /** The first node below it with that name. */
  find(name: string): SceneNode | undefined {
    return findBelow(this.#node, name);
  }

  /** Leaves its parent, staying where it is in the world, and removes the nodes below it. */
  remove(): void {
    removeSubtree(this.#node);
  }
}

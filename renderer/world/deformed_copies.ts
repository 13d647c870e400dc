import type { Deformation } from "../../scene/animation/deformation.ts";
import type { Deformer } from "../../scene/animation/deformer.ts";
import type { Rig } from "../../scene/animation/rig.ts";
import type { Mesh } from "../../scene/mod.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { MAX_WORKGROUPS } from "../gpu/steps.ts";
import {
  DEFORMER_LAYOUT,
  packDeformer,
  poseLayout,
  vertexFloats,
} from "../resources/deformer_data.ts";
import type { RigData } from "../resources/rig_data.ts";
import { PoseRequests } from "./pose_requests.ts";

/** Each copy is a row of one dispatch. */
const MAX_COPIES = MAX_WORKGROUPS;
const NEVER = -1;
const { JOINTS_AT } = DEFORMER_LAYOUT;

/** The vertices of one deformation, which any number of objects may show. */
export interface DeformedCopy {
  readonly copies: DeformedCopies;
  readonly deformation: Deformation;
  readonly index: number;
  users: number;
  /** The deformation's version that the vertices have. */
  version: number;
}

/** Deformed copies of one mesh, side by side in one buffer so that they are one draw. */
export class DeformedCopies {
  readonly deformer: GrowingBuffer;
  /** The poses that changed: those from the CPU, and then those from the pose pass. */
  readonly poses: GrowingBuffer;
  readonly vertices: GrowingBuffer;
  readonly vertexCount: number;
  /** The floats of one copy's vertices. */
  readonly copyFloats: number;
  /** How many poses the deform pass has to work through. */
  changedCount = 0;
  /** From the first deferred pose on. */
  requests: PoseRequests | undefined;
  readonly #source: Deformer;
  readonly #copies: (DeformedCopy | undefined)[] = [];
  readonly #byDeformation = new Map<Deformation, DeformedCopy>();
  readonly #vacant: number[] = [];
  readonly #capacity: number;
  #hasDeformer = false;
  #staged = new Float32Array(0);

  constructor(
    readonly scope: Scope,
    readonly mesh: Mesh,
    source: Deformer,
    private readonly rigData: RigData,
  ) {
    const label = (what: string): string => `${what} of mesh "${mesh.name}"`;
    this.deformer = new GrowingBuffer(scope, label("joint weights and morph targets"), ["storage"]);
    this.poses = new GrowingBuffer(scope, label("poses"), ["storage"]);
    this.vertices = new GrowingBuffer(scope, label("deformed vertices"), ["storage"]);
    this.#source = source;
    this.vertexCount = source.rest.positions.length / 3;
    this.copyFloats = this.vertexCount * vertexFloats(source);
    const copyBytes = 4 * Math.max(this.copyFloats, 4 * poseLayout(source).end);
    const fitting = Math.floor(scope.device.limits.maxStorageBufferBindingSize / copyBytes);
    this.#capacity = Math.max(1, Math.min(fitting, MAX_COPIES));
  }

  get rig(): Rig {
    return this.rigData.rig;
  }

  get isEmpty(): boolean {
    return this.#byDeformation.size === 0;
  }

  get isFull(): boolean {
    return this.#byDeformation.size === this.#capacity;
  }

  find(deformation: Deformation): DeformedCopy | undefined {
    return this.#byDeformation.get(deformation);
  }

  add(deformation: Deformation): DeformedCopy {
    const index = this.#vacant.pop() ?? this.#copies.length;
    const copy = { copies: this, deformation, index, users: 0, version: NEVER };
    this.#byDeformation.set(deformation, this.#copies[index] = copy);
    return copy;
  }

  remove({ deformation, index }: DeformedCopy): void {
    this.#byDeformation.delete(deformation);
    this.#copies[index] = undefined;
    this.#vacant.push(index);
  }

  /** Uploads the poses that changed, or all of them if the last ones never reached the GPU. */
  sync(wasLost: boolean): void {
    const copies = this.#copies;
    if (!this.#hasDeformer) {
      this.deformer.write(packDeformer(this.#source, (bytes) => this.deformer.reserve(bytes)));
      this.#hasDeformer = true;
    }
    const isBlank = this.vertices.reserve(copies.length * this.copyFloats * 4) || wasLost;
    const layout = poseLayout(this.#source);
    const poseFloats = 4 * layout.end;
    if (this.#staged.length < copies.length * poseFloats) {
      this.#staged = new Float32Array(Math.ceil(1.5 * copies.length) * poseFloats);
    }
    const staged = this.#staged;
    this.requests?.clear();
    let end = 0;
    for (let index = 0; index < copies.length; index++) {
      const copy = copies[index];
      if (!copy || (copy.version === copy.deformation.version && !isBlank)) continue;
      const { palette, weights, version, deferred } = copy.deformation;
      copy.version = version;
      if (deferred) {
        this.requests ??= new PoseRequests(this.scope, this.#source, this.rigData);
        this.requests.add(index, deferred, weights);
        continue;
      }
      staged[end] = index;
      if (palette) staged.set(palette, end + 4 * JOINTS_AT);
      if (weights.length > 0) staged.set(weights, end + 4 * layout.weights);
      end += poseFloats;
    }
    this.changedCount = end / poseFloats + (this.requests?.count ?? 0);
    if (this.changedCount === 0) return;
    this.requests?.upload(end / poseFloats);
    this.poses.reserve(this.changedCount * poseFloats * 4);
    this.poses.write(staged.subarray(0, end));
  }
}

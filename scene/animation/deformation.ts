import type { Bounds } from "../bounds.ts";
import type { Mesh } from "../mesh.ts";
import { vectorAt } from "../typed_arrays.ts";
import type { DeferredPose } from "./deferred_pose.ts";
import { deform, type Deformer } from "./deformer.ts";
import { PoseBounds } from "./pose_bounds.ts";
import type { Rig } from "./rig.ts";

const NEVER = -1;

/** One placed model's pose of one mesh. All of it is in its object's own space. */
export class Deformation {
  /** The mesh to draw, with this pose's winding. Its positions are those of the default pose. */
  mesh: Mesh;
  /** While this is set, the joints come from it, and `palette` is out of date. */
  deferred: DeferredPose | undefined;
  /**
   * The least and then the greatest corner of a box that holds the pose. It may be loose, and
   * changes only when its objects are listed as moved.
   */
  readonly box: Float64Array = new Float64Array(6);
  readonly #poseBounds: PoseBounds;
  #updates = 0;
  #positions: Float32Array | undefined;
  #positionsVersion = NEVER;

  /** Its owner changes `weights` and `palette` in place, and then calls `update`. */
  constructor(
    /** The model's mesh, of which this is a pose. */
    readonly source: Mesh,
    readonly rig: Rig,
    readonly deformer: Deformer,
    readonly weights: Float32Array,
    readonly palette: Float32Array | undefined,
  ) {
    this.mesh = source;
    this.#poseBounds = PoseBounds.of(deformer);
  }

  /** Goes up with each new pose. */
  get version(): number {
    return this.#updates + (this.deferred?.version ?? 0);
  }

  /** `box`, as bounds. */
  get looseBounds(): Bounds {
    return boundsOf(this.box);
  }

  /** Around this very pose, whether or not it is deferred. */
  get bounds(): Bounds {
    const corners = new Float64Array(6);
    this.#poseBounds.write(corners, this.weights, this.#currentPalette());
    return boundsOf(corners);
  }

  /** The posed vertices, worked out on the CPU once for each pose that they are asked for in. */
  get positions(): Float32Array {
    const { deformer, weights, version } = this;
    if (this.#positionsVersion !== version) {
      const rest = { positions: deformer.rest.positions };
      this.#positions = deform({ ...deformer, rest }, weights, this.#currentPalette()).positions;
      this.#positionsVersion = version;
    }
    return this.#positions!;
  }

  update(deferred: DeferredPose | undefined): void {
    this.#updates = this.version + 1;
    this.#positions = undefined;
    this.deferred = deferred;
    if (deferred) deferred.writeBox(this.box, this.deformer, this.weights);
    else this.#poseBounds.write(this.box, this.weights, this.palette);
  }

  #currentPalette(): Float32Array | undefined {
    return this.deferred ? this.deferred.paletteOf(this.deformer) : this.palette;
  }
}

function boundsOf(corners: Float64Array): Bounds {
  return { min: vectorAt(corners, 0), max: vectorAt(corners, 3) };
}

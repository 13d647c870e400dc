import type { Bounds } from "../bounds.ts";
import type { Mesh } from "../mesh.ts";
import { vectorAt } from "../typed_arrays.ts";
import { deform, type Deformer } from "./deformer.ts";
import { PoseBounds } from "./pose_bounds.ts";

/** One placement's pose of one mesh. All of it is in its object's own space. */
export class Deformation {
  /** The mesh to draw, with this pose's winding. Its positions are those of the default pose. */
  mesh: Mesh;
  /** Goes up with each new pose. */
  version = 0;
  /** The least and then the greatest corner of a box that holds the pose. It may be loose. */
  readonly box: Float64Array = new Float64Array(6);
  readonly #poseBounds: PoseBounds;
  #positions: Float32Array | undefined;

  /** Its owner changes `weights` and `palette` in place, and then calls `update`. */
  constructor(
    mesh: Mesh,
    readonly deformer: Deformer,
    readonly weights: Float32Array,
    readonly palette: Float32Array | undefined,
  ) {
    this.mesh = mesh;
    this.#poseBounds = PoseBounds.of(deformer);
  }

  get bounds(): Bounds {
    return { min: vectorAt(this.box, 0), max: vectorAt(this.box, 3) };
  }

  /** The posed vertices, worked out on the CPU once for each pose that they are asked for in. */
  get positions(): Float32Array {
    const { deformer, weights, palette } = this;
    const rest = { positions: deformer.rest.positions };
    return this.#positions ??= deform({ ...deformer, rest }, weights, palette).positions;
  }

  update(): void {
    this.version++;
    this.#positions = undefined;
    this.#poseBounds.write(this.box, this.weights, this.palette);
  }
}

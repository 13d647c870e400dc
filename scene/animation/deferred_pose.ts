import { AFFINE_LENGTH, AFFINE_POSITION } from "../basis_columns.ts";
import type { Vec3 } from "../vector.ts";
import { blend, type Contribution } from "./blend.ts";
import type { ClipSet } from "./deferrable.ts";
import type { Deformer } from "./deformer.ts";
import { writePalette } from "./palette.ts";
import type { Rig } from "./rig.ts";

/**
 * A pose that is only its clips' times and weights. A renderer samples them on the GPU, and the CPU
 * does when something asks. Its skinned objects stand still, where the default pose has them.
 */
export class DeferredPose {
  /** Goes up whenever a time or a weight changes. */
  version = 0;
  /** False once its placed model is posed in another way. */
  isInUse = true;

  constructor(
    private readonly rig: Rig,
    readonly contributions: readonly Contribution[],
    readonly clips: ClipSet,
    private readonly changes: { hasNewPoses: boolean },
  ) {}

  /** Notes new times and weights, unless they are those of other clips. */
  follow(contributions: readonly Contribution[]): boolean {
    if (!this.isInUse || contributions !== this.contributions) return false;
    this.version++;
    this.changes.hasNewPoses = true;
    return true;
  }

  /** Writes the corners of a box that holds a mesh at any times and weights. */
  writeBox(corners: Float64Array, deformer: Deformer, weights: Float32Array): void {
    this.clips.reach.write(corners, deformer, weights, this.#originOf(deformer));
  }

  /** Does on the CPU what `pose.wgsl` does. */
  paletteOf(deformer: Deformer): Float32Array {
    const { rig } = this;
    const { skin } = deformer.skinning!;
    const values = rig.rest.slice();
    blend(values, rig.rest, this.contributions);
    rig.evaluate(values);
    const palette = new Float32Array(skin.joints.length * AFFINE_LENGTH);
    writePalette(palette, skin, rig.worlds);
    const origin = this.#originOf(deformer);
    for (let axis = 0; axis < 3; axis++) {
      const moved = rig.worlds[skin.joints[0] * AFFINE_LENGTH + AFFINE_POSITION + axis] -
        origin[axis];
      for (let at = AFFINE_POSITION + axis; at < palette.length; at += AFFINE_LENGTH) {
        palette[at] += moved;
      }
    }
    return palette;
  }

  #originOf({ skinning }: Deformer): Vec3 {
    return this.rig.skins.find(({ skin }) => skin === skinning!.skin)!.restOrigin;
  }
}

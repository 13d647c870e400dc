import type { Camera } from "../scene/mod.ts";
import { rotationBasis, scale, type Vec3 } from "../scene/vector.ts";

/** The sides stand a little wide, so that rounding never culls what touches an edge pixel. */
const MARGIN = 1.01;

/** What a camera sees, relative to itself: world axes, with the eye at the origin. */
export class Frustum {
  eye: Vec3 = [0, 0, 0];
  right: Vec3 = [1, 0, 0];
  up: Vec3 = [0, 1, 0];
  forward: Vec3 = [0, 0, -1];
  orthographic = false;
  near = 0;
  /** At depth 1, or at any depth when it is orthographic. */
  halfWidth = 1;
  halfHeight = 1;
  /** To clip space with reversed depth, column-major. */
  readonly matrix = new Float64Array(16);
  /** Six unit normals that point inwards, each followed by its offset. */
  readonly planes = new Float64Array(24);

  update({ position, rotation, projection }: Camera, aspect: number, culling: boolean): void {
    const axes = rotationBasis(rotation), orthographic = projection.type === "orthographic";
    this.eye = position;
    this.right = axes[0];
    this.up = axes[1];
    this.forward = scale(axes[2], -1);
    this.orthographic = orthographic;
    this.near = projection.near;
    this.halfHeight = orthographic ? projection.height / 2 : Math.tan(projection.fovY / 2);
    this.halfWidth = this.halfHeight * aspect;
    const far = orthographic ? projection.far : Infinity;
    this.#project(far);
    this.planes.fill(0);
    if (culling) this.#enclose(far);
  }

  /** Whether a sphere around a camera-relative point may be in view. */
  touches(x: number, y: number, z: number, radius: number): boolean {
    const { planes } = this;
    for (let at = 0; at < planes.length; at += 4) {
      const distance = planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3];
      if (distance + radius < 0) return false;
    }
    return true;
  }

  #project(far: number): void {
    const { right, up, forward, near, orthographic } = this;
    this.#setRow(0, right, 1 / this.halfWidth, 0);
    this.#setRow(1, up, 1 / this.halfHeight, 0);
    // With perspective, depth is near / distance: 1 at the near plane, and 0 at infinity.
    this.#setRow(2, forward, -1 / (far - near), orthographic ? far / (far - near) : near);
    this.#setRow(3, forward, orthographic ? 0 : 1, orthographic ? 1 : 0);
  }

  #setRow(row: number, direction: Vec3, factor: number, offset: number): void {
    for (let axis = 0; axis < 3; axis++) this.matrix[4 * axis + row] = direction[axis] * factor;
    this.matrix[12 + row] = offset;
  }

  #enclose(far: number): void {
    for (let side = 0; side < 4; side++) {
      const across = side < 2 ? this.right : this.up, inwards = side % 2 ? 1 : -1;
      const half = MARGIN * (side < 2 ? this.halfWidth : this.halfHeight);
      if (this.orthographic) this.#setPlane(side, across, inwards, 0, half);
      else this.#setPlane(side, across, inwards, half, 0);
    }
    this.#setPlane(4, this.up, 0, 1, -this.near);
    if (this.orthographic) this.#setPlane(5, this.up, 0, -1, far);
  }

  /** A plane whose normal is `sideways` parts of `across` to `ahead` parts of forward. */
  #setPlane(plane: number, across: Vec3, sideways: number, ahead: number, offset: number): void {
    const size = Math.sqrt(sideways * sideways + ahead * ahead);
    for (let axis = 0; axis < 3; axis++) {
      this.planes[4 * plane + axis] = (across[axis] * sideways + this.forward[axis] * ahead) / size;
    }
    this.planes[4 * plane + 3] = offset;
  }
}

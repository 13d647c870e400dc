import type { Camera, LightState } from "../../scene/mod.ts";
import type { ClipPlane } from "../../scene/render_texture.ts";
import { dot, rotationBasis, scale, subtract, type Vec3 } from "../../scene/vector.ts";

/** The sides stand a little wide, so that rounding never culls what touches an edge pixel. */
const MARGIN = 1.01;
/** The four sides come first among the planes. */
const NEAR_PLANE = 4;
const FAR_PLANE = 5;
const PLANE_LENGTH = 4;

const lightSphere = new Float64Array(4);

/** All that the rest of a frustum follows from. */
export type FrustumShape = Readonly<
  Pick<
    Frustum,
    | "eye"
    | "right"
    | "up"
    | "forward"
    | "orthographic"
    | "near"
    | "far"
    | "halfWidth"
    | "halfHeight"
  >
>;

/** What a camera sees, relative to itself: world axes, with the eye at the origin. */
export class Frustum {
  eye: Vec3 = [0, 0, 0];
  right: Vec3 = [1, 0, 0];
  up: Vec3 = [0, 1, 0];
  forward: Vec3 = [0, 0, -1];
  orthographic = false;
  near = 0;
  far = Infinity;
  /** At depth 1, or at any depth when it is orthographic. */
  halfWidth = 1;
  halfHeight = 1;
  /** Entries with any of these marks are left out. */
  skippedMarks = 0;
  /** To clip space with reversed depth, column-major. */
  readonly matrix = new Float64Array(16);
  /** Six unit normals that point inwards, each followed by its offset. */
  readonly planes = new Float64Array(6 * PLANE_LENGTH);

  update(camera: Camera, aspect: number, culling: boolean): void {
    const { projection } = camera;
    const axes = rotationBasis(camera.worldRotation);
    const orthographic = projection.type === "orthographic";
    const halfHeight = orthographic ? projection.height / 2 : Math.tan(projection.fovY / 2);
    this.set({
      eye: camera.worldPosition,
      right: axes[0],
      up: axes[1],
      forward: scale(axes[2], -1),
      orthographic,
      near: projection.near,
      far: orthographic ? projection.far : Infinity,
      halfWidth: halfHeight * aspect,
      halfHeight,
    }, culling);
  }

  set(shape: FrustumShape, culling: boolean): void {
    Object.assign(this, shape);
    this.#project();
    this.planes.fill(0);
    if (culling) this.#enclose();
  }

  /** Makes a plane the near plane, if the eye is behind it. Depth then tells only what is nearer. */
  clipAt({ point, normal }: ClipPlane): void {
    const gap = dot(normal, subtract(point, this.eye));
    const ahead = dot(normal, this.forward);
    const aside = Math.abs(dot(normal, this.right)) * this.halfWidth +
      Math.abs(dot(normal, this.up)) * this.halfHeight;
    // The most that distance from the plane, divided by clip space's w, can be within the view.
    const most = this.orthographic ? Math.abs(ahead) * this.far + aside - gap : ahead + aside;
    if (gap <= 0 || most <= 0) return;
    // Depth is w less that share, so it is w on the plane and never below 0.
    const { matrix } = this;
    for (let axis = 0; axis < 3; axis++) {
      matrix[4 * axis + 2] = matrix[4 * axis + 3] - normal[axis] / most;
    }
    matrix[14] = matrix[15] + gap / most;
  }

  /** From clip space back to the relative one, column-major. It ignores {@link clipAt}. */
  inverse(): number[] {
    const { right, up, forward, near, far, orthographic } = this;
    return [
      [...scale(right, this.halfWidth), 0],
      [...scale(up, this.halfHeight), 0],
      orthographic ? [...scale(forward, near - far), 0] : [0, 0, 0, 1 / near],
      orthographic ? [...scale(forward, far), 1] : [...forward, 0],
    ].flat();
  }

  /** Whether a sphere may be in view: its centre from the eye, and then its radius. */
  touches(sphere: Float64Array): boolean {
    const { planes } = this;
    for (let at = 0; at < planes.length; at += PLANE_LENGTH) {
      const distance = planes[at] * sphere[0] + planes[at + 1] * sphere[1] +
        planes[at + 2] * sphere[2] + planes[at + 3];
      if (distance + sphere[3] < 0) return false;
    }
    return true;
  }

  /** Whether a spot or point light may shine on anything in view. */
  isReachedBy({ position, range }: LightState): boolean {
    for (let axis = 0; axis < 3; axis++) lightSphere[axis] = position[axis] - this.eye[axis];
    lightSphere[3] = range;
    return this.touches(lightSphere);
  }

  /** Culls what is deeper than this, without changing the projection. */
  cullBeyond(depth: number): void {
    this.#setPlane(FAR_PLANE, this.up, 0, -1, depth);
  }

  #project(): void {
    const { right, up, forward, near, far, orthographic } = this;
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

  #enclose(): void {
    for (let side = 0; side < 4; side++) {
      const across = side < 2 ? this.right : this.up;
      const inwards = side % 2 ? 1 : -1;
      const half = MARGIN * (side < 2 ? this.halfWidth : this.halfHeight);
      if (this.orthographic) this.#setPlane(side, across, inwards, 0, half);
      else this.#setPlane(side, across, inwards, half, 0);
    }
    this.#setPlane(NEAR_PLANE, this.up, 0, 1, -this.near);
    if (this.orthographic) this.cullBeyond(this.far);
  }

  /** A plane whose normal is `sideways` parts of `across` to `ahead` parts of forward. */
  #setPlane(plane: number, across: Vec3, sideways: number, ahead: number, offset: number): void {
    const at = plane * PLANE_LENGTH;
    const size = Math.sqrt(sideways * sideways + ahead * ahead);
    for (let axis = 0; axis < 3; axis++) {
      this.planes[at + axis] = (across[axis] * sideways + this.forward[axis] * ahead) / size;
    }
    this.planes[at + 3] = offset;
  }
}

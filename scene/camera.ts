import { type Bounds, boundsCenter, boundsExtent } from "./bounds.ts";
import { requireChoice, requireNumbers, requireRange, SceneError } from "./error.ts";
import { unitDirection, unitQuaternion } from "./transform.ts";
import {
  add,
  basisRotation,
  cross,
  direction,
  length,
  perpendicular,
  type Quaternion,
  rotationBasis,
  scale,
  subtract,
  type Vec3,
} from "./vector.ts";

/** A perspective with no far plane. */
export interface Perspective {
  /** Selects this projection. */
  readonly type: "perspective";
  /** The vertical field of view in radians. */
  readonly fovY: number;
  /** The least distance that is drawn. Depth is reversed, so a tiny one costs no precision. */
  readonly near: number;
}

/** A parallel projection. */
export interface Orthographic {
  /** Selects this projection. */
  readonly type: "orthographic";
  /** How many metres the view shows from bottom to top. */
  readonly height: number;
  /** The least distance that is drawn; it may be negative. */
  readonly near: number;
  /** The greatest distance that is drawn. */
  readonly far: number;
}

/** How a camera maps space to its view, whose own shape sets the width. */
export type Projection = Perspective | Orthographic;

/** The initial settings of a {@link Camera}. */
export interface CameraOptions {
  /** The origin by default. */
  readonly position?: Vec3;
  /** By default it looks along -Z. */
  readonly rotation?: Quaternion;
  /** A point to look at, in place of `rotation`. */
  readonly target?: Vec3;
  /** By default a 60 degree perspective from 1 cm. */
  readonly projection?: Projection;
  /** 1 by default. */
  readonly exposure?: number;
  /** `"neutral"` by default. */
  readonly toneMapping?: "neutral" | "none";
}

/** A point of view. It belongs to no scene. */
export class Camera {
  #position: Vec3 = [0, 0, 0];
  #rotation: Quaternion = [0, 0, 0, 1];
  #projection: Projection = { type: "perspective", fovY: Math.PI / 3, near: 0.01 };
  #exposure = 1;
  #toneMapping: "neutral" | "none" = "neutral";

  /** Makes a camera; a `Camera` as the options makes a copy. */
  constructor(options: CameraOptions = {}) {
    if (options.position) this.position = options.position;
    if (options.rotation) this.rotation = options.rotation;
    if (options.target) this.lookAt(options.target);
    if (options.projection) this.projection = options.projection;
    this.exposure = options.exposure ?? 1;
    this.toneMapping = options.toneMapping ?? "neutral";
  }

  /** Where it stands, in metres. */
  get position(): Vec3 {
    return this.#position;
  }
  set position(position: Vec3) {
    requireNumbers("a camera's position", position, 3);
    this.#position = [...position];
  }

  /** Its turn from looking along -Z with +Y up. */
  get rotation(): Quaternion {
    return this.#rotation;
  }
  set rotation(rotation: Quaternion) {
    this.#rotation = unitQuaternion(rotation);
  }

  /** Perspective or orthographic. */
  get projection(): Projection {
    return this.#projection;
  }
  set projection(projection: Projection) {
    requireChoice("a projection's type", projection.type, ["perspective", "orthographic"]);
    if (projection.type === "perspective") {
      requireRange("a field of view in radians", projection.fovY, 1e-6, 3.14);
      requireRange("a near distance", projection.near, 1e-20, Number.MAX_VALUE);
    } else {
      const { height, near, far } = projection;
      requireRange("an orthographic height", height, 1e-20, Number.MAX_VALUE);
      requireNumbers("the near and far distances", [near, far], 2);
      if (far <= near) {
        throw new SceneError("invalid-value", `Cannot set far to ${far}: near is ${near}`);
      }
    }
    this.#projection = { ...projection };
  }

  /** Multiplies lit colours before tone mapping. */
  get exposure(): number {
    return this.#exposure;
  }
  set exposure(exposure: number) {
    requireRange("an exposure", exposure, 0, Number.MAX_VALUE);
    this.#exposure = exposure;
  }

  /** Khronos PBR Neutral, or clipping at 1. */
  get toneMapping(): "neutral" | "none" {
    return this.#toneMapping;
  }
  set toneMapping(toneMapping: "neutral" | "none") {
    requireChoice("the tone mapping", toneMapping, ["neutral", "none"]);
    this.#toneMapping = toneMapping;
  }

  /** Turns it to face a point. */
  lookAt(target: Vec3, up: Vec3 = [0, 1, 0]): void {
    requireNumbers("a camera's target", target, 3);
    const back = unitDirection("the way to a camera's target", subtract(this.#position, target));
    const right = direction(cross(up, back), 1e-9) ?? perpendicular(back);
    this.#rotation = basisRotation([right, cross(back, right), back]);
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
    this.position = add(boundsCenter(bounds), scale(rotationBasis(this.#rotation)[2], distance));
  }
}

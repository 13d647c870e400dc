import { requireKnown, SceneError } from "../error.ts";

/** The most pixels along either edge, which is what every WebGPU device can hold. */
const MAX_EDGE = 8192;

/** The image of an {@link Environment}. */
export interface EnvironmentOptions {
  /** Pixels around the horizon, up to 8192. */
  readonly width: number;
  /** Pixels from straight up to straight down, up to 4096. */
  readonly height: number;
  /** Linear RGBA, top row first; alpha is ignored. It is kept, so do not change it afterwards. */
  readonly pixels: Float32Array;
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
}

/**
 * The light that arrives from every direction, as an equirectangular image. Its middle column faces
 * +X, and +Z is a quarter of its width further right.
 *
 * ```ts
 * import { Environment, Scene } from "@gantry/gantry/scene";
 *
 * const scene = new Scene();
 * const skyOverGround = new Float32Array([0.6, 0.8, 1.2, 1, 0.2, 0.15, 0.1, 1]);
 * scene.environmentMap = new Environment({ width: 1, height: 2, pixels: skyOverGround });
 * ```
 */
export class Environment {
  /** Pixels around the horizon. */
  readonly width: number;
  /** Pixels from straight up to straight down. */
  readonly height: number;
  /** Linear RGBA, top row first. */
  readonly pixels: Float32Array;
  /** Shown in errors and GPU debuggers. */
  readonly name: string;

  /** Makes an environment from pixels. `loadEnvironment` makes one from a file. */
  constructor(options: EnvironmentOptions) {
    requireKnown("an environment", options, ["width", "height", "pixels", "name"]);
    const { width, height, pixels, name = "environment" } = options;
    const preface = `Cannot make the environment "${name}": `;
    const refuse = (cause: string): never => {
      throw new SceneError("invalid-texture", preface + cause);
    };
    if (![width, height].every((edge) => Number.isInteger(edge) && edge > 0)) {
      refuse(`its size is ${width}x${height}; give whole numbers above 0`);
    }
    checkEnvironmentSize(width, height, preface);
    if (!(pixels instanceof Float32Array) || pixels.length !== 4 * width * height) {
      refuse(`give its pixels as a Float32Array of ${4 * width * height} numbers, RGBA`);
    }
    for (let at = 0; at < pixels.length; at++) {
      if (pixels[at] >= 0 && pixels[at] < Infinity) continue;
      refuse(`pixel ${at >> 2} has the value ${pixels[at]}; give finite numbers of at least 0`);
    }
    this.width = width;
    this.height = height;
    this.pixels = pixels;
    this.name = name;
  }
}

export function checkEnvironmentSize(width: number, height: number, preface = ""): void {
  if (width <= MAX_EDGE && height <= MAX_EDGE / 2) return;
  const limit = `${MAX_EDGE}x${MAX_EDGE / 2}`;
  throw new SceneError(
    "too-large",
    `${preface}it is ${width}x${height}, and the limit is ${limit}; use a smaller version`,
  );
}

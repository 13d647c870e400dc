import { Camera } from "./camera.ts";
import type { Color } from "./color.ts";
import { requireChoice, requireFloats, requireKnown, requireNumbers, SceneError } from "./error.ts";
import { Scene } from "./scene.ts";
import { type Sampling, SAMPLING_OPTIONS, Texture } from "./texture.ts";
import { unitDirection } from "./transform.ts";
import type { Vec3 } from "./vector.ts";

/** A plane in world space. Only what lies on the side that its normal points to is drawn. */
export interface ClipPlane {
  /** Any point of the plane. */
  readonly point: Vec3;
  /** Points away from the camera. */
  readonly normal: Vec3;
}

/** What a {@link RenderTexture} shows. */
export interface RenderTextureOptions extends Partial<Sampling> {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** In pixels, up to 8192. */
  readonly width: number;
  /** In pixels, up to 8192. */
  readonly height: number;
  /** The point of view. */
  readonly camera: Camera;
  /** By default, the scene of the frame that is being drawn. */
  readonly scene?: Scene;
  /** That scene's own by default. */
  readonly background?: Color;
  /** Cuts away what stands between the camera and a mirror or a portal. */
  readonly clip?: ClipPlane;
  /** Samples per pixel; 4 by default. */
  readonly samples?: 1 | 4;
  /** Whether it is drawn again in every frame; true by default. */
  readonly live?: boolean;
}

/** What every device can draw to. */
const MAX_EDGE = 8192;

const OPTIONS = [
  ..."name width height camera scene background clip samples live".split(" "),
  ...SAMPLING_OPTIONS,
];

/**
 * A texture that shows what a camera sees: a screen, a minimap or a mirror. The renderer draws it
 * before each frame in which a visible object uses it. Where it sees itself, it shows its last frame.
 *
 * ```ts
 * import { Camera, planeMesh, RenderTexture, Scene, unlitMaterial } from "@gantry/gantry/scene";
 *
 * const camera = new Camera({ position: [0, 20, 0], target: [0, 0, 0] });
 * const map = new RenderTexture({ width: 256, height: 256, camera });
 * new Scene().add(planeMesh(), unlitMaterial({ baseColorTexture: map }));
 * ```
 */
export class RenderTexture extends Texture {
  /** The point of view. */
  readonly camera: Camera;
  /** What it shows, if not the frame's own scene. */
  readonly scene: Scene | undefined;
  /** The colour behind everything, if not the scene's. */
  readonly background: Color | undefined;
  /** Samples per pixel. */
  readonly samples: 1 | 4;
  /** Whether it is drawn again in every frame. If not, it keeps its picture while the GPU does. */
  live: boolean;
  #clip: ClipPlane | undefined;

  /** Its picture stays on the GPU, so its `pixels` are all zero. */
  constructor(options: RenderTextureOptions) {
    const { name = "render texture", width, height, camera, scene, background } = options;
    requireKnown("a render texture", options, OPTIONS);
    const refuse = (cause: string): never => {
      throw new SceneError("invalid-texture", `Cannot create texture "${name}": ${cause}`);
    };
    if (![width, height].every((edge) => Number.isInteger(edge) && edge > 0 && edge <= MAX_EDGE)) {
      refuse(`${width}x${height} is not a size in whole pixels from 1 to ${MAX_EDGE}`);
    }
    if (!(camera instanceof Camera)) refuse("give it a camera");
    if (scene !== undefined && !(scene instanceof Scene)) refuse("its scene must be a Scene");
    if (background !== undefined) requireFloats("a background", background, 3);
    requireChoice("the samples", String(options.samples ?? 4), ["1", "4"]);
    const pixels = new Uint8Array(width * height * 4);
    const { wrapU = "clamp", wrapV = "clamp", magFilter, minFilter, mipFilter } = options;
    super({ name, width, height, pixels, wrapU, wrapV, magFilter, minFilter, mipFilter });
    this.camera = camera;
    this.scene = scene;
    this.background = background && [...background];
    this.samples = options.samples ?? 4;
    this.live = options.live ?? true;
    this.clip = options.clip;
  }

  /** Cuts away what stands between the camera and a mirror or a portal. */
  get clip(): ClipPlane | undefined {
    return this.#clip;
  }

  /** Moves the plane, or removes it. */
  set ["clip"](plane: ClipPlane | undefined) {
    if (plane) requireNumbers("a clip plane's point", plane.point, 3);
    this.#clip = plane &&
      { point: [...plane.point], normal: unitDirection("a clip plane's normal", plane.normal) };
  }

  /** Always throws: its pixels come from its camera. */
  override update(): never {
    throw new SceneError(
      "invalid-texture",
      `Cannot update texture "${this.name}": its pixels come from its camera`,
    );
  }
}

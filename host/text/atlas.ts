import { Texture } from "../../scene/mod.ts";
import { type Contour, rasterise } from "./raster.ts";

/** A shape's pixels in the atlas, and where their top left corner lies from the shape's origin. */
export interface Sprite {
  readonly source: readonly [x: number, y: number];
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

const WIDTH = 2048;
const HEIGHT_STEP = 64;
/** Every adapter holds a texture of twice this height, which leaves room for one more layout. */
const CROWDED_HEIGHT = 1024;
/**
 * Blending is in linear light, where true coverage makes thin pale strokes on a dark ground glow
 * and look bold. This takes them part of the way back to the weight that they were drawn for.
 */
const COVERAGE_GAMMA = 1.45;

/** White shapes, rasterised on first use and packed in rows. */
export class Atlas {
  readonly #sprites = new Map<string, Sprite>();
  #pixels = new Uint8Array(WIDTH * HEIGHT_STEP * 4);
  #texture: Texture | undefined;
  #x = 0;
  #y = 0;
  #rowHeight = 0;

  /** Whether it is time to start a new one, without the shapes that are no longer shown. */
  get crowded(): boolean {
    return this.#y > CROWDED_HEIGHT;
  }

  /** The same texture until a shape is added. */
  get texture(): Texture {
    return this.#texture ??= new Texture({
      name: "text atlas",
      width: WIDTH,
      height: this.#pixels.length / 4 / WIDTH,
      pixels: this.#pixels,
      colorSpace: "linear",
      mipFilter: "none",
    });
  }

  sprite(key: string, outline: () => readonly Contour[]): Sprite {
    const known = this.#sprites.get(key);
    if (known) return known;
    const { coverage, ...box } = rasterise(outline());
    const [x, y] = this.#reserve(box.width, box.height);
    coverage.forEach((covered, at) => {
      const texel = (y + Math.floor(at / box.width)) * WIDTH + x + at % box.width;
      this.#pixels.fill(255, texel * 4, texel * 4 + 3);
      this.#pixels[texel * 4 + 3] = Math.round(255 * covered ** COVERAGE_GAMMA);
    });
    const sprite: Sprite = { source: [x, y], ...box };
    this.#sprites.set(key, sprite);
    return sprite;
  }

  #reserve(width: number, height: number): [x: number, y: number] {
    if (this.#x + width > WIDTH) {
      this.#y += this.#rowHeight;
      this.#x = this.#rowHeight = 0;
    }
    this.#rowHeight = Math.max(this.#rowHeight, height);
    const bytes = Math.ceil((this.#y + this.#rowHeight) / HEIGHT_STEP) * HEIGHT_STEP * WIDTH * 4;
    // A texture's pixels must not change once it has been handed out.
    if (this.#texture || bytes > this.#pixels.length) {
      const pixels = new Uint8Array(Math.max(bytes, this.#pixels.length));
      pixels.set(this.#pixels);
      this.#pixels = pixels;
      this.#texture = undefined;
    }
    this.#x += width;
    return [this.#x - width, this.#y];
  }
}

import { Texture, type TextureRectangle } from "../../scene/mod.ts";
import { boxAround, type Contour, rasterise } from "./raster.ts";

/** A shape's pixels in the atlas, and where their top left corner lies from the shape's origin. */
export interface Sprite {
  readonly source: readonly [x: number, y: number];
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Its width, and the most that its height grows to. Every adapter holds a texture of this size. */
const EDGE = 2048;
const FIRST_HEIGHT = 64;
const NOTHING: Sprite = { source: [0, 0], left: 0, top: 0, width: 0, height: 0 };
/** The range of {@link Atlas.detail}. */
const MAX_DETAIL = 512;
const MIN_DETAIL = 8;
/**
 * Blending is in linear light, where true coverage makes thin pale strokes on a dark ground glow
 * and look bold. This takes them part of the way back to the weight that they were drawn for.
 */
const COVERAGE_GAMMA = 1.45;

/** White shapes, rasterised on first use and packed in rows of one texture. */
export class Atlas {
  /** Changes when it is emptied, after which earlier sprites are wrong. */
  generation = 0;
  /** The most pixels to the em at which a glyph is rasterised. A larger one is stretched. */
  detail: number = MAX_DETAIL;
  readonly #sprites = new Map<string, Sprite>();
  /** What the texture has yet to be updated with: at most one rectangle for each row of sprites. */
  readonly #unsent = new Map<number, TextureRectangle>();
  #pixels = new Uint8Array(EDGE * FIRST_HEIGHT * 4);
  readonly texture: Texture = new Texture({
    name: "text atlas",
    width: EDGE,
    height: FIRST_HEIGHT,
    pixels: this.#pixels,
    colorSpace: "linear",
    mipFilter: "none",
  });
  #isFull = false;
  #x = 0;
  #y = 0;
  #rowHeight = 0;

  /**
   * Runs `paint`, and puts the sprites that it asked for in the texture. If they do not fit, it runs
   * again on an empty atlas, and then with ever less detail. Whenever the generation has changed,
   * `paint` must ask again for every sprite that it shows.
   */
  fit<T>(paint: () => T): T {
    let painted = paint();
    for (let detail = MAX_DETAIL; this.#isFull && detail >= MIN_DETAIL; detail /= 2) {
      this.#empty();
      this.detail = detail;
      painted = paint();
    }
    this.#isFull = false;
    this.#sync();
    return painted;
  }

  sprite(key: string, outline: () => readonly Contour[]): Sprite {
    const known = this.#sprites.get(key);
    if (known) return known;
    if (this.#isFull) return NOTHING;
    const contours = outline();
    const box = boxAround(contours);
    const source = this.#reserve(box.width, box.height);
    if (!source) return NOTHING;
    const [x, y] = source;
    rasterise(contours).coverage.forEach((covered, at) => {
      const texel = (y + Math.floor(at / box.width)) * EDGE + x + at % box.width;
      this.#pixels.fill(255, texel * 4, texel * 4 + 3);
      this.#pixels[texel * 4 + 3] = Math.round(255 * covered ** COVERAGE_GAMMA);
    });
    const sprite: Sprite = { source, ...box };
    this.#sprites.set(key, sprite);
    return sprite;
  }

  #reserve(width: number, height: number): [x: number, y: number] | undefined {
    if (this.#x + width > EDGE) {
      this.#y += this.#rowHeight;
      this.#x = this.#rowHeight = 0;
    }
    const x = this.#x;
    const y = this.#y;
    this.#isFull = !(width <= EDGE && y + height <= EDGE);
    if (this.#isFull) return undefined;
    this.#x += width;
    this.#rowHeight = Math.max(this.#rowHeight, height);
    while ((y + height) * EDGE * 4 > this.#pixels.length) {
      const doubled = new Uint8Array(2 * this.#pixels.length);
      doubled.set(this.#pixels);
      this.#pixels = doubled;
    }
    const { x: from = x, height: tallest = 0 } = this.#unsent.get(y) ?? {};
    this.#unsent.set(y, { x: from, y, width: this.#x - from, height: Math.max(tallest, height) });
    return [x, y];
  }

  /** Tells the texture of the sprites that were added, so that only they are uploaded. */
  #sync(): void {
    const { texture } = this;
    const pixels = this.#pixels;
    const height = pixels.length / 4 / EDGE;
    if (texture.height !== height) texture.update({ pixels, height });
    else for (const rectangle of this.#unsent.values()) texture.update({ pixels }, rectangle);
    this.#unsent.clear();
  }

  #empty(): void {
    this.generation++;
    this.#sprites.clear();
    this.#unsent.clear();
    this.#isFull = false;
    this.#x = this.#y = this.#rowHeight = 0;
  }
}

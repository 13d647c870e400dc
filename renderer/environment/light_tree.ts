/**
 * An environment as a tree of ever smaller patches. Each patch holds the sum of its light, and that
 * light's centre. A sum over the tree counts every pixel exactly once, so a sun causes no noise.
 */

import type { Environment } from "../../scene/mod.ts";
import { dot } from "../../scene/vector.ts";
import { alignUp, struct } from "../gpu/struct.ts";
import { type Sun, SUN_RADIUS } from "./sun.ts";

/** Patches lie in depth-first order, so a patch's first part follows it. */
export const PATCH = struct("Patch", {
  /** The mean direction of its area, not normalised. */
  center: "vec3f",
  /** Its longer edge in radians, or 0 if it has no parts. */
  size: "f32",
  /** The mean direction of its light, not normalised. */
  light_center: "vec3f",
  solid_angle: "f32",
  /** Radiance times solid angle. */
  light: "vec3f",
  /** The first patch that is not a part of this one. */
  next: "f32",
});

/** Patches are kept in whole rows of this many. */
export const ROW_PATCHES = 512;

/** In radians. A patch this small is not divided, nor is one of two by two pixels. */
const FINEST = 0.0125;
/** The pixels of a narrower image are divided, so that the smallest patches are still small. */
const MIN_COLUMNS = 256;

const { at, words: STRIDE } = PATCH;

export class LightTree {
  /** The size of the smallest patches, in radians. */
  readonly finest: number;
  readonly #environment: Environment;
  readonly #scale: number;
  readonly #sun: Sun | undefined;
  readonly #columns: number;
  readonly #rows: number;
  /** The cosine and sine at the middle of each column and row. */
  readonly #around: Float64Array;
  readonly #down: Float64Array;
  #floats = new Float32Array(32 * ROW_PATCHES * STRIDE);
  #count = 0;

  /** `scale` multiplies the pixels. The sun is left out. */
  constructor(environment: Environment, scale: number, sun: Sun | undefined) {
    const { width, height } = this.#environment = environment;
    this.#scale = scale;
    this.#sun = sun;
    const columns = this.#columns = width * Math.ceil(MIN_COLUMNS / width);
    const rows = this.#rows = height * Math.ceil(MIN_COLUMNS / 2 / height);
    this.finest = Math.max(FINEST, 4 * Math.PI / columns, 2 * Math.PI / rows);
    this.#around = cosinesAndSines(columns, -Math.PI, 2 * Math.PI);
    this.#down = cosinesAndSines(rows, 0, Math.PI);
    this.#add(0, columns, 0, rows);
    this.#turnSumsIntoMeans();
  }

  get patches(): Float32Array {
    return this.#floats.subarray(0, alignUp(this.#count, ROW_PATCHES) * STRIDE);
  }

  /** Adds a patch and its parts, and gives its first word. Its centres are still sums. */
  #add(left: number, right: number, top: number, bottom: number): number {
    const start = this.#allocate();
    const nearestEquator = Math.min(Math.max(this.#rows >> 1, top), bottom - 1);
    const width = (right - left) / this.#columns * 2 * Math.PI * this.#down[2 * nearestEquator + 1];
    const height = (bottom - top) / this.#rows * Math.PI;
    const size = Math.max(width, height);
    if (size <= this.finest * 1.001) this.#gather(start, left, right, top, bottom);
    else {
      // An edge that is much the shorter stays whole, which keeps patches square near the poles.
      const column = width > size / 2 ? (left + right) >> 1 : left;
      const row = height > size / 2 ? (top + bottom) >> 1 : top;
      this.#addPart(start, left, column, top, row);
      this.#addPart(start, column, right, top, row);
      this.#addPart(start, left, column, row, bottom);
      this.#addPart(start, column, right, row, bottom);
      this.#floats[start + at.size] = size;
    }
    this.#floats[start + at.next] = this.#count;
    return start;
  }

  #addPart(whole: number, left: number, right: number, top: number, bottom: number): void {
    if (left === right || top === bottom) return;
    const part = this.#add(left, right, top, bottom);
    const floats = this.#floats;
    // Every word before `next` is a sum, except the size, which is set afterwards.
    for (let word = 0; word < at.next; word++) floats[whole + word] += floats[part + word];
  }

  #gather(start: number, left: number, right: number, top: number, bottom: number): void {
    const { width, height, pixels } = this.#environment;
    const floats = this.#floats;
    const cellAngle = 2 * Math.PI * Math.PI / (this.#columns * this.#rows);
    for (let row = top; row < bottom; row++) {
      const y = this.#down[2 * row];
      const radius = this.#down[2 * row + 1];
      const solidAngle = cellAngle * radius;
      const firstOfRow = Math.floor(row * height / this.#rows) * width;
      for (let column = left; column < right; column++) {
        const pixel = 4 * (firstOfRow + Math.floor(column * width / this.#columns));
        const x = radius * this.#around[2 * column];
        const z = radius * this.#around[2 * column + 1];
        const brightness = pixels[pixel] + pixels[pixel + 1] + pixels[pixel + 2];
        const weight = solidAngle * this.#scale * this.#shareLeft(brightness, x, y, z);
        const red = pixels[pixel] * weight;
        const green = pixels[pixel + 1] * weight;
        const blue = pixels[pixel + 2] * weight;
        floats[start + at.solid_angle] += solidAngle;
        addVector(floats, start + at.light, red, green, blue, 1);
        addVector(floats, start + at.center, x, y, z, solidAngle);
        addVector(floats, start + at.light_center, x, y, z, red + green + blue);
      }
    }
  }

  /** Of a pixel's light, once the sun has been taken out. */
  #shareLeft(brightness: number, x: number, y: number, z: number): number {
    const sun = this.#sun;
    if (!sun || brightness <= sun.ceiling) return 1;
    return dot(sun.center, [x, y, z]) < Math.cos(SUN_RADIUS) ? 1 : sun.ceiling / brightness;
  }

  #turnSumsIntoMeans(): void {
    const floats = this.#floats;
    for (let start = 0; start < this.#count * STRIDE; start += STRIDE) {
      const light = start + at.light;
      const brightness = floats[light] + floats[light + 1] + floats[light + 2] || 1;
      for (let axis = 0; axis < 3; axis++) {
        floats[start + at.center + axis] /= floats[start + at.solid_angle];
        floats[start + at.light_center + axis] /= brightness;
      }
    }
  }

  #allocate(): number {
    const start = this.#count++ * STRIDE;
    const floats = this.#floats;
    if (start === floats.length) {
      this.#floats = new Float32Array(2 * start);
      this.#floats.set(floats);
    }
    return start;
  }
}

function addVector(
  floats: Float32Array,
  start: number,
  x: number,
  y: number,
  z: number,
  weight: number,
): void {
  floats[start] += x * weight;
  floats[start + 1] += y * weight;
  floats[start + 2] += z * weight;
}

function cosinesAndSines(count: number, from: number, span: number): Float64Array {
  return Float64Array.from({ length: 2 * count }, (_, index) => {
    const angle = from + ((index >> 1) + 0.5) / count * span;
    return index % 2 ? Math.sin(angle) : Math.cos(angle);
  });
}

/** Checks that a contender drew the scene, at the right moment, and not something cheaper. */

/** Levels of 255. Engines round the background differently, and their BRDFs differ a little. */
const NOT_BACKGROUND = 3, OTHER_COLOR = 40, BRIGHTER = 8;
const MOST_COVERAGE_ERROR = 0.03, MOST_OTHER_COLOR = 0.03, LEAST_LIT = 0.2;

/** The share of an RGBA picture that is unlike its top left corner, where no cube is. */
export function coverage(pixels: Uint8Array): number {
  return share(pixels, (at) => difference(pixels, at, pixels, 0) > NOT_BACKGROUND);
}

/** What is wrong with the area that a picture covers, if anything. */
export function outlineFault(pixels: Uint8Array, floor: Uint8Array): string | undefined {
  const found = coverage(pixels), wanted = coverage(floor);
  if (Math.abs(found / wanted - 1) <= MOST_COVERAGE_ERROR) return undefined;
  return `it covers ${percent(found)} of the picture, and the floor ${percent(wanted)}`;
}

/** Catches a frozen camera, frozen objects and wrong materials. */
export function colorFault(pixels: Uint8Array, floor: Uint8Array): string | undefined {
  const other = share(pixels, (at) => difference(pixels, at, floor, at) > OTHER_COLOR);
  const ofCubes = other / coverage(floor);
  if (ofCubes <= MOST_OTHER_COLOR) return undefined;
  return `${percent(ofCubes)} of the cubes' pixels are unlike the floor's`;
}

/** Catches point lights that light nothing in view. */
export function lightingFault(pixels: Uint8Array, floor: Uint8Array): string | undefined {
  const sum = (of: Uint8Array, at: number): number => of[at] + of[at + 1] + of[at + 2];
  const lit = share(pixels, (at) => sum(pixels, at) - sum(floor, at) > BRIGHTER) / coverage(floor);
  if (lit >= LEAST_LIT) return undefined;
  return `the point lights brighten only ${percent(lit)} of the cubes' pixels`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

function share(pixels: Uint8Array, holds: (at: number) => boolean): number {
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4) if (holds(at)) count++;
  return count * 4 / pixels.length;
}

function difference(a: Uint8Array, atA: number, b: Uint8Array, atB: number): number {
  return Math.max(
    Math.abs(a[atA] - b[atB]),
    Math.abs(a[atA + 1] - b[atB + 1]),
    Math.abs(a[atA + 2] - b[atB + 2]),
  );
}

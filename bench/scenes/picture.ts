/** Checks that a contender drew the scene, at the right moment, and not something cheaper. */

/** Levels of 255. Engines round the background differently, and their BRDFs differ a little. */
const NOT_BACKGROUND = 3;
const OTHER_COLOR = 40;
const BRIGHTER = 8;
const MAX_COVERAGE_ERROR = 0.03;
const MAX_OTHER_COLOR = 0.03;
const MIN_LIT = 0.2;
const MAX_OTHER_SHADE = 0.1;

/** Says what is wrong with a picture, given another of the same scene, if anything is. */
export type Comparison = (pixels: Uint8Array, reference: Uint8Array) => string | undefined;

/** The share of an RGBA picture that is unlike its top left corner, where no object is. */
export function coverage(pixels: Uint8Array): number {
  return share(pixels, (at) => difference(pixels, at, pixels, 0) > NOT_BACKGROUND);
}

/** The share of the objects' pixels that have another colour in the two pictures. */
export function unlikeness(pixels: Uint8Array, reference: Uint8Array): number {
  const other = share(pixels, (at) => difference(pixels, at, reference, at) > OTHER_COLOR);
  return other / coverage(reference);
}

/** What is wrong with the area that a picture covers, if anything. */
export function outlineFault(pixels: Uint8Array, reference: Uint8Array): string | undefined {
  const found = coverage(pixels);
  const wanted = coverage(reference);
  if (Math.abs(found / wanted - 1) <= MAX_COVERAGE_ERROR) return undefined;
  return `it covers ${percent(found)} of the picture, and the reference ${percent(wanted)}`;
}

/** Catches a frozen camera, frozen objects and wrong materials. */
export function colorFault(pixels: Uint8Array, reference: Uint8Array): string | undefined {
  const ofObjects = unlikeness(pixels, reference);
  if (ofObjects <= MAX_OTHER_COLOR) return undefined;
  return `${percent(ofObjects)} of the objects' pixels are unlike the reference's`;
}

/** Catches missing shadows. Engines filter their edges differently, so more may differ than in colour. */
export function shadowFault(pixels: Uint8Array, reference: Uint8Array): string | undefined {
  const ofObjects = unlikeness(pixels, reference);
  if (ofObjects <= MAX_OTHER_SHADE) return undefined;
  return `${percent(ofObjects)} of the objects' pixels are shaded unlike the reference's`;
}

/** Catches point lights that light nothing in view. */
export function lightingFault(pixels: Uint8Array, reference: Uint8Array): string | undefined {
  const sum = (of: Uint8Array, at: number): number => of[at] + of[at + 1] + of[at + 2];
  const lit = share(pixels, (at) => sum(pixels, at) - sum(reference, at) > BRIGHTER) /
    coverage(reference);
  if (lit >= MIN_LIT) return undefined;
  return `the point lights brighten only ${percent(lit)} of the objects' pixels`;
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

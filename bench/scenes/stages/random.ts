/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** The same numbers in every process: a linear congruential generator's high bits. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = Math.imul(state, 1664525) + 1013904223 | 0;
    return (state >>> 8) / 2 ** 24;
  };
}

export function between(random: Random, least: number, most: number): number {
  return least + (most - least) * random();
}

/** A whole number from 0 up to `count`. */
export function choose(random: Random, count: number): number {
  return Math.floor(random() * count);
}

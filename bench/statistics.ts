/** The value that a share of the samples do not exceed, by nearest rank. */
export function quantile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

export function median(samples: readonly number[]): number {
  return quantile(samples, 0.5);
}

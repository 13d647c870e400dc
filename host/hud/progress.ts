/** A progress bar. */
export interface Progress {
  /** What is being done. */
  readonly label: string;
  /** From 0 to 1. */
  readonly fraction: number;
}

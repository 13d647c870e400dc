/** A progress bar. */
export interface Progress {
  /** What is being done. */
  readonly label: string;
  /** From 0 to 1. */
  readonly fraction: number;
}

/** What a message is, which sets its colour and how long it stays. */
export type NoticeKind = "info" | "warning" | "error";

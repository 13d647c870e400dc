/** The stages of a load, in order. */
export type LoadStage = "reading" | "decoding" | "textures" | "meshes";

/** How far a load has come. */
export interface LoadProgress {
  /** From 0 to 1, and never decreasing. */
  readonly fraction: number;
  /** What is being worked on. */
  readonly stage: LoadStage;
}

/** How to watch and stop a load, and what it may leave out. */
export interface LoadOptions {
  /** Called between pieces of work, and last with a fraction of 1. */
  readonly onProgress?: (progress: LoadProgress) => void;
  /** Stops the load, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /**
   * Loads a file even if it requires an unsupported extension that changes only its look, such as a
   * kind of material or light. That gives a warning. False by default.
   */
  readonly approximate?: boolean;
}

/** Where a model's bytes came from. */
export interface ParseOptions extends LoadOptions {
  /** The file's name, for messages. Without one, `parseModel` calls it "model". */
  readonly name: string;
  /**
   * Supplies a buffer or image that the model keeps in another file. The path is relative to the
   * model, is percent-decoded, has forward slashes and may start with `../`.
   */
  readonly readFile?: (relativePath: string) => Promise<Uint8Array>;
}

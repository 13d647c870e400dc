const GIB = 2 ** 30;

/** The most that one model may ask for. Each is checked before the memory is taken. */
export const LIMITS = {
  /** The model's file, and each file that it names. */
  fileBytes: 2 * GIB,
  /** The JSON, data URIs included: JavaScript strings end a little above this. */
  jsonBytes: 500 * 2 ** 20,
  /** Buffers, decompressed accessors and posed copies together. */
  geometryBytes: 4 * GIB,
  /** Every image together, as it is stored and as RGBA. */
  textureBytes: 8 * GIB,
  /** One image, of any shape. */
  imagePixels: 16384 ** 2,
  /** The entries of one of the file's lists, such as its nodes or accessors. */
  listLength: 1_000_000,
  /** Primitives, counted once for each node and instance that draws them. */
  parts: 2_000_000,
} as const;

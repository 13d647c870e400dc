/** An image file and what its header says. */
export interface EncodedImage {
  readonly bytes: Uint8Array;
  readonly format: "PNG" | "JPEG" | "WebP" | "KTX2";
  readonly width: number;
  readonly height: number;
  /** Whether each channel has 16 bits. */
  readonly deep?: boolean;
}

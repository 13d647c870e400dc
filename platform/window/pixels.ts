/** Rows of blue, green, red and an ignored byte, from the top. */
export interface Pixels {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  readonly bytesPerRow: number;
}

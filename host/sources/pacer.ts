/** Says when a screen wants a frame, where presenting one too early would block. */
export interface Pacer {
  next(): "draw" | "soon" | "hidden";
  /** Notes that the last turn to draw was not used. */
  pass(): void;
}

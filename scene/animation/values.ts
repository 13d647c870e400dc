import { enlarged } from "../typed_arrays.ts";

/** Every number that one player's clips can change. Adding more replaces both arrays. */
export class Values {
  current: Float64Array;

  /** `rest` is what the numbers are while no clip has them. It is copied before it is changed. */
  constructor(public rest: Float64Array) {
    this.current = rest.slice();
  }

  /** Makes room for a value, and gives its offset. */
  add(width: number): number {
    const at = this.rest.length;
    this.rest = enlarged(this.rest, at + width);
    this.current = enlarged(this.current, at + width);
    return at;
  }
}

/**
 * Meshes and textures keep the arrays that they are given, and one array may serve several. So an
 * edit to a part of one is written to a copy, made once, that nothing else was given.
 */

type NumberArray = Uint8Array | Uint16Array | Uint32Array | Float32Array;

const privateBuffers = new WeakSet<ArrayBufferLike>();
let anyWasCopied = false;

/** An array with the same contents that is safe to write to: a copy, unless it already is one. */
export function writable<T extends NumberArray>(array: T): T {
  if (privateBuffers.has(array.buffer)) return array;
  // The slice() of a Node Buffer makes no copy.
  const copy = (array instanceof Uint8Array ? new Uint8Array(array) : array.slice()) as T;
  privateBuffers.add(copy.buffer);
  anyWasCopied = true;
  return copy;
}

/** Notes that an array has been given to one more mesh or image, so it is no longer private. */
export function markShared(array: ArrayBufferView): void {
  // Asking an array for its buffer is slow, and most programs never edit a part of one.
  if (anyWasCopied) privateBuffers.delete(array.buffer);
}

/** Whether `part` is a view of the memory of `whole` from `byteOffset` on. */
export function isViewOf(
  part: ArrayBufferView,
  whole: ArrayBufferView,
  byteOffset: number,
): boolean {
  return part.buffer === whole.buffer && part.byteOffset === whole.byteOffset + byteOffset;
}

/** Throws if the text is damaged. `fromBase64` is newer than some browsers that have WebGPU. */
export function decodeBase64(text: string): Uint8Array {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
}

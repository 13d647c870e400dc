// This package carries its WebAssembly inside its JavaScript.
import { MeshoptDecoder } from "npm:meshoptimizer@1.3.0/decoder";

/** The decoder that glTF Transform's meshopt extension calls. */
export async function loadMeshopt(): Promise<unknown> {
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}

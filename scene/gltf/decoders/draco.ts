import createDecoder from "npm:draco3dgltf@1.5.9/draco_decoder_gltf_nodejs.js";

export function loadDraco(): Promise<unknown> {
  return createDecoder();
}

// Stands in for the types of loaders.gl, which bring in those of Node and clash with Deno's.

export const BASIS_EXTERNAL_LIBRARIES: { TRANSCODER: string; TRANSCODER_WASM: string };

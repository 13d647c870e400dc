import createDecoder from "npm:draco3dgltf@1.5.9/draco_decoder_gltf_nodejs.js";
import { startDecoder, withDirname } from "./wasm.ts";

/** The decoder that glTF Transform's Draco extension calls. Its memory only grows, so none is kept. */
export function loadDraco(): Promise<unknown> {
  return startDecoder("Draco", (besideBundle) =>
    withDirname(() =>
      createDecoder({
        // In a page's module script it knows no folder of its own.
        locateFile: (name: string, folder: string): string => folder ? folder + name : besideBundle,
        printErr: (): void => {},
      })
    ));
}

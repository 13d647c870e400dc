// The package is named for encoding, but it wraps the whole of Basis Universal.
import * as wrappers from "npm:ktx2-encoder@0.6.0";
import type { Pixels } from "../../texture_image.ts";
import type { EncodedImage } from "../encoded_image.ts";
import { startDecoder } from "./wasm.ts";

/** The transcoding half of the module, which the package's types leave out. */
interface Basis {
  readonly transcoder_texture_format: { readonly cTFRGBA32: { readonly value: number } };
  readonly KTX2File: new (bytes: Uint8Array) => {
    isValid(): boolean;
    startTranscoding(): number;
    transcodeImage(
      into: Uint8Array,
      level: number,
      layer: number,
      face: number,
      format: number,
      alphaOnly: number,
      firstChannel: number,
      secondChannel: number,
    ): number;
    close(): void;
    delete(): void;
  };
}

type Wrapper = new () => { init(options: { wasmUrl: string }): Promise<Basis> };

const DEFAULT_CHANNEL = -1;

/** Its memory only grows, so it is kept no longer than the collector sees fit. */
let running: WeakRef<Promise<Basis>> | undefined;

function loadBasis(): Promise<Basis> {
  // The package exports one or the other, by the platform that it is resolved for.
  const { NodeBasisEncoder, BrowserBasisEncoder } = wrappers as unknown as Record<string, Wrapper>;
  const basis = running?.deref() ??
    startDecoder(
      "Basis",
      (wasmUrl) => new (NodeBasisEncoder ?? BrowserBasisEncoder)().init({ wasmUrl }),
    );
  running = new WeakRef(basis);
  return basis;
}

/** Transcodes the largest level of an ETC1S or UASTC texture. */
export async function decodeKtx2({ bytes, width, height }: EncodedImage): Promise<Pixels> {
  const basis = await loadBasis();
  const file = new basis.KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) {
      throw new Error("its KTX2 data is damaged, or is not Basis Universal (ETC1S or UASTC)");
    }
    const pixels = new Uint8Array(width * height * 4);
    const format = basis.transcoder_texture_format.cTFRGBA32.value;
    if (file.transcodeImage(pixels, 0, 0, 0, format, 0, DEFAULT_CHANNEL, DEFAULT_CHANNEL)) {
      return { width, height, pixels };
    }
    throw new Error("its KTX2 data is damaged");
  } finally {
    file.close();
    file.delete();
  }
}

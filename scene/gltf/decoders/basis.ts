import type { BlockCodec, CompressedImage, DecodedImage } from "../../texture_image.ts";
import type { EncodedImage } from "../encoded_image.ts";
import { type Basis, type Ktx2File, loadBasis } from "./basis_module.ts";

const FORMATS = {
  rgba: "cTFRGBA32",
  bc7: "cTFBC7_RGBA",
  astc: "cTFASTC_4x4_RGBA",
  etc2: "cTFETC1_RGB",
  etc2Alpha: "cTFETC2_RGBA",
} as const;

const DEFAULT_CHANNEL = -1;
const BLOCK_EDGE = 4;

/** What the latest GPU asked for, and so what the next image is likely to be wanted in. */
let likelyCodec: BlockCodec = "bc7";

/** An ETC1S or UASTC texture. If a GPU can take its blocks, its pixels are made only on request. */
export async function decodeKtx2({ bytes, width, height }: EncodedImage): Promise<DecodedImage> {
  const basis = await loadBasis();
  if (width % BLOCK_EDGE !== 0 || height % BLOCK_EDGE !== 0) {
    const [pixels] = withFile(basis, bytes, (file) => transcode(basis, file, "rgba", 1));
    return { width, height, pixels };
  }
  // A copy, since a view would keep the whole of a model's file.
  const compressed = new Ktx2Image(basis, new Uint8Array(bytes));
  return {
    width,
    height,
    compressed,
    get pixels(): Uint8Array {
      return compressed.pixels;
    },
  };
}

class Ktx2Image implements CompressedImage {
  readonly levelCount: number;
  readonly hasAlpha: boolean;
  readonly isEtc1s: boolean;
  #pixels: Uint8Array | undefined;
  /**
   * Transcoded during the load, which finds any damage early and saves the first frame the work.
   */
  #prepared: { codec: BlockCodec; levels: Uint8Array[] } | undefined;

  constructor(private readonly basis: Basis, private readonly bytes: Uint8Array) {
    const header = withFile(basis, bytes, (file) => ({
      levelCount: file.getLevels(),
      hasAlpha: Boolean(file.getHasAlpha()),
      isEtc1s: Boolean(file.isETC1S()),
    }));
    this.levelCount = header.levelCount;
    this.hasAlpha = header.hasAlpha;
    this.isEtc1s = header.isEtc1s;
    this.#prepared = { codec: likelyCodec, levels: this.transcode(likelyCodec) };
  }

  get pixels(): Uint8Array {
    this.#prepared = undefined;
    return this.#pixels ??= this.#transcode("rgba", 1)[0];
  }

  transcode(codec: BlockCodec): Uint8Array[] {
    const prepared = this.#prepared;
    this.#prepared = undefined;
    likelyCodec = codec;
    if (prepared?.codec === codec) return prepared.levels;
    return this.#transcode(codec, this.levelCount);
  }

  #transcode(target: keyof typeof FORMATS, levelCount: number): Uint8Array[] {
    const { basis, bytes } = this;
    return withFile(basis, bytes, (file) => transcode(basis, file, target, levelCount));
  }
}

/** Opens a file in the transcoder's memory for as long as `read` takes. */
function withFile<T>(basis: Basis, bytes: Uint8Array, read: (file: Ktx2File) => T): T {
  const file = new basis.KTX2File(bytes);
  try {
    if (file.isValid()) return read(file);
    throw new Error("its KTX2 data is damaged, or is not Basis Universal (ETC1S or UASTC)");
  } finally {
    file.close();
    file.delete();
  }
}

function transcode(
  basis: Basis,
  file: Ktx2File,
  target: keyof typeof FORMATS,
  levelCount: number,
): Uint8Array[] {
  const damaged = (): never => {
    throw new Error("its KTX2 data is damaged");
  };
  const mostLevels = 32 - Math.clz32(file.getWidth() | file.getHeight());
  if (levelCount > mostLevels || !file.startTranscoding()) damaged();
  const format = basis.transcoder_texture_format[FORMATS[target]].value;
  return Array.from({ length: levelCount }, (_, level) => {
    const into = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, format));
    const done = file.transcodeImage(
      into,
      level,
      0,
      0,
      format,
      0,
      DEFAULT_CHANNEL,
      DEFAULT_CHANNEL,
    );
    return done ? into : damaged();
  });
}

import { SceneError } from "../error.ts";
import type { DecodedImage } from "../texture_image.ts";
import type { EncodedImage } from "./encoded_image.ts";
import { JPEG, JPEG_FRAME, KTX2, nextJpegSegment, PNG, WEBP, WEBP_SIZES } from "./image_layouts.ts";
import { LIMITS } from "./limits.ts";
import { leadingText, recognise } from "./signatures.ts";
import { causeOf, unsupported } from "./messages.ts";

export const IMAGE_FORMATS = "PNG, JPEG, WebP or KTX2";

type Header = Pick<EncodedImage, "width" | "height" | "deep">;

/** Each format's signature and the reader of its header. Files often state the wrong MIME type. */
const FORMATS: readonly [EncodedImage["format"], RegExp, (view: DataView) => Header][] = [
  ["PNG", /^\x89PNG/, (view) => ({
    width: view.getUint32(PNG.width),
    height: view.getUint32(PNG.height),
    deep: view.getUint8(PNG.bitDepth) === 16,
  })],
  ["JPEG", /^\xff\xd8/, jpegHeader],
  ["WebP", /^RIFF.{4}WEBP/s, webpHeader],
  ["KTX2", /^\xabKTX 20/, (view) => ({
    width: view.getUint32(KTX2.width, true),
    height: view.getUint32(KTX2.height, true),
  })],
];

function jpegHeader(view: DataView): Header {
  let at: number = JPEG.firstSegment;
  while (!startsJpegFrame(view.getUint16(at))) at = nextJpegSegment(view, at);
  return {
    width: view.getUint16(at + JPEG_FRAME.width),
    height: view.getUint16(at + JPEG_FRAME.height),
  };
}

/** Of the markers C0 to CF, all but three do. */
function startsJpegFrame(marker: number): boolean {
  return marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker);
}

/** The first chunk is "VP8X" (extended), "VP8L" (lossless) or "VP8 " (lossy). */
function webpHeader(view: DataView): Header {
  const letter = String.fromCharCode(view.getUint8(WEBP.kind));
  const kind = letter === "X" ? "extended" : letter === "L" ? "lossless" : "lossy";
  const { width, height, bits, plus } = WEBP_SIZES[kind];
  const read = ({ at, shift }: { at: number; shift: number }): number =>
    (view.getUint32(at, true) >>> shift) % 2 ** bits + plus;
  return { width: read(width), height: read(height) };
}

/** Identifies an image and checks its size, without decoding it. `wanted` is for the error. */
export function probeImage(bytes: Uint8Array, wanted = IMAGE_FORMATS): EncodedImage {
  const known = FORMATS.find(([, signature]) => signature.test(leadingText(bytes)));
  if (!known) {
    const impostor = recognise(bytes, "image");
    if (impostor) throw new Error(`it is ${impostor.what}; ${impostor.advice}`);
    throw new Error(bytes.length > 0 ? `it is not ${wanted}` : "it is empty");
  }
  const [format, , readHeader] = known;
  let header: Header;
  try {
    header = readHeader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch {
    throw new Error(`its ${format} header is truncated`);
  }
  const { width, height } = header;
  if (width * height === 0) throw new Error(`its ${format} header gives it no pixels`);
  if (width * height > LIMITS.imagePixels) {
    const edge = Math.sqrt(LIMITS.imagePixels);
    throw new SceneError(
      "too-large",
      `it is ${width}x${height}, and the limit is the area of ${edge}x${edge}`,
    );
  }
  return { bytes, format, ...header };
}

/** Kept, because after a failed download Deno gives every later import a misleading cause. */
let basis: Promise<typeof import("./decoders/basis.ts")> | undefined;

export async function decodeImage(image: EncodedImage): Promise<DecodedImage> {
  if (image.format !== "KTX2") return (await import("./decoders/bitmap.ts")).decodeBitmap(image);
  basis ??= import("./decoders/basis.ts").catch((error) =>
    unsupported(
      `the KTX2 decoder cannot be loaded (${causeOf(error).split("\n")[0]})`,
      "it is downloaded on first use, so go online once, or install the optional dependencies",
    )
  );
  return (await basis).decodeKtx2(image);
}

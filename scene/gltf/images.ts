import { SceneError } from "../error.ts";
import type { DecodedImage } from "../texture_image.ts";
import { leadingText, recognise } from "./container.ts";
import type { EncodedImage } from "./encoded_image.ts";
import { LIMITS } from "./limits.ts";
import { causeOf, unsupported } from "./messages.ts";

type Header = Pick<EncodedImage, "width" | "height" | "deep">;

/** Each format's signature and its header's layout. Files often state the wrong MIME type. */
const FORMATS: readonly [EncodedImage["format"], RegExp, (view: DataView) => Header][] = [
  ["PNG", /^\x89PNG/, (view) => ({
    width: view.getUint32(16),
    height: view.getUint32(20),
    deep: view.getUint8(24) === 16,
  })],
  ["JPEG", /^\xff\xd8/, jpegHeader],
  ["WebP", /^RIFF.{4}WEBP/s, webpHeader],
  ["KTX2", /^\xabKTX 20/, (view) => ({
    width: view.getUint32(20, true),
    height: view.getUint32(24, true),
  })],
];

function jpegHeader(view: DataView): Header {
  for (let at = 2;;) {
    const marker = view.getUint16(at);
    // Of the markers C0 to CF, all but three start a frame.
    if (marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker)) {
      return { height: view.getUint16(at + 5), width: view.getUint16(at + 7) };
    }
    const isPadding = marker <= 0xff00 || marker === 0xffff;
    at += isPadding ? 1 : 2 + view.getUint16(at + 2);
  }
}

/** The first chunk is "VP8X" (extended), "VP8L" (lossless) or "VP8 " (lossy). */
function webpHeader(view: DataView): Header {
  const bits = (at: number, shift: number, count: number): number =>
    (view.getUint32(at, true) >>> shift) % 2 ** count;
  const kind = String.fromCharCode(view.getUint8(15));
  if (kind === "X") return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
  if (kind === "L") return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
  return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
}

/** Identifies an image and checks its size, without decoding it. */
export function probeImage(bytes: Uint8Array): EncodedImage {
  const known = FORMATS.find(([, signature]) => signature.test(leadingText(bytes)));
  if (!known) {
    const impostor = recognise(bytes, "image");
    if (impostor) throw new Error(`it is ${impostor.what}; ${impostor.advice}`);
    throw new Error(bytes.length > 0 ? "it is not PNG, JPEG, WebP or KTX2" : "it is empty");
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

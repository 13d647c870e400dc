import type { EncodedImage, Image } from "../images.ts";

export function decodeKtx2(_image: EncodedImage): Promise<Image> {
  return Promise.reject(new Error("no KTX2 decoder is installed"));
}

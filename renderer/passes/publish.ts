/** Copies a render texture's new picture to where materials sample it. */

import type { DrawnTexture, Frame } from "../frame/state.ts";

export function publish({ commands }: Frame, { picture, copy }: DrawnTexture): void {
  commands.encode((encoder) => {
    encoder.copyTexture({ from: picture.texture, to: copy.handle });
    copy.drawMipmaps(encoder);
  });
}

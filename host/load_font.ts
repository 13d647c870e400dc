import { readSource, type SourceKind } from "./read_file.ts";
import { type Font, parseFont } from "./text/font.ts";

const FONT: SourceKind = { code: "invalid-value", wanted: "a TTF, OTF or WOFF file" };

/**
 * Loads a TrueType, OpenType or WOFF file for the text of `app.layer`. A file that cannot be used
 * rejects with a `SceneError` that names it and the cause. Nothing is fetched from the network.
 */
export async function loadFont(source: string | URL): Promise<Font> {
  const { bytes, name } = await readSource(source, FONT);
  return await parseFont(bytes, name);
}

import type { ColorWithAlpha } from "../color.ts";
import type { StandardOptions, TextureMapping } from "../material/built_in.ts";

/** A material's options as they come from a file. */
export interface Shading extends StandardOptions {
  readonly baseColor?: ColorWithAlpha;
  readonly baseColorTexture?: TextureMapping;
  readonly metallicRoughnessTexture?: TextureMapping;
}

import type { MaterialSource } from "./library.ts";
import type { Transmission } from "./library_extensions.ts";
import type { Shading } from "./shading.ts";
import { bakeTextures, writeColor } from "./texels.ts";
import type { TextureLibrary } from "./textures.ts";

/** How much of the background shows through clear glass. The rest keeps its reflections visible. */
const CLARITY = 0.75;
/** The least alpha of a texel that counts as no glass at all. */
const SOLID = 0.98;

/**
 * Transmission is not rendered, but blending at least shows what is behind the glass. Gives the
 * passes that draw the material, or undefined if it lets no light through.
 */
export async function asGlass(
  source: MaterialSource,
  shading: Shading,
  textures: TextureLibrary,
): Promise<Shading[] | undefined> {
  const transmission = source.getExtension<Transmission>("KHR_materials_transmission");
  const amount = Math.min(1, transmission?.getTransmissionFactor() ?? 0);
  if (!transmission || !(amount > 0)) return undefined;
  const { baseColor = [1, 1, 1, 1], metallic = 1, alphaMode, alphaCutoff = 0.5 } = shading;
  const [red, green, blue, alpha] = baseColor;
  const opacity = (alpha: number, transmitted: number, metal: number): number => {
    const cover = alphaMode === "blend"
      ? alpha
      : Number(alphaMode !== "mask" || alpha >= alphaCutoff);
    return cover * (1 - CLARITY * transmitted * (1 - metal));
  };

  const image = transmission.getTransmissionTexture();
  const map = await textures.mapping(image, transmission.getTransmissionTextureInfo(), "data");
  if (!map && !shading.metallicRoughnessTexture && !shading.baseColorTexture) {
    if (metallic >= 1) return undefined;
    const color = [red, green, blue, opacity(alpha, amount, metallic)] as const;
    return [{ ...shading, alphaMode: "blend", baseColor: color }];
  }

  let hasSolid = false;
  const layers = [
    { factor: [1, 1, 1, alpha], map: shading.baseColorTexture },
    { factor: [amount, 0, 0, 0], map },
    { factor: [0, 0, metallic, 0], map: shading.metallicRoughnessTexture },
  ];
  const [baked] = await bakeTextures(layers, ["srgb"], textures, (texels, results, at) => {
    const cover = opacity(texels[0][3], texels[1][0], texels[2][2]);
    hasSolid ||= cover >= SOLID;
    writeColor(texels[0], cover, results[0], at);
  });
  const baseColorTexture = { ...shading.baseColorTexture ?? baked, texture: baked.texture };
  const clear: Shading = {
    ...shading,
    alphaMode: "blend",
    baseColor: [red, green, blue, 1],
    baseColorTexture,
  };
  // Blending writes no depth, so a frame that shares the material of its panes needs its own pass.
  return hasSolid ? [{ ...clear, alphaMode: "mask", alphaCutoff: SOLID }, clear] : [clear];
}

/** Reads the `KHR_materials_*` extensions of a material. */

import type { LayerOptions } from "../material/layer_inputs.ts";
import { takesSrgb } from "../material/texture_slots.ts";
import { ANIMATION_POINTER } from "./extensions.ts";
import type { ImageSource, MaterialSource, TextureInfo } from "./library.ts";
import { LAYER_EXTENSIONS, type LayerExtension } from "./material_properties.ts";
import type { TextureLibrary } from "./textures.ts";

/** Files write infinity as the largest number that they know, which no f32 holds. */
const MAX_VALUE = 1e30;

/** The library names a getter after the property that it reads, except for these. */
const GETTERS: Readonly<Record<string, string>> = {
  ior: "getIOR",
  iridescenceIor: "getIridescenceIOR",
  "clearcoatNormalTexture/scale": "getClearcoatNormalScale",
};

function read<T>(extension: object, property: string): T {
  const getter = GETTERS[property] ?? `get${property[0].toUpperCase()}${property.slice(1)}`;
  return (extension as Record<string, () => T>)[getter]();
}

interface FoundLayer {
  readonly values: Readonly<Record<string, number | readonly number[]>>;
  readonly maps: readonly {
    readonly slot: LayerExtension["textures"][number];
    readonly image: ImageSource | null;
    readonly info: TextureInfo | null;
  }[];
}

/** A layer that has no effect is left out, unless an animation might change that. */
function findLayers(source: MaterialSource, mayChange: boolean): FoundLayer[] {
  return Object.entries(LAYER_EXTENSIONS).flatMap(([name, { parameters, textures, amount }]) => {
    const extension = source.getExtension(name);
    if (!extension) return [];
    const values = Object.fromEntries(
      Object.entries(parameters).map(([property, parameter]) => {
        const value = read<number | number[]>(extension, property);
        return [parameter, Array.isArray(value) ? value : Math.min(value, MAX_VALUE)];
      }),
    );
    const isIdle = amount && [values[amount]].flat().every((part) => part <= 0);
    if (isIdle && !mayChange) return [];
    const maps = textures.map((slot) => ({
      slot,
      image: read<ImageSource | null>(extension, slot),
      info: read<TextureInfo | null>(extension, `${slot}Info`),
    }));
    return [{ values, maps }];
  });
}

/** The images of the layers that are in effect. */
export function layerImages(source: MaterialSource): (ImageSource | null)[] {
  return findLayers(source, false).flatMap(({ maps }) => maps.map(({ image }) => image));
}

export async function convertLayers(
  source: MaterialSource,
  from: TextureLibrary,
): Promise<LayerOptions> {
  const options: Record<string, unknown> = {};
  const mayChange = from.json.extensionsUsed?.includes(ANIMATION_POINTER) ?? false;
  for (const { values, maps } of findLayers(source, mayChange)) {
    Object.assign(options, values);
    for (const { slot, image, info } of maps) {
      options[slot] = await from.mapping(image, info, takesSrgb(slot) ? "colour" : "data");
    }
  }
  return options;
}

/** The textures that a standard material can have, and which of them it keeps if it has too many. */

import { groupBy } from "../group_by.ts";

/** WebGPU guarantees 16 textures a stage. The environment, shadows and transmission take four. */
export const MAX_TEXTURES = 12;

/** The channels that each gives, most important first. `rgb` and `rgba` are colours. */
export const TEXTURE_SLOTS = {
  baseColorTexture: "rgba",
  metallicRoughnessTexture: "gb",
  normalTexture: "xyz",
  emissiveTexture: "rgb",
  transmissionTexture: "r",
  diffuseTransmissionTexture: "a",
  sheenColorTexture: "rgb",
  clearcoatTexture: "r",
  iridescenceTexture: "r",
  anisotropyTexture: "xyz",
  occlusionTexture: "r",
  diffuseTransmissionColorTexture: "rgb",
  thicknessTexture: "g",
  iridescenceThicknessTexture: "g",
  specularColorTexture: "rgb",
  clearcoatNormalTexture: "xyz",
  specularTexture: "a",
  clearcoatRoughnessTexture: "g",
  sheenRoughnessTexture: "a",
} as const;

export type TextureSlot = keyof typeof TEXTURE_SLOTS;

const SLOT_NAMES = Object.keys(TEXTURE_SLOTS) as readonly TextureSlot[];

/** Whether a slot reads right from an sRGB texture. Alpha is linear in every texture. */
export function takesSrgb(slot: TextureSlot): boolean {
  return ["rgba", "rgb", "a"].includes(TEXTURE_SLOTS[slot]);
}

export interface FittedTextures {
  /** For each slot that is kept, the slot under whose name its texture is bound. */
  readonly boundAs: ReadonlyMap<TextureSlot, TextureSlot>;
  readonly dropped: readonly TextureSlot[];
}

/**
 * When there are too many, slots with the same texture share a binding, and then the least
 * important are dropped.
 */
export function fitTextures(textureOf: (slot: TextureSlot) => unknown): FittedTextures {
  const filled = SLOT_NAMES.filter((slot) => textureOf(slot));
  const bindings = groupBy(filled, filled.length > MAX_TEXTURES ? textureOf : (slot) => slot);
  const groups = [...bindings.values()];
  const kept = groups.slice(0, MAX_TEXTURES);
  return {
    boundAs: new Map(kept.flatMap((slots) => slots.map((slot) => [slot, slots[0]] as const))),
    dropped: groups.slice(MAX_TEXTURES).flat(),
  };
}

/** What a warning says after the material's name. */
export function describeDropped(dropped: readonly TextureSlot[]): string {
  return `has more than ${MAX_TEXTURES} textures, and is drawn without its ${dropped.join(", ")}`;
}

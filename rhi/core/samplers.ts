import type {
  AddressMode,
  CompareFunction,
  FilterMode,
  SamplerDescriptor,
} from "../descriptors.ts";
import { checkChoice, checkFloat, checkInteger, refuse } from "./check.ts";
import { nameOf, Resource } from "./resource.ts";

export const COMPARE_FUNCTIONS: readonly CompareFunction[] = [
  "never",
  "less",
  "equal",
  "less-equal",
  "greater",
  "not-equal",
  "greater-equal",
  "always",
];
const FILTERS: readonly FilterMode[] = ["nearest", "linear"];
const ADDRESS_MODES: readonly AddressMode[] = ["clamp-to-edge", "repeat", "mirror-repeat"];

export function defineSampler(descriptor: SamplerDescriptor): Resource<"sampler"> {
  const { label = "", compare, maxAnisotropy = 1, maxLod = 32 } = descriptor;
  const action = (): string => `create ${nameOf("sampler", label)}`;
  const [magFilter, minFilter, mipFilter] = (["magFilter", "minFilter", "mipFilter"] as const)
    .map((name) => checkChoice(action, name, descriptor[name] ?? "nearest", FILTERS));
  const [addressU, addressV, addressW] = (["addressU", "addressV", "addressW"] as const)
    .map((name) => checkChoice(action, name, descriptor[name] ?? "clamp-to-edge", ADDRESS_MODES));
  if (compare !== undefined) checkChoice(action, "compare", compare, COMPARE_FUNCTIONS);
  checkFloat(action, "maxLod", maxLod, 0);
  checkInteger(action, "maxAnisotropy", maxAnisotropy, 1, 16);
  if (maxAnisotropy > 1 && [magFilter, minFilter, mipFilter].includes("nearest")) {
    refuse(
      "invalid-argument",
      action,
      `maxAnisotropy ${maxAnisotropy} needs all three filters to be "linear"`,
    );
  }
  const filters = { magFilter, minFilter, mipFilter, maxAnisotropy, maxLod };
  return new Resource("sampler", label, { ...filters, addressU, addressV, addressW, compare });
}

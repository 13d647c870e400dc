/** Stacks a lit material's layers into the hooks of lit.wgsl. */

import type { Layer } from "../../scene/material/outputs.ts";
import { block } from "./text.ts";
import type { ShaderVariant } from "./variant.ts";
import anisotropy from "./wgsl/layers/anisotropy.wgsl" with { type: "text" };
import clearcoat from "./wgsl/layers/clearcoat.wgsl" with { type: "text" };
import diffuse from "./wgsl/layers/diffuse.wgsl" with { type: "text" };
import diffuseTransmission from "./wgsl/layers/diffuse_transmission.wgsl" with { type: "text" };
import dispersion from "./wgsl/layers/dispersion.wgsl" with { type: "text" };
import gloss from "./wgsl/layers/gloss.wgsl" with { type: "text" };
import iridescence from "./wgsl/layers/iridescence.wgsl" with { type: "text" };
import isotropy from "./wgsl/layers/isotropy.wgsl" with { type: "text" };
import sheen from "./wgsl/layers/sheen.wgsl" with { type: "text" };
import specular from "./wgsl/layers/specular.wgsl" with { type: "text" };
import transmission from "./wgsl/layers/transmission.wgsl" with { type: "text" };
import volume from "./wgsl/layers/volume.wgsl" with { type: "text" };

interface LayerCode {
  readonly code: string;
  /** The layer that a material must have. Without it, every material has this code. */
  readonly layer?: Layer;
  /** A layer without which this one means nothing. */
  readonly within?: Layer;
  /** What a material without the layer has instead. */
  readonly otherwise?: string;
}

/** All colours take one way through the volume. */
const NO_DISPERSION = block("fn refracted_light(shading: Shading, surface: Surface) -> vec3f", [
  "return seen_through(shading, shading.ior);",
]);

/** From top to bottom. */
const STACK: readonly LayerCode[] = [
  { layer: "clearcoat", code: clearcoat },
  { layer: "sheen", code: sheen },
  { layer: "specular", code: specular },
  { layer: "iridescence", code: iridescence },
  { layer: "anisotropy", code: anisotropy, otherwise: isotropy },
  { code: gloss },
  { layer: "volume", code: volume },
  { layer: "transmission", code: transmission },
  { layer: "dispersion", within: "transmission", code: dispersion, otherwise: NO_DISPERSION },
  { layer: "diffuseTransmission", code: diffuseTransmission },
  { code: diffuse },
];

/** The layers' code, and hooks that call their `prepare_*`, `*_direct` and `*_ambient` in turn. */
export function layerHooks({ ir, lighting }: ShaderVariant): string {
  const has = (layer: Layer | undefined): boolean => !layer || ir.layers.has(layer);
  const layers = STACK
    .filter(({ within }) => has(within))
    .map(({ layer, code, otherwise = "" }) => has(layer) ? code : otherwise)
    .join("");
  const calls = (name: RegExp, given: string): string[] =>
    [...layers.matchAll(name)].map(([, found]) => `${found}(${given})`);
  const preparations = calls(/^fn (prepare_\w+)/gm, "shading, point, surface");
  const direct = calls(/^fn (\w+_direct)\b/gm, "shading, towards_light");
  const ambient = lighting.environment ? calls(/^fn (\w+_ambient)\b/gm, "shading") : ["vec3f(0.0)"];
  return [
    layers,
    block(
      "fn stack_layers(shading: ptr<function, Shading>, point: Point, surface: Surface)",
      preparations.map((call) => `${call};`),
    ),
    block("fn reflected(shading: Shading, towards_light: vec3f) -> vec3f", [
      `return ${direct.join(" + ")};`,
    ]),
    block("fn ambient_light(shading: Shading) -> vec3f", [`return ${ambient.join(" + ")};`]),
  ].join("\n");
}

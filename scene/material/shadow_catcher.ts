import type { Color } from "../color.ts";
import { requireKnown, requireRange } from "../error.ts";
import { combine, multiply, parameter } from "./graph.ts";
import { Material } from "./material.ts";
import { seal } from "./node.ts";
import { MaterialProgram } from "./program.ts";

/** The options of {@link shadowMaterial}. `color` and `opacity` are also its parameters. */
export interface ShadowMaterialOptions {
  /** Shown in errors. */
  readonly name?: string;
  /** The colour of a shadow; black by default. */
  readonly color?: Color;
  /** How much a full shadow covers of what lies behind, from 0 to 1; 0.5 by default. */
  readonly opacity?: number;
}

let program: MaterialProgram | undefined;

/** A material that is invisible but for the shadows that fall on it. It casts none. */
export function shadowMaterial(options: ShadowMaterialOptions = {}): Material {
  requireKnown("a shadow material", options, ["name", "color", "opacity"]);
  const { name, color, opacity } = options;
  if (opacity !== undefined) requireRange("a shadow material's opacity", opacity, 0, 1);
  program ??= createProgram();
  return new Material(program, { name, alphaMode: "blend", parameters: { color, opacity } });
}

/** Whether a material came from {@link shadowMaterial}. */
export function isShadowCatcher(material: Material): boolean {
  return material.program === program;
}

function createProgram(): MaterialProgram {
  const shadow = seal<1>({ operation: "caughtShadow", width: 1, inputs: [] });
  const alpha = multiply(parameter("opacity", 0.5), shadow);
  const baseColor = combine(4, parameter("color", [0, 0, 0]), alpha);
  return new MaterialProgram({ model: "unlit", name: "shadow catcher", baseColor });
}

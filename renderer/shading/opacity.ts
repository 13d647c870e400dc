/** What can be told of a material's alpha from its graph. */

import { onceFor } from "../gpu/once_for.ts";
import type { Instruction, MaterialIr } from "./ir.ts";

/** The instructions whose last components multiply to the base colour's alpha. */
const factorsOf: (ir: MaterialIr) => readonly Instruction[] = onceFor((ir) => {
  const factors: Instruction[] = [];
  const baseColor = ir.outputs.get("baseColor");
  // A set, because a graph that squares a value repeatedly reaches it by exponentially many paths.
  const reached = new Set(baseColor === undefined ? [] : [baseColor]);
  for (const index of reached) {
    const instruction = ir.instructions[index];
    const { operation, operands, immediates } = instruction;
    const keepsLast = operation === "combine" ||
      operation === "swizzle" && immediates.at(-1) === ir.instructions[operands[0]].width - 1;
    if (operation === "multiply") operands.forEach((operand) => reached.add(operand));
    else if (keepsLast) reached.add(operands.at(-1)!);
    else factors.push(instruction);
  }
  return factors;
});

/** The samples whose alpha is opacity. */
export function opacitySamples(ir: MaterialIr): Instruction[] {
  return factorsOf(ir).filter(({ operation }) => operation === "sample");
}

/** From this alpha on, a part of a blended surface hides what is behind it. */
export const SOLID_ALPHA = 0.99;

/** False if the parameters in `record` keep the alpha of every pixel below {@link SOLID_ALPHA}. */
export function mayBeSolid(ir: MaterialIr, record: Float32Array): boolean {
  let most = ir.catchesShadow ? 0 : 1;
  for (const { operation, width, immediates } of factorsOf(ir)) {
    if (operation === "constant") most *= immediates.at(-1)!;
    if (operation === "parameter") most *= record[immediates[0] + width - 1];
  }
  return most >= SOLID_ALPHA;
}

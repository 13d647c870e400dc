/** Takes a user's own WGSL into a material's shader. */

import { RhiError } from "../../rhi/errors.ts";
import { SceneError } from "../../scene/error.ts";
import { type UserCode, withoutComments } from "../../scene/material/user_code.ts";
import { compileShader } from "../gpu/pipelines.ts";
import type { Scope } from "../gpu/scope.ts";
import type { MaterialIr } from "./ir.ts";
import { block, wgslType } from "./text.ts";

/** A name that is no member after a dot, and no attribute. */
const NAME = /(?=[\p{XID_Start}_])(?<!\p{XID_Continue}|[.@]\s*)(\p{XID_Continue}+)(\s*:)?/gu;
const STRUCT = /(\bstruct\s[^}]*\})/;

/** What the nth source's name is called in the shader. */
export function userName(source: number, name: string): string {
  return `user${source}_${name}`;
}

/** A source whose own names clash neither with the renderer's nor with another source's. */
export function renamed({ source, names }: UserCode, index: number): string {
  const declared = new Set(names);
  return withoutComments(source).split(STRUCT).map((part, position) => {
    const inStruct = position % 2 === 1;
    return part.replace(NAME, (whole, name: string, colon = "") => {
      const isMember = inStruct && colon !== "";
      return declared.has(name) && !isMember ? userName(index, name) + colon : whole;
    });
  }).join("");
}

/**
 * Compiles each source alone, as its author wrote it, so that a mistake is reported at their line.
 * In a browser that report comes with a later frame.
 */
export function checkUserCode(scope: Scope, ir: MaterialIr, material: string): void {
  ir.sources.forEach(({ name, source }, index) => {
    const calls = callsTo(ir, index);
    try {
      scope.release(compileShader(scope, name, source));
    } catch (error) {
      throw blameUser(error, material);
    }
    for (const { code, signature } of calls) {
      try {
        scope.release(compileShader(scope, name, `${source}\n${code}`));
      } catch (error) {
        throw blameUser(error, material, `the graph needs ${signature} in "${name}"`);
      }
    }
  });
}

/** For each call that the graph makes to a source, a function that makes just that call. */
function callsTo(ir: MaterialIr, source: number): { code: string; signature: string }[] {
  return ir.instructions
    .filter(({ operation, immediates }) => operation === "wgsl" && immediates[0] === source)
    .map(({ width, operands, immediates }) => {
      const entry = ir.sources[source].functions[immediates[1]];
      const types = operands.map((operand) => wgslType(ir.instructions[operand].width));
      const call = `${entry}(${types.map((type) => `${type}()`).join(", ")})`;
      return {
        code: block(`fn ${userName(source, "caller")}() -> ${wgslType(width)}`, [
          `return ${call};`,
        ]),
        signature: `fn ${entry}(${types.join(", ")}) -> ${wgslType(width)}`,
      };
    });
}

/** A compiler's refusal as a fault of the material. Any other error is given back as it is. */
export function blameUser(error: unknown, material: string, cause?: string): unknown {
  if (!(error instanceof RhiError)) return error;
  if (error.code !== "shader-invalid" && error.code !== "backend-error") return error;
  const message = `Cannot draw material "${material}": ${cause ?? error.message}`;
  return new SceneError("invalid-material", message, { cause: error });
}

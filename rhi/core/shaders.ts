import type { ShaderDescriptor } from "../descriptors.ts";
import { checkChoice, refuse } from "./check.ts";
import { nameOf, Resource } from "./resource.ts";

/** Deno's compiler recurses over the syntax tree, and overflows a 2 MB stack before 1,000 levels. */
const MAX_DEPTH = 400;

/** Comments, to be skipped, and every token that can deepen the tree or end a branch of it. */
const STRUCTURE = /\/\/.*|\/\*[^]*?(?:\*\/|$)|\}\s*else\b|\.(?!\d)|[-+*/%&|^~!<()[\]{},;]/g;

export function defineShader({ label = "", source }: ShaderDescriptor): Resource<"shader"> {
  const action = `create ${nameOf("shader", label)}`;
  checkChoice(action, "the source's kind", source?.kind, ["wgsl"]);
  if (typeof source.code !== "string") {
    refuse("invalid-argument", action, "the source's code must be a string");
  }
  if (isTooDeep(source.code)) {
    refuse(
      "limit-exceeded",
      action,
      `it nests or chains over ${MAX_DEPTH} operations; split them with "let"`,
    );
  }
  // Editors may save a byte order mark, which WGSL does not allow.
  return new Resource("shader", label, { code: source.code.replace(/^\uFEFF/, "") });
}

/**
 * Bounds the syntax tree's height: that of an expression is its `operators` plus the height of its
 * tallest `bracket`. For each open bracket, `tallest` is that of the expressions that have ended.
 */
function isTooDeep(code: string): boolean {
  const outer: { operators: number; bracket: number; tallest: number }[] = [];
  let level = { operators: 0, bracket: 0, tallest: 0 };
  for (const token of code.match(STRUCTURE) ?? []) {
    if (token[0] === "/" && token.length > 1) continue;
    if ("([{".includes(token)) {
      outer.push(level);
      level = { operators: 0, bracket: 0, tallest: 0 };
    } else if (")]}".includes(token[0])) {
      const height = Math.max(level.tallest, level.operators + level.bracket) + 1;
      level = outer.pop() ?? level;
      level.bracket = Math.max(level.bracket, height);
      // Indices and `else` branches chain as operators do.
      if (token !== ")" && token !== "}") level.operators++;
    } else if (!",;".includes(token)) level.operators++;

    if (outer.length + level.operators + level.bracket > MAX_DEPTH) return true;
    if (",;}".includes(token)) {
      level.tallest = Math.max(level.tallest, level.operators + level.bracket);
      level.operators = 0;
      level.bracket = 0;
    }
  }
  return false;
}

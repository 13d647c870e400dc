/**
 * Finds what a user's WGSL does that a vertex stage cannot. The GPU's compiler refuses it too, but
 * without saying where it is.
 */

import { type UserCode, withoutComments } from "./user_code.ts";

const PIXEL_ONLY = /^(discard|textureSample(Bias|Compare)?|(dpd[xy]|fwidth)(Coarse|Fine)?)$/;
const TOKEN = /\n|\p{XID_Continue}+|[{}(;]/gu;

/** A function that is called, or `discard`, and its line. */
interface Use {
  readonly name: string;
  readonly line: number;
}

/** Something that only a pixel can do, in a function or in any that it calls. */
export function findPixelOnly({ source }: UserCode, entry: string): Use | undefined {
  const usesByFunction = findUses(source);
  const reached = new Set([entry]);
  for (const caller of reached) {
    for (const use of usesByFunction.get(caller) ?? []) {
      if (usesByFunction.has(use.name)) reached.add(use.name);
      else if (PIXEL_ONLY.test(use.name)) return use;
    }
  }
  return undefined;
}

function findUses(source: string): Map<string, Use[]> {
  const usesByFunction = new Map<string, Use[]>();
  let uses: Use[] = [];
  let previous = "";
  let line = 1;
  for (const [token] of withoutComments(source).matchAll(TOKEN)) {
    if (token === "\n") {
      line++;
      continue;
    }
    if (previous === "fn") usesByFunction.set(token, uses = []);
    else if (token === "(") uses.push({ name: previous, line });
    else if (token === "discard") uses.push({ name: token, line });
    previous = token;
  }
  return usesByFunction;
}

/**
 * Finds, in WGSL's text, the forms that FXC is known to refuse. Deno compiles with it on DX12, and
 * no other compiler objects to them.
 */

const DERIVATIVES = /\b(textureSample(Bias|Compare)?|(dpd[xy]|fwidth)(Coarse|Fine)?)\s*\(/;
const BARRIERS = /\b((workgroup|storage|texture)Barrier|workgroupUniformLoad)\s*\(/;
const LOOPS = /\b(for|while|loop)\b/g;

interface WgslFunction {
  readonly name: string;
  readonly returnsValue: boolean;
  readonly body: string;
}

/** What is between the first brace at or after `from` and its partner. */
function blockAt(text: string, from: number): string {
  const start = text.indexOf("{", from);
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === "{") depth++;
    if (text[at] === "}" && --depth === 0) return text.slice(start + 1, at);
  }
  return "";
}

function functionsIn(source: string): WgslFunction[] {
  const text = source.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  return [...text.matchAll(/\bfn\s+(\w+)[^{]*/g)].map((match) => ({
    name: match[1],
    returnsValue: match[0].includes("->"),
    body: blockAt(text, match.index),
  }));
}

/** A test of whether text uses a built-in, by itself or through any depth of calls. */
function reaches(builtIn: RegExp, functions: readonly WgslFunction[]): (text: string) => boolean {
  const users = new Set<string>();
  const uses = (text: string): boolean =>
    builtIn.test(text) || [...text.matchAll(/(\w+)\s*\(/g)].some(([, name]) => users.has(name));
  for (let known = -1; known < users.size;) {
    known = users.size;
    for (const { name, body } of functions) if (uses(body)) users.add(name);
  }
  return uses;
}

function writesToIndexedVector(body: string): boolean {
  const vectors = [...body.matchAll(/\bvar\s+(\w+)\s*[:=]\s*(vec|mat)\d/g)].map(([, name]) => name);
  const writes = [...body.matchAll(/(?<![\w.])(\w+)((?:\[[^\]]*\])+)[.\w]*\s*[-+*/|&^]?=(?!=)/g)];
  return writes.some(([, name, indices]) =>
    vectors.includes(name) && !/^(\[\d+[ui]?\])+$/.test(indices)
  );
}

/** One line for each trap: the function's name, and what FXC would refuse. */
export function fxcTraps(source: string): string[] {
  const functions = functionsIn(source);
  const derives = reaches(DERIVATIVES, functions);
  const waits = reaches(BARRIERS, functions);
  return functions.flatMap(({ name, returnsValue, body }) => {
    const loops = [...body.matchAll(LOOPS)].map(({ index }) => blockAt(body, index));
    const afterReturn = body.match(/\breturn\b[^;]*;([^]*)/)?.[1] ?? "";
    const traps = {
      "a derivative in a loop": loops.some(derives),
      "a write to a vector or matrix at a run-time index": writesToIndexedVector(body),
      "a barrier after a return": waits(afterReturn),
      "no return at its end": returnsValue && !/\breturn\b[^;]*;\s*$/.test(body),
      "a switch in a loop": loops.some((loop) => /\bswitch\b/.test(loop)),
    };
    return Object.entries(traps).filter(([, found]) => found).map(([trap]) => `${name}: ${trap}`);
  });
}

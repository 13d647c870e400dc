/**
 * Finds, in WGSL's text, the forms that FXC is known to refuse. Deno compiles with it on DX12, and
 * no other compiler objects to them.
 */

const DERIVATIVES = /\b(textureSample(Bias|Compare)?|(dpd[xy]|fwidth)(Coarse|Fine)?)\s*\(/;
const BARRIERS = /\b((workgroup|storage|texture)Barrier|workgroupUniformLoad)\s*\(/;
const LOOPS = /\b(for|while|loop)\b/g;
const BRANCHES = /\b(if|else|switch)\b/g;
/** A `for` whose start and end are literals or constants. */
const CONSTANT_LOOP = /^for\s*\(var \w+ = [A-Z\d_]+u?; \w+ [<>]=? [A-Z\d_]+u?;/;
/** FXC keeps an array in registers, and takes minutes over a long one or runs out of them. */
const MAX_LOCAL_ARRAY = 64;

interface WgslFunction {
  readonly name: string;
  /** Its parameters and result. */
  readonly head: string;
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

function functionsIn(text: string): WgslFunction[] {
  return [...text.matchAll(/\bfn\s+(\w+)[^{]*/g)].map((match) => ({
    name: match[1],
    head: match[0],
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

/** The variables that are not buffers, each with the text after its name. */
function variablesIn(text: string): Map<string, string> {
  const declared = /\bvar(?:<(?:private|workgroup|function)>)?\s+(\w+)\s*([:=][^;]*)/g;
  const pointers = /(\w+)\s*:\s*ptr<(?:private|workgroup|function),\s*([^;{]*)/g;
  const found = [...text.matchAll(declared), ...text.matchAll(pointers)];
  return new Map(found.map(([, name, rest]) => [name, rest.replace(/^[:=]\s*/, "")]));
}

/** FXC can address only a variable that is itself an array: no vector, matrix or struct's member. */
function writesAtRunTimeIndex(body: string, variables: Map<string, string>): boolean {
  const writes =
    /(?<![\w.])\(?\*?(\w+)\)?((?:\.\w+|\[#?\])+)\s*(?:(?:[-+*/%|&^]|<<|>>)?=(?!=)|\+\+|--)/g;
  return [...withIndicesMarked(body).matchAll(writes)].some(([, name, path]) => {
    const type = variables.get(name);
    if (type === undefined) return false;
    return (type.startsWith("array") ? path.replace(/^\[#\]/, "") : path).includes("#");
  });
}

/** Turns each literal index into `[]`, and each other one into `[#]`. */
function withIndicesMarked(text: string): string {
  const marked = text.replace(
    /\[([^[\]]*)\]/g,
    (_, index) => /^\d+[ui]?$/.test(index) ? "«»" : "«#»",
  );
  return marked === text
    ? text.replaceAll("«", "[").replaceAll("»", "]")
    : withIndicesMarked(marked);
}

/** The blocks that start at a keyword, each with its condition or header. */
function blocksOf(body: string, keywords: RegExp): { head: string; block: string }[] {
  return [...body.matchAll(keywords)].map(({ index }) => ({
    head: body.slice(index, body.indexOf("{", index)),
    block: blockAt(body, index),
  }));
}

function hasLargeArray(variables: Map<string, string>): boolean {
  return variables.values().some((type) =>
    Number(type.match(/^array<.*,\s*(\d+)u?>/)?.[1]) > MAX_LOCAL_ARRAY
  );
}

/** One line for each trap: the function's name, and what FXC would refuse. */
export function fxcTraps(source: string): string[] {
  const text = source.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const functions = functionsIn(text);
  const globals = variablesIn(text.match(/\bvar<(private|workgroup)>[^;]*;/g)?.join("") ?? "");
  const derives = reaches(DERIVATIVES, functions);
  const waits = reaches(BARRIERS, functions);
  return functions.flatMap(({ name, head, body }) => {
    const locals = variablesIn(`${head};${body}`);
    const loops = blocksOf(body, LOOPS);
    const unevenLoops = loops.filter(({ head, block }) =>
      !CONSTANT_LOOP.test(head) || /\b(break|continue)\b/.test(block)
    );
    const afterReturn = body.match(/\breturn\b[^;]*;([^]*)/)?.[1] ?? "";
    const traps = {
      "a derivative in a loop": loops.some(({ head, block }) => derives(head + block)),
      "a derivative after a return": derives(afterReturn),
      "a write at a run-time index": writesAtRunTimeIndex(body, new Map([...globals, ...locals])),
      "a barrier after a return": waits(afterReturn),
      "a barrier that a thread may miss": [...blocksOf(body, BRANCHES), ...unevenLoops]
        .some(({ block }) => waits(block)),
      "no return at its end": head.includes("->") && !/\breturn\b[^;]*;\s*$/.test(body),
      "a switch in a loop": loops.some(({ block }) => /\bswitch\b/.test(block)),
      "a large local array": hasLargeArray(locals),
    };
    return Object.entries(traps).filter(([, found]) => found).map(([trap]) => `${name}: ${trap}`);
  });
}

/** Finds what a user's WGSL declares. Checking it is left to the GPU's compiler. */

/** A variable of bind group 3. */
export interface UserBinding {
  readonly name: string;
  readonly number: number;
  readonly kind: "uniform" | "read-only-storage" | "texture" | "sampler";
}

export interface UserCode {
  /** What errors call it. */
  readonly name: string;
  readonly source: string;
  /** Every name that it declares at its top level. */
  readonly names: readonly string[];
  readonly functions: readonly string[];
  readonly bindings: readonly UserBinding[];
  /** Whether it has a `discard`. */
  readonly discards: boolean;
}

const USER_GROUP = 3;
const MAX_LENGTH = 2 ** 20;

const NAME = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;
const DECLARATION = new RegExp(
  String.raw`\b(?:(fn|struct|const|alias|override|var)\s+|var\s*<([^>]{0,99})>\s*)(${NAME})`,
  "u",
);

export function readUserCode(
  given: string,
  name: string,
  refuse: (cause: string) => never,
): UserCode {
  if (typeof given !== "string") refuse("its code must be a string of WGSL");
  if (given.length > MAX_LENGTH) refuse(`its code is over ${MAX_LENGTH} characters long`);
  // Editors may save a byte order mark, which WGSL does not allow.
  const source = given.replace(/^\uFEFF/, "");
  const names: string[] = [];
  const functions: string[] = [];
  const bindings: UserBinding[] = [];
  const code = withoutComments(source);
  for (const statement of topLevelStatements(code)) {
    const [, keyword, space, declared] = DECLARATION.exec(statement) ?? [];
    if (!declared) continue;
    names.push(declared);
    if (keyword === "fn") functions.push(declared);
    if (/@\s*group\b/.test(statement)) {
      bindings.push(readBinding(statement, declared, space ?? "", refuse));
    }
  }
  return { name, source, names, functions, bindings, discards: /\bdiscard\b/.test(code) };
}

/** Block comments nest in WGSL. */
export function withoutComments(source: string): string {
  const token = /\/\/|\/\*|\*\/|\n|[^/*\n]+|[/*]/g;
  let depth = 0;
  let inLineComment = false;
  return source.replace(token, (text) => {
    if (text === "\n") inLineComment = false;
    else if (inLineComment) return "";
    else if (text === "/*") depth++;
    else if (depth > 0 && text === "*/") depth--;
    else if (depth === 0 && text === "//") inLineComment = true;
    else if (depth === 0) return text;
    return text === "\n" ? text : " ";
  });
}

/** Each declaration, up to its body if it has one. */
function topLevelStatements(code: string): string[] {
  let depth = 0;
  const outside = code.replace(/[{}]|[^{}]+/g, (text) => {
    if (text === "{") depth++;
    else if (text === "}") depth = Math.max(0, depth - 1);
    else return depth === 0 ? text : "";
    return ";";
  });
  return outside.split(";");
}

function readBinding(
  statement: string,
  name: string,
  space: string,
  refuse: (cause: string) => never,
): UserBinding {
  const attribute = (attribute: string): number =>
    Number(new RegExp(String.raw`@\s*${attribute}\s*\(\s*(\d+)[iu]?\s*\)`).exec(statement)?.[1]);
  const number = attribute("binding");
  if (attribute("group") !== USER_GROUP || !(number < 1000)) {
    refuse(`declare "${name}" with @group(${USER_GROUP}) and a @binding from 0 to 999`);
  }
  const form = (space || statement.slice(statement.indexOf(":") + 1)).replace(/\s/g, "");
  if (form === "uniform" || form === "sampler") return { name, number, kind: form };
  if (form === "storage" || form === "storage,read") {
    return { name, number, kind: "read-only-storage" };
  }
  if (form === "texture_2d<f32>") return { name, number, kind: "texture" };
  refuse(`"${name}" must be a var<uniform>, a var<storage, read>, a texture_2d<f32> or a sampler`);
}

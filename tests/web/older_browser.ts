/** What today's browsers have and Chrome 113, the first with WebGPU, did not. */

import type { Page } from "./browser.ts";

const ITERATOR_HELPERS = "map filter take drop flatMap reduce toArray forEach some every find";

/** By the object that has them. */
const NEWER_MEMBERS: Record<string, string> = {
  "globalThis": "Float16Array DisposableStack AsyncDisposableStack SuppressedError Temporal",
  "AbortSignal": "any",
  "Array": "fromAsync",
  "ArrayBuffer.prototype": "transfer transferToFixedLength",
  "Blob.prototype": "bytes",
  "DataView.prototype": "getFloat16 setFloat16",
  "Error": "isError",
  "GPUCanvasContext.prototype": "getConfiguration",
  "GPUDevice.prototype": "adapterInfo",
  "Iterator": "from concat",
  "JSON": "rawJSON isRawJSON",
  "Map": "groupBy",
  "Map.prototype": "getOrInsert getOrInsertComputed",
  "Math": "f16round sumPrecise",
  "Object": "groupBy",
  "Promise": "withResolvers try",
  "RegExp": "escape",
  "Response.prototype": "bytes",
  "Set.prototype": "difference intersection union symmetricDifference isSubsetOf isSupersetOf " +
    "isDisjointFrom",
  "Uint8Array": "fromBase64 fromHex",
  "Uint8Array.prototype": "toBase64 toHex setFromBase64 setFromHex",
  "URL": "canParse parse",
  "WeakMap.prototype": "getOrInsert getOrInsertComputed",
};

const anyOf = (names: string) => `(?:${names.replaceAll(" ", "|")})`;

const NEWER_CODE = new RegExp(
  [
    // `using` is a syntax error there, which takes the whole page down.
    String.raw`(?:^|[;{}(])\s*(?:await )?using [\w$]+ ?=`,
    String.raw`\.(?:values|keys|entries)\(\)\s*\.${anyOf(ITERATOR_HELPERS)}\(`,
    ...Object.entries(NEWER_MEMBERS).map(([owner, names]) => {
      if (owner === "globalThis") return String.raw`\bnew ${anyOf(names)}\b`;
      return String.raw`${owner.endsWith(".prototype") ? "" : `\\b${owner}`}\.${anyOf(names)}\(`;
    }),
  ].join("|"),
  "gm",
);

/** The uses of newer things in a script, as far as its text shows them. */
export function newerCodeIn(script: string): string[] {
  return script.match(NEWER_CODE) ?? [];
}

/** Takes the newer things from a page, and has its adapters describe themselves in the old way. */
export async function ageBrowser(page: Page): Promise<void> {
  const members = Object.entries({ ...NEWER_MEMBERS, "Iterator.prototype": ITERATOR_HELPERS });
  const deletions = members.flatMap(([owner, names]) =>
    names.split(" ").map((name) => `delete ${owner}.${name};`)
  );
  await page.addInitScript(`{
    const info = Object.getOwnPropertyDescriptor(GPUAdapter.prototype, "info").get;
    GPUAdapter.prototype.requestAdapterInfo = async function () { return info.call(this); };
    delete GPUAdapter.prototype.info;
    delete GPUAdapterInfo.prototype.isFallbackAdapter;
    ${deletions.join("\n")}
  }`);
}

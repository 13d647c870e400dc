import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, temporaryFolder } from "../support/process.ts";
import record from "./api.txt" with { type: "text" };

/** TypeScript's compiler needs permissions as soon as it loads. */
const loadTool = () => import("../../tools/api_listing.ts");

systemTest("every recorded name and signature is still exported", async () => {
  const { listApi, missingFrom, parseListing } = await loadTool();
  const promised = parseListing(record);
  assert.ok(promised.get('entry point "."')?.includes("openApp"), "the record is real");
  const broken = missingFrom(listApi(ROOT, config.exports), promised);
  assert.ok(
    broken.length === 0,
    `These are gone or changed; restore them, or run \`deno task api --breaking\`:\n${
      broken.join("\n")
    }`,
  );
});

const LIBRARY = {
  "mod.ts": `
    export { Lamp, light } from "./lib/lamp.ts";
    export * as units from "./lib/units.ts";
    export const LIMIT: number = 4;`,
  "lib/units.ts": `export function lux(lumens: number): number { return lumens; }`,
  "lib/lamp.ts": `
    import type { Options } from "./options.ts";
    /** A lamp. */
    export class Lamp { #watts = 1; private spare = 2; dim(level: number): void { this.#watts = level; } }
    export function light(options: Options): Lamp { return new Lamp(); }`,
  "lib/options.ts": `
    export interface Options { readonly tint?: Tint; }
    type Tint = "warm" | "cold";
    export interface Unreached { size: number }`,
};

/** What the check reports after the small library above has had one edit. */
async function brokenBy(from: string, to: string): Promise<string[]> {
  const { formatListing, listApi, missingFrom, parseListing } = await loadTool();
  using folder = temporaryFolder();
  Deno.mkdirSync(join(folder.path, "lib"));
  const list = (edit: (text: string) => string) => {
    for (const [path, text] of Object.entries(LIBRARY)) {
      Deno.writeTextFileSync(join(folder.path, path), edit(text));
    }
    return listApi(folder.path, { ".": "./mod.ts" });
  };
  assert.ok(Object.values(LIBRARY).some((text) => text.includes(from)), from);
  const saved = formatListing(list((text) => text)).replaceAll("\n", "\r\n");
  return missingFrom(list((text) => text.replace(from, to)), parseListing(saved));
}

systemTest("the check names whatever disappears or changes, however deep", async () => {
  const breaks = [
    ["export const LIMIT", "const LIMIT", 'entry point "." > LIMIT'],
    ["{ Lamp, light }", "{ type Lamp, light }", 'entry point "." > Lamp'],
    ["LIMIT: number", "LIMIT: bigint", "mod.ts: const LIMIT: number"],
    [
      "Options): Lamp",
      "Options, on: boolean): Lamp",
      "lib: function light(options: Options): Lamp",
    ],
    ["dim(level", "private dim(level", "lib: class Lamp > dim(level: number): void"],
    ["function lux", "function nits", 'entry point "." > units.lux'],
    ["lumens: number", "lumens: 1", "lib: function lux(lumens: number): number"],
    ["tint?:", "tint:", "lib: interface Options > readonly tint?: Tint"],
    [' | "cold"', ' | "cool"', 'lib: type Tint > | "cold"'],
  ];
  for (const [from, to, expected] of breaks) assert.equal((await brokenBy(from, to))[0], expected);
});

systemTest("the check passes additions and changes that users cannot see", async () => {
  const harmless = [
    ["export const", "export const MORE = 1; export const"],
    ["dim(level", "off(): void {} dim(level"],
    ["Tint; }", "Tint; readonly on?: boolean }"],
    ['"warm"', '"red" | "warm"'],
    ["light(options:", "light({ tint }:"],
    ["A lamp.", "A light."],
    ["private spare = 2;", ""],
    ["= level;", "= 2 * level;"],
    ["size: number", "size: string"],
  ];
  for (const [from, to] of harmless) assert.deepEqual(await brokenBy(from, to), [], to);
});

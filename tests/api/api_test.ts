import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { ROOT, temporaryFolder } from "../support/process.ts";
import record from "./api.txt" with { type: "text" };
import released from "./released.txt" with { type: "text" };

/** TypeScript's compiler needs permissions as soon as it loads. */
const loadTools = async () => ({
  ...await import("../../tools/api_declarations.ts"),
  ...await import("../../tools/api_compatibility.ts"),
});

systemTest("the API keeps the release's promises, and its additions are recorded", async () => {
  const { declareApi, findBreaks } = await loadTools();
  const api = declareApi(ROOT, config.exports);
  assert.deepEqual(findBreaks(released, api), []);
  assert.ok(api === record.replaceAll("\r\n", "\n"), "The API has changed: run `deno task api`.");
  const stricter = api.replace("interface GpuOptions", "interface GpuOptions { key: string }\n$&");
  assert.ok(findBreaks(released, stricter).includes("AppOptions.key is now required"));
});

const LIBRARY = `
  export const LIMIT: number = 4;
  export class Lamp {
    #watts = 1;
    private spare = 2;
    readonly name: string = "";
    level: number = 1;
    constructor(watts?: number) {}
    dim(level: number, curve?: Curve): void {}
  }
  export interface Room extends Place {
    readonly state: "lit" | "dark";
    lamps(): Promise<readonly Lamp[]>;
    on(listener: (event: Opened | Closed) => void): void;
  }
  interface Place { readonly area: number; }
  interface Opened { readonly type: "opened"; }
  interface Closed { readonly type: "closed"; readonly by: string; }
  type Curve = "linear" | "square";
  interface Base { readonly label?: string; }
  export interface Options extends Base { readonly tint?: "warm" | "cold"; }
  export interface Size { readonly width: number; }
  interface Unreached { size: number }
  export function open(options: Options): Room { throw 0; }
  export function fit(lamp: Lamp, room: Room, size: Size): Size { throw 0; }
  export function device(): GPUDevice { throw 0; }
  export function widen<W extends 2 | 3>(width: W): W extends 2 ? 3 : 4 { throw 0; }`;

/** Applies each edit to a copy of the library above, and gives what the check says of each. */
async function verdicts(edits: string[][]): Promise<string[][]> {
  const { declareApi, findBreaks } = await loadTools();
  using folder = temporaryFolder();
  const declare = (source: string): string => {
    Deno.writeTextFileSync(join(folder.path, "lamp.ts"), source);
    Deno.writeTextFileSync(join(folder.path, "mod.ts"), 'export * as lib from "./lamp.ts";');
    return declareApi(folder.path, { ".": "./mod.ts" });
  };
  const before = declare(LIBRARY).replaceAll("\n", "\r\n");
  return edits.map(([from, to]) => {
    assert.ok(LIBRARY.includes(from), from);
    return findBreaks(before, declare(LIBRARY.replace(from, to)));
  });
}

systemTest("the API check names each break, however deep", async () => {
  const edits = [
    ["export const LIMIT", "const LIMIT", "gantry.lib.LIMIT is gone"],
    ["export class Lamp", "export type { Lamp }; class Lamp", "gantry.lib.Lamp is now only a type"],
    ["LIMIT: number", "LIMIT: bigint", "LIMIT was number and is bigint"],
    ["Options): Room", "Options, on: boolean): Room", "open needs more arguments"],
    [", curve?: Curve", "", "Lamp.dim has lost its parameter curve"],
    ["dim(level", "private dim(level", "Lamp.dim is gone"],
    ["constructor", "private constructor", "Lamp can no longer be called"],
    ["dim(level: number", "dim(level: 1", "Lamp.dim(level) was number and is 1"],
    ["level: number = 1", "readonly level: number = 1", "Lamp.level is now read-only"],
    ["name: string", "name?: string", "Lamp.name was string and is string | undefined"],
    ["tint?:", "tint:", "Options.tint is now required"],
    ["label?: string;", "label?: string; key: string;", "Options.key is now required"],
    ["Options extends Base", "Options", "Options.label is gone"],
    ["width: number;", "width: number; height: number;", "Size.height is now required"],
    ['"cold"', '"cool"', 'Options.tint has lost "cold"'],
    ['"dark"', '"dim"', 'Room.state has lost "dark"'],
    [" readonly by: string;", "", "Closed.by is gone"],
    ["readonly Lamp[]>", "readonly string[]>", "Room.lamps() was Lamp and is string"],
    ["fit(lamp: Lamp", "fit(lamp: Room", "fit(lamp) was Lamp and is Room"],
    ["GPUDevice", "GPUAdapter", "device() was GPUDevice and is GPUAdapter"],
    ["2 | 3", "2", "widen(width) has lost 3"],
  ];
  const found = await verdicts(edits);
  assert.deepEqual(found.map(([first]) => first), edits.map(([, , expected]) => expected));
});

systemTest("the API check passes what no program can notice", async () => {
  const edits = [
    ["export const", "export const MORE = 1; export const"],
    ["Options): Room", "Options, on?: boolean): Room"],
    ["open(options:", "open({ tint }:"],
    ["dim(level: number", "off(): void {} dim(level: number | string"],
    ['"warm"', '"red" | "warm"'],
    ['"lit"', '"dim" | "lit"'],
    ["Opened | Closed", 'Opened | Closed | { type: "moved" }'],
    ["Closed) =>", "Closed, time: number) =>"],
    ["Options extends Base", "Options extends Base, Partial<Size>"],
    ["Room extends Place", "Room extends Place, Size"],
    ["lamps()", "close(): void; lamps()"],
    ['readonly name: string = "";', 'get name(): string { return ""; }'],
    ["level: number = 1;", "get level(): number { throw 0; } set level(to: number | null) {}"],
    ["Place { readonly area: number; }", "Place extends Flat {} interface Flat { area: number; }"],
    ["fit(lamp: Lamp", "fit(lamp: { readonly name: string }"],
    ["2 | 3", "2 | 3 | 4"],
    ["private spare = 2;", ""],
    ["size: number", "size: string"],
  ];
  const found = await verdicts(edits);
  assert.deepEqual(edits.flatMap(([, to], i) => found[i].map((text) => `${to}: ${text}`)), []);
});

import { resolve } from "node:path";
import { parseArgs } from "../../tests/support/parse_args.ts";
import { type CaseName, CASES, type ContenderName, CONTENDERS, COUNTS } from "./plan.ts";

export const USAGE = `Usage: deno task bench [flags]

  --cases A,B         ${Object.keys(CASES).slice(0, 6).join(", ")},
                      ${Object.keys(CASES).slice(6).join(", ")}
  --contenders A,B    ${Object.keys(CONTENDERS).slice(0, 5).join(", ")},
                      ${Object.keys(CONTENDERS).slice(5).join(", ")}
  --count N           Objects in the main cases (${COUNTS.main})
  --large-count N     Objects in large-* and out-of-view (${COUNTS.large})
  --small-count N     Objects in small-*, where the plain peers run (${COUNTS.small})
  --size WxH          The picture's size (1920x1080)
  --seconds S         How long each draws, twice that in still and moving; a slow contender
                      gets a few frames (4)
  --timeout S         When a contender's process is stopped (60)
  --json FILE         Write the results, for chart.ts
  --pictures FOLDER   Save each picture as PNG
  --pack FOLDER       Run nothing, but bundle the runner and the contenders for another machine:
                      deno run -A --unstable-webgpu FOLDER/main.js [flags]

The exit status is 1 when a contender fails or draws a wrong picture, not when a target is missed.`;

export interface Options {
  readonly cases: readonly CaseName[];
  readonly contenders: readonly ContenderName[];
  readonly counts: typeof COUNTS;
  readonly width: number;
  readonly height: number;
  readonly seconds: number;
  readonly timeout: number;
  readonly json?: string;
  readonly pictures?: string;
  readonly pack?: string;
  readonly help: boolean;
}

/** Throws an error that names the flag at fault. */
export function parseOptions(args: string[]): Options {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: {
      "cases": text,
      "contenders": text,
      "count": text,
      "large-count": text,
      "small-count": text,
      "size": text,
      "seconds": text,
      "timeout": text,
      "json": text,
      "pictures": text,
      "pack": text,
      "help": { type: "boolean" },
    },
  });
  const size = /^([1-9]\d*)x([1-9]\d*)$/i.exec(values.size ?? "1920x1080");
  if (!size) throw new Error(`--size is "${values.size}": write it like 1920x1080`);
  const count = (flag: "count" | "large-count" | "small-count", usual: number): number =>
    Math.ceil(positive(flag, values[flag] ?? usual));
  return {
    cases: pick("cases", values.cases, CASES),
    contenders: pick("contenders", values.contenders, CONTENDERS),
    counts: {
      first: COUNTS.first,
      small: count("small-count", COUNTS.small),
      main: count("count", COUNTS.main),
      large: count("large-count", COUNTS.large),
    },
    width: Number(size[1]),
    height: Number(size[2]),
    seconds: positive("seconds", values.seconds ?? 4),
    timeout: positive("timeout", values.timeout ?? 60),
    json: typedPath(values.json),
    pictures: typedPath(values.pictures),
    pack: typedPath(values.pack),
    help: values.help ?? false,
  };
}

/** `deno task` moves to the project's root, and notes where it was called. */
function typedPath(path: string | undefined): string | undefined {
  return path && resolve(Deno.env.get("INIT_CWD") ?? ".", path);
}

function positive(flag: string, value: string | number): number {
  if (Number(value) > 0 && Number(value) < Infinity) return Number(value);
  throw new Error(`--${flag} is "${value}": give a number above 0`);
}

/** The names in a list, in the order of `all`. */
function pick<Name extends string>(
  flag: string,
  list: string | undefined,
  all: Record<Name, unknown>,
): Name[] {
  const names = Object.keys(all) as Name[];
  const wanted = list?.split(",").map((name) => name.trim()) ?? names;
  const unknown = wanted.find((name) => !Object.hasOwn(all, name));
  if (unknown === undefined) return names.filter((name) => wanted.includes(name));
  throw new Error(`--${flag} has "${unknown}": choose from ${names.join(", ")}`);
}

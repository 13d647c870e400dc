import { parseArgs } from "../../tests/support/parse_args.ts";
import { typedPath } from "../command.ts";
import { type Switch, SWITCHES } from "./job.ts";
import { type CaseName, CASES, type ContenderName, CONTENDERS } from "./plan.ts";

function listed(names: readonly string[]): string {
  return names.join(", ").replace(/(.{1,76})(?: |$)/g, `$1\n${" ".repeat(22)}`).trim();
}

export const USAGE = `Usage: deno task bench [flags]

  --cases A,B         ${listed(Object.keys(CASES))}
  --contenders A,B    ${listed(Object.keys(CONTENDERS))}
  --without A,B       What Gantry's renderer does without: ${listed(SWITCHES)}
  --scale N           Multiplies the number of objects; the targets are set for 1
  --size WxH          The picture's size (1920x1080)
  --seconds S         How long each draws: twice that in cubes and cubes-moving, and half in the
                      cases before them. A slow contender gets a few frames (4)
  --timeout S         When a contender's process is stopped (120)
  --json FILE         Write the results, for chart.ts
  --pictures FOLDER   Save each picture as PNG
  --pack FOLDER       Run nothing, but bundle the runner and the contenders for another machine:
                      deno run -A --unstable-webgpu FOLDER/main.js [flags]

The exit status is 1 when a contender fails or draws a wrong picture, not when a target is missed.`;

export interface Options {
  readonly cases: readonly CaseName[];
  readonly contenders: readonly ContenderName[];
  readonly without: readonly Switch[];
  readonly scale: number;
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
      "without": text,
      "scale": text,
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
  return {
    cases: pick("cases", values.cases, Object.keys(CASES) as CaseName[]),
    contenders: pick("contenders", values.contenders, Object.keys(CONTENDERS) as ContenderName[]),
    without: values.without === undefined ? [] : pick("without", values.without, SWITCHES),
    scale: positive("scale", values.scale ?? 1),
    width: Number(size[1]),
    height: Number(size[2]),
    seconds: positive("seconds", values.seconds ?? 4),
    timeout: positive("timeout", values.timeout ?? 120),
    json: values.json && typedPath(values.json),
    pictures: values.pictures && typedPath(values.pictures),
    pack: values.pack && typedPath(values.pack),
    help: values.help ?? false,
  };
}

function positive(flag: string, value: string | number): number {
  if (Number(value) > 0 && Number(value) < Infinity) return Number(value);
  throw new Error(`--${flag} is "${value}": give a number above 0`);
}

/** The names in a list, in the order of `names`; all of them if there is no list. */
function pick<Name extends string>(
  flag: string,
  list: string | undefined,
  names: readonly Name[],
): Name[] {
  const wanted = list?.split(",").map((name) => name.trim()) ?? names;
  const unknown = wanted.find((name) => !names.includes(name as Name));
  if (unknown === undefined) return names.filter((name) => wanted.includes(name));
  throw new Error(`--${flag} has "${unknown}": choose from ${names.join(", ")}`);
}

/** Turns arguments into a checked command. It touches nothing outside them. */

import type { WindowSize } from "../../platform/window/mod.ts";
import type { PresentMethod } from "../../select/mod.ts";
import { quote } from "../../select/text.ts";
import { DEFAULT_SIZE, isValidSize, MAX_EDGE } from "../sources/source.ts";
import { wrongCall } from "./error.ts";
import { choice, type Flags, refuseValue, wholeNumber } from "./flag_values.ts";
import { DEFAULT_COUNT, type Flag, FLAGS, MAX_COUNT, MAX_VIEWS } from "./flags.ts";
import { type Look, parseLook } from "./look.ts";
import { splitArguments } from "./parse_args.ts";

/** Counted frames are this many seconds apart, so that the same count gives the same picture. */
export const STEP = 1 / 60;

/** What the user asked for. Paths are as they were typed. */
export interface Command {
  readonly flags: Flags;
  /** The first of the models. Only with `--output` can there be more. */
  readonly model: string | undefined;
  readonly models: readonly string[];
  readonly frames: number | undefined;
  readonly size: WindowSize;
  readonly views: number;
  readonly scene: "triangles" | "cubes";
  readonly count: number;
  readonly graphics: "gpu" | "null" | "none";
  readonly present: PresentMethod;
  readonly look: Look;
}

const NAMES = Object.keys(FLAGS) as Flag[];
const SHORT: Readonly<Record<string, Flag>> = { "-h": "help", "-V": "version" };

/** For each way to run, the flags that cannot be used with it. */
const EXCLUDED: Readonly<Record<"list" | "output" | "null" | "none", readonly Flag[]>> = {
  list: ["frames", "screenshot", "self-test"],
  output: ["frames", "screenshot", "self-test", "turntable", "panel"],
  null: ["list-gpus", "save-gpu", "screenshot", "output"],
  none: ["list-gpus", "save-gpu", "forget-gpu", "screenshot", "output", "self-test", "panel"],
};

export function parseCommand(args: readonly string[]): Command {
  const flags = new Map<Flag, string>();
  const models: string[] = [];
  for (const { flag, value } of splitArguments(args, NAMES.filter((name) => FLAGS[name][0]))) {
    if (flag === undefined) models.push(value!);
    else flags.set(...checkFlag(flag, value));
  }
  if (models.length > 1 && !flags.has("output")) {
    const advice = "give one model, or add --output FOLDER for a picture of each";
    wrongCall(`Cannot open both ${quote(models[0])} and ${quote(models[1])}: ${advice}.`);
  }
  if (models.includes("")) wrongCall("Cannot open a model with an empty name: give its path.");
  const command: Command = {
    flags,
    model: models[0],
    models,
    frames: wholeNumber(flags, "frames", Number.MAX_SAFE_INTEGER),
    size: sizeOf(flags.get("size")),
    views: wholeNumber(flags, "views", MAX_VIEWS) ?? (flags.has("self-test") ? 2 : 1),
    scene: choice(flags, "scene", ["triangles", "cubes"]),
    count: wholeNumber(flags, "count", MAX_COUNT) ?? DEFAULT_COUNT,
    graphics: choice(flags, "graphics", ["gpu", "null", "none"]),
    present: choice(flags, "present", ["direct", "copy"]),
    look: parseLook(flags),
  };
  checkCombination(command);
  return command;
}

function checkFlag(typed: string, value: string | undefined): [Flag, string] {
  const name = SHORT[typed] ?? NAMES.find((name) => `--${name}` === typed);
  if (!name) {
    const bare = typed.replace(/^-+/, "").toLowerCase();
    const near = NAMES.find((name) => name === bare) ??
      NAMES.find((name) => bare.length > 2 && (name.includes(bare) || bare.includes(name)));
    wrongCall(`There is no flag ${quote(typed)}.${near ? ` Did you mean --${near}?` : ""}`);
  }
  const [placeholder] = FLAGS[name];
  if (placeholder && !value) wrongCall(`--${name} needs a value: --${name} ${placeholder}.`);
  if (!placeholder && value !== undefined) wrongCall(`--${name} takes no value.`);
  return [name, value ?? ""];
}

function sizeOf(text: string | undefined): WindowSize {
  if (text === undefined) return DEFAULT_SIZE;
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? [];
  const size = { width: Number(width), height: Number(height) };
  if (isValidSize(size)) return size;
  refuseValue("size", text, `a width and height from 1 to ${MAX_EDGE}, such as 1280x720`);
}

function checkCombination({ flags, model, scene, graphics, views, frames }: Command): void {
  const exclude = (given: string, excluded: readonly Flag[]): void => {
    const other = excluded.find((flag) => flags.has(flag));
    if (other) wrongCall(`Cannot use --${other} with ${given}: drop one of them.`);
  };
  if (model !== undefined) exclude("a model", ["scene", "count", "moving", "list-gpus"]);
  for (const flag of ["variant", "animation", "time", "output"] as const) {
    if (flags.has(flag) && model === undefined) wrongCall(`--${flag} needs a model.`);
  }
  if (flags.has("output")) exclude("--output", EXCLUDED.output);
  if (graphics !== "gpu") exclude(`--graphics ${graphics}`, EXCLUDED[graphics]);
  if (flags.has("list-gpus")) exclude("--list-gpus", EXCLUDED.list);
  else if (flags.has("from")) wrongCall("--from needs --list-gpus.");
  if (flags.has("save-gpu")) exclude("--save-gpu", ["forget-gpu"]);
  for (const flag of ["count", "moving"] as const) {
    if (flags.has(flag) && scene !== "cubes") wrongCall(`--${flag} needs --scene cubes.`);
  }
  if (flags.has("self-test") && (views === 1 || frames === 1)) {
    wrongCall("--self-test needs at least 2 views and 2 frames.");
  }
}

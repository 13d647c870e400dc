/** Reads flags' values, and refuses wrong ones. */

import { quote } from "../../select/text.ts";
import { wrongCall } from "./error.ts";
import type { Flag } from "./flags.ts";

/** The flags that were given, with their values as typed. */
export type Flags = ReadonlyMap<Flag, string>;

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function refuseValue(flag: Flag, value: string, wanted: string): never {
  wrongCall(`Cannot use ${quote(value)} for --${flag}: give ${wanted}.`);
}

export function wholeNumber(flags: Flags, flag: Flag, most: number): number | undefined {
  const text = flags.get(flag);
  if (text === undefined) return undefined;
  const value = Number(text);
  if (/^\s*\d+\s*$/.test(text) && value >= 1 && value <= most) return value;
  refuseValue(flag, text, `a whole number from 1 to ${most}`);
}

/** The first of `choices` is the default. */
export function choice<T extends string>(flags: Flags, flag: Flag, choices: readonly T[]): T {
  const text = flags.get(flag) ?? choices[0];
  return choices.find((name) => name === text.trim().toLowerCase()) ??
    refuseValue(flag, text, `one of ${choices.join(", ")}`);
}

/** `count` numbers with commas between them. */
export function numbers<Values extends readonly number[] = number[]>(
  flags: Flags,
  flag: Flag,
  count: number,
  wanted: string,
  isValid: (values: readonly number[]) => boolean,
): Values | undefined {
  const text = flags.get(flag);
  if (text === undefined) return undefined;
  const parts = text.split(",").map((part) => part.trim());
  const values: readonly number[] = parts.map((part) => DECIMAL.test(part) ? Number(part) : NaN);
  const isList = values.length === count && values.every(Number.isFinite);
  return isList && isValid(values) ? values as Values : refuseValue(flag, text, wanted);
}

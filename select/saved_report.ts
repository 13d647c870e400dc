/** Reads the adapters back from a report that was saved, pasted or typed. */

import { SelectionError } from "./error.ts";
import { apiNamed, classNamed } from "./request.ts";
import { printable, quote } from "./text.ts";
import {
  type AdapterFacts,
  APIS,
  CLASSES,
  type Limits,
  type Rejection,
  REJECTION_CODES,
} from "./types.ts";

/** The size of the largest report that is read: 1 MB. */
export const MAX_REPORT_BYTES = 1_000_000;

/** Checks the value at `path` and returns it typed, or throws an error that names the path. */
type Reader<T> = (value: unknown, path: string) => T;

function refuse(problem: string): never {
  throw new SelectionError("bad-report", problem);
}

function reader<T>(expected: string, convert: (value: unknown) => T | undefined): Reader<T> {
  return (value, path) =>
    convert(value) ?? refuse(
      `${path} ${value === undefined ? "is missing" : `is ${quote(value)}`}; expected ${expected}`,
    );
}

const optional = <T>(read: Reader<T>): Reader<T | null> => (value, path) =>
  value === undefined || value === null ? null : read(value, path);

const listOf = <T>(read: Reader<T>): Reader<T[]> => (value, path) =>
  list(value, path).map((item, position) => read(item, `${path}[${position}]`));

const word = <T>(all: readonly T[], find: (word: string) => T | undefined): Reader<T> =>
  reader(
    `one of ${all.join(", ")}`,
    (value) => typeof value === "string" ? find(value) : undefined,
  );

const wholeNumber = (expected: string, most: number): Reader<number> =>
  reader(
    expected,
    (value) =>
      typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most
        ? value
        : undefined,
  );

const list = reader<unknown[]>("a list", (value) => Array.isArray(value) ? value : undefined);
const text = reader("text", (value) => typeof value === "string" ? value : undefined);
const flag = reader("true or false", (value) => typeof value === "boolean" ? value : undefined);
const count = wholeNumber("a whole number of 0 or more", 2 ** 64);
const id = wholeNumber("a decimal number of at most 32 bits, without quotes", 0xffff_ffff);
const object = reader<Record<string, unknown>>(
  "an object",
  (value) => typeof value === "object" && value && !Array.isArray(value) ? { ...value } : undefined,
);
const code = word(REJECTION_CODES, (name) => REJECTION_CODES.find((each) => each === name));

const limits: Reader<Limits> = (value, path) =>
  Object.fromEntries(
    Object.entries(object(value, path))
      .filter(([, limit]) => limit !== null)
      .map(([key, limit]) => [printable(key), count(limit, `${path}.${printable(key)}`)]),
  );

const rejection: Reader<Rejection> = (value, path) => {
  const fields = object(value, path);
  return {
    code: code(fields.code, `${path}.code`),
    message: optional(text)(fields.message, `${path}.message`) ?? "recorded in the report",
  };
};

const adapter: Reader<AdapterFacts> = (value, path) => {
  const fields = object(value, path);
  const field = <T>(key: string, read: Reader<T>): T => read(fields[key], `${path}.${key}`);
  return {
    name: field("name", text),
    vendorId: field("vendorId", id),
    deviceId: field("deviceId", id),
    class: field("class", word(CLASSES, classNamed)),
    api: field("api", word(APIS, apiNamed)),
    index: field("index", optional(count)),
    driver: field("driver", optional(text)),
    busId: field("busId", optional(text)),
    memoryBytes: field("memoryBytes", optional(count)),
    canPresent: field("canPresent", optional(flag)),
    limits: field("limits", optional(limits)),
    features: field("features", optional(listOf(text))),
    rejections: field("rejections", optional(listOf(rejection))),
  };
};

/** A report that was copied from a bug report may bring its Markdown code block along. */
function withoutFence(text: string): string {
  return /^```\w*\r?\n(.*)```$/s.exec(text.trim())?.[1] ?? text;
}

/**
 * The adapters of a report's JSON, ready for {@link selectAdapter}. The JSON of a whole run, which
 * holds the report as `selection`, is read too. Throws a `bad-report` {@link SelectionError} that
 * names the field at fault.
 */
export function parseSavedReport(json: string): AdapterFacts[] {
  if (json.length > MAX_REPORT_BYTES) refuse("it is larger than 1 MB");
  if (json.trim() === "") refuse("it is empty");
  let parsed: unknown;
  try {
    parsed = JSON.parse(withoutFence(json));
  } catch (error) {
    refuse(`it is not JSON: ${printable((error as SyntaxError).message)}`);
  }

  const root = object(parsed, 'the report, which holds "adapters",');
  const report = !root.adapters && root.selection ? object(root.selection, "selection") : root;
  if ((report.version ?? 1) !== 1) {
    refuse(`version is ${quote(report.version)}; expected the number 1, which this Gantry reads`);
  }

  const adapters = listOf(adapter)(report.adapters, "adapters");
  const taken = new Set<number>();
  adapters.forEach((each, position) => {
    const index = each.index ?? position;
    if (taken.has(index)) refuse(`adapters[${position}].index is ${index}, which is already taken`);
    taken.add(index);
  });
  return adapters;
}

// The one place that names the argument parser.
import { parseArgs } from "node:util";

// The project's own tools and benchmarks have simple flags, and use it as it is.
export { parseArgs };

/** One flag or positional argument. */
interface Argument {
  /** The flag as typed, such as `--size`; undefined for a positional argument. */
  readonly flag?: string;
  readonly value?: string;
}

/** Splits a command line, in order. It knows only which flags take a value, and refuses nothing. */
export function splitArguments(args: readonly string[], valued: readonly string[]): Argument[] {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" } as const]));
  const { tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  return tokens.flatMap((token): Argument[] => {
    if (token.kind === "option-terminator") return [];
    if (token.kind === "positional") return [{ value: token.value }];
    // The parser takes the next flag for a missing value, and splits `-gpu` into letters.
    const tookFlag = !token.inlineValue && token.value?.startsWith("--");
    const flag = token.rawName.startsWith("--") ? token.rawName : args[token.index];
    return [{ flag, value: tookFlag ? undefined : token.value }];
  });
}

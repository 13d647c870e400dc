import { parseArgs } from "node:util";

/** One flag or positional argument. */
interface Argument {
  /** The flag as typed, such as `--size`; undefined for a positional argument. */
  readonly flag?: string;
  readonly value?: string;
}

/** Splits a command line, in order. It refuses nothing, so that the caller can word the errors. */
export function splitArguments(args: readonly string[], valued: readonly string[]): Argument[] {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" } as const]));
  const { tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  return tokens.filter((token) => token.kind !== "option-terminator").map((token) => {
    if (token.kind === "positional") return { value: token.value };
    // `-headless` is one mistyped flag, not eight short ones.
    if (!token.rawName.startsWith("--")) return { flag: args[token.index] };
    const tookNextFlag = !token.inlineValue && token.value?.startsWith("--");
    return { flag: token.rawName, value: tookNextFlag ? undefined : token.value };
  });
}

// The command's argument parser. That of `node:util` takes 10 ms to load, before the first frame.

/** One flag or positional argument. */
interface Argument {
  /** The flag as typed, such as `--size`; undefined for a positional argument. */
  readonly flag?: string;
  readonly value?: string;
}

/** Splits a command line, in order. It knows only which flags take a value, and refuses nothing. */
export function splitArguments(args: readonly string[], valued: readonly string[]): Argument[] {
  const split: Argument[] = [], rest = [...args];
  while (rest.length > 0) {
    const arg = rest.shift()!;
    if (arg === "--") return [...split, ...rest.map((value) => ({ value }))];
    const [, flag = arg, inline] = /^(--.+?)=(.*)$/s.exec(arg) ?? [];
    const takesNext = valued.some((name) => arg === `--${name}`) && !rest[0]?.startsWith("--");
    split.push(
      /^-./s.test(arg) ? { flag, value: takesNext ? rest.shift() : inline } : { value: arg },
    );
  }
  return split;
}

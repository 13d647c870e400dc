/** Every contender runs as a minified bundle, so that none starts later for having more files. */
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Where the bundle of a program is. */
export function bundlePath(folder: string, program: string): string {
  return join(folder, `${basename(program)}.js`);
}

/** Bundles programs, named relative to this folder. */
export async function bundle(programs: Iterable<string>, folder: string): Promise<void> {
  await Deno.mkdir(folder, { recursive: true });
  for (const program of new Set(programs)) {
    const source = new URL(`${program}.ts`, import.meta.url);
    const output = bundlePath(folder, program);
    const { success } = await new Deno.Command(Deno.execPath(), {
      args: ["bundle", "--quiet", "--minify", "--output", output, fileURLToPath(source)],
      // The peers have a configuration and a lock file of their own, which Deno finds from here.
      cwd: new URL(".", source),
    }).spawn().status;
    if (!success) throw new Error(`Cannot bundle ${program}.ts: see the message above`);
  }
}

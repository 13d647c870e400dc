import { fileURLToPath } from "node:url";

/** The root of the checkout, ending in a separator. */
export const ROOT: string = fileURLToPath(new URL("..", import.meta.url));

const NOT_SOURCE = /^(tests|dist)$|(^|\/)(node_modules|\.[^/]*)$/;

/** Every TypeScript file outside the tests, by its path from the root with forward slashes. */
export function sourceFiles(folder = ""): string[] {
  return [...Deno.readDirSync(ROOT + folder)].flatMap(({ name, isDirectory }) => {
    const path = folder + name;
    if (NOT_SOURCE.test(path)) return [];
    if (isDirectory) return sourceFiles(`${path}/`);
    return name.endsWith(".ts") ? [path] : [];
  }).sort();
}

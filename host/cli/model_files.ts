/** Finds the models in folders, and names a picture for each. */

import { basename, dirname, extname, join } from "node:path";
import { statOf } from "./paths.ts";

/**
 * The models in a folder and those below it, by name. Any other path, or a folder that cannot be
 * listed, stands for itself, so that the loader can say what is wrong with it.
 */
export function modelsIn(path: string): string[] {
  if (!statOf(path)?.isDirectory) return [path];
  let entries: Deno.DirEntry[];
  try {
    entries = [...Deno.readDirSync(path)];
  } catch {
    return [path];
  }
  // A link to a folder is not followed, since it may lead in a circle.
  return entries
    .filter(({ name, isDirectory }) => isDirectory || /\.(glb|gltf)$/i.test(name))
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."))
    .sort()
    .flatMap((name) => modelsIn(join(path, name)));
}

/**
 * Each model's name with `.png`. Those that would share one get their folder's name in front, and
 * failing that a number. Letter case does not tell names apart, as on many disks.
 */
export function pictureNames(models: readonly string[]): string[] {
  const fold = (name: string): string => name.normalize().toLowerCase();
  const stemOf = (path: string): string => basename(path, extname(path));
  const namesakes = Map.groupBy(models, (path) => fold(stemOf(path)));
  const taken = new Set<string>();
  return models.map((path) => {
    const folder = basename(dirname(path));
    const others = namesakes.get(fold(stemOf(path)))!;
    const needsFolder = others.some((it) => dirname(it) !== dirname(path)) && !/^\.*$/.test(folder);
    const stem = needsFolder ? `${folder}-${stemOf(path)}` : stemOf(path);
    let name = stem;
    for (let number = 2; taken.has(fold(name)); number++) name = `${stem}-${number}`;
    taken.add(fold(name));
    return `${name}.png`;
  });
}

/** Finds the models in folders, and names a picture for each. */

import { basename, dirname, extname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { statOf } from "./paths.ts";

/** A `.glb` starts with "glTF", and the length of its JSON stands before that JSON. */
const GLB = { magic: 0x46546c67, lengthAt: 12, jsonAt: 20 };
const URI = /"uri"\s*:\s*"([^"]{1,4096})"/g;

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

/** For each file, a model that names it. Letter case does not count, and a missing file has none. */
export function usersOf(
  files: readonly string[],
  models: readonly string[],
): (string | undefined)[] {
  if (!files.some(statOf)) return [];
  const users = new Map(models.flatMap((model) => namedBy(model).map((path) => [path, model])));
  return files.map((file) =>
    statOf(file) && users.get(fold(join(Deno.realPathSync(dirname(file)), basename(file))))
  );
}

function namedBy(model: string): string[] {
  try {
    const folder = Deno.realPathSync(dirname(model));
    return [...jsonOf(Deno.readFileSync(model)).matchAll(URI)].flatMap(([, escaped]) => {
      const uri: string = JSON.parse(`"${escaped}"`).replaceAll("\\", "/");
      // A path from the author's own disk stands for a file beside the model.
      const spellings = [uri, unescape(uri)].flatMap((path) => [path, basename(path)]);
      return spellings.map((path) => fold(resolve(folder, path)));
    });
  } catch {
    // Loading it will say what is wrong.
    return [];
  }
}

function jsonOf(file: Uint8Array): string {
  const header = new DataView(file.buffer, file.byteOffset);
  const isGlb = header.getUint32(0, true) === GLB.magic;
  const end = isGlb ? GLB.jsonAt + header.getUint32(GLB.lengthAt, true) : file.length;
  return new TextDecoder().decode(file.subarray(0, end));
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}

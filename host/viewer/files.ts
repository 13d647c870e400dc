/** Which of the files that a user hands over are opened, and how a page reads them. */

import {
  type Environment,
  type LoadEnvironmentOptions,
  type LoadOptions,
  type Model,
  parseEnvironment,
  parseModel,
} from "../common_api.ts";
import { fileName } from "./words.ts";

/** How a viewer reads files. Natively these are the library's functions of the same names. */
export interface Loaders {
  /** Reads a model, with the files that it names. */
  loadModel(path: string, options: LoadOptions): Promise<Model>;
  /** Reads an equirectangular image. */
  loadEnvironment(path: string, options: LoadEnvironmentOptions): Promise<Environment>;
}

/** Beside a model, an ordinary image is one of its textures. Of several of a kind, the last counts. */
export function chooseFiles(paths: readonly string[]): { model?: string; environment?: string } {
  // macOS puts a "._" twin, which holds no model, beside each file on other systems' disks.
  const last = (ending: RegExp): string | undefined =>
    paths.findLast((path) => ending.test(path) && !fileName(path).startsWith("._"));
  const model = last(/\.(glb|gltf)$/i);
  const environment = last(/\.hdr$/i) ??
    (model ? undefined : last(/\.(exr|png|jpe?g|webp|ktx2)$/i));
  // The loader says what is wrong with any other file.
  return model ?? environment ? { model, environment } : { model: paths.at(-1) };
}

/** Loaders for the files that a page was given, by their paths with forward slashes. */
export function blobLoaders(files: ReadonlyMap<string, Blob>): Loaders {
  const read = async (path: string): Promise<Uint8Array> => {
    const file = files.get(path) ?? findFile(files, path);
    if (!file) throw new Error("it is not among the files that were given");
    return new Uint8Array(await file.arrayBuffer());
  };
  return {
    async loadModel(path, options): Promise<Model> {
      const readFile = (relative: string): Promise<Uint8Array> => read(`${path}/../${relative}`);
      return await parseModel(await read(path), { ...options, name: fileName(path), readFile });
    },
    loadEnvironment: async (path, options) =>
      await parseEnvironment(await read(path), { name: fileName(path), ...options }),
  };
}

/**
 * A model may spell a name in another case or Unicode form. Files that were chosen one by one have
 * lost their folders, so a name that only one file has is enough.
 */
function findFile(files: ReadonlyMap<string, Blob>, wanted: string): Blob | undefined {
  const fold = (path: string): string => {
    const steps: string[] = [];
    for (const step of path.normalize().toLowerCase().split("/")) {
      if (step === "..") steps.pop();
      else if (step !== "." && step !== "") steps.push(step);
    }
    return steps.join("/");
  };
  const path = fold(wanted);
  const named = [...files].filter(([other]) => fileName(fold(other)) === fileName(path));
  return (named.length === 1 ? named[0] : named.find(([other]) => fold(other) === path))?.[1];
}

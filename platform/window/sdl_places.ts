/** Where SDL2 may be on each system. */

import { variable } from "../environment.ts";
import { userFolder } from "../gpu/user_files.ts";

/** SDL2's file name on this system. */
export function sdlFileName(): string {
  if (Deno.build.os === "windows") return "SDL2.dll";
  return Deno.build.os === "darwin" ? "libSDL2-2.0.0.dylib" : "libSDL2-2.0.so.0";
}

/** The paths to try, in order. A bare name leaves the search to the system. */
export function sdlPlaces(): string[] {
  const name = sdlFileName();
  const inside = (...folders: (string | undefined)[]): string[] =>
    folders.filter(Boolean).map((folder) => `${folder}/${name}`);
  if (Deno.build.os === "windows") {
    // In a bundle this module is the bundle. `npm start` puts its download in the cache folder.
    const program = Deno.build.standalone
      ? Deno.execPath().replace(/[\\/][^\\/]*$/, "")
      : import.meta.dirname;
    return [...inside(program, userFolder("cache")), name];
  }
  if (Deno.build.os !== "darwin") return [name];
  // The dynamic linker searches neither Homebrew's folders nor MacPorts'.
  const prefixes = [variable("HOMEBREW_PREFIX"), "/opt/homebrew", "/usr/local", "/opt/local"];
  return [name, ...inside(...prefixes.map((prefix) => prefix && `${prefix}/lib`))];
}

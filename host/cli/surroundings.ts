/** What `--environment` and `--background` put around a scene. */

import { type Color, decodeSrgb, srgb } from "../../scene/color.ts";
import type { Surroundings } from "../viewer/mod.ts";
import { refuseValue } from "./flag_values.ts";
import type { Look } from "./look.ts";

const loaded = new WeakMap<Look, Promise<Surroundings>>();

/** A file is read once, however many models are shown in it. */
export function surroundingsOf(look: Look): Promise<Surroundings> {
  if (!loaded.has(look)) loaded.set(look, load(look));
  return loaded.get(look)!;
}

async function load({ background, environment }: Look): Promise<Surroundings> {
  return {
    ...background === undefined ? {} : { background: await backgroundFor(background) },
    ...environment === undefined ? {} : { environment: await environmentFor(environment) },
  };
}

async function environmentFor(typed: string): Promise<Surroundings["environment"]> {
  const word = typed.trim().toLowerCase();
  if (word === "studio" || word === "none") return word;
  const [{ loadEnvironment }, { userPath }] = await Promise.all([
    import("../load_environment.ts"),
    import("./paths.ts"),
  ]);
  return await loadEnvironment(userPath(typed));
}

async function backgroundFor(typed: string): Promise<Surroundings["background"]> {
  const word = typed.trim().toLowerCase();
  if (word === "transparent" || word === "environment" || word === "auto") return word;
  if (/^#?([0-9a-f]{3}){1,2}$/.test(word)) return srgb(word);
  const wanted = "a colour such as '#336699' or white, transparent, environment or auto";
  return await named(word) ?? refuseValue("background", typed, wanted);
}

/** A colour by its name in CSS. */
async function named(name: string): Promise<Color | undefined> {
  const levels: Record<string, readonly number[]> = (await import("npm:color-name@2.1.1")).default;
  if (!Object.hasOwn(levels, name)) return undefined;
  const [red, green, blue] = levels[name].map((level) => decodeSrgb(level / 255));
  return [red, green, blue];
}

/** What `--environment` and `--background` put around a scene. */

import { type Color, type Scene, srgb } from "../../scene/mod.ts";
import { decodeSrgb } from "../../scene/color.ts";
import { refuseValue } from "./flag_values.ts";
import type { Look } from "./look.ts";

/** Settings to assign to a scene. */
export type Surroundings = Partial<
  Pick<Scene, "environment" | "environmentMap" | "sky" | "background" | "backgroundAlpha">
>;

const loaded = new WeakMap<Look, Promise<Surroundings>>();

/** A file is read once, however many models are shown in it. */
export function surroundingsOf(look: Look): Promise<Surroundings> {
  if (!loaded.has(look)) loaded.set(look, load(look));
  return loaded.get(look)!;
}

async function load({ background, environment }: Look): Promise<Surroundings> {
  return {
    ...background === undefined ? {} : await backdropFor(background),
    ...environment === undefined ? {} : await lightFor(environment),
  };
}

async function lightFor(typed: string): Promise<Surroundings> {
  const word = typed.trim().toLowerCase();
  if (word === "studio" || word === "none") return { environment: Number(word === "studio") };
  const [{ loadEnvironment }, { userPath }] = await Promise.all([
    import("../load_environment.ts"),
    import("./paths.ts"),
  ]);
  return { environment: 1, environmentMap: await loadEnvironment(userPath(typed)) };
}

async function backdropFor(typed: string): Promise<Surroundings> {
  const word = typed.trim().toLowerCase();
  if (word === "transparent") return { backgroundAlpha: 0 };
  if (word === "environment") return { sky: true };
  const isHex = /^#?([0-9a-f]{3}){1,2}$/.test(word);
  const wanted = "a colour such as '#336699' or white, transparent or environment";
  return {
    background: isHex ? srgb(word) : await named(word) ?? refuseValue("background", typed, wanted),
  };
}

/** A colour by its name in CSS. */
async function named(name: string): Promise<Color | undefined> {
  const levels: Record<string, readonly number[]> = (await import("npm:color-name@2.1.1")).default;
  if (!Object.hasOwn(levels, name)) return undefined;
  const [red, green, blue] = levels[name].map((level) => decodeSrgb(level / 255));
  return [red, green, blue];
}

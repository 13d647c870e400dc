// On macOS, Metal is part of the system and SDL2 comes from Homebrew.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { findOnPath } from "./launch.mjs";

const LIBRARY = "lib/libSDL2-2.0.0.dylib";
/** Homebrew on Apple silicon and on Intel, then MacPorts. Gantry looks in the same places. */
const PREFIXES = ["/opt/homebrew", "/usr/local", "/opt/local"];

/**
 * Installs SDL2 unless it is there, saying so first.
 *
 * @returns {boolean} False if it is still missing; the reason has been printed.
 */
export function installMacSdl() {
  const prefixes = [process.env.HOMEBREW_PREFIX, ...PREFIXES].filter(Boolean);
  const find = (file) => prefixes.map((prefix) => join(prefix, file)).find(existsSync);
  // Looking for the file first saves the second that it takes to ask Homebrew.
  if (process.env.GANTRY_SDL2 || find(LIBRARY)) return true;

  const giveUp = (cause) => {
    console.error(`Cannot install SDL2: ${cause}: brew install sdl2`);
    return false;
  };
  const brew = findOnPath("brew") ?? find("bin/brew");
  if (!brew) return giveUp("there is no Homebrew. Get it from https://brew.sh, then run");
  console.error("Installing SDL2 with Homebrew:\n  brew install sdl2");
  // Standard output belongs to the program, which may be printing JSON.
  const { status } = spawnSync(brew, ["install", "sdl2"], { stdio: ["inherit", 2, 2] });
  return status === 0 || giveUp("Homebrew failed. Fix what it reports, then run");
}

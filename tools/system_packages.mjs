// What Gantry and its tests need from a Linux system, and how each package manager installs it.

import { spawnSync } from "node:child_process";
import process from "node:process";
import { findOnPath } from "./launch.mjs";

/** The Debian packages that the test suite needs beyond the program's own. */
const DEBIAN_TEST_PACKAGES = [
  // Displays, and the tools that drive and photograph them.
  ...["xvfb", "openbox", "weston", "xdotool", "wmctrl", "x11-apps", "x11-utils"],
  "libdecor-0-plugin-1-cairo",
  // C fixtures: stand-in drivers, struct layouts, drag and drop, the cursor.
  ...["gcc", "libc6-dev", "libvulkan-dev", "libsdl2-dev", "libx11-dev", "libxfixes-dev"],
  // Vulkan validation, and Mesa's OpenGL for the survey.
  ...[
    "vulkan-validationlayers",
    "libegl1",
    "libegl-mesa0",
    "libgl1",
    "libgles2",
    "libgl1-mesa-dri",
  ],
  ...["chromium", "git"],
];

/**
 * @typedef {object} Manager
 * @property {string} command
 * @property {string[]} run SDL2, the Vulkan loader and Mesa's Vulkan drivers.
 * @property {string[]} [test] What the tests need as well.
 * @property {(name: string) => boolean} has Whether a package is installed.
 * @property {string[]} [refresh] Arguments that fetch the package lists.
 * @property {string[]} install Arguments that install the packages named after them.
 */

/** @type {(...command: string[]) => (name: string) => boolean} */
const succeeds = (command, ...args) => (name) => spawnSync(command, [...args, name]).status === 0;

/** @type {Manager[]} */
const MANAGERS = [
  {
    command: "apt-get",
    run: ["libsdl2-2.0-0", "libvulkan1", "mesa-vulkan-drivers"],
    test: DEBIAN_TEST_PACKAGES,
    has: (name) =>
      /^installed$/m.test(spawnSync("dpkg-query", ["-Wf", "${db:Status-Status}\n", name]).stdout),
    refresh: ["update"],
    install: ["install", "--yes", "--no-install-recommends"],
  },
  {
    command: "dnf",
    run: ["SDL2", "vulkan-loader", "mesa-vulkan-drivers"],
    has: succeeds("rpm", "--query", "--whatprovides"),
    install: ["install", "--assumeyes"],
  },
  {
    command: "pacman",
    run: ["sdl2-compat", "vulkan-icd-loader", "vulkan-swrast", "vulkan-intel", "vulkan-radeon"],
    has: succeeds("pacman", "--deptest"),
    install: ["--sync", "--needed", "--noconfirm"],
  },
  {
    command: "zypper",
    run: ["libSDL2-2_0-0", "libvulkan1", "libvulkan_lvp", "libvulkan_intel", "libvulkan_radeon"],
    has: succeeds("rpm", "--query", "--whatprovides"),
    install: ["--non-interactive", "install"],
  },
];

/**
 * Installs the missing packages, saying so first.
 *
 * @param {"run" | "test"} task
 * @returns {boolean} False if some are still missing; the reason has been printed.
 */
export function installSystemPackages(task) {
  const manager = MANAGERS.find(({ command }) => findOnPath(command));
  if (task === "test" && !manager?.test) {
    console.error(`The tests need this system's equivalents of: ${DEBIAN_TEST_PACKAGES.join(" ")}`);
  }
  if (!manager) return true;
  const wanted = [...manager.run, ...(task === "test" ? manager.test ?? [] : [])];
  const missing = wanted.filter((name) => !manager.has(name));
  if (missing.length === 0) return true;

  const install = [manager.command, ...manager.install, ...missing];
  const needsSudo = process.getuid() !== 0;
  const giveUp = (cause) => {
    console.error(`Cannot install system packages: ${cause}. Run as root: ${install.join(" ")}`);
    return false;
  };
  if (needsSudo && !findOnPath("sudo")) return giveUp("you are not root and there is no sudo");

  const execute = (...words) => {
    const [command, ...args] = needsSudo ? ["sudo", ...words] : words;
    console.error(`  ${command} ${args.join(" ")}`);
    // Standard output belongs to the program, which may be printing JSON.
    const env = { DEBIAN_FRONTEND: "noninteractive", ...process.env };
    return spawnSync(command, args, { env, stdio: ["inherit", 2, 2] }).status === 0;
  };
  console.error(`Installing the system packages that are missing: ${missing.join(" ")}`);
  // One unreachable repository fails the refresh, yet the others may have all that is needed.
  if (manager.refresh) execute(manager.command, ...manager.refresh);
  return execute(...install) || giveUp(`${manager.command} failed`);
}

/** Something that Gantry needs from the system. */
type Component = "sdl" | "driver";

/** What decides the install command: `Deno.build.os`, and on Linux the text of /etc/os-release. */
interface SystemIdentity {
  readonly os: string;
  readonly osRelease?: string;
}

type Hints = Readonly<Record<Component, string>>;

const DISTRIBUTIONS: Readonly<Record<string, Hints>> = {
  debian: {
    sdl: "sudo apt install libsdl2-2.0-0",
    driver: "sudo apt install libvulkan1 mesa-vulkan-drivers",
  },
  fedora: {
    sdl: "sudo dnf install SDL2",
    driver: "sudo dnf install vulkan-loader mesa-vulkan-drivers",
  },
  arch: {
    sdl: "sudo pacman -S sdl2-compat",
    driver: "sudo pacman -S vulkan-icd-loader vulkan-swrast vulkan-intel vulkan-radeon",
  },
  suse: {
    sdl: "sudo zypper install libSDL2-2_0-0",
    driver: "sudo zypper install libvulkan1 libvulkan_lvp libvulkan_intel libvulkan_radeon",
  },
};

const ALIASES: Readonly<Record<string, string>> = {
  ubuntu: "debian",
  rhel: "fedora",
  opensuse: "suse",
};

const MACOS: Hints = {
  sdl: "brew install sdl2",
  driver: "softwareupdate --install --recommended (Metal is part of macOS)",
};

const WINDOWS: Hints = {
  sdl: "run `npm start` in Gantry's checkout, or put SDL2.dll (2.x, x64) from " +
    "https://github.com/libsdl-org/SDL/releases beside the program or on PATH",
  driver: "install the graphics driver from Windows Update or from your GPU's maker",
};

const OTHER: Hints = {
  sdl: "install SDL2 with your system's package manager",
  driver: "install the Vulkan loader and Mesa's Vulkan drivers with your system's package manager",
};

function thisSystem(): SystemIdentity {
  const { os } = Deno.build;
  const path = "/etc/os-release";
  // A hint is not worth a permission prompt.
  if (Deno.permissions.querySync({ name: "read", path }).state !== "granted") return { os };
  try {
    return { os, osRelease: Deno.readTextFileSync(path) };
  } catch {
    return { os };
  }
}

/** The command that installs `component` on this system, or the step to take where there is none. */
export function installHint(component: Component, system: SystemIdentity = thisSystem()): string {
  if (system.os === "darwin") return MACOS[component];
  if (system.os === "windows") return WINDOWS[component];
  const family = [...(system.osRelease ?? "").matchAll(/^ID(?:_LIKE)?=(.*)$/gm)]
    .flatMap(([, value]) => value.match(/[a-z]+/g) ?? [])
    .map((id) => ALIASES[id] ?? id)
    .find((id) => Object.hasOwn(DISTRIBUTIONS, id));
  return (family === undefined ? OTHER : DISTRIBUTIONS[family])[component];
}

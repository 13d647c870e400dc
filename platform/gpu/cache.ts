/**
 * The last survey, kept so that a later start needs no child process. It is trusted only if the
 * drivers' files, the display and the variables that affect them are unchanged, the sound drivers
 * still list the same GPUs, and the last run that relied on it ended in good order.
 */

import { cString } from "../ffi/struct.ts";
import { userFolder, writeAtomically } from "./user_files.ts";
import { type Driver, fileName, pathList } from "./drivers.ts";
import { granted, overrideEnvironment, variable } from "./environment.ts";
import { instanceEnvironment } from "./pin.ts";
import type { Survey, WindowKind } from "./types.ts";
import { describe, digest } from "./vulkan/describe.ts";
import { createInstance, loadVulkan } from "./vulkan/instance.ts";

/** Raised whenever what a survey holds, or how it is made, changes. */
const FORMAT = 1;

/** A driver that crashed or hung is given another chance after this long. */
const FAULT_LIFETIME_MS = 24 * 60 * 60 * 1000;

const RELEVANT_VARIABLE =
  /^(_*(VK|NV|GL|GLX|EGL)_|(MESA|DRI|LIBGL|GALLIUM|LP|RADV|AMD|ANV|INTEL|NVK|NVIDIA|SDL|LD|WAYLAND|DENO_WEBGPU|DISABLE_LAYER)_|(DISPLAY|XDG_SESSION_TYPE|GANTRY_SDL2|GANTRY_DRIVER_TIMEOUT_MS)$)/;

interface Entry {
  readonly key: string;
  readonly expires: number | null;
  readonly survey: Survey;
}

/** The cache for one kind of run. Every failure to use it costs only time. */
export class SurveyCache {
  readonly #file: string | undefined;
  readonly #key: string = "";

  constructor(drivers: readonly Driver[] | undefined, window: WindowKind | undefined) {
    const permitted = (["env", "ffi", "read", "write"] as const).every(granted);
    const folder = permitted ? userFolder("cache") : undefined;
    this.#file = folder && `${folder}/survey-${window ? "window" : "headless"}`;
    if (folder) this.#key = circumstances(drivers ?? [], window);
  }

  /** The last survey, if it still holds. */
  load(): Survey | undefined {
    if (!this.#file || stamp(`${this.#file}.in-use`)) return undefined;
    try {
      const [sum, json] = Deno.readTextFileSync(this.#file).split("\n");
      if (sum !== checksum(json)) return undefined;
      const { key, expires, survey }: Entry = JSON.parse(json);
      if (key !== this.#key || (expires ?? Infinity) < Date.now()) return undefined;
      this.markInUse();
      return sameGpus(survey) ? survey : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keeps a survey for later runs. */
  save(survey: Survey): void {
    if (!this.#file) return;
    const faults = survey.candidates.flatMap(({ rejections }) =>
      rejections.map(({ code }) => code)
    );
    const harmful = faults.includes("driver-crashed") || faults.includes("driver-hung");
    // A device may fail for a passing cause, such as full memory, so it is tried again each time.
    const candidates = survey.candidates.map((candidate) => ({
      ...candidate,
      rejections: candidate.rejections.filter(({ code }) =>
        code !== "device-failed" || !candidate.offer
      ),
    }));
    const expires = harmful || faults.includes("device-failed")
      ? Date.now() + FAULT_LIFETIME_MS
      : null;
    const entry: Entry = { key: this.#key, expires, survey: { ...survey, candidates } };
    const json = JSON.stringify(entry);
    if (!survey.census) return this.discard();
    quietly(() => writeAtomically(this.#file!, `${checksum(json)}\n${json}`));
  }

  /** Makes the next run survey again. */
  discard(): void {
    if (this.#file) quietly(() => Deno.removeSync(this.#file!));
  }

  /** Leaves a marker that only an orderly exit removes. */
  markInUse(): void {
    if (!this.#file) return;
    const marker = `${this.#file}.in-use`;
    quietly(() => Deno.writeTextFileSync(marker, ""));
    addEventListener("unload", () => quietly(() => Deno.removeSync(marker)));
  }
}

function quietly(action: () => void): void {
  try {
    action();
  } catch {
    // A cache that cannot be written only makes the next start slower.
  }
}

/** Everything outside the GPUs themselves that a survey's result depends on. */
function circumstances(drivers: readonly Driver[], window: WindowKind | undefined): string {
  const libraryFolders = pathList(variable("LD_LIBRARY_PATH"));
  const files = drivers.flatMap(({ manifest, library = "" }) => [
    manifest,
    ...fileName(library) === library
      ? libraryFolders.map((folder) => `${folder}/${library}`)
      : [library],
  ]);
  return JSON.stringify([
    FORMAT,
    Deno.version.deno,
    window,
    renderNodes(),
    Object.entries(Deno.env.toObject()).filter(([name]) => RELEVANT_VARIABLE.test(name)).sort(),
    // The linker's cache changes when any library is installed, OpenGL's drivers included.
    [...files, "/etc/ld.so.cache"].map((path) => [path, stamp(path)]),
  ]);
}

/** The kernel's GPUs that this user may open. Deno's file API refuses /dev without `--allow-all`. */
function renderNodes(): string[] {
  if (Deno.build.os !== "linux") return [];
  const libc = Deno.dlopen("libc.so.6", {
    access: { parameters: ["buffer", "i32"], result: "i32" },
  });
  const READ_AND_WRITE = 6;
  const nodes = Array.from({ length: 64 }, (_, n) => `/dev/dri/renderD${128 + n}`)
    .filter((path) => libc.symbols.access(cString(path), READ_AND_WRITE) === 0);
  libc.close();
  return nodes;
}

function stamp(path: string): string | undefined {
  try {
    const { size, mtime, ino } = Deno.statSync(path);
    return `${size} ${mtime?.getTime()} ${ino}`;
  } catch {
    return undefined;
  }
}

function sameGpus({ census }: Survey): boolean {
  const vk = loadVulkan();
  if (!vk || !census) return false;
  const { manifests } = census;
  using _drivers = overrideEnvironment(instanceEnvironment({ apis: ["vulkan"], manifests }));
  // The instance is kept: destroying it would unload the drivers that wgpu is about to load.
  const instance = createInstance(vk);
  if (typeof instance === "number") return false;
  return digest(instance.devices().map((device) => describe(vk, device))) === census.gpus;
}

/** FNV-1a, to notice damage that still parses. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return String(hash >>> 0);
}

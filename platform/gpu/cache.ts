/**
 * The last survey, kept so that a later start needs no child process. It is trusted only if the
 * drivers' files, the display and the variables that affect them are unchanged, the working drivers
 * still list the same GPUs, and the last run that relied on it exited cleanly.
 */

import type { GraphicsApi } from "../../select/mod.ts";
import {
  currentEnvironment,
  granted,
  NO_DISPLAY,
  overrideEnvironment,
  variable,
} from "../environment.ts";
import { preload } from "../ffi/libc.ts";
import { type Driver, fileName, pathList } from "./drivers.ts";
import { Markers } from "./markers.ts";
import { currentInstance, instanceEnvironment } from "./pin.ts";
import { renderNodes } from "./render_nodes.ts";
import type { Candidate, DriverCensus, Survey, WindowKind } from "./types.ts";
import { userFolder, writeAtomically } from "./user_files.ts";
import { describe, signatureOf } from "./vulkan/describe.ts";
import { createInstance, LOADER, loadVulkan } from "./vulkan/instance.ts";

/** Raised whenever what a survey holds, or how it is made, changes. */
const FORMAT = 4;

/** A driver that crashed, hung or did not present is given another chance after this long. */
const FAULT_LIFETIME_MS = 24 * 60 * 60 * 1000;

/** The prefixes of the variables that affect drivers, the display or the survey. */
const RELEVANT_PREFIXES = [
  ...["VK_", "__VK_", "DISABLE_LAYER_", "DENO_WEBGPU_", "LD_", "GANTRY_SDL2"],
  ...["MESA_", "DRI_", "LIBGL_", "EGL_", "GALLIUM_", "LP_", "RADV_", "AMD_", "ANV_", "INTEL_"],
  ...["NVK_", "NVIDIA_", "__NV_", "__GL", "__EGL_"],
  ...["DISPLAY", "WAYLAND_", "XDG_SESSION_TYPE", "SDL_"],
];

interface Entry {
  readonly key: string;
  readonly expires: number | null;
  readonly survey: Survey;
}

/** The cache for one kind of run. If it cannot be read or written, a start is only slower. */
export class SurveyCache {
  readonly #file: string | undefined;
  readonly #key: string = "";
  readonly #drivers: readonly Driver[];
  readonly #headless: boolean;
  readonly #markers: Markers | undefined;

  constructor(
    drivers: readonly Driver[] | undefined,
    window: WindowKind | undefined,
    timeoutMs: number,
  ) {
    const permitted = (["env", "ffi", "read", "write"] as const).every(granted);
    const folder = permitted ? userFolder("cache") : undefined;
    this.#file = folder && `${folder}/survey-${window ? "window" : "headless"}`;
    this.#markers = this.#file ? Markers.beside(this.#file) : undefined;
    this.#drivers = drivers ?? [];
    this.#headless = !window;
    if (folder) this.#key = `${timeoutMs} ${circumstances(this.#drivers, window)}`;
  }

  /** The last survey, if it is still valid. Checking loads only the drivers that `inUse` keeps. */
  async load(inUse: (survey: Survey) => Survey): Promise<Survey | undefined> {
    try {
      if (!this.#file || !this.#markers || this.#markers.any()) return undefined;
      const [sum, json] = Deno.readTextFileSync(this.#file).split("\n");
      if (sum !== checksum(json)) return undefined;
      const { key, expires, survey }: Entry = JSON.parse(json);
      if (key !== this.#key || (expires ?? Infinity) < Date.now()) return undefined;
      // If this throws, the cache is not used: with no marker, a crash would repeat in every run.
      this.#markers.leave();
      return await sameGpus(inUse(survey), this.#drivers, this.#headless) ? survey : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keeps a survey for later runs. */
  save(survey: Survey): void {
    if (!this.#file || !survey.census) return;
    // A device may fail for a temporary cause, such as full memory, so that is not saved.
    const candidates = survey.candidates.map((candidate) => ({
      ...candidate,
      rejections: candidate.rejections.filter(({ code }) =>
        code !== "device-failed" || !candidate.offer
      ),
    }));
    // Each start compares what the drivers list. Only a new survey would notice that a fault is
    // gone, so these expire.
    const faulty = candidates.some(({ api, rejections }) =>
      rejections.some(({ code }) =>
        code.startsWith("driver-") || code === "device-failed" ||
        (code === "cannot-present" && api !== "opengl")
      )
    );
    const expires = faulty ? Date.now() + FAULT_LIFETIME_MS : null;
    const entry: Entry = { key: this.#key, expires, survey: { ...survey, candidates } };
    const json = JSON.stringify(entry);
    quietly(() => writeAtomically(this.#file!, `${checksum(json)}\n${json}`));
  }

  /** Makes the next run survey again. The markers of crashed runs are then no longer needed. */
  discard(): void {
    if (this.#file) quietly(() => Deno.removeSync(this.#file!));
    quietly(() => this.#markers?.sweep());
  }

  /** Leaves a marker, before drivers are loaded into this process. */
  markInUse(): void {
    quietly(() => this.#markers?.leave());
  }

  /** The drivers have answered, so from now on an orderly exit removes the marker. */
  unmarkAtExit(): void {
    this.#markers?.removeAtExit();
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
    Object.entries(currentEnvironment()).filter(([name, value]) =>
      value !== null && RELEVANT_PREFIXES.some((prefix) => name.startsWith(prefix))
    ).sort(),
    // The linker's cache changes when any library is installed, OpenGL's drivers included.
    [...files, "/etc/ld.so.cache"].map((path) => [path, stamp(path)]),
  ]);
}

function stamp(path: string): string | undefined {
  try {
    const { size, mtime, ino } = Deno.statSync(path);
    return `${size} ${mtime?.getTime()} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Asks the working drivers, in this process, whether they still list the same GPUs. */
async function sameGpus(
  { census = [], rolls = {}, candidates }: Survey,
  drivers: readonly Driver[],
  headless: boolean,
): Promise<boolean> {
  const apis = Object.keys(rolls) as GraphicsApi[];
  for (const api of apis) {
    const { rollCall } = await import("./other_apis.ts");
    if (await rollCall(api) !== rolls[api]) return false;
  }
  const harmful = candidates.filter(hasHarmed).map(({ manifests }) => manifests.join());
  const working = census.filter(({ manifests }) => !harmful.includes(manifests.join()));
  if (working.length === 0) return apis.length > 0;
  const now = await vulkanSignatures(working, drivers, headless);
  return now.sort().join() === working.flatMap(({ signatures }) => signatures).sort().join();
}

/** The GPUs that some Vulkan drivers list now. Without a loader, or if none starts, there are none. */
async function vulkanSignatures(
  working: readonly DriverCensus[],
  drivers: readonly Driver[],
  headless: boolean,
): Promise<string[]> {
  const manifests = working.flatMap((driver) => driver.manifests);
  const libraries = drivers.filter(({ manifest }) => manifests.includes(manifest))
    .flatMap(({ library }) => library ?? []);
  await Promise.all([...libraries, LOADER].map(preload));
  const vk = loadVulkan();
  if (!vk) return [];
  using _drivers = overrideEnvironment({
    ...instanceEnvironment({ apis: ["vulkan"], manifests }),
    ...headless && NO_DISPLAY,
  });
  const instance = createInstance(vk);
  if (typeof instance === "number") return [];
  // Until wgpu has its own, this one is kept: destroying it would unload the drivers meanwhile.
  using _spent = currentInstance() && instance;
  return instance.devices().map((device) => signatureOf(describe(vk, device)));
}

function hasHarmed({ api, rejections }: Candidate): boolean {
  return api === "vulkan" && rejections.some(({ code }) => code.startsWith("driver-"));
}

/** FNV-1a, to notice damage that still parses. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return String(hash >>> 0);
}

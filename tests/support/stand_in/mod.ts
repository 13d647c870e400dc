/**
 * Pretend machines: Vulkan drivers that render with lavapipe, answer as other GPUs, and fail on
 * demand. Give a child process `machine.env`; the drivers' own log then tells what it really did.
 */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTool, temporaryFolder } from "../process.ts";
import source from "./driver.c" with { type: "text" };

/**
 * A point in a driver's work. `surface` is the present check; `features` only wgpu reaches. Failing
 * at `present` loses the surface, and at `display` just swallows the image.
 */
export type Step =
  | "load"
  | "instance"
  | "enumerate"
  | "properties"
  | "features"
  | "surface"
  | "device"
  | "swapchain"
  | "submit"
  | "present"
  | "display"
  | "exit";

export interface Gpu {
  /** One word that names it in the log and in triggers. */
  readonly id: string;
  readonly name: string;
  readonly vendorId: number;
  readonly deviceId: number;
  readonly class: (typeof TYPES)[number];
  /** Its PCI bus; without one it reports no bus id. */
  readonly bus?: number;
  readonly textureEdge?: number;
  readonly storageBuffers?: number;
  /** Refuses allocations past this many megabytes in one process. wgpu takes them in blocks of 64. */
  readonly memoryCapMb?: number;
  /** The whole nanoseconds that it claims for a tick of its clock. */
  readonly timestampPeriod?: number;
  /** Reports conformance version 0, so that wgpu hides it. */
  readonly nonconformant?: boolean;
  /** Lacks `texture-compression-bc`. */
  readonly noBc?: boolean;
  readonly noCompute?: boolean;
  /** Refuses a second swapchain for an X11 window, as Wayland and Windows do. */
  readonly oneSwapchain?: boolean;
  readonly crashAt?: Step;
  readonly hangAt?: Step;
  /** Where it fails. At `surface` it cannot present; at `submit` every device is lost. */
  readonly failAt?: Step;
  /** One call, counted from 1, that fails in each process, the survey's child included. */
  readonly passingFault?: {
    readonly call: "swapchain" | "acquire" | "present";
    readonly turn: number;
    readonly fault: "outdated" | "lost";
  };
  /** The application's submits, from 1, that lose the device. Opening may spend one on a test. */
  readonly loseAtSubmits?: readonly number[];
  /** Whether the GPU is gone after such a loss. */
  readonly loseForGood?: boolean;
}

/** One line of the log. `app` is any process but the survey's child. */
interface LogEntry {
  readonly pid: number;
  readonly role: "app" | "survey";
  readonly gpu: string;
  /**
   * load, display (seen), instance, device, either with -destroyed, pipeline, swapchain, submit,
   * wait (until idle), present, lost, crash, hang or CALL-fault.
   */
  readonly event: string;
}

/** By `VkPhysicalDeviceType`. */
const TYPES = ["unknown", "integrated", "discrete", "virtual", "cpu"] as const;
const SURFACE_FAULTS = {
  outdated: -1000001004,
  lost: -1000000000,
  timeout: 2,
  "device-lost": -4,
} as const;

export const DISCRETE: Gpu = gpu("discrete", "GeForce RTX 4090", 0x10de, 0x2684, "discrete");
export const RADEON: Gpu = gpu("radeon", "Radeon RX 6800 XT", 0x1002, 0x73bf, "discrete");
export const INTEGRATED: Gpu = gpu("integrated", "Iris Xe Graphics", 0x8086, 0x46a8, "integrated");
export const VIRTUAL: Gpu = gpu("virtual", "Virtio-GPU Venus", 0x1af4, 0x1050, "virtual");
export const SOFTWARE: Gpu = gpu("software", "Software Rasteriser", 0x10005, 0x0001, "cpu");

function gpu(
  id: string,
  name: string,
  vendorId: number,
  deviceId: number,
  kind: Gpu["class"],
): Gpu {
  return { id, name, vendorId, deviceId, class: kind };
}

let library: Promise<string> | undefined;

/** Compiles the driver once for each version of its source, whichever test asks first. */
async function compile(): Promise<string> {
  const hash = createHash("sha256").update(source).digest("hex").slice(0, 16);
  const path = join(tmpdir(), `gantry-stand-in-${Deno.uid()}-${hash}.so`);
  if (existsSync(path)) return path;
  using folder = temporaryFolder();
  const [input, output] = ["driver.c", "driver.so"].map((name) => join(folder.path, name));
  await Deno.writeTextFile(input, source);
  // Like a real driver's, its state must outlast the loader's habit of unloading it between calls.
  const flags = ["-shared", "-fPIC", "-O1", "-fvisibility=hidden", "-Wl,-z,nodelete"];
  await runTool("gcc", { args: [...flags, "-o", output, input, "-ldl"] });
  await Deno.rename(output, path);
  return path;
}

export class Machine implements Disposable {
  readonly #folder: ReturnType<typeof temporaryFolder>;
  #manifests: string[] = [];

  /** A program that runs on a machine names that machine's folder, to bring on faults itself. */
  constructor(path?: string) {
    this.#folder = path ? { path, [Symbol.dispose](): void {} } : temporaryFolder();
  }

  /** The variables that make these the only adapters, and keep settings and caches between runs. */
  get env(): Record<string, string> {
    return {
      VK_DRIVER_FILES: this.#manifests.join(":") || join(this.folder, "none.json"),
      DENO_WEBGPU_BACKEND: "vulkan",
      XDG_CONFIG_HOME: join(this.folder, "config"),
      XDG_CACHE_HOME: join(this.folder, "cache"),
    };
  }

  get folder(): string {
    return this.#folder.path;
  }

  /** Installs drivers in this order; a list is several GPUs on one driver. */
  async install(...drivers: (Gpu | readonly Gpu[])[]): Promise<void> {
    const compiled = await (library ??= compile());
    this.#manifests = drivers.map((_, position) => join(this.folder, `driver${position}.json`));
    for (const [position, manifest] of this.#manifests.entries()) {
      const path = manifest.replace(/json$/, "so");
      await Deno.copyFile(compiled, path);
      const ICD = { library_path: path, api_version: "1.3.0" };
      await Deno.writeTextFile(manifest, JSON.stringify({ file_format_version: "1.0.0", ICD }));
      this.plugIn(position, ...[drivers[position]].flat());
    }
  }

  /** Changes a driver's GPUs for later processes, and leaves the driver's own files alone. */
  plugIn(driver: number, ...gpus: Gpu[]): void {
    const settings = [
      { folder: this.folder, lavapipe: "libvulkan_lvp.so" },
      ...gpus.map((gpu) => ({
        id: gpu.id,
        name: gpu.name,
        vendor: gpu.vendorId,
        device: gpu.deviceId,
        type: TYPES.indexOf(gpu.class),
        bus: gpu.bus,
        texture_edge: gpu.textureEdge,
        storage_buffers: gpu.storageBuffers,
        memory_mb: gpu.memoryCapMb,
        timestamp_period: gpu.timestampPeriod,
        nonconformant: gpu.nonconformant,
        no_bc: gpu.noBc,
        no_compute: gpu.noCompute,
        one_swapchain: gpu.oneSwapchain,
        crash_at: gpu.crashAt,
        hang_at: gpu.hangAt,
        fail_at: gpu.failAt,
        passing_call: gpu.passingFault?.call,
        passing_turn: gpu.passingFault?.turn,
        passing_error: gpu.passingFault && -SURFACE_FAULTS[gpu.passingFault.fault],
        lose_at: gpu.loseAtSubmits && `,${gpu.loseAtSubmits},`,
        lose_for_good: gpu.loseForGood,
      })),
    ];
    const lines = settings.flatMap(Object.entries).filter(([, value]) => value)
      .map(([key, value]) => `${key} ${value === true ? 1 : value}\n`);
    Deno.writeTextFileSync(join(this.folder, `driver${driver}.so.conf`), lines.join(""));
  }

  /** Loses the application's device at its next submit, and so on for `times` devices. */
  lose(gpu: Gpu, times = 1): void {
    this.#trigger(gpu, "lose", 1, times);
  }

  /** Loses the application's device while it next waits for the GPU to finish its work. */
  loseInWait(gpu: Gpu): void {
    this.#trigger(gpu, "wait", 1, 1);
  }

  /** Loses the application's device as it next replaces a swapchain, where wgpu ignores that. */
  loseInRebuild(gpu: Gpu): void {
    this.#trigger(gpu, "idle", 1, 1);
  }

  /** Loses the device of the survey's child when that next waits for the GPU. */
  loseInTrialWait(gpu: Gpu): void {
    this.#trigger(gpu, "trial-wait", 1, 1);
  }

  /** Refuses one of the application's allocations, after so many others. */
  failAllocation(gpu: Gpu, after: number): void {
    this.#trigger(gpu, "allocate", 1, after + 1);
  }

  /** The megabytes that the application has allocated on a GPU. It must be at rest. */
  allocatedMb(gpu: Gpu): number {
    return Number(Deno.readTextFileSync(join(this.folder, `${gpu.id}.memory`))) / 2 ** 20;
  }

  /** Loses the device at its next submit, and takes the GPU away for good. */
  unplug(gpu: Gpu): void {
    this.#trigger(gpu, "gone", 1, 1);
  }

  /** Makes the application's next acquires or presents report a surface fault. */
  faultSurface(
    gpu: Gpu,
    call: "acquire" | "present",
    fault: keyof typeof SURFACE_FAULTS,
    times = 1,
  ): void {
    this.#trigger(gpu, call, SURFACE_FAULTS[fault], times);
  }

  /** The log's entries, or those that have these values. */
  log(only: Partial<LogEntry> = {}): LogEntry[] {
    const path = join(this.folder, "log");
    const lines = existsSync(path) ? Deno.readTextFileSync(path).split("\n").slice(0, -1) : [];
    return lines.map((line) => line.split(" "))
      .map(([pid, role, gpu, event]) => ({ pid: Number(pid), role, gpu, event }) as LogEntry)
      .filter((entry) => Object.entries(only).every(([key, is]) => Reflect.get(entry, key) === is));
  }

  /** The ids of the GPUs that the application gave work to, in order, without repeats in a row. */
  drew(event: "submit" | "present" = "submit"): string[] {
    return this.log({ role: "app", event }).map(({ gpu }) => gpu)
      .filter((gpu, position, all) => gpu !== all[position - 1]);
  }

  clearLog(): void {
    Deno.writeTextFileSync(join(this.folder, "log"), "");
  }

  [Symbol.dispose](): void {
    this.#folder[Symbol.dispose]();
  }

  #trigger(gpu: Gpu, kind: string, value: number, times: number): void {
    const path = join(this.folder, `${gpu.id}.${kind}`);
    Deno.writeTextFileSync(`${path}.new`, `${value} ${times} `);
    Deno.renameSync(`${path}.new`, path);
  }
}

/** Builds a machine with these drivers, in this order; hold it with `using`. */
export async function pretendMachine(...drivers: (Gpu | readonly Gpu[])[]): Promise<Machine> {
  const machine = new Machine();
  await machine.install(...drivers);
  return machine;
}

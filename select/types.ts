/** The vocabulary of selection: what is known, what is wanted and what was decided. */

/** The kind of processor behind an adapter. `cpu` is software rendering. */
export type AdapterClass = "discrete" | "integrated" | "unknown" | "virtual" | "cpu";

/** The API through which an adapter is reached. `webgpu` means that the runtime does not say. */
export type GraphicsApi = "dx12" | "vulkan" | "metal" | "opengl" | "webgpu";

/** Why an adapter cannot be used. */
export type RejectionCode =
  | "cannot-present"
  | "limits"
  | "features"
  | "software-disabled"
  | "device-failed"
  | "driver-crashed"
  | "driver-hung"
  | "hidden"
  | "unreachable";

/** How the adapter was asked for. `specific` is a fingerprint, an index or a name. */
export type SelectionMode = "auto" | "high-performance" | "low-power" | "specific";

/** How frames reach a window: `direct`, the default, from the GPU; or read back and copied. */
export type PresentMethod = "direct" | "copy";

/** Limits by their WebGPU names, such as `maxTextureDimension2D`. */
export type Limits = Readonly<Record<string, number>>;

/** One cause for which an adapter cannot be used. */
export interface Rejection {
  /** The stable name of the cause. */
  readonly code: RejectionCode;
  /** What was found, for people. */
  readonly message: string;
}

/** What is known about one adapter. An absent or null fact counts as met, and ties in ranking. */
export interface AdapterFacts {
  /** The name that the driver gives. */
  readonly name: string;
  /** The PCI or Khronos vendor id; 0 where the API has none. */
  readonly vendorId: number;
  /** The vendor's id for the model; 0 where the API has none. */
  readonly deviceId: number;
  /** The kind of processor. */
  readonly class: AdapterClass;
  /** The API through which it is reached. */
  readonly api: GraphicsApi;
  /** Its number in the list; the position by default. */
  readonly index?: number | null;
  /** The driver's name and version. */
  readonly driver?: string | null;
  /** The PCI address, such as `0000:03:00.0`, which tells identical cards apart. */
  readonly busId?: string | null;
  /** The size of its own memory. */
  readonly memoryBytes?: number | null;
  /** Whether it can show a frame in the window. */
  readonly canPresent?: boolean | null;
  /** The limits that are known. */
  readonly limits?: Limits | null;
  /** Every WebGPU feature that it has. */
  readonly features?: readonly string[] | null;
  /** Faults already seen, such as a crash or a device that did not open. */
  readonly rejections?: readonly Rejection[] | null;
}

/** What the caller wants of an adapter. */
export interface SelectionConfig {
  /**
   * `auto` (the default), `high-performance`, `low-power`, a fingerprint such as
   * `10de:2684:vulkan`, an index from the list, or `name:TEXT`.
   */
  readonly gpu?: string | number;
  /** Whether a software adapter may stand in when no hardware qualifies. Default true. */
  readonly allowSoftware?: boolean;
  /** True if nothing will be presented, so that the ability is not required. Default false. */
  readonly headless?: boolean;
  /** With `copy`, frames are copied to the window, so the adapter need not present. */
  readonly present?: PresentMethod;
  /** WebGPU features that the adapter must have. */
  readonly requiredFeatures?: readonly string[];
  /** WebGPU limits that the adapter must reach. */
  readonly requiredLimits?: Limits;
}

/** An adapter with its verdict. Its text is free of control characters. */
export interface AdapterReport extends AdapterFacts {
  /** Its number in this list. It may differ in the next process, so never store it. */
  readonly index: number;
  /** `vendor:device:api` in hex. */
  readonly fingerprint: string;
  /** The driver's name and version, if known. */
  readonly driver: string | null;
  /** The PCI address, if known. */
  readonly busId: string | null;
  /** The size of its own memory, if known. */
  readonly memoryBytes: number | null;
  /** Whether it can show a frame in the window; null if that was not asked. */
  readonly canPresent: boolean | null;
  /** The limits that are known. */
  readonly limits: Limits;
  /** Every WebGPU feature that it has, if known. */
  readonly features: readonly string[] | null;
  /** Every cause for which it cannot be used; empty if it can. */
  readonly rejections: readonly Rejection[];
}

/** A decision and all that it rests on. It is plain data: `--list-gpus --json` prints it. */
export interface SelectionReport {
  /** The version of this format. */
  readonly version: 1;
  /** How the adapter was asked for. */
  readonly mode: SelectionMode;
  /** Every adapter, usable or not. */
  readonly adapters: readonly AdapterReport[];
  /** The `index` of the chosen adapter, or null if none can be chosen. */
  readonly selected: number | null;
  /** What was chosen and which rule decided it, or why nothing was. */
  readonly reason: string;
  /** Whether the wanted class was missing or rejected, so that another was used. */
  readonly fellBack: boolean;
  /** Whether the chosen adapter renders on the CPU. */
  readonly software: boolean;
  /** What the survey could not learn, and settings that kept something from it. */
  readonly notices: readonly string[];
}

/** The classes, best first for high performance. */
export const CLASSES: readonly AdapterClass[] = [
  "discrete",
  "integrated",
  "unknown",
  "virtual",
  "cpu",
];

/** The APIs, best first. */
export const APIS: readonly GraphicsApi[] = ["dx12", "vulkan", "metal", "opengl", "webgpu"];

/** Every rejection code. */
export const REJECTION_CODES: readonly RejectionCode[] = [
  "cannot-present",
  "limits",
  "features",
  "software-disabled",
  "device-failed",
  "driver-crashed",
  "driver-hung",
  "hidden",
  "unreachable",
];

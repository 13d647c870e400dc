import type {
  AdapterFacts,
  GraphicsApi,
  Limits,
  PresentMethod,
  Rejection,
  SelectionReport,
} from "../../select/mod.ts";
import type { Environment } from "../environment.ts";
import type { NativeWindowHandle, WindowSize } from "../window/types.ts";

/** What a window surface is made from: a Gantry window, or a native one that the caller owns. */
export interface SurfaceTarget {
  /** The window as the system knows it. */
  readonly nativeHandle: NativeWindowHandle;
  /** Its drawable area now, in physical pixels. */
  readonly size: WindowSize;
}

/** Which GPU to open, and what its device must and may have. */
export interface GpuConfig {
  /**
   * `auto` (the default), `high-performance`, `low-power`, a fingerprint such as
   * `10de:2684:vulkan`, an index from the list, or `name:TEXT`.
   */
  readonly gpu?: string | number;
  /** Whether a software adapter may stand in when no hardware qualifies. Default true. */
  readonly allowSoftware?: boolean;
  /**
   * With false, only the chosen adapter's driver is loaded, so that a laptop's other GPU can sleep.
   * Recovery and switching then stay on that driver. Default true.
   */
  readonly allowSwitching?: boolean;
  /**
   * With `copy`, frames are drawn off screen, read back and copied to the window, so a GPU that
   * cannot present qualifies. Default `direct`.
   */
  readonly present?: PresentMethod;
  /** Features that the adapter must have. The device gets them. */
  readonly requiredFeatures?: readonly GPUFeatureName[];
  /** Limits that the adapter must reach. The device gets them. */
  readonly requiredLimits?: Limits;
  /** Features that the device gets if the adapter has them. They do not affect the choice. */
  readonly optionalFeatures?: readonly GPUFeatureName[];
  /** Names of limits that the device gets at the adapter's best. They do not affect the choice. */
  readonly optionalLimits?: readonly string[];
  /** How long a driver may take over one step. Default: `GANTRY_DRIVER_TIMEOUT_MS`, or 5000. */
  readonly driverTimeoutMs?: number;
}

/** An open device on the chosen adapter. */
export interface PickedGpu<Target extends SurfaceTarget = SurfaceTarget> {
  /** The device. It has already drawn a frame. */
  readonly device: GPUDevice;
  /** The adapter that it came from. */
  readonly adapter: GPUAdapter;
  /** The decision, with every adapter's verdict. */
  readonly selection: SelectionReport;
  /** The nanoseconds in one tick of a timestamp query, which Deno does not scale; 1 if unknown. */
  readonly timestampPeriod: number;
  /** The window, unless headless. */
  readonly window?: Target;
  /** A new surface on the window, to configure with this device. Never reuse an earlier one. */
  readonly canvas?: Deno.UnsafeWindowSurface;
  /** If a recovery had to move to another adapter: what changed and why. */
  readonly change?: string;
}

/** Why a device is being replaced. */
export interface RecoverOptions {
  /**
   * Whether the runtime gave it up for lack of memory. That is no fault of its adapter: it does not
   * count as a loss, and no other adapter is tried. Default false.
   */
  readonly outOfMemory?: boolean;
}

/** The part of a config that shapes the device. */
export type DeviceNeeds = Pick<
  GpuConfig,
  "requiredFeatures" | "requiredLimits" | "optionalFeatures" | "optionalLimits"
>;

/** The window system to present on; `any` leaves the choice to SDL. */
export type WindowKind = NativeWindowHandle["system"] | "any";

/** What wgpu says an adapter has, which may be less than its driver claims. */
export interface Offer {
  readonly limits: Limits;
  readonly features: readonly string[];
}

/** What wgpu's one instance in a process is created with. It cannot be changed afterwards. */
export interface InstanceSetup {
  readonly apis: readonly GraphicsApi[];
  /** The Vulkan drivers to load; empty leaves that to the loader. */
  readonly manifests: readonly string[];
  /** The bus id that Mesa's device-select layer starts with; without one the layer is off. */
  readonly layerBusId?: string;
}

/** The settings under which the runtime opens one particular adapter. */
export interface Pin {
  readonly instance: InstanceSetup;
  /** The variables that steer one request towards the adapter. */
  readonly steering: Environment;
  /** True if the other drivers were left out by choice, and not because the adapter needs that. */
  readonly alone?: true;
}

/** An adapter and all that has been learnt about it. It is plain data, so that it can be cached. */
export interface Candidate extends AdapterFacts {
  /** The manifest of its Vulkan driver, or of each driver that it may belong to. */
  manifests: readonly string[];
  rejections: Rejection[];
  canPresent?: boolean | null;
  /** Vulkan's device UUID. */
  uuid?: string;
  /** The nanoseconds in a timestamp's tick, if known. */
  timestampPeriod?: number;
  /** True if it presents only in step with the display. */
  vsyncOnly?: boolean;
  offer?: Offer;
  /** Set once it has opened a device and drawn a frame under this pin. */
  pin?: Pin;
}

/** What the machine has. */
export interface Survey {
  readonly candidates: Candidate[];
  readonly notices: string[];
  /** False if drivers had to be asked in this process. */
  readonly isolated: boolean;
  /** Whether Mesa's device-select layer is installed. */
  readonly hasMesaLayer: boolean;
  /** What each driver listed, if Vulkan was asked directly. A later start compares with this. */
  readonly census?: readonly DriverCensus[];
  /** The same for each other API that has a quick way to list its adapters. */
  readonly rolls?: Readonly<Partial<Record<GraphicsApi, string>>>;
}

/** The GPUs that one Vulkan driver listed. */
export interface DriverCensus {
  readonly manifests: readonly string[];
  readonly signatures: readonly string[];
}

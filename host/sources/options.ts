import type { WindowSize } from "../../platform/window/mod.ts";
import type { DeviceLimits, Feature } from "../../rhi/mod.ts";
import type { PresentMethod } from "../../select/mod.ts";

/** Which GPU to open, and where its frames go. */
export interface GpuOptions {
  /**
   * `auto`, `high-performance`, `low-power`, a fingerprint, an index from the list, or `name:TEXT`.
   * Without it `GANTRY_GPU` decides, then the stored choice, then `auto`.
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
  /** Features that the adapter must have. The device also gets timestamps where it can. */
  readonly requiredFeatures?: readonly Feature[];
  /** Limits that the adapter must reach. Texture and buffer sizes are always the adapter's best. */
  readonly requiredLimits?: Partial<DeviceLimits>;
  /** Whether to open a window. Default false: frames go to a texture. */
  readonly window?: boolean;
  /** The window's title. By default it is "Gantry" and the adapter's name. */
  readonly title?: string;
  /** The size of the frames in pixels, each edge from 1 to 16384. Default 1600x900. */
  readonly size?: WindowSize;
  /** Whether frames wait for the display. Default true. */
  readonly vsync?: boolean;
  /** Whether the Escape key stops the frame loop, as the close button does. Default true. */
  readonly escapeStops?: boolean;
}
